"""Reads what a PDF holds beside its pages' content, and refuses a file that would unpack beyond reason."""

import base64
import io
import re
import tempfile
import weakref
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing
from typing import BinaryIO, NamedTuple, cast

import pikepdf
from pikepdf import Array, Dictionary, Name, Object, Pdf, Stream

from sewir.documents.formats.paged import MOST_PAGES
from sewir.documents.formats.pdf.annotations import AnnotationSorter, string_of
from sewir.documents.formats.pdf.pdfium import PdfPages
from sewir.errors import InputError
from sewir.values import Note

_TAIL = 1 << 16  # bytes
_MOST_ATTACHED = 256 << 20
_MOST_ATTACHMENTS = 1000
_MOST_BOOKMARKS = 100_000
_DEEPEST = 30

_MOST_PIXELS = 160_000_000  # of one image: A3 at 900 dpi
_MOST_CONTENT = 64 << 20  # bytes of a page's drawing instructions
_COST_OF_A_FORM = 256
_CALL = re.compile(rb"(/[^\s/\[\]()<>]{1,127})\s+Do\b")
_DECODED = ("/FlateDecode", "/Fl", "/ASCII85Decode", "/A85")


class OutlineEntry(NamedTuple):
    """An entry of the outline. Its `level` and the index of its `page` count from 0."""

    level: int
    title: str
    page: int | None


class PdfAttachment(NamedTuple):
    """A file that is attached to a PDF."""

    name: str
    data: bytes


class PdfStructure:
    """A PDF's title, authors, outline, annotations and attachments, as pikepdf reads them."""

    def __init__(self, stream: BinaryIO, name: str) -> None:
        self._name = name
        self._stream = stream
        stream.seek(max(stream.seek(0, io.SEEK_END) - _TAIL, 0))
        if b"%%EOF" not in stream.read():
            raise InputError(f"{name} is cut short: get a whole copy")
        stream.seek(0)
        try:
            with pikepdf.open(stream) as pdf:
                self._read(pdf)
        except InputError:
            raise
        except pikepdf.PasswordError:
            raise InputError(f"{name} is encrypted: open it with its password and save a copy without one") from None
        except (pikepdf.PikepdfError, RuntimeError, ValueError, TypeError, LookupError, ArithmeticError):
            raise InputError(f"{name} is damaged: get a whole copy, or print it to a new PDF") from None

    def open_pages(self) -> AbstractContextManager[PdfPages]:
        """Open the pages for drawing. The annotations that a viewer draws have been made part of them."""
        return closing(PdfPages(self._stream, self._name, self.page_count))

    def _read(self, pdf: Pdf) -> None:
        self.page_count = len(pdf.pages)
        if self.page_count > MOST_PAGES:
            raise InputError(f"{self._name} has more than {MOST_PAGES:,} pages: split it")
        if not self.page_count:
            raise InputError(f"{self._name} has no pages: get a whole copy")
        form, info = _dictionary(pdf.Root, "/AcroForm"), _dictionary(pdf.trailer, "/Info")
        if "/XFA" in form and pdf.Root.get("/NeedsRendering"):
            raise InputError(f"{self._name} is an XFA form, which only Adobe Reader shows: print it to a new PDF")
        found, numbers = AnnotationSorter(pdf, bool(form.get("/NeedAppearances"))), {}
        for index, page in enumerate(pdf.pages):
            numbers[page.obj.objgen] = index
            found.sort(page.obj, index)
        self.title, self.notes = string_of(info.get("/Title")), found.notes
        self.annotation_texts = found.texts
        self.authors = list(dict.fromkeys(filter(None, [string_of(info.get("/Author")), *found.authors])))
        self.addresses = list(dict.fromkeys(found.addresses))
        self.bookmarks = list(_bookmarks(pdf, numbers))
        files = [file for _, file in _leaves(_dictionary(_dictionary(pdf.Root, "/Names"), "/EmbeddedFiles"))]
        self.attachments = list(self._attachments(files + found.files))
        if found.are_drawn:
            form.NeedAppearances = False
            pdf.flatten_annotations("screen")
        limit = _ContentLimit(self._name)
        for number, page in enumerate(pdf.pages, 1):
            limit.check(page.obj, number)
        if found.are_drawn:
            self._stream = _scratch_like(self._stream)
            weakref.finalize(self, self._stream.close)
            pdf.save(
                self._stream,
                compress_streams=False,
                stream_decode_level=pikepdf.StreamDecodeLevel.none,
                fix_metadata_version=False,
            )

    def _attachments(self, files: list[Object]) -> Iterator[PdfAttachment]:
        room, seen = _MOST_ATTACHED, set()
        for file in (file for file in files if isinstance(file, Dictionary)):
            versions = _dictionary(file, "/EF")
            if not isinstance(stream := versions.get("/UF", versions.get("/F")), Stream) or stream.objgen in seen:
                continue
            seen.add(stream.objgen)
            data = _unpacked(stream, room)
            if (room := room - len(data)) < 0 or len(seen) > _MOST_ATTACHMENTS:
                limits = f"{_MOST_ATTACHMENTS:,} attachments, or {_MOST_ATTACHED >> 20} MB of them"
                raise InputError(f"{self._name} has more than {limits}: take them out")
            if set(_filters_of(stream)) <= {"/FlateDecode", "/ASCII85Decode"}:
                yield PdfAttachment(string_of(file.get("/UF")) or string_of(file.get("/F")), stream.read_bytes())
            else:
                self.notes.append(Note("the file", "attachment in an unusual encoding", "removed"))


def _scratch_like(stream: BinaryIO) -> BinaryIO:
    """Return an empty stream: in memory if the file came in memory, as a job's does, and else on disk.

    The first kind must not reach the disk, and the second must not fill the memory.
    """
    return io.BytesIO() if isinstance(stream, io.BytesIO) else cast(BinaryIO, tempfile.TemporaryFile())


def _dictionary(holder: Object, key: str) -> Object:
    return value if isinstance(value := holder.get(key), Dictionary) else Dictionary()


def _leaves(tree: Object) -> Iterator[tuple[Object, Object]]:
    """Yield a name tree's keys and values."""
    nodes, seen = [tree], set()
    while nodes:
        if not isinstance(node := nodes.pop(), Dictionary) or (node.is_indirect and node.objgen in seen):
            continue
        seen.add(node.objgen)
        if isinstance(names := node.get("/Names"), Array):
            yield from zip(list(names)[::2], list(names)[1::2], strict=False)
        if isinstance(kids := node.get("/Kids"), Array) and not (kids.is_indirect and kids.objgen in seen):
            seen.add(kids.objgen)
            nodes += reversed(list(kids))


def _bookmarks(pdf: Pdf, numbers: dict[tuple[int, int], int]) -> Iterator[OutlineEntry]:
    stack, seen = [(_dictionary(pdf.Root, "/Outlines").get("/First"), 0)], set[tuple[int, int]]()
    if stack[0][0] is None:
        return
    named = {str(key): value for key, value in _leaves(_dictionary(_dictionary(pdf.Root, "/Names"), "/Dests"))}
    named |= dict(_dictionary(pdf.Root, "/Dests").items())
    while stack and len(seen) < _MOST_BOOKMARKS:
        item, level = stack.pop()
        if not isinstance(item, Dictionary) or item.objgen in seen or level > _DEEPEST:
            continue
        seen.add(item.objgen)
        target = item.get("/Dest", _dictionary(item, "/A").get("/D"))
        if isinstance(target, pikepdf.String | pikepdf.Name):
            target = named.get(str(target))
        if isinstance(target, Dictionary):
            target = target.get("/D")
        page = target[0] if isinstance(target, Array) and len(target) else None
        yield OutlineEntry(
            level, string_of(item.get("/Title")), numbers.get(page.objgen) if isinstance(page, Object) else None
        )
        stack += [(item.get("/Next"), level), (item.get("/First"), level + 1)]


def _filters_of(stream: Object) -> list[str]:
    filters = stream.get("/Filter", Array())
    return [str(name) for name in (filters if isinstance(filters, Array) else [filters])]


def _unpacked(stream: Object, most: int) -> bytes:
    """Return a stream decoded as far as its filters are the usual ones, and cut off just after `most` bytes."""
    data = stream.read_raw_bytes()
    for name in _filters_of(stream):
        if name not in _DECODED or len(data) > most:
            break
        try:
            is_flate = name.startswith("/Fl")
            data = (
                zlib.decompressobj().decompress(data, most + 1) if is_flate else base64.a85decode(data.split(b"~")[0])
            )
        except (zlib.error, ValueError):
            break
    return data


class _ContentLimit:
    """Refuses a page that would unpack or repeat itself beyond reason, before PDFium starts on it."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._costs: dict[tuple[int, int], int] = {}

    def check(self, page: Object, number: int) -> None:
        contents, cost = page.get("/Contents"), 0
        for stream in contents if isinstance(contents, Array) else [contents]:
            if isinstance(stream, Stream) and (cost := cost + self._cost(stream, page, 0)) > _MOST_CONTENT:
                raise InputError(
                    f"{self._name} draws more than {_MOST_CONTENT >> 20} MB on page {number}, or nests its parts over "
                    f"{_DEEPEST} deep: print it to a new PDF"
                )

    def _cost(self, stream: Object, holder: Object, depth: int) -> int:
        """Return about how many bytes drawing a stream takes, counting a form each time that it is drawn."""
        if stream.get("/Subtype") == Name.Image:
            for image in (stream, stream.get("/SMask"), stream.get("/Mask")):
                if (
                    isinstance(image, Stream)
                    and int(image.get("/Width", 0)) * int(image.get("/Height", 0)) > _MOST_PIXELS
                ):
                    raise InputError(f"{self._name} has a picture of over {_MOST_PIXELS:,} pixels: scan it at 300 dpi")
            return _COST_OF_A_FORM
        if stream.objgen in self._costs:
            return self._costs[stream.objgen]
        if depth > _DEEPEST:
            return _MOST_CONTENT + 1
        holder = stream if "/Resources" in stream else holder
        resources = holder.get("/Resources")
        forms = resources.get("/XObject") if isinstance(resources, Dictionary) else None
        content = _unpacked(stream, _MOST_CONTENT)
        cost = _COST_OF_A_FORM + len(content)
        calls = Counter(_CALL.findall(content) if cost <= _MOST_CONTENT and isinstance(forms, Dictionary) else ())
        del content
        for name, count in calls.items():
            if (
                forms is not None
                and cost <= _MOST_CONTENT
                and isinstance(form := forms.get(str(Object.parse(name))), Stream)
            ):
                cost += count * self._cost(form, holder, depth + 1)
        self._costs[stream.objgen] = cost
        return cost
