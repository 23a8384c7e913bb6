"""Extracts the text of tables, JSON, mail, Markdown and plain text."""

import csv
import email
import io
import json
import mimetypes
import re
from collections.abc import Iterator
from email.errors import MessageError
from email.header import decode_header, make_header
from email.message import Message
from pathlib import PurePosixPath

from sewir.documents.verify.reader.extract import Extract, Extracted, InnerFile, inside
from sewir.documents.verify.reader.markup import html_extracts, xml_extracts

_JSON_TOKEN = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|[-+.0-9eE]{7,}')
_SCHEMA_ADDRESS = re.compile(r'''(?<!\\)"(?:system|[$@](?:schema|context|vocab))"\s*:\s*"(?:https?:|urn:)[^\s"@?]*"''')
_EMPHASIS = re.compile(r"[*_`~\\]")
_PROSE_HEADERS = re.compile(r"(?:resent-)?(?:from|to|b?cc|sender)|reply-to|subject|thread-topic|comments|keywords")
_ENCODED_WORDS = re.compile(r"=\?[^?\s]+\?[bBqQ]\?[^?]*\?=(?:\s*=\?[^?\s]+\?[bBqQ]\?[^?]*\?=)*")
_BODIES = {"text/plain": ".txt", "text/html": ".html"}


def text_parts(text: str, suffix: str, place: str) -> Iterator[Extract]:
    """Yield the pieces of a decoded file, by the parser that its suffix names."""
    if suffix in (".json", ".jsonl", ".ndjson"):
        yield from _json(text, place)
    elif suffix in (".csv", ".tsv"):
        yield from _table(text, place)
    elif suffix in (".html", ".htm", ".xhtml"):
        yield from html_extracts(text, place)
    elif suffix in (".md", ".markdown"):
        yield from _lines(text, place)
        yield from html_extracts(_EMPHASIS.sub("", text), place)
    elif suffix != ".txt" and text.lstrip().startswith("<"):
        yield from xml_extracts(text.lstrip(), place)
    else:
        yield from _lines(text, place)


def mail_parts(data: bytes, place: str) -> Extracted:
    """Yield the headers of a mail, and its bodies and attachments as inner files."""
    for number, part in enumerate(email.message_from_bytes(data).walk(), 1):
        yield from _headers(part, inside(place, f"the headers of part {number}"))
        here = inside(place, f"part {number}")
        yield from (Extract(_from_bytes(text), here) for text in (part.preamble, part.epilogue) if text)
        if not part.is_multipart() and isinstance(body := part.get_payload(decode=True), bytes):
            kind, charset = part.get_content_type(), part.get_content_charset()
            suffix = PurePosixPath(_decoded(part.get_filename(""))).suffix.lower()
            suffix = suffix or _BODIES.get(kind) or mimetypes.guess_extension(kind) or ""
            yield InnerFile(_as_utf8(body, charset) if charset and kind.startswith("text/") else body, suffix, here)


def _lines(text: str, place: str) -> Iterator[Extract]:
    line = 1
    for paragraph in re.split(r"(?<=\n)(?=\r?\n)", text):
        first = line + paragraph.startswith(("\n", "\r"))
        yield Extract(paragraph, inside(place, f"from line {first}"))
        line += paragraph.count("\n")


def _json(text: str, place: str) -> Iterator[Extract]:
    """Read JSON token by token, so that a repeated key's first value is read too."""
    for token in _JSON_TOKEN.finditer(_SCHEMA_ADDRESS.sub("", text)):
        try:
            yield Extract(json.loads(token[1], strict=False) if token[1] else token[0], place, "json")
        except ValueError:
            yield Extract(token[0], place, "json")


def _table(text: str, place: str) -> Iterator[Extract]:
    """Yield each distinct cell, with the first row that has it."""
    seen: set[str] = set()
    try:
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=max(",;\t|", key=text.count))
        for number, row in enumerate(rows, 1):
            here = inside(place, f"row {number}")
            yield from [Extract(cell, here) for cell in row if cell not in seen]
            seen.update(row)
    except csv.Error:
        yield from _lines(text, place)


def _headers(part: Message, place: str) -> Iterator[Extract]:
    for name, value in part.raw_items():
        yield Extract(_decoded(value), place, "prose" if _PROSE_HEADERS.fullmatch(name.lower()) else "markup")
    for file_name in (part.get_filename(), part.get_param("name")):
        if isinstance(file_name, tuple):
            file_name = _as_utf8(file_name[2].encode("latin-1", "replace"), file_name[0] or "utf-8").decode()
        yield Extract(PurePosixPath(_decoded(file_name or "")).stem, place)


def _decoded(header: str) -> str:
    header = _from_bytes(header)
    try:
        return _ENCODED_WORDS.sub(lambda words: f"{make_header(decode_header(words[0]))}", header)
    except (MessageError, LookupError, ValueError):
        return header


def _from_bytes(text: str) -> str:
    """Decode the bytes above ASCII, which the mail parser leaves as surrogates."""
    return text.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def _as_utf8(data: bytes, charset: str) -> bytes:
    try:
        return data.decode(charset).encode()
    except (LookupError, ValueError):
        return data.decode("utf-8", "replace").encode()
