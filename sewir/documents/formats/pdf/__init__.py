"""A PDF as segments, and its released copy."""

import io
import math
import re
import textwrap
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import accumulate, islice, repeat
from typing import BinaryIO

from PIL import Image

from sewir.documents.formats.office.texts import Texts
from sewir.documents.formats.pdf.annotations import Remark
from sewir.documents.formats.pdf.figures import Figure, released_picture
from sewir.documents.formats.pdf.pages import Page, PageReader
from sewir.documents.formats.pdf.pdfium import Pages
from sewir.documents.formats.pdf.structure import Attachment, Bookmark, Structure
from sewir.documents.formats.pdf.writer import Writer
from sewir.documents.formats.scans.paint import Run, can_print, lettering, print_run, repaint
from sewir.documents.formats.scans.segments import segments_of, with_seams
from sewir.documents.formats.scans.words import Box
from sewir.documents.formats.sheets import Area, Sheet, black_out
from sewir.documents.formats.source import ReadOptions, Source, within
from sewir.errors import InputError
from sewir.structure.changes import Change, Changes, changed
from sewir.structure.layout import Segment
from sewir.values import Note

_FIELD_SIZE = 42  # pixels: 10 points
_LEADING = 1.25

_SUFFIX = re.compile(r"\.[A-Za-z0-9]{1,4}\Z")


class PdfFile:
    def __init__(self, stream: BinaryIO, options: ReadOptions, sheets: Sequence[Sheet] = ()) -> None:
        """With the `sheets` of an earlier reading, the pages are not read again."""
        self._name, self._structure = options.name, Structure(stream, options.name)
        structure, numbers = self._structure, range(self._structure.page_count)
        with closing(Pages(structure.stream, options.name, structure.page_count)) as pages:
            self._pages = list(map(_page_of, sheets) if sheets else map(PageReader(pages, options).read, numbers))
        self.blackouts: Mapping[int, Sequence[Area]] = {}
        self.restored: Mapping[int, Container[int]] = {}
        self._remarks: list[list[Remark]] = [[] for _ in self._pages]
        for remark in structure.remarks:
            self._remarks[remark.page].append(remark)
        self._attachments = Attachments(structure.attachments, options)
        self._title = structure.title if options.is_legible(structure.title) else ""
        self._bookmarks = list(self._legible_bookmarks(options))
        blocks = [page.blocks for page in self._pages]
        by_page = [[*own, *self._remarked(index)] for index, own in enumerate(segments_of(blocks))]
        # `write` takes the changes in this order.
        segments = [
            *(one for own in by_page for one in own),
            Segment(self._title, "title", is_shown=False),
            *(Segment(bookmark.title, "outline", is_shown=False) for bookmark in self._bookmarks),
            *self._attachments.segments,
            *self._dropped(options),
        ]
        self.segments = with_seams(segments, blocks, list(accumulate(map(len, by_page), initial=0)))

    @property
    def notes(self) -> list[Note]:
        return [
            *(note for page in self._pages for note in page.notes),
            *self._structure.notes,
            *self._attachments.notes,
        ]

    def write(self, changes: Changes, stream: BinaryIO) -> None:
        writer, remaining = Writer(stream), iter(changes)
        with closing(Pages(self._structure.stream, self._name, len(self._pages))) as pages:
            for index in range(len(self._pages)):
                writer.add_page(*self._released_page(pages, index, remaining))
        title = changed(self._title, next(remaining))
        bookmarks = [one._replace(title=changed(one.title, next(remaining))) for one in self._bookmarks]
        writer.finish(title, bookmarks, self._attachments.written(remaining))

    def sheets(self) -> Iterator[Sheet]:
        first = 0
        with closing(Pages(self._structure.stream, self._name, len(self._pages))) as pages:
            for index, page in enumerate(self._pages):
                with pages.canvas(index) as canvas:
                    size, count = canvas.frame[2:], len(page.blocks) + len(self._remarks[index])
                rest = [(one.box, one.what) for one in page.removed], page.has_hidden_text, page.hidden_text
                yield Sheet(size, (first, first + count), page.blocks, page.notes, *rest, page.erasure)
                first += count

    def picture(self, index: int, changes: Changes | None) -> Image.Image:
        """As it is released with the changes of its own segments, or without any as it came."""
        with closing(Pages(self._structure.stream, self._name, len(self._pages))) as pages:
            own = repeat(()) if changes is None else iter(changes)
            return self._released_page(pages, index, own, as_it_came=changes is None)[0]

    def _legible_bookmarks(self, options: ReadOptions) -> Iterator[Bookmark]:
        """In an outline made from headings in an old font, the shorter ones pass for English."""
        bookmarks = self._structure.bookmarks
        is_sound = options.is_legible("\n".join(bookmark.title for bookmark in bookmarks))
        shown = (
            set() if is_sound else {word for page in self._pages for one in page.blocks for word in one.text.split()}
        )
        for bookmark in bookmarks:
            number = "" if bookmark.page is None else str(bookmark.page + 1)
            yield bookmark if is_sound or shown.issuperset(bookmark.title.split()) else bookmark._replace(title=number)

    def _remarked(self, index: int) -> Iterator[Segment]:
        place = f"page {index + 1}"
        for remark in self._remarks[index]:
            yield Segment(remark.text, place if remark.is_printed else f"{place}, comment", is_shown=remark.is_printed)

    def _dropped(self, options: ReadOptions) -> Iterator[Segment]:
        """What is not written back, and may name someone who must go elsewhere too."""
        for number, page in enumerate(self._pages, 1):
            if page.hidden_text:
                yield Segment(page.hidden_text, f"page {number}, hidden text", is_shown=False)
        authors = Texts()
        for author in filter(options.is_legible, self._structure.authors):
            authors.person(author, "author")
        yield from authors.segments
        yield from (Segment(address, "link", is_shown=False) for address in self._structure.addresses)

    def _released_page(
        self, pages: Pages, index: int, changes: Iterator[Sequence[Change]], *, as_it_came: bool = False
    ) -> tuple[Image.Image, tuple[float, float], list[Run], list[tuple[Box, str]]]:
        page, comments = self._pages[index], []
        with pages.canvas(index) as canvas:
            picture = released_picture(canvas, () if as_it_came else page.removed, page.has_hidden_text)
        if page.erasure and not as_it_came:
            page.erasure.apply(picture, self.restored.get(index, ()))
        runs = repaint(picture, page.blocks, list(islice(changes, len(page.blocks))))
        for remark in self._remarks[index]:
            box, own = canvas.box_of(remark.rectangle), next(changes)
            if not remark.is_printed:
                comments.append((box, changed(remark.text, own)))
            elif box.area:
                own = [one if can_print(one.replacement) else one._replace(replacement=one.token) for one in own]
                for run in _lines(changed(remark.text, own), box):
                    print_run(picture, run)
                    runs.append(run)
        runs = black_out(picture, () if as_it_came else self.blackouts.get(index, ()), runs)
        return picture, canvas.points, runs, comments


def _page_of(sheet: Sheet) -> Page:
    removed = [Figure(box, what, may_be_text=False) for box, what in sheet.removed]
    return Page(list(sheet.blocks), removed, sheet.has_hidden_text, sheet.hidden_text, list(sheet.notes), sheet.erasure)


def _lines(text: str, box: Box) -> Iterator[Run]:
    """A form field's value, set in its box."""
    size = max(min(_FIELD_SIZE, int(box.height / _LEADING)), 1)
    letters = math.ceil(len(text) / max(box.height // (_LEADING * size), 1))
    lines = textwrap.wrap(text, max(letters, int(box.width / size * 1.5), 1), break_long_words=False)
    step = min(_LEADING * size, box.height / max(len(lines), 1))
    for n, line in enumerate(lines):
        place = box._replace(right=min(box.right, box.left + lettering(line, size).width))
        yield Run(line + " ", place, round(box.top + n * step + size), size, 0)


def read(stream: BinaryIO, options: ReadOptions) -> PdfFile:
    return PdfFile(stream, options)


class Attachments:
    def __init__(self, files: Sequence[Attachment], options: ReadOptions) -> None:
        self._files: list[tuple[str, Attachment, Source | None]] = []
        self._notes: list[Note] = []
        self.segments: list[Segment] = []
        for number, (name, data) in enumerate(files, 1):
            place, suffix = f"attachment {number}", "".join(_SUFFIX.findall(name))
            renamed = Attachment(f"attachment-{number}{suffix.lower()}", data)
            try:
                inner = options.open_inner(data, renamed.name, options)
            except InputError:
                is_kept = options.objects == "keep"
                self._notes.append(Note(place, "file that can't be read", "kept" if is_kept else "removed", is_kept))
                self._files += [(place, renamed, None)] * is_kept
                continue
            self._files.append((place, renamed, inner))
            self._notes.append(Note(place, "file", "anonymized and renamed"))
            self.segments += [replace(one, place=within(place, one.place), is_shown=False) for one in inner.segments]

    @property
    def notes(self) -> list[Note]:
        inner = [(place, note) for place, _, source in self._files if source for note in source.notes]
        return self._notes + [replace(note, place=within(place, note.place)) for place, note in inner]

    def written(self, changes: Iterator[Sequence[Change]]) -> Iterator[Attachment]:
        for _, file, source in self._files:
            if source:
                source.write(list(islice(changes, len(source.segments))), stream := io.BytesIO())
            yield file._replace(data=stream.getvalue()) if source else file
