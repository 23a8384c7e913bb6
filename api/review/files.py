"""The page's own files. They hold nothing of anyone's, so they need no key."""

from pathlib import Path

from fastapi import APIRouter, HTTPException, Response

_FOLDER = Path(__file__).parent / "page"
# The system's table of types may be wrong about scripts, and a browser then refuses them.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
_FILES = {path.name: path for path in _FOLDER.iterdir() if path.suffix in _TYPES}

router = APIRouter(include_in_schema=False)


@router.api_route("/", methods=["GET", "HEAD"])
def get_page() -> Response:
    return get_file("index.html")


@router.api_route("/review/{name}", methods=["GET", "HEAD"])
def get_file(name: str) -> Response:
    if not (path := _FILES.get(name)):
        raise HTTPException(404, "the page has no such file")
    return Response(path.read_bytes(), media_type=_TYPES[path.suffix])
