"""Corrects a document's mentions by its layout: a field that holds an author, a column of phone numbers."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress, filterfalse, pairwise
from operator import add, attrgetter, or_

import numpy as np
from numpy.typing import NDArray

from sewir.detect.patterns.codes import candidates
from sewir.detect.tables.cells import CellInspector, TableCell
from sewir.detect.tables.columns import ColumnClassifier
from sewir.detect.tables.headers import KEEP, PLACES_AND_GROUPS, HeaderKind, HeaderReader
from sewir.detect.tables.identifiers import is_time
from sewir.detect.tables.runs import ColumnRun, rows_of
from sewir.packs.pack import load_packs
from sewir.structure.layout import Layout
from sewir.text.doc import Doc
from sewir.text.spans import Mention, Span, SpanSet, cut_around, unite
from sewir.values import DATE_TIME, PERSON

_VAGUE_TYPES = (*PLACES_AND_GROUPS, DATE_TIME)
_SMALL_NUMBER = re.compile(r"-?(?:[0-9]{1,6}|[0-9,]{1,15}\.[0-9]{1,15})%?")
_FIGURE = re.compile(_SMALL_NUMBER.pattern + r"|-?[1-9][0-9]{0,7}")
_LINE = re.compile(r"\S(?:.*\S)?")
_FORMULA = re.compile(r"=(?:[A-Z.]+\(|\$?[A-Z]{1,3}\$?[0-9])")  # in a CSV file
_START, _END, _SPAN = attrgetter("start"), attrgetter("end"), attrgetter("start", "end")
_TEXT, _COLUMN = attrgetter("text"), attrgetter("column")


def apply_layout(doc: Doc, policy_columns: Mapping[str, str]) -> None:
    """Add what a document's fields and columns tell. `policy_columns` has the type that a policy gives a header."""
    table, keys, fields = _split_segments(doc)
    if keys or any(cell.column for cell in table):
        # A JSON field's name is no part of the text, so it may be in a language that the text does not have.
        packs = {**load_packs([]), **{pack.code: pack for pack in doc.packs}}
        headers = HeaderReader(list(packs.values()), policy_columns)
        doc.mentions = list(_within_cells(doc.mentions, table, doc.text))
        for cells in (table, keys):
            _annotate(cells, tuple(doc.mentions), headers)
        _apply_columns(doc, table, keys, headers)
    if fields := cut_around(fields, doc.placeholders, doc.text):
        doc.mentions = doc.overlay(fields, doc.mentions)


def apply_quotes(doc: Doc, layout: Layout) -> None:
    """Add what was found in a segment's quotes at the places that they come from."""
    if quoted := unite(_quoted_mentions(doc, layout)):
        doc.mentions = doc.overlay(quoted, doc.mentions)


def _quoted_mentions(doc: Doc, layout: Layout) -> Iterator[Mention]:
    """Yield each mention in a quote at the quote's origin, unless it was found there too."""
    offset, mentions = doc.view.offset, doc.mentions
    for index, segment in enumerate(layout.segments.templates):
        for quote in segment.quotes:
            start, end = offset(layout.starts[index] + quote.start), offset(layout.starts[index] + quote.end)
            shift = offset(layout.starts[index - quote.back] + quote.offset) - start
            for mention in mentions[bisect_right(mentions, start, key=_END) : bisect_left(mentions, end, key=_START)]:
                span = max(mention.start, start) + shift, min(mention.end, end) + shift
                own = doc.mention_at(span[0])
                is_known = own is not None and own.end >= span[1] and own.type not in _VAGUE_TYPES
                if mention.type not in _VAGUE_TYPES and not is_known:
                    yield mention._replace(start=span[0], end=span[1])


def _split_segments(doc: Doc) -> tuple[list[TableCell], list[TableCell], list[Mention]]:
    """Return the layout's cells, its keys, and a mention for each field whose type the format tells."""
    texts, templates = doc.layout.segments.texts, doc.layout.segments.templates
    starts, ends = np.asarray(doc.tokens.starts, np.intp), np.asarray(doc.tokens.ends, np.intp)
    firsts = ends.searchsorted(_in_view(doc, doc.layout.starts), "right")
    stops = starts.searchsorted(_in_view(doc, map(add, doc.layout.starts, map(len, texts))))
    has_tokens = firsts < stops
    firsts, stops = firsts[has_tokens], stops[has_tokens]
    bounds = (array.tolist() for array in (starts[firsts], ends[stops - 1], firsts, stops - firsts))
    filled = compress(zip(texts, templates, strict=True), has_tokens.tolist())

    table, keys, in_rows = list[TableCell](), list[TableCell](), list[TableCell]()
    fields, view = list[Mention](), doc.text
    for (written, template), start, end, first, count in zip(filled, *bounds, strict=True):
        if template.type:
            fields.append(Mention(start, end, template.type, 1, "field"))
        elif not (written[0] == "=" and _FORMULA.match(written)):
            text = written if (text := view[start:end]) == written else text  # holds most texts once
            cell = TableCell(start, end, text, first, count, template.column)
            (keys if template.is_key else table).append(cell)
            if not template.is_key and (template.column or template.is_shown):  # a link's target does not end a row
                in_rows.append(cell)
    for number, row in enumerate(rows_of(zip(in_rows, map(_COLUMN, in_rows), strict=True))):
        for cell in row:
            cell.row = number
    return table, keys, fields


def _in_view(doc: Doc, offsets: Iterable[int]) -> NDArray[np.intp]:
    view = doc.view
    return np.fromiter(map(view.offset, offsets) if view.added or view.dropped else offsets, np.intp)


def _annotate(cells: Sequence[TableCell], mentions: Sequence[Mention], headers: HeaderReader) -> None:
    """Give each cell the mentions that touch it, and its meaning as a header."""
    meanings = {text: meaning for text in set(map(_TEXT, cells)) if (meaning := headers.read_whole(text))}
    starts, ends = [*map(_START, mentions), float("inf")], [*map(_END, mentions), float("inf")]
    first = 0
    for cell in cells:
        cell.meaning = meanings.get(cell.text)
        while ends[first] <= cell.start:
            first += 1
        if starts[first] < cell.end:
            stop = first + 1 if starts[first + 1] >= cell.end else bisect_left(starts, cell.end, first)
            cell.mentions = mentions[first:stop]


def _apply_columns(doc: Doc, table: Sequence[TableCell], keys: Sequence[TableCell], headers: HeaderReader) -> None:
    """Add the mentions that columns show, drop those that they refute, and mark the cells that must stay."""
    text, inspector = doc.text, CellInspector(doc)
    columns = ColumnClassifier(table, inspector, headers)
    found = cut_around(unite(columns.mentions()), doc.placeholders, text)
    doc.hidden_columns, doc.kept_columns = _policy_spans(table, columns.runs, found)

    # A place or a company may be called after a person, so these are only as sure as the tagger's spans.
    sure, unsure = list[Mention](), list[Mention]()
    for mention in found:
        if mention.type in PLACES_AND_GROUPS and not doc.hidden_columns.touches(mention.start, mention.end):
            unsure.append(Mention(mention.start, mention.end, mention.type, mention.score, "tagger"))
        else:
            sure.append(mention)
    numbers = (cell for run in columns.runs for cell in _figures(run, is_beside_persons=columns.is_beside_persons(run)))
    figures = SpanSet(sure).untouched(list(map(_SPAN, numbers)))
    labels = [run.header_cell for run in columns.runs if run.header_cell and run.header and run.header.is_label]
    labels += [cell for cell in keys if cell.label]
    annotated = (cell for cell in table if cell.mentions and cell.column)
    codes = (cell for cell in annotated if cell.is_tagged and (inspector.is_code(cell) or inspector.is_blank(cell)))
    no_names, things = SpanSet(cell.span for cell in (*labels, *codes)), SpanSet(columns.false_persons(keys))
    doubts = map(or_, figures.touches_each(doc.mentions), (no_names | things).touches_each(doc.mentions))
    refuted = {mention for mention in compress(doc.mentions, doubts) if _is_refuted(mention, figures, no_names, things)}
    others = list(filterfalse(refuted.__contains__, doc.mentions))
    mentions = doc.overlay(doc.overlay(sure, others), unsure)

    key_spans = SpanSet(cell.span for cell in keys)
    continued = {start: end for start, end in columns.continued_names().items() if not key_spans.touches(end, start)}
    doc.mentions = _join_names(mentions, continued) if continued else mentions
    doc.protected = doc.protected | figures
    # That somebody is called Page does not make the header "Home page" a mention.
    labels += [cell for cell in table if cell.meaning and _is_fixed_phrase(cell)]
    doc.placeholders |= SpanSet(doc.mentions).untouched(list(map(_SPAN, labels)))


def _policy_spans(
    table: Sequence[TableCell], runs: Sequence[ColumnRun], found: Sequence[Mention]
) -> tuple[SpanSet, SpanSet]:
    """Return the mentions that the policy's `columns` hide, and the cells that they keep."""
    named = [run for run in runs if run.kind is HeaderKind.POLICY]
    kept = SpanSet(cell.span for run in named if run.type == KEEP for cell in run.cells)
    cells = [cell for run in named for cell in run.cells]
    for before, cell in pairwise(table):
        if before.meaning and before.meaning.kind is HeaderKind.POLICY and before.meaning.type != KEEP:
            cells.append(cell)
    spans = SpanSet(cell.span for cell in cells)
    hidden = (mention[:2] for mention in (found if cells else ()))
    return SpanSet(span for span in hidden if spans.touches(*span) and not kept.touches(*span)), kept


def _join_names(mentions: Sequence[Mention], continued: Mapping[int, int]) -> list[Mention]:
    """Join the parts of names. `continued` maps the start of a further part to the end of the part before it."""
    joined: list[Mention] = []
    for mention in mentions:
        if joined and mention.type == joined[-1].type == PERSON and continued.get(mention.start) == joined[-1].end:
            joined[-1] = joined[-1]._replace(end=mention.end)
        else:
            joined.append(mention)
    return joined


def _is_fixed_phrase(cell: TableCell) -> bool:
    """Tell whether a cell is a header of several words that is never a value."""
    label = cell.label if cell.token_count > 1 else None
    return label is not None and label.kind is HeaderKind.CERTAIN and label.is_unambiguous


def _within_cells(mentions: Sequence[Mention], table: Sequence[TableCell], text: str) -> Iterator[Mention]:
    """Cut the values that run from one cell into the next, since neighbouring numbers may spell one by chance."""
    cells = [cell for cell in table if cell.column]
    ends = list(map(_END, cells))
    for mention in mentions:
        index = bisect_right(ends, mention.start) if mention.source == "pattern" else len(cells)
        touches = index < len(cells) and cells[index].start < mention.end
        crosses = touches and (mention.start < cells[index].start or ends[index] < mention.end)
        if not crosses or any(map(str.isalpha, text[mention.start : mention.end])):
            yield mention
            continue
        for piece in _LINE.finditer(text, mention.start, mention.end):
            if not _SMALL_NUMBER.fullmatch(piece[0]) and any(candidates(piece[0])):
                yield mention._replace(start=piece.start(), end=piece.end())


def _figures(run: ColumnRun, *, is_beside_persons: bool) -> Iterator[TableCell]:
    """Yield a run's counts and amounts. These are kept even if a hidden house number has the same digits."""
    is_figure = run.is_of_figures
    if all(is_time(text) and (is_figure or text.endswith("000")) for text in run.texts):
        yield from run.cells
    if is_beside_persons and all(map(_SMALL_NUMBER.fullmatch, run.texts)):
        # In a register, the cell before a number is no label: "Suite | 71250".
        is_figure |= 3 * sum(bool(cell.mentions) for cell in run.cells) <= len(run.cells)
    numbers = set(filter((_FIGURE if is_figure else _SMALL_NUMBER).fullmatch, set(run.texts)))
    for cell in run.cells if numbers else ():
        if cell.text in numbers:
            # A label in the cell before may be right, but not the header row's last over the first row's number.
            refuted = ("tagger", "pattern") if is_figure or len(cell.text) < 2 else ("tagger",)
            if not cell.mentions or all(mention.source in refuted for mention in cell.mentions):
                yield cell


def _is_refuted(mention: Mention, figures: SpanSet, no_names: SpanSet, things: SpanSet) -> bool:
    """Tell whether a mention lies in a figure, is a guess in a label or a code, or is a person that is a thing."""
    span: Span = mention.start, mention.end
    if mention.source == "tagger" and mention.type != DATE_TIME and no_names.contains(*span):
        return True
    if mention.type == PERSON and things.contains(*span):
        return mention.source != "title" and mention.score < 1
    return figures.contains(*span) and mention.type != DATE_TIME
