"""A file and its options, from a form or a raw body. Starlette's own parser would spool the file to disk."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar
from urllib.parse import unquote

from fastapi import HTTPException, Request
from pydantic import ValidationError
from starlette.concurrency import run_in_threadpool

from sewir.api.errors import describe_faults
from sewir.api.schemas import FileOptions

HEADER = "Sewir-Options"
BYTES = {"type": "string", "format": "binary"}
_LISTS = ("known", "keep")
_MOST_PARTS = 10_000
_LONGEST_HEAD = 8192
_PARAMETER = re.compile(r';\s*([\w*-]+)=(?:"((?:\\"|[^"])*)"|([^;\s]*))')
_Options = TypeVar("_Options", bound=FileOptions)


@dataclass(frozen=True, repr=False)
class Upload(Generic[_Options]):
    data: bytes
    options: _Options


def described_upload(model: type[FileOptions]) -> dict[str, Any]:
    """For a route's `openapi_extra`."""
    options, as_json = model.model_json_schema(), {"type": "string", "description": "Options as a JSON object."}
    form = options | {"properties": {"file": BYTES, "options": as_json} | options["properties"], "required": ["file"]}
    content = {"multipart/form-data": {"schema": form}, "application/octet-stream": {"schema": BYTES}}
    return {
        "parameters": [{"name": HEADER, "in": "header", "schema": as_json}],
        "requestBody": {"required": True, "content": content},
    }


async def upload_from(request: Request, model: type[_Options]) -> Upload[_Options]:
    if request.url.query:
        raise _wrong(f"a URL gets into logs, so it may hold no options: send them in a form, or in {HEADER}")
    body = await request.body()
    return await run_in_threadpool(_parsed, request, body, model)


def _parsed(request: Request, body: bytes, model: type[_Options]) -> Upload[_Options]:
    given: list[tuple[str, Any]] = []
    for header in request.headers.getlist(HEADER):
        given += _object(header.encode("latin-1"), HEADER).items()
    kind, name = request.headers.get("content-type", ""), None
    if kind.lower().startswith("multipart/form-data"):
        boundary = _parameters(kind).get("boundary")
        body, name = _from_form(body, boundary, given, request.app.state.service.settings.body_bytes)
    if not body:
        raise _wrong("the file is empty: send it as the body, or as the field `file` of a form")
    options: dict[str, Any] = {}
    for key, value in given:
        if key in options and not (isinstance(value, list) and isinstance(options[key], list)):
            raise _wrong("an option is given twice")
        options[key] = options[key] + value if key in options else value
    try:
        return Upload(body, model.model_validate({"name": name or ""} | options))
    except ValidationError as error:
        faults = ({**fault, "loc": ("options", *fault["loc"])} for fault in error.errors())
        raise _wrong(describe_faults(faults, {"options", *model.model_fields})) from None


def _from_form(body: bytes, boundary: str | None, given: list[tuple[str, Any]], room: int) -> tuple[bytes, str | None]:
    """The file and its name. The other fields are added to `given`."""
    files = []
    for field, name, data in _parts(body, boundary):
        if field == "file":
            files.append((data, name))
        elif (room := room - len(data)) < 0:
            raise HTTPException(413, "the options are larger than a JSON body may be: shorten the lists")
        elif field == "options":
            given += _object(data, "options").items()
        elif field in _LISTS:
            given.append((field, [line for line in map(str.strip, _text(data).splitlines()) if line]))
        elif data:  # a browser sends the fields that were left empty
            given.append((field, _text(data)))
    if len(files) != 1:
        raise _wrong("the form must have one field `file`: each file is a job of its own")
    return files[0]


def _parts(body: bytes, boundary: str | None) -> Iterator[tuple[str, str | None, bytes]]:
    """Each one's field, file name and content, after RFC 7578."""
    if not boundary:
        raise _wrong("the form's Content-Type names no boundary")
    parts = (b"\r\n" + body).split(b"\r\n--" + boundary.encode(errors="replace"), _MOST_PARTS + 1)[1:]
    if not parts or not parts.pop().startswith(b"--"):
        raise _wrong(f"the form is cut off, or has more than {_MOST_PARTS:,} fields")
    for part in parts:
        head, gap, data = part.partition(b"\r\n\r\n")
        line = re.search(rb"(?im)^content-disposition:([^\r\n]*)", head) if len(head) < _LONGEST_HEAD else None
        parameters = _parameters(_text(line[1])) if gap and line else {}
        if not (field := parameters.get("name")):
            raise _wrong("a field of the form has no name")
        if re.search(rb"(?im)^content-transfer-encoding:\s*(?:base64|quoted)", head):
            raise _wrong("a field of the form is encoded: send its bytes as they are")
        yield field, unquote(parameters.get("filename*", "").rpartition("'")[2]) or parameters.get("filename"), data


def _parameters(header: str) -> dict[str, str]:
    found = _PARAMETER.findall(header)
    return {key.lower(): quoted.replace('\\"', '"').replace("%22", '"') or bare for key, quoted, bare in found}


def _text(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise _wrong("names and options must be UTF-8") from None


def _object(data: bytes, where: str) -> dict[str, Any]:
    try:
        value = json.loads(_text(data))
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise _wrong(f"{where} must be a JSON object")
    return value


def _wrong(detail: str) -> HTTPException:
    return HTTPException(422, detail)
