"""The routes of reviews, and those that serve the page's own files, which need no key."""

import json
import pathlib
from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Path, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from sewir.api.authentication import CallerDep
from sewir.api.errors import PROBLEMS, describe_problem
from sewir.api.jobs.routes import BINARY, ReportFormat, attachment, report_of, result_of, summary_of
from sewir.api.jobs.runner import JobsDep
from sewir.api.jobs.tasks import INPUT
from sewir.api.jobs.uploads import BYTES_SCHEMA, describe_upload, read_upload
from sewir.api.limits import UPLOAD
from sewir.api.review.review_session import (
    DIGEST,
    KIND,
    CorrectionRequest,
    PreviewReply,
    ReleaseRequest,
    ReviewChoices,
    ReviewList,
    ReviewSession,
    ReviewStatus,
    RevisionRequest,
    SessionDep,
)
from sewir.api.review.tasks import CHANGED, DRAW, OPTIONS, READ, RELEASE
from sewir.api.schemas import FileOptions, ReleaseSummary, json_reply
from sewir.api.service import Service, ServiceDep
from sewir.policy.styles import STYLES
from sewir.review.exports import listed_values, training_lines
from sewir.review.review import Review

_KEYED = ("hash", "encrypt")
_MOST_LISTED = 200
_PROBLEMS = PROBLEMS | {
    404: describe_problem("The key has no such review, or it has expired."),
    409: describe_problem("The file has not been read, or the review has changed meanwhile."),
}

router = APIRouter(prefix="/v1/reviews", tags=["reviews"], responses=_PROBLEMS)
_FOLDER = pathlib.Path(__file__).parent / "page"
_TYPES = {  # the system's own table may be wrong about scripts, and a browser then refuses them
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
_FILES = {path.name: path for path in _FOLDER.iterdir() if path.suffix in _TYPES}
page_router = APIRouter(include_in_schema=False)


def _binary_response(media_type: str) -> dict[str, Any]:
    return {"response_class": Response, "responses": {200: {"content": {media_type: {"schema": BYTES_SCHEMA}}}}}


@router.get("/choices")
def get_choices(service: ServiceDep) -> ReviewChoices:
    """List the policies, styles and indexes that this server can use without further options."""
    registry = service.registry
    return ReviewChoices(
        policies=[name for name, policy in registry.policies.items() if registry.indexes or not policy.k],
        styles=[name for name in STYLES if service.secret or name not in _KEYED],
        indexes=list(registry.indexes),
    )


@router.post("", status_code=202, dependencies=[UPLOAD], openapi_extra=describe_upload(FileOptions))
async def add_review(request: Request, service: ServiceDep, caller: CallerDep, jobs: JobsDep) -> ReviewStatus:
    """Store a file with its options, as for a job, and start reading it."""
    upload = await read_upload(request, FileOptions, service)
    try:
        blobs = {INPUT: upload.data, OPTIONS: upload.options.model_dump_json(exclude_defaults=True).encode()}
    except ValueError:
        raise HTTPException(422, "the options hold half a character") from None
    job = await run_in_threadpool(jobs.create, caller, KIND, blobs, READ)
    return await run_in_threadpool(ReviewSession(jobs, job, service.registry).state)


@router.get("")
def list_reviews(service: ServiceDep, caller: CallerDep, jobs: JobsDep) -> ReviewList:
    """List the key's newest reviews."""
    return ReviewList(
        reviews=[ReviewSession(jobs, job, service.registry).state() for job in jobs.all(caller, KIND, _MOST_LISTED)]
    )


@router.get("/{review_id}")
async def get_review(
    session: SessionDep, wait: Annotated[float, Query(ge=0, le=25, description="Seconds to wait for the reading.")] = 0
) -> ReviewStatus:
    """Return a review's status."""
    job = replace(session.job, task=await session.jobs.wait(session.job, session.job.task, wait))
    return await run_in_threadpool(replace(session, job=job).state)


@router.delete("/{review_id}", status_code=204)
def delete_review(session: SessionDep) -> None:
    """Delete a review and destroy its key."""
    session.jobs.delete(session.job)


@router.get("/{review_id}/preview", response_model=PreviewReply)
async def get_preview(session: SessionDep, service: ServiceDep) -> Response:
    """Return the original text with its entities, doubts and replacements. Offsets count code points."""
    return await _preview_reply(service, session.show)


@router.post("/{review_id}/corrections", response_model=PreviewReply)
async def correct(body: CorrectionRequest, session: SessionDep, service: ServiceDep) -> Response:
    """Apply a correction, and return the new preview."""
    return await _preview_reply(
        service, lambda: session.change(body.revision, lambda review: review.corrected(body.correction))
    )


@router.post("/{review_id}/undo", response_model=PreviewReply)
async def undo(body: RevisionRequest, session: SessionDep, service: ServiceDep) -> Response:
    """Take back the last correction, and return the new preview."""
    return await _preview_reply(service, lambda: session.change(body.revision, Review.undone))


@router.get("/{review_id}/pages/{page}", **_binary_response("image/jpeg"))
async def get_page(
    session: SessionDep,
    page: Annotated[int, Path(ge=1, le=1_000_000)],
    digest: Annotated[
        str | None, Query(pattern=DIGEST, description="The page's in the preview, for its result.")
    ] = None,
) -> Response:
    """Return a picture of a page of a PDF or a scan, as it came or as it will be released."""
    if not (picture := await run_in_threadpool(session.picture, page, digest or "")):
        await session.run_task(DRAW, {"page": page, "digest": digest or ""})
        if not (picture := await run_in_threadpool(session.picture, page, digest or "")):
            raise HTTPException(409, CHANGED)
    return Response(picture, media_type="image/jpeg")


@router.post("/{review_id}/release")
async def release(body: ReleaseRequest, session: SessionDep) -> ReleaseSummary:
    """Write and check the file that a preview showed."""
    if body.revision != await run_in_threadpool(session.revision):
        raise HTTPException(409, CHANGED)
    if body.digest != await run_in_threadpool(session.released_digest):
        await session.run_task(RELEASE, body.model_dump())
    if not (summary := await run_in_threadpool(summary_of, session.jobs, session.job)):
        raise HTTPException(409, CHANGED)
    return summary


@router.get("/{review_id}/result", **_binary_response(BINARY))
def get_result(session: SessionDep) -> Response:
    """Download the released file."""
    _check_released(session)
    result = result_of(session.jobs, session.job)
    session.jobs.audit(session.job, "review.downloaded")
    return result


@router.get("/{review_id}/report", responses={200: {"content": {"text/html": {}}}})
def get_report(session: SessionDep, format: ReportFormat = "json") -> Response:
    """Download the released file's report."""
    _check_released(session)
    return report_of(session.jobs, session.job, format)


@router.get("/{review_id}/exports/{name}", **_binary_response(BINARY))
async def export(
    session: SessionDep, service: ServiceDep, name: Literal["known.txt", "keep.txt", "training.jsonl"]
) -> Response:
    """Download a file for `--known`, `--keep` or `sewir train --from`. It holds personal data."""

    def written() -> bytes:
        review, _ = session.load()
        values = (f"{value}\n" for value in listed_values(review, hidden=name == "known.txt"))
        data = "".join(training_lines(review) if name == "training.jsonl" else values).encode()
        session.jobs.audit(session.job, "review.exported")
        return data

    return attachment(await service.work(written), name)


async def _preview_reply(service: Service, show: Callable[[], PreviewReply]) -> Response:
    """Make a preview and its JSON in an engine thread, since a long document's would hold up the event loop."""
    return await service.work(lambda: json_reply(show()))


def _check_released(session: ReviewSession) -> None:
    if not session.released_digest():
        raise HTTPException(409, "the review has not been released since its last correction: release it first")


@page_router.api_route("/", methods=["GET", "HEAD"])
def get_index() -> Response:
    """Serve the review page."""
    return get_file("index.html")


@page_router.api_route("/review/languages.json", methods=["GET", "HEAD"])
def get_page_languages() -> dict[str, str]:
    """Return the code and the own name of each language that the page has a translation file for."""
    files = sorted(path for path in _FILES.values() if path.suffix == ".json")
    return {path.stem: json.loads(path.read_bytes())["languageName"] for path in files}


@page_router.api_route("/review/{name}", methods=["GET", "HEAD"])
def get_file(name: str) -> Response:
    """Serve one of the page's files."""
    if not (path := _FILES.get(name)):
        raise HTTPException(404, "the page has no such file")
    return Response(path.read_bytes(), media_type=_TYPES[path.suffix])
