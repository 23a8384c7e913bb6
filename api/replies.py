"""JSON replies."""

import json
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from fastapi import Response


def json_reply(
    body: object, status: int = 200, headers: Mapping[str, str] | None = None, media_type: str = "application/json"
) -> Response:
    """`body` may hold dataclasses."""
    # A client that cut a text in the middle of an emoji sends half a surrogate pair, and gets it back as an escape.
    data = json.dumps(body, ensure_ascii=False, default=fields_of).encode(errors="backslashreplace")
    return Response(data, status, headers, media_type)


def fields_of(value: Any) -> dict[str, Any]:
    return {field.name: getattr(value, field.name) for field in fields(value)}
