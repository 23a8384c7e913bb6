"""What a file's structure says of its text: a field that holds an author, a column of phone numbers."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from sewir.detect.patterns.codes import candidates
from sewir.detect.tables.cells import LOOSE_TYPES, CellInspector, TableCell
from sewir.detect.tables.columns import ColumnClassifier
from sewir.detect.tables.headers import KEEP, HeaderKind, HeaderReader
from sewir.detect.tables.identifiers import is_time
from sewir.detect.tables.runs import ColumnRun, is_blank, label_of
from sewir.packs.pack import load_packs
from sewir.structure.layout import Layout
from sewir.text.doc import Doc
from sewir.text.spans import Mention, Span, SpanSet, cut_around, overlay, unite
from sewir.values import DATE_TIME, PERSON

_VAGUE = (*LOOSE_TYPES, DATE_TIME)
_SMALL_NUMBER = re.compile(r"-?(?:[0-9]{1,6}|[0-9,]{1,15}\.[0-9]{1,15})%?")
_LINE = re.compile(r"\S(?:.*\S)?")
_FORMULA = re.compile(r"=(?:[A-Z.]+\(|\$?[A-Z]{1,3}\$?[0-9])")  # in a CSV file
_AMOUNT = re.compile(r"-?[1-9][0-9]{0,7}")


def apply_layout(doc: Doc, columns: Mapping[str, str]) -> None:
    """Add what a layout tells of its text. `columns` has the type that a policy gives the cells under a header."""
    layout, table, keys, fields = doc.layout, list[TableCell](), list[TableCell](), []
    for index, segment in enumerate(layout.segments):
        if tokens := doc.tokens.touching(*map(doc.view.offset, layout.span(index))):
            if segment.type:
                fields.append(Mention(*doc.span(tokens), segment.type, 1, "field"))
            elif not _FORMULA.match(segment.text):
                cell = TableCell(*doc.span(tokens), tokens, segment.column, segment.is_shown)
                (keys if segment.is_key else table).append(cell)
    if keys or any(cell.column for cell in table):
        # A JSON field's name is no part of the text, so it may be in a language that the text does not have.
        packs = {**load_packs([]), **{pack.code: pack for pack in doc.packs}}
        _apply_columns(doc, table, keys, HeaderReader(list(packs.values()), columns))
    fields = cut_around(fields, doc.placeholders, doc.text)
    if fields:
        doc.mentions = overlay(fields, doc.mentions, doc.text)


def apply_quotes(doc: Doc, layout: Layout) -> None:
    """Add what was found in a segment's quotes at the places that they come from."""
    if quoted := unite(_quoted(doc, layout)):
        doc.mentions = overlay(quoted, doc.mentions, doc.text)


def _quoted(doc: Doc, layout: Layout) -> Iterator[Mention]:
    """What was found at a seam, where its halves stand. They stay as they are if they were found there too."""
    offset, mentions = doc.view.offset, doc.mentions
    for index, segment in enumerate(layout.segments):
        for quote in segment.quotes:
            start, end = offset(layout.starts[index] + quote.start), offset(layout.starts[index] + quote.end)
            shift = offset(layout.starts[index - quote.back] + quote.offset) - start
            first = bisect_right(mentions, start, key=lambda one: one.end)
            for one in mentions[first : bisect_left(mentions, end, key=lambda one: one.start)]:
                span = max(one.start, start) + shift, min(one.end, end) + shift
                own = doc.mention_at(span[0])
                is_known = own is not None and own.end >= span[1] and own.type not in _VAGUE
                if one.type not in _VAGUE and not is_known:
                    yield one._replace(start=span[0], end=span[1])


def _apply_columns(doc: Doc, table: Sequence[TableCell], keys: Sequence[TableCell], headers: HeaderReader) -> None:
    text = doc.text
    doc.mentions = list(_within_cells(doc.mentions, table, text))
    cells = CellInspector(doc)
    columns = ColumnClassifier(table, cells, headers)
    named = [run for run in columns.runs if run.header and run.header.kind is HeaderKind.POLICY]
    kept = SpanSet(cell[:2] for run in named if run.header and run.header.type == KEEP for cell in run.cells)
    found = cut_around(unite(columns.mentions()), doc.placeholders, text)
    labelled = (cell for before, cell in pairwise(table) if _is_named(before, cells, headers))
    hidden = SpanSet(cell[:2] for cell in (*(cell for run in named for cell in run.cells), *labelled))
    hidden = SpanSet(one for one in found if hidden.touches(*one[:2]) and not kept.touches(*one[:2]))

    # A place or a company may be called after a person, so these are only as sure as the tagger's spans.
    is_loose = {one: one.type in LOOSE_TYPES and not hidden.touches(*one[:2]) for one in found}
    sure = [one for one in found if not is_loose[one]]
    taken = SpanSet(sure)
    figures = SpanSet(
        span for run in columns.runs for span in _figures(run, cells, columns) if not taken.touches(*span)
    )
    heads = [table[n] for run in columns.runs if label_of(run.header) for n in run.heads]
    heads += [cell for cell in keys if label_of(headers.read(cells.text(cell)))]
    things = SpanSet(columns.things(keys))
    codes = (cell for cell in table if cell.column and (cells.is_code(cell) or is_blank(cell, cells, headers)))
    untagged = SpanSet(cell[:2] for cell in (*heads, *codes))
    others = [one for one in doc.mentions if not _is_stray(one, figures, untagged, things)]
    loose = [one._replace(source="tagger") for one in found if is_loose[one]]
    mentions = overlay(overlay(sure, others, text), loose, text)
    between = SpanSet(cell[:2] for cell in keys)
    continued = {start: end for start, end in columns.continued_names().items() if not between.touches(end, start)}
    mentions = _whole_names(mentions, continued)
    stays = SpanSet([*doc.protected, *figures])
    # That somebody is called ሙሉ does not make ሙሉ ስም a mention.
    named_cells = SpanSet(mentions)
    phrases = (cell for cell in table if _is_fixed_phrase(cell, cells, headers))
    labels = [cell[:2] for cell in (*heads, *phrases) if not named_cells.touches(*cell[:2])]
    doc.mentions, doc.placeholders, doc.protected = mentions, SpanSet([*doc.placeholders, *labels]), stays
    doc.hidden_columns, doc.kept_columns = hidden, kept


def _whole_names(mentions: Sequence[Mention], continued: Mapping[int, int]) -> list[Mention]:
    """`continued` has where a cell with a part of a name begins, and where the cell with the part before it ends."""
    whole: list[Mention] = []
    for one in mentions:
        if whole and one.type == whole[-1].type == PERSON and continued.get(one.start) == whole[-1].end:
            whole[-1] = whole[-1]._replace(end=one.end)
        else:
            whole.append(one)
    return whole


def _is_fixed_phrase(cell: TableCell, cells: CellInspector, headers: HeaderReader) -> bool:
    label = label_of(headers.read(cells.text(cell))) if len(cell.tokens) > 1 else None
    return label is not None and label.kind is HeaderKind.SURE and label.type not in LOOSE_TYPES


def _within_cells(mentions: Sequence[Mention], table: Sequence[TableCell], text: str) -> Iterator[Mention]:
    """No value runs from one cell into the next, though neighbouring numbers may spell one."""
    inside = SpanSet(cell[:2] for cell in table if cell.column)
    for one in mentions:
        crosses = one.source == "pattern" and inside.touches(*one[:2]) and not inside.contains(*one[:2])
        if not crosses or any(map(str.isalpha, text[one.start : one.end])):
            yield one
            continue
        for piece in _LINE.finditer(text, one.start, one.end):
            if not _SMALL_NUMBER.fullmatch(piece[0]) and any(candidates(piece[0])):
                yield one._replace(start=piece.start(), end=piece.end())


def _is_named(cell: TableCell, cells: CellInspector, headers: HeaderReader) -> bool:
    label = label_of(headers.read(cells.text(cell)))
    return label is not None and label.kind is HeaderKind.POLICY and label.type != KEEP


def _figures(run: ColumnRun, cells: CellInspector, columns: ColumnClassifier) -> Iterator[Span]:
    """Counts and amounts. That a house or a badge has the same number does not make them mentions of it."""
    is_figure = run.is_of_figures
    if run.cells and all(
        is_time(text := cells.text(cell)) and (is_figure or text.endswith("000")) for cell in run.cells
    ):
        yield from (cell[:2] for cell in run.cells)
    if columns.is_beside_persons(run) and all(_SMALL_NUMBER.fullmatch(cells.text(cell)) for cell in run.cells):
        # In a register, the cell before a number is no label: "Suite | 71250".
        is_figure |= 3 * sum(bool(cells.found(cell)) for cell in run.cells) <= len(run.cells)
    for cell in run.cells:
        if _SMALL_NUMBER.fullmatch(text := cells.text(cell)) or (is_figure and _AMOUNT.fullmatch(text)):
            found = [one for one in cells.found(cell) if one.source != "tagger"]
            # A label in the cell before may be right, but not the header row's last over the first row's number.
            if not found or (all(one.source == "pattern" for one in found) and (is_figure or len(text) < 2)):
                yield cell.start, cell.end


def _is_stray(mention: Mention, figures: SpanSet, untagged: SpanSet, things: SpanSet) -> bool:
    span = mention.start, mention.end
    if mention.source == "tagger" and mention.type != DATE_TIME and untagged.contains(*span):
        return True
    if mention.type == PERSON and things.contains(*span):
        return mention.source != "title" and mention.score < 1
    return figures.contains(*span) and mention.type != DATE_TIME
