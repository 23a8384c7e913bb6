"""Links each code that nothing explains to the persons with whom it stands."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, compress
from operator import not_

from sewir.detect.patterns.codes import CodeReader, code_reader, is_in_groups, is_self_explaining, words_with_digits
from sewir.detect.tables.runs import rows_of
from sewir.link.values import SOURCE, as_links, spread_values, value_key
from sewir.structure.layout import Layout
from sewir.text.doc import Doc
from sewir.text.layers import Link
from sewir.text.spans import Mention, Span, SpanSet, cut_around
from sewir.values import CASE_NUMBER, CONTACT_TYPES, PERSON

CODE_TYPE, BESIDE_PERSON = "ID_NUMBER", "beside a person"

_SCORE = 0.6
_IN_CODES = frozenset((*CONTACT_TYPES, CASE_NUMBER))
_DIGIT = re.compile("[0-9]")


def link_codes(doc: Doc, threshold: float) -> None:
    """Add the codes to a document's links, at all of their mentions.

    A code's persons become its rivals, so it is hidden if one of them is, as well as if its type is.
    """
    spans = list(words_with_digits(doc.text)) if threshold <= _SCORE else ()
    if not spans or not (owners := _owned_codes(doc, spans)):
        return
    text, values = doc.text, _sure_values(doc.links)
    repeats = [repeat for repeat in spread_values(doc, owners) if not values.touches(*repeat[:2])]
    codes = doc.overlay(list(owners), as_links(repeats))

    keys = [value_key(doc.words(*code[:2]), CODE_TYPE, ()) for code in codes]
    entities = {key: number for number, key in enumerate(dict.fromkeys(keys), doc.unused_entity())}
    persons: dict[str, set[int]] = defaultdict(set)
    for code, key in zip(codes, keys, strict=True):
        persons[key].update(owners.get(code, ()))
    rivals = {key: (frozenset(entities),) for key, entities in persons.items()}

    links = [Link(code, entities[key], rivals[key]) for code, key in zip(codes, keys, strict=True)]
    cover = SpanSet(codes)
    links += [link._replace(mention=rest) for link in doc.links for rest in cut_around([link.mention], cover, text)]
    doc.links = sorted(links, key=lambda link: link.mention)


def _owned_codes(doc: Doc, spans: list[Span]) -> dict[Mention, set[int]]:
    """Return the spans that are somebody's code, with their persons. After a word such as "her" there are none."""
    settled = _sure_values(doc.links) | doc.placeholders | doc.kept_columns
    are_settled = settled.touches_each(spans)
    codes: dict[Mention, set[int]] = {rest: set() for rest in _rests(doc, compress(spans, are_settled), settled)}
    if not (spans := list(compress(spans, map(not_, are_settled)))):
        return codes
    text, records = doc.text, RecordFinder(doc)
    persons = [link for link in doc.links if link.mention.type == PERSON]
    cited = set()
    are_protected = doc.protected.touches_each(spans)
    open_values = {text[start:end] for start, end in compress(spans, map(not_, are_protected))}
    for (start, end), is_protected in zip(spans, are_protected, strict=True):
        if (value := text[start:end]) not in open_values:
            continue
        if (is_explained := is_self_explaining(text, start, end)) and not is_in_groups(text, start, end):
            continue
        # A cell is read as if its header stood before it.
        header = records.header_of(start)
        line = f"{header}: {value}" if header else text
        place = (len(line) - (end - start), len(line)) if header else (start, end)
        reader = _reader_at(doc, start)
        first = None if header and not is_explained else reader.announced_start(line, *place)
        if first is None and (is_explained or not reader.is_code(line, *place)):
            continue
        if is_protected or reader.is_cited(line, *place):
            cited.add(value)
            continue
        owners = _persons_in(records.around(start, end, is_telling=reader.is_telling(line, *place)), persons)
        if owners or first is not None or reader.has_owner(line, place[0]):
            lead = 0 if first is None else place[0] - first
            codes[Mention(start - lead, end, CODE_TYPE, _SCORE, BESIDE_PERSON)] = owners
    # A law is cited in full once, and then by its number alone.
    return {code: owners for code, owners in codes.items() if text[code.start : code.end] not in cited}


def _rests(doc: Doc, spans: Iterable[Span], settled: SpanSet) -> list[Mention]:
    """Return the digits that are left of codes of which a pattern took a part, as of 0112-774093-01."""
    parts = [span for span in spans if not (settled.contains(*span) or is_self_explaining(doc.text, *span))]
    if not parts:
        return []
    values = SpanSet(link.mention for link in doc.links if link.mention.type in _IN_CODES)
    whole = [Mention(*span, CODE_TYPE, _SCORE, BESIDE_PERSON) for span in parts if values.touches(*span)]
    rests = cut_around(whole, settled, doc.text)
    return [rest for rest in rests if _DIGIT.search(doc.text, *rest[:2]) and not doc.protected.touches(*rest[:2])]


def _reader_at(doc: Doc, offset: int) -> CodeReader:
    """Return the reader for a document's packs, less those whose script another pack reads in this sentence."""
    packs = doc.packs
    if len({pack.script.name for pack in packs}) < len(packs):
        sentence = doc.sentences[doc.sentence_at(offset)]
        by_script = {pack.script.name: pack for pack in doc.owners[sentence.start : sentence.stop] if pack}
        packs = [by_script.get(pack.script.name, pack) for pack in packs]
    return code_reader(frozenset(packs))


def _sure_values(links: list[Link]) -> SpanSet:
    """Return what patterns, columns and the caller's lists found, with its repeats. The tagger's finds are left out."""
    sure = {entity for found, entity, _ in links if found.source not in ("tagger", SOURCE) and found.type != PERSON}
    return SpanSet(mention for mention, entity, _ in links if entity in sure)


def _persons_in(stretches: Iterable[Span], persons: list[Link]) -> set[int]:
    """Return the persons of the first stretch that has any."""
    for start, end in stretches if persons else ():
        first = bisect_right(persons, start, key=lambda link: link.mention.end)
        if found := persons[first : bisect_left(persons, end, key=lambda link: link.mention.start)]:
            return {link.entity for link in found}
    return set()


_LINE = re.compile(r"\S[^\n]*")
_ROW = re.compile(r"\W{0,2}[0-9]{1,4}[/:-][0-9]{1,2}[/:-][0-9]|(?:[^\t|]*+[\t|]++(?=.)){3}|\{.*\}")
"""How a line of a log, a table or JSON Lines begins."""
_WORD = re.compile(r"[^\W\d]{2}")
_REACH, _FAR = 250, 600  # characters
_FIELD_WORDS, _FIELD_CHARACTERS = 8, 100
_BLOCK_LINES = 8
_FORM_CELLS = 2


class RecordFinder:
    """Finds the line, sentence, table row or block of a form in which a code stands."""

    def __init__(self, doc: Doc) -> None:
        self._doc, self._layout = doc, None if doc.layout.is_plain else doc.layout

    def around(self, start: int, end: int, *, is_telling: bool) -> Iterator[Span]:
        """Yield the stretches that a code stands in, the closest first. A telling one reaches past its sentence."""
        doc = self._doc
        number = bisect_right(self._lines[0], start) - 1
        line, sentence = self._line(number), doc.span(doc.sentences[doc.sentence_at(start)])
        near = max(sentence[0], start - _REACH), min(sentence[1], end + _REACH)
        yield max(line[0], near[0]), min(line[1], near[1])
        if self._is_row(line):
            yield max(line[0], start - _REACH), min(line[1], end + _REACH)
            return
        yield near
        if self._layout and (row := self._row_of(self._layout, self._segment_at(self._layout, start))):
            yield self._span_of(row)
            if len(row) > _FORM_CELLS:
                return
        if self._is_field(line):
            yield self._block_end(number, -1), end
            yield start, self._block_end(number, 1)
        if is_telling:
            yield start - _FAR, end + _FAR

    def row_around(self, offset: int) -> Span | None:
        """Return the table row in which an offset lies, if there is one."""
        row = self._row_of(self._layout, self._segment_at(self._layout, offset)) if self._layout else ()
        return self._span_of(row) if row else None

    def _span_of(self, row: Sequence[int]) -> Span:
        layout, view = self._doc.layout, self._doc.view
        return view.offset(layout.span(row[0])[0]), view.offset(layout.span(row[-1])[1])

    def header_of(self, offset: int) -> str:
        """Return the header of the cell at an offset, unless words stand before the offset in that cell."""
        if not self._layout or not (
            column := self._layout.segments.templates[index := self._segment_at(self._layout, offset)].column
        ):
            return ""
        start = self._doc.view.offset(self._layout.starts[index])
        return "" if _WORD.search(self._doc.text, max(start, offset - _REACH), offset) else column.header

    def _block_end(self, number: int, step: int) -> int:
        """Return how far the short lines run up or down from a line. The line that leads into them is included."""
        for _ in range(_BLOCK_LINES):
            if not 0 <= number + step < len(self._lines[0]) or self._is_row(line := self._line(number + step)):
                break
            if not self._is_field(line):
                return max(line[0], line[1] - _REACH) if step < 0 else self._line(number)[1]
            number += step
        return self._line(number)[step > 0]

    def _is_row(self, line: Span) -> bool:
        return bool(_ROW.match(self._doc.text, line[0], min(line[1], line[0] + _REACH)))

    def _is_field(self, line: Span) -> bool:
        return line[1] - line[0] <= _FIELD_CHARACTERS and len(self._doc.text[slice(*line)].split()) <= _FIELD_WORDS

    def _segment_at(self, layout: Layout, offset: int) -> int:
        return layout.index_at(self._doc.view.original_span(offset, offset + 1)[0])

    def _line(self, number: int) -> Span:
        return self._lines[0][number], self._lines[1][number]

    def _row_of(self, layout: Layout, index: int) -> Sequence[int]:
        """Return the segments of a cell's row, or none for a segment that is no cell."""
        template = layout.segments.templates[index]
        if template.is_key or not template.column:
            return ()
        return self._rows[bisect_right(self._rows, index, key=lambda row: row[0]) - 1]

    @cached_property
    def _lines(self) -> tuple[Sequence[int], Sequence[int]]:
        """The starts and the ends of the lines."""
        offsets = array("i", chain.from_iterable(map(re.Match.span, _LINE.finditer(self._doc.text))))
        return offsets[::2], offsets[1::2]

    @cached_property
    def _rows(self) -> list[Sequence[int]]:
        segments = enumerate(self._layout.segments.templates if self._layout else ())
        rows = rows_of((index, segment.column) for index, segment in segments if not segment.is_key)
        return [array("i", row) for row in rows]
