"""Reads and writes PDF. No object of the input is copied: each page becomes a picture with a new text layer."""

import io
import math
import re
import textwrap
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, chain, islice, pairwise, repeat
from typing import BinaryIO

from PIL import Image

from sewir.documents.formats.office.collector import SegmentCollector
from sewir.documents.formats.paged import Area, Sheet, black_out
from sewir.documents.formats.pdf.annotations import AnnotationText
from sewir.documents.formats.pdf.figures import PdfFigure as PdfFigure
from sewir.documents.formats.pdf.figures import released_picture
from sewir.documents.formats.pdf.pages import PageReader
from sewir.documents.formats.pdf.pdfium import PdfPages
from sewir.documents.formats.pdf.structure import OutlineEntry, PdfAttachment, PdfStructure
from sewir.documents.formats.pdf.writer import PdfWriter
from sewir.documents.formats.scans.paint import PrintedRun, Typesetter, repaint
from sewir.documents.formats.scans.segments import segments_of, with_continuations
from sewir.documents.formats.scans.words import Box
from sewir.documents.formats.source import ReadOptions, Source, within
from sewir.errors import InputError
from sewir.structure.changes import Change, Changes, changed
from sewir.structure.layout import Segment
from sewir.values import Note

_FIELD_SIZE = 42  # pixels: 10 points
_LEADING = 1.25

_SUFFIX = re.compile(r"\.[A-Za-z0-9]{1,4}\Z")


class PdfFile:
    """A PDF's pages, annotations, title, outline and attachments as segments."""

    def __init__(self, stream: BinaryIO, options: ReadOptions, sheets: Sequence[Sheet] = ()) -> None:
        """Read the file. If the pages' contents are given from an earlier reading, they are not read again."""
        self._structure = PdfStructure(stream, options.name)
        structure, self._typesetter = self._structure, Typesetter(options.packs)
        with structure.open_pages() as pages:
            self._pages = list(sheets or map(PageReader(pages, options).read, range(structure.page_count)))
        self.blackouts: Mapping[int, Sequence[Area]] = {}
        self.restored: Mapping[int, Container[int]] = {}
        self._annotations: list[list[AnnotationText]] = [[] for _ in self._pages]
        for annotation in structure.annotation_texts:
            self._annotations[annotation.page].append(annotation)
        self._attachments = _Attachments(structure.attachments, options)
        self._title = structure.title if options.is_legible(structure.title) else ""
        self._bookmarks = list(self._legible_bookmarks(options))
        blocks = [page.blocks for page in self._pages]
        by_page = [[*of_page, *self._annotation_segments(index)] for index, of_page in enumerate(segments_of(blocks))]
        # `write` takes the changes in this order.
        segments = [
            *chain.from_iterable(by_page),
            Segment(self._title, "title", is_shown=False),
            *(Segment(bookmark.title, "outline", is_shown=False) for bookmark in self._bookmarks),
            *self._attachments.segments,
            *self._dropped(options),
        ]
        self._starts = list(accumulate(map(len, by_page), initial=0))
        self.segments = with_continuations(segments, blocks, self._starts)

    @property
    def notes(self) -> list[Note]:
        """The notes on the pages, the annotations and the attachments."""
        return [
            *(note for page in self._pages for note in page.notes),
            *self._structure.notes,
            *self._attachments.notes,
        ]

    def write(self, changes: Changes, stream: BinaryIO) -> None:
        """Write a new PDF with the changes."""
        writer, remaining = PdfWriter(stream), iter(changes)
        with self._structure.open_pages() as pages:
            for index in range(len(self._pages)):
                writer.add_page(*self._released_page(pages, index, remaining))
        title = changed(self._title, next(remaining))
        bookmarks = [entry._replace(title=changed(entry.title, next(remaining))) for entry in self._bookmarks]
        writer.finish(title, bookmarks, self._attachments.written(remaining))

    def sheets(self) -> Iterator[Sheet]:
        """Yield what was read on each page."""
        return (replace(page, segments=span) for page, span in zip(self._pages, pairwise(self._starts), strict=True))

    def picture(self, index: int, changes: Changes | None) -> Image.Image:
        """Return a page as it is released with the `changes` to its own segments, or for None as it came."""
        with self._structure.open_pages() as pages:
            remaining = repeat(()) if changes is None else iter(changes)
            return self._released_page(pages, index, remaining, is_original=changes is None)[0]

    def _legible_bookmarks(self, options: ReadOptions) -> Iterator[OutlineEntry]:
        """Yield the outline. If it is noise, each title that the pages do not show becomes its page's number.

        The titles are judged together, since a short heading in a legacy font passes for ordinary text.
        """
        bookmarks = self._structure.bookmarks
        is_legible = options.is_legible("\n".join(bookmark.title for bookmark in bookmarks))
        blocks = () if is_legible else (block for page in self._pages for block in page.blocks)
        shown = {word for block in blocks for word in block.text.split()}
        for bookmark in bookmarks:
            number = "" if bookmark.page is None else str(bookmark.page + 1)
            yield (
                bookmark if is_legible or shown.issuperset(bookmark.title.split()) else bookmark._replace(title=number)
            )

    def _annotation_segments(self, index: int) -> Iterator[Segment]:
        place = f"page {index + 1}"
        for annotation in self._annotations[index]:
            where = place if annotation.is_printed else f"{place}, comment"
            yield Segment(annotation.text, where, is_shown=annotation.is_printed)

    def _dropped(self, options: ReadOptions) -> Iterator[Segment]:
        """Yield the texts that are not written back, but may name someone who must be hidden elsewhere too."""
        for number, page in enumerate(self._pages, 1):
            if page.hidden_text:
                yield Segment(page.hidden_text, f"page {number}, hidden text", is_shown=False)
        authors = SegmentCollector(options.packs)
        for author in filter(options.is_legible, self._structure.authors):
            authors.add_author(author, "author")
        yield from authors.segments
        yield from (Segment(address, "link", is_shown=False) for address in self._structure.addresses)

    def _released_page(
        self, pages: PdfPages, index: int, changes: Iterator[Sequence[Change]], *, is_original: bool = False
    ) -> tuple[Image.Image, tuple[float, float], list[PrintedRun], list[tuple[Box, str]]]:
        """Return a page's picture, its size in points, its text and its comments. This consumes its `changes`."""
        page, comments = self._pages[index], []
        with pages.canvas(index) as canvas:
            picture = released_picture(canvas, () if is_original else page.removed, page.has_hidden_text)
        if page.erasure and not is_original:
            page.erasure.apply(picture, self._typesetter, self.restored.get(index, ()))
        runs = repaint(picture, page.blocks, list(islice(changes, len(page.blocks))), self._typesetter)
        for annotation in self._annotations[index]:
            box, in_text = canvas.box_of(annotation.rectangle), next(changes)
            if not annotation.is_printed:
                comments.append((box, changed(annotation.text, in_text)))
            elif box.area:
                in_text = list(map(self._typesetter.printable, in_text))
                for run in _lines(changed(annotation.text, in_text), box, self._typesetter):
                    self._typesetter.draw(picture, run)
                    runs.append(run)
        runs = black_out(picture, () if is_original else self.blackouts.get(index, ()), runs)
        return picture, canvas.points, runs, comments


def _lines(text: str, box: Box, typesetter: Typesetter) -> Iterator[PrintedRun]:
    """Yield the lines of a form field's value, wrapped to fit its box."""
    size = max(min(_FIELD_SIZE, int(box.height / _LEADING)), 1)
    letters = math.ceil(len(text) / max(box.height // (_LEADING * size), 1))
    lines = textwrap.wrap(text, max(letters, int(box.width / size * 1.5), 1), break_long_words=False)
    step = min(_LEADING * size, box.height / max(len(lines), 1))
    for n, line in enumerate(lines):
        place = box._replace(right=min(box.right, box.left + typesetter.line_mask(line, size).width))
        yield PrintedRun(line + " ", place, round(box.top + n * step + size), size, 0)


def read(stream: BinaryIO, options: ReadOptions) -> PdfFile:
    """Read a PDF file."""
    return PdfFile(stream, options)


class _Attachments:
    """The files inside a PDF. They are anonymized where possible, else removed or kept as the policy says."""

    def __init__(self, files: Sequence[PdfAttachment], options: ReadOptions) -> None:
        self._files: list[tuple[str, PdfAttachment, Source | None]] = []
        self._notes: list[Note] = []
        self.segments: list[Segment] = []
        for number, (name, data) in enumerate(files, 1):
            place, suffix = f"attachment {number}", "".join(_SUFFIX.findall(name))
            renamed = PdfAttachment(f"attachment-{number}{suffix.lower()}", data)
            try:
                inner = options.open_inner(data, renamed.name, options)
            except InputError:
                is_kept = options.objects == "keep"
                self._notes.append(Note(place, "file that can't be read", "kept" if is_kept else "removed", is_kept))
                self._files += [(place, renamed, None)] * is_kept
                continue
            self._files.append((place, renamed, inner))
            self._notes.append(Note(place, "file", "anonymized and renamed"))
            self.segments += [
                replace(segment, place=within(place, segment.place), is_shown=False) for segment in inner.segments
            ]

    @property
    def notes(self) -> list[Note]:
        inner = [(place, note) for place, _, source in self._files if source for note in source.notes]
        return self._notes + [replace(note, place=within(place, note.place)) for place, note in inner]

    def written(self, changes: Iterator[Sequence[Change]]) -> Iterator[PdfAttachment]:
        for _, file, source in self._files:
            if source:
                source.write(list(islice(changes, len(source.segments))), stream := io.BytesIO())
            yield file._replace(data=stream.getvalue()) if source else file
