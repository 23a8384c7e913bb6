"""Reads an uploaded file and its options from a form or a raw body, wholly in memory.

Starlette's `request.form()` would spool a large file to disk, so this uses python-multipart's callback parser directly.
"""

import json
import logging
import re
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar
from urllib.parse import unquote

from fastapi import HTTPException, Request
from pydantic import ValidationError
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header
from starlette.concurrency import run_in_threadpool

from sewir.api.errors import describe_faults
from sewir.api.schemas import FileOptions
from sewir.api.service import Service

BYTES_SCHEMA = {"type": "string", "format": "binary"}

_OPTIONS_HEADER = "Sewir-Options"
_LIST_OPTIONS = ("known", "keep", "only")
_MOST_FIELDS = 10_000
_LONGEST_HEADER = 8192
_CUT_OFF = f"the form is cut off, or has more than {_MOST_FIELDS:,} fields"
_UNNAMED = "a field of the form has no name"
_ENCODED_FILE_NAME = re.compile(r"(?i);\s*filename\*=\"?[\w-]*'[\w-]*'([^;\s\"]*)")  # the library skips this form

_Options = TypeVar("_Options", bound=FileOptions)

logging.getLogger("python_multipart").setLevel(logging.CRITICAL)  # its warnings quote bytes of the form


@dataclass(frozen=True, repr=False)
class Upload(Generic[_Options]):
    """An uploaded file with its options."""

    data: bytes
    options: _Options


class _FormField(NamedTuple):
    name: str
    file_name: str
    chunks: list[bytes]


def describe_upload(model: type[FileOptions]) -> dict[str, Any]:
    """Return the `openapi_extra` of a route that takes a file with these options."""
    options, as_json = model.model_json_schema(), {"type": "string", "description": "Options as a JSON object."}
    properties = {"file": BYTES_SCHEMA, "options": as_json} | options["properties"]
    form = options | {"properties": properties, "required": ["file"]}
    content = {"multipart/form-data": {"schema": form}, "application/octet-stream": {"schema": BYTES_SCHEMA}}
    return {
        "parameters": [{"name": _OPTIONS_HEADER, "in": "header", "schema": as_json}],
        "requestBody": {"required": True, "content": content},
    }


async def read_upload(request: Request, model: type[_Options], service: Service) -> Upload[_Options]:
    """Return the request's file and options. A wrong option is refused now, and not when the job runs."""
    if request.url.query:
        raise _refusal(f"a URL gets into logs, so it may hold no options: send them in a form, or in {_OPTIONS_HEADER}")
    upload = await run_in_threadpool(_parse_upload, request, await request.body(), model, service.settings.body_bytes)
    await service.work(_check_options, upload.options, service)
    return upload


def _check_options(options: FileOptions, service: Service) -> None:
    pipeline = service.registry.for_request(options, options.style).pipeline
    if options.only:
        options.given_values(pipeline)


def _parse_upload(request: Request, body: bytes, model: type[_Options], most_option_bytes: int) -> Upload[_Options]:
    pairs: list[tuple[str, Any]] = []
    for header in request.headers.getlist(_OPTIONS_HEADER):
        pairs += _json_object(header.encode("latin-1"), _OPTIONS_HEADER).items()
    (media_type, parameters), file_name = parse_options_header(request.headers.get("content-type")), ""
    if media_type == b"multipart/form-data":
        fields = _FormReader(parameters.get(b"boundary")).read(body)
        pairs += _form_options([field for field in fields if field.name != "file"], most_option_bytes)
        if len(files := [field for field in fields if field.name == "file"]) != 1:
            raise _refusal("the form must have one field `file`: each file is a job of its own")
        body, file_name = b"".join(files[0].chunks), files[0].file_name
    if not body:
        raise _refusal("the file is empty: send it as the body, or as the field `file` of a form")
    options: dict[str, Any] = {}
    for key, value in pairs:
        if key in options and not (isinstance(value, list) and isinstance(options[key], list)):
            raise _refusal("an option is given twice")
        options[key] = options[key] + value if key in options else value
    try:
        return Upload(body, model.model_validate({"name": file_name} | options))
    except ValidationError as error:
        faults = ({**fault, "loc": ("options", *fault["loc"])} for fault in error.errors())
        raise _refusal(describe_faults(faults, {"options", *model.model_fields})) from None


def _form_options(fields: list[_FormField], most_bytes: int) -> list[tuple[str, Any]]:
    """Return the options in a form's fields, as pairs of key and value."""
    if sum(len(chunk) for field in fields for chunk in field.chunks) > most_bytes:
        raise HTTPException(413, "the options are larger than a JSON body may be: shorten the lists")
    pairs: list[tuple[str, Any]] = []
    for name, _, chunks in fields:
        data = b"".join(chunks)
        if name == "options":
            pairs += _json_object(data, "options").items()
        elif name in _LIST_OPTIONS:
            pairs.append((name, [line for line in map(str.strip, _decode(data).splitlines()) if line]))
        elif data:  # a browser also sends the fields that were left empty
            pairs.append((name, _decode(data)))
    return pairs


class _FormReader:
    """Collects a form's fields from the parser's callbacks."""

    def __init__(self, boundary: bytes | None) -> None:
        if not boundary:
            raise _refusal("the form's Content-Type names no boundary")
        self._boundary, self._fields, self._has_ended = boundary, list[_FormField](), False
        self._headers: list[tuple[bytearray, bytearray]] = []
        """The names and values of the headers that are being read. It is empty once a field's data begins."""

    def read(self, body: bytes) -> list[_FormField]:
        try:
            MultipartParser(
                self._boundary,
                {
                    "on_header_begin": lambda: self._headers.append((bytearray(), bytearray())),
                    "on_header_field": lambda data, start, end: self._headers[-1][0].extend(data[start:end]),
                    "on_header_value": lambda data, start, end: self._headers[-1][1].extend(data[start:end]),
                    "on_headers_finished": self._begin_field,
                    "on_part_data": lambda data, start, end: self._fields[-1].chunks.append(data[start:end]),
                    "on_end": self._end,
                },
                max_header_size=_LONGEST_HEADER,
            ).write(body)
        except FormParserError:
            raise _refusal(_UNNAMED if self._headers else _CUT_OFF) from None
        if not self._has_ended:
            raise _refusal(_CUT_OFF)
        return self._fields

    def _begin_field(self) -> None:
        headers = {bytes(name.lower()): bytes(value) for name, value in self._headers}
        self._headers.clear()
        disposition = headers.get(b"content-disposition", b"")
        _, parameters = parse_options_header(disposition)
        if len(self._fields) == _MOST_FIELDS:
            raise _refusal(_CUT_OFF)
        if not (name := _decode(parameters.get(b"name", b""))):
            raise _refusal(_UNNAMED)
        if headers.get(b"content-transfer-encoding", b"").strip().lower().startswith((b"base64", b"quoted")):
            raise _refusal("a field of the form is encoded: send its bytes as they are")
        encoded = _ENCODED_FILE_NAME.search(_decode(disposition))
        plain = _decode(parameters.get(b"filename", b"")).replace("%22", '"')  # as browsers escape a quote
        self._fields.append(_FormField(name, (encoded and unquote(encoded[1])) or plain, []))

    def _end(self) -> None:
        self._has_ended = True


def _decode(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise _refusal("names and options must be UTF-8") from None


def _json_object(data: bytes, where: str) -> dict[str, Any]:
    try:
        value = json.loads(_decode(data))
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise _refusal(f"{where} must be a JSON object")
    return value


def _refusal(detail: str) -> HTTPException:
    return HTTPException(422, detail)
