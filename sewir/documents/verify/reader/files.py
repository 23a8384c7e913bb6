"""Extracts the text of any file and of the files inside it, by choosing a parser for each."""

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import BinaryIO

import regex

from sewir.documents.formats.kinds import COMPOUND_FILE
from sewir.documents.verify.reader.extract import (
    MAY_BE_ENCODED,
    Extract,
    Extracted,
    InnerFile,
    as_text,
    inside,
    loose_strings,
    unescaped,
    without_data,
)
from sewir.documents.verify.reader.texts import mail_parts, text_parts
from sewir.errors import InputError
from sewir.region import REGION

_PICTURE_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_DEEPEST = 16
_MOST_UNPACKED = 4 << 30
_LARGEST_PART = 1 << 30
_SENTENCE = regex.compile(rf"(?: [a-z]{{2,20}}\b.{{0,40}}){{2}}|(?:\p{{Lo}}{{2,20}}[ {REGION.word_dividers}]){{2}}")
_USUAL_PART = re.compile(
    r"(?:document|header|footer|footnotes|endnotes|comments|people|settings|styles|numbering|core|app|custom|item|"
    r"workbook|sheet|sharedStrings|table|chart|drawing|pivot(?:Table|CacheDefinition|CacheRecords)|image|oleObject|"
    r"presentation|slide(?:Layout|Master)?|notes(?:Slide|Master)|comment(?:Authors)?|authors|data|content|meta)"
    r"[0-9]{0,4}\.(?:xml|xml\.rels|png|jpe?g|emf|bin)"
)


def extracts_of(stream: BinaryIO, suffix: str, name: str, *, with_codes: bool = False) -> Iterator[Extract]:
    """Yield all the text of a file, and `with_codes` that of the codes in the pictures inside it.

    Raises `InputError` if the file itself does not open. A broken file inside it is searched as bytes.
    """
    try:
        yield from _Reader(name, with_codes).walk(_parts(stream, suffix, ""), 0)
    except InputError:
        raise
    except Exception:  # the parsers of five libraries, whose messages may quote the file
        raise InputError(f"{name} is damaged, and can't be searched") from None


class _Reader:
    def __init__(self, name: str, with_codes: bool) -> None:
        self._name, self._with_codes, self._unpacked = name, with_codes, 0

    def walk(self, parts: Extracted, depth: int) -> Iterator[Extract]:
        for part in parts:
            if isinstance(part, InnerFile):
                yield from self._inner(part, depth + 1)
            elif not MAY_BE_ENCODED.search(part.text):
                if part.text.strip():
                    yield part
            else:
                text, held = without_data(part.text)
                yield from (part._replace(text=version) for version in dict.fromkeys([text, unescaped(text)]))
                for data in held:
                    yield from self._inner(InnerFile(data, "", part.place), depth + 1)

    def _inner(self, file: InnerFile, depth: int) -> Iterator[Extract]:
        self._unpacked += len(file.data)
        if depth > _DEEPEST or self._unpacked > _MOST_UNPACKED:
            raise InputError(f"{self._name} holds too much, or is too deeply nested, to be searched: split it")
        if self._with_codes:
            from sewir.documents.verify.reader.pictures import codes_in_file

            yield from codes_in_file(file.data, file.place)
        try:
            yield from self.walk(_parts(io.BytesIO(file.data), file.suffix, file.place), depth)
        except InputError:
            raise
        except Exception:
            yield from _bytes(file.data, file.place)


def _parts(stream: BinaryIO, suffix: str, place: str) -> Extracted:
    stream.seek(0)
    head = stream.read(1024)
    stream.seek(0)
    if head.startswith(b"PK\x03\x04"):
        yield from _archive(stream, place)
    elif head.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in head):
        from sewir.documents.verify.reader.pdf import pdf_parts

        yield from pdf_parts(stream, place)
    elif head.startswith(_PICTURE_SIGNATURES):
        from sewir.documents.verify.reader.pictures import picture_parts

        yield from picture_parts(stream.read(), place)
    elif head.startswith(COMPOUND_FILE):
        # An old Office file may keep deleted text, which no program shows and LibreOffice does not convert.
        for extract in _bytes(stream.read(), inside(place, "the file's bytes")):
            yield extract._replace(kind="prose") if _SENTENCE.search(extract.text) else extract
    elif head.startswith(b"{\\rtf"):  # its text stands between control words and the names of fonts and styles
        yield from _bytes(stream.read(), place)
    elif suffix in (".eml", ".mht"):
        yield from mail_parts(stream.read(), place)
    elif (text := as_text(data := stream.read())) is not None:
        yield from text_parts(text, suffix, place)
    else:
        yield from _bytes(data, place)


def _archive(stream: BinaryIO, place: str) -> Extracted:
    with zipfile.ZipFile(stream) as archive:
        members = archive.infolist()
        sizes = [member.file_size for member in members]
        if sum(sizes) > _MOST_UNPACKED or max(sizes, default=0) > _LARGEST_PART:
            raise InputError("an archive in the file unpacks to too much to be searched: remove it")
        yield from _bytes(archive.comment, inside(place, "the archive's comment"))
        for number, member in enumerate(members, 1):
            path = PurePosixPath(member.filename)
            here = inside(place, path.name if _USUAL_PART.fullmatch(path.name) else f"part {number} of the archive")
            yield Extract(member.filename, here, "markup")
            yield from _bytes(member.comment, here)
            yield InnerFile(archive.read(member), path.suffix.lower(), here)


def _bytes(data: bytes, place: str) -> Iterator[Extract]:
    return (Extract(text, place, "markup") for text in loose_strings(data))
