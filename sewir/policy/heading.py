"""Reads a decision's heading where a PDF has garbled its labels, or has mixed another column into it.

A heading lists the bench, and then the party who brings the case. Names therefore count as judges only between those
two labels, and only at the edge of a line. The less legible the labels are, the more the names must look like a bench.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence, Set
from enum import Enum, auto
from functools import cache, partial
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

import regex

from sewir.policy.cues import ONLY, has_cue, line_around
from sewir.region import REGION
from sewir.text.doc import Doc
from sewir.text.layers import Link
from sewir.text.spans import Mention, Span, SpanSet

_FULL_BENCH = 5
_REACH, _REPRINT_REACH, _COLUMN_WIDTH, _LONGEST_LEAD = 3000, 400, 25, 20  # characters
_LONGEST_LABEL, _TELLING_WORD = 12, 4  # letters; a shorter word is one letter away from many others
_COLON = f"[:{REGION.colons}]"
_LETTER = r"(?:[^\s\p{P}]|[„‰†‡•¡¶§{}])"  # with the signs that old fonts show in place of letters
# A word, perhaps with spaces between its letters, and the mark after it. Two colons are an old font's full stop.
_WORD = regex.compile(
    rf"(?P<word>(?:{_LETTER} ){{1,{_LONGEST_LABEL}}}{_LETTER}(?!{_LETTER})|{_LETTER}(?:{_LETTER}|[“”])*+)"
    rf"(?: {{0,3}}(?:(?P<colon>{_COLON}(?!:))|(?P<mark>[{REGION.commas}–-]| (?<=  )))[ –-]{{0,3}})?"
)
_PART = regex.compile(r"\S(?:[^\n]*\S)?")
_LAST_WORD, _FIRST_WORD = regex.compile(r"(?<!\S)[\p{L}/]{2,10} \Z"), regex.compile(r" [\p{L}/]{2,10}(?!\S)")
_BLANK_LINE = regex.compile(r"\n[^\S\n]*\n")
_WHOLE, _NEARLY = r"\A(?:{})\Z", r"\A(?:{}){{e<=1}}\Z"


class _Kind(Enum):
    """Whom a label announces."""

    BENCH = auto()
    FIRST_PARTY = auto()
    LATER_PARTY = auto()
    UNREADABLE = auto()
    OTHER = auto()


_PARTIES, _OPENINGS = (_Kind.FIRST_PARTY, _Kind.LATER_PARTY), (_Kind.BENCH, _Kind.UNREADABLE)
# A word that is near the labels of both parties counts as the later one's, which confirms no bench.
_CUES = {"parties": _Kind.LATER_PARTY, "first_party_labels": _Kind.FIRST_PARTY, "bench_labels": _Kind.BENCH}


class _Label(NamedTuple):
    """A word that is, or may be, one of a heading's labels."""

    start: int
    end: int
    kind: _Kind
    is_exact: bool
    has_mark: bool
    begins_line: bool
    has_short_line: bool
    name: Mention | None
    """The name that follows at once, or that has taken the label in."""

    @property
    def is_sure(self) -> bool:
        """Whether it is set off as a label. If not, it may be a word of another column's prose."""
        return self.has_mark or (self.begins_line and self.has_short_line)


class _Name(NamedTuple):
    """One name on one line, however the tagger has divided or joined it."""

    start: int
    end: int
    links: tuple[Link, ...]
    left: int = 0
    right: int = 0
    """How many characters stand on each side, other than names, titles and numbers."""
    has_title: bool = False


class _Stretch(NamedTuple):
    """The text from a label that may open a bench to the next label."""

    opening: _Label
    passed: list[_Label]
    """The parties' words on the way that are not set off as labels."""
    closing: _Label | None


class Heading(NamedTuple):
    """What the labels of a document's headings say of its names."""

    judges: set[Mention]
    parties: set[Mention]
    labels: list[Span]
    """The labels of benches, which the tagger may have taken into a name."""


def read_heading(doc: Doc, persons: Sequence[Link], parties: Set[Mention], benches: SpanSet) -> Heading:
    """Read the start of a document, and what follows each legible cue in `benches`. `parties` are known to be such."""
    heading = Heading(set(), set(parties), [])
    if not any(pack.word_lists.legal.bench_labels for pack in doc.packs):
        return heading
    mentions = [link.mention for link in persons]
    last_named = {entity: mention.start for mention, entity, _ in persons}
    firsts = {0, *(section.start for section in doc.sections if section.heading)}
    for start, end in SpanSet((start, end + _REACH) for start, end in (*zip(firsts, firsts, strict=True), *benches)):
        within = _within(mentions, start, end)
        labels = list(_labels(doc, start, end, mentions[within]))
        heading.labels.extend(label[:2] for label in labels if label.kind is _Kind.BENCH)
        heading.parties.update(label.name for label in labels if label.name and label.kind in _PARTIES)
        names = _names(doc, labels, persons[within])
        for stretch in _stretches(doc, labels, names, is_first=start in firsts):
            stop = min(stretch.closing.start if stretch.closing else end, stretch.opening.end + _REACH)
            for name in _bench(_seats(doc, names[_within(names, stretch.opening.end, stop)]), stretch, heading.parties):
                # A name beside other text may belong to that text, and someone of the case is then named again.
                recurs = any(last_named[link.entity] > stop + _REPRINT_REACH for link in name.links)
                if not (recurs and name.left + name.right):
                    heading.judges.update(link.mention for link in name.links if link.mention.end <= stop)
    heading.judges.difference_update(heading.parties)
    return heading


def _within(spans: Sequence[Mention] | Sequence[_Name], start: int, end: int) -> slice:
    """Return which of some sorted spans touch a stretch of text."""
    return slice(bisect_left(spans, start + 1, key=attrgetter("end")), bisect_left(spans, end, key=attrgetter("start")))


def _labels(doc: Doc, start: int, end: int, mentions: Sequence[Mention]) -> Iterator[_Label]:
    """Yield the words with a colon, and those that are a label or differ from one by a letter."""
    kind_of, named = cache(partial(_kind_of, doc)), SpanSet(mentions)
    for match in _WORD.finditer(doc.text, start, end):
        word, (first, last) = match["word"], match.span()
        kind, is_exact = kind_of(word.replace(" ", ""))
        has_mark = bool(match["colon"] or (match["mark"] and not named.touches(first - 1, first)))
        may_be_chance = kind in _PARTIES and not is_exact and len(word) < _TELLING_WORD
        if (kind in (_Kind.OTHER, _Kind.UNREADABLE) and not match["colon"]) or (may_be_chance and not has_mark):
            continue
        before, after = (text.strip() for text in line_around(doc.text, first, last))
        name = next(iter(mentions[_within(mentions, last, last + _LONGEST_LEAD)]), None)
        if name and not has_cue(doc, "between_names", doc.text[last : name.start], ONLY):
            name = None
        yield _Label(first, last, kind, is_exact, has_mark, not before, len(before + after) < _COLUMN_WIDTH, name)


def _kind_of(doc: Doc, word: str) -> tuple[_Kind, bool]:
    """Return whom a word would announce as a label, and whether it is spelled as that label."""
    if 1 < len(word) <= _LONGEST_LABEL:
        for template in (_WHOLE, _NEARLY):
            for cues, kind in _CUES.items():
                if has_cue(doc, cues, word, template):
                    return kind, template == _WHOLE
    is_noise = any(pack.script.noise and regex.search(pack.script.noise, word) for pack in doc.packs)
    return _Kind.UNREADABLE if is_noise else _Kind.OTHER, False


def _parts(text: str, labels: SpanSet, links: Sequence[Link]) -> list[_Name]:
    """Cut the mentions at labels and at the ends of lines, and join a single word to the name beside it."""
    parts: list[_Name] = []
    for link in links:
        for part in (part for span in labels.outside(*link.mention[:2]) for part in _PART.finditer(text, *span)):
            last = parts[-1] if parts else None
            if last and text[last.end : part.start()] == " " and " " not in text[last.start : last.end]:
                parts[-1] = _Name(last.start, part.end(), (*last.links, link))
            else:
                parts.append(_Name(*part.span(), (link,)))
    return parts


def _names(doc: Doc, labels: Sequence[_Label], links: Sequence[Link]) -> list[_Name]:
    """Return the names of more than one word that stand at a line's edge, or right after an opening label."""
    text, openings = doc.text, [label for label in labels if label.kind in _OPENINGS]
    firsts = {label.name for label in openings}
    aside = SpanSet([*(link.mention for link in links), *(label[:2] for label in openings)])

    def other_text(start: int, end: int) -> int:
        rest = " ".join(text[first:last] for first, last in aside.outside(start, end)).strip()
        return 0 if has_cue(doc, "between_names", rest, ONLY) else len(rest)

    names = []
    for start, end, parts, *_ in _parts(text, SpanSet(label[:2] for label in labels), links):
        before, after = line_around(text, start, end)
        left = 0 if parts[0].mention in firsts else other_text(start - len(before), start)
        right = other_text(end, end + len(after))
        has_title = doc.title_before(doc.tokens.touching(start, end).start) is not None
        if " " in text[start:end]:
            names.append(_Name(start, end, parts, left, right, has_title))
        # The tagger may have missed one of a name's two words, if that is all that the line has.
        elif not left and (word := _FIRST_WORD.fullmatch(after.rstrip())):
            names.append(_Name(start, end + word.end(), parts, has_title=has_title))
        elif not right and (word := _LAST_WORD.fullmatch(before)):
            names.append(_Name(start - word.end(), end, parts, has_title=has_title))
    return [name for name in names if not (name.left and name.right)]


def _stretches(doc: Doc, labels: Sequence[_Label], names: Sequence[_Name], *, is_first: bool) -> Iterator[_Stretch]:
    """Yield each stretch that may hold a bench. An unreadable label opens one only at a document's first name."""
    opening: _Label | None = None
    passed: list[_Label] = []
    for label in labels:
        is_first &= not (label.kind in _PARTIES and label.is_sure)
        if label.kind is _Kind.UNREADABLE:
            opens = is_first and any(label.name == link.mention for name in names[:1] for link in name.links)
        else:
            opens = label.kind is _Kind.BENCH and (label.has_mark or label.name is not None)
        if opens and (not opening or opening.kind is not label.kind or label.start - opening.end > _REACH):
            opening, passed = label, []
        elif not opening or label.kind is _Kind.BENCH or doc.text[slice(*label[:2])] == doc.text[slice(*opening[:2])]:
            continue
        elif label.kind in _PARTIES and not label.is_sure:
            passed.append(label)
        elif label.kind is not _Kind.OTHER or label.name or label.has_short_line:
            yield _Stretch(opening, passed, label)
            opening = None
    if opening:
        yield _Stretch(opening, passed, None)


def _seats(doc: Doc, names: Sequence[_Name]) -> list[_Name]:
    """Return each name once, as far as a blank line. If the first has no title, one with a title is left out.

    In a Word file each line is a paragraph, and so a blank line ends nothing where all names have one between them.
    """
    seats: dict[str, _Name] = {}
    are_apart = [bool(_BLANK_LINE.search(doc.text[one.end : other.start])) for one, other in pairwise(names)]
    for name, is_apart in zip(names, [False, *are_apart], strict=False):
        if is_apart and not all(are_apart):
            break
        if names[0].has_title or not name.has_title:
            seat = seats.setdefault(words := doc.text[name.start : name.end], name._replace(links=()))
            left, right = min(seat.left, name.left), min(seat.right, name.right)
            seats[words] = seat._replace(links=seat.links + name.links, left=left, right=right)
    return list(seats.values())


def _bench(seats: list[_Name], stretch: _Stretch, parties: Set[Mention]) -> list[_Name]:
    """Return the judges among the names of a stretch. They keep to one side of the page."""
    opening, _, closing = stretch
    doubtful = {seat.start for seat in seats if any(link.mention in parties for link in seat.links)}
    columns = [seat for seat in seats if not seat.left], [seat for seat in seats if not seat.right]
    benches = []
    if closing and closing.kind is _Kind.FIRST_PARTY and (closing.has_mark or not doubtful):
        benches = [column for column in columns if len(column) == _FULL_BENCH]
        if not benches and not doubtful and opening.is_exact and opening.has_mark:
            alone = [seat for seat in seats if not (seat.left or seat.right)]
            benches = [alone] if len(alone) <= _FULL_BENCH else []
    elif opening.kind is _Kind.BENCH:
        benches = [column[:_FULL_BENCH] for column in columns if _begins_with_bench(column, stretch, doubtful)]
    return [seat for seat in benches[0] if seat in benches[-1]] if benches else []


def _begins_with_bench(column: list[_Name], stretch: _Stretch, doubtful: Set[int]) -> bool:
    """Tell whether a column begins with a full bench, though the first party's label is unreadable or has no mark."""
    bench, (_, passed, closing) = column[:_FULL_BENCH], stretch
    if len(bench) < _FULL_BENCH:
        return False
    # A few words beside a name are no other column, but a garbled label or a note on a party.
    if any(seat.start in doubtful or 0 < seat.left + seat.right < _COLUMN_WIDTH for seat in bench):
        return False
    # With another column on the left, a label without a mark may be anywhere in its line.
    end, is_right_column = bench[-1].end, any(seat.left for seat in bench)
    earlier = (label for label in passed if label.kind is _Kind.FIRST_PARTY and label.start < end)
    if any(is_right_column or label.begins_line for label in earlier):
        return False
    if len(column) == _FULL_BENCH and closing and closing.kind is _Kind.UNREADABLE:
        return True
    label = next((label for label in passed if label.start >= end and (label.begins_line or label.name)), None)
    if not label or label.kind is not _Kind.FIRST_PARTY:
        return False
    return all(label.start < seat.end for seat in column[_FULL_BENCH:])
