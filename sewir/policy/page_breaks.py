"""Finds page breaks with their numbers and footers, and reads a name or a value across one."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice, pairwise

import regex

from sewir.policy.court_names import add_names
from sewir.policy.cues import cue_spans, has_cue
from sewir.region import REGION
from sewir.structure.layout import Layout
from sewir.text.doc import Doc
from sewir.text.spans import Mention, Span, SpanSet, cut_around, unite
from sewir.values import AGE, PERSON

_PAGE_NUMBER = regex.compile(
    rf"(?m)^[^\S\n]*+[-–—(\[]? ?(?:[0-9{REGION.numerals}]{{1,4}}(?: ?/ ?[0-9]{{1,4}})?|[IVXL]{{1,7}}|[ivxl]{{1,7}})"
    r" ?[-–—)\]]?[^\S\n]*+$"
)
_LINE, _LINE_BEFORE = regex.compile(r"\S(?:[^\n]*\S)?"), regex.compile(r"(?r)\S(?:[^\n]*\S)?")
_NO_LETTERS = regex.compile(r"\P{L}+")
_LAST_WORDS, _FIRST_WORDS = regex.compile(r"(?r)(?:\S+\s+){0,11}\S+"), regex.compile(r"\S+(?:\s+\S+){0,11}")
_PAGE = regex.compile("page [0-9]+")
_MARGIN_CUES = ("page_lines", "footers")
_MARGIN_LINES = 3  # on each side of a page's number
_REACH, _LONGEST_FOOTER = 600, 120  # characters
_LONGEST_NAME = 3  # words; more are two names of a list
_YEAR_DIGITS = 4


def page_breaks(doc: Doc) -> SpanSet:
    """Return what lies between the last word of each page and the first of the next."""
    text, anchors = doc.text, list(SpanSet(_anchors(doc)))
    margins = [
        (
            list(islice(_LINE_BEFORE.finditer(text, max(start - _REACH, 0), start), _MARGIN_LINES + 1)),
            list(islice(_LINE.finditer(text, end, end + _REACH), _MARGIN_LINES + 1)),
        )
        for start, end in anchors
    ]
    keys = {line.start(): _NO_LETTERS.sub("", line[0]) for before, after in margins for line in (*before, *after)}
    seen = Counter(keys.values())

    def is_margin(line: regex.Match[str]) -> bool:
        words = line[0]
        if len(words) > _LONGEST_FOOTER:
            return False
        return seen[keys[line.start()]] > 1 or any(has_cue(doc, kind, words) for kind in _MARGIN_CUES)

    breaks = []
    for before, after in margins:
        last, first = (next((line for line in lines if not is_margin(line)), None) for lines in (before, after))
        if last and first:
            breaks.append((last.end(), first.start()))
    return SpanSet(breaks)


def _anchors(doc: Doc) -> Iterator[Span]:
    """Yield the lines that number a page, the form feeds, and where a file's segments go on to another page."""
    layout, offset = doc.layout, doc.view.offset
    for start, end in (*(line.span() for line in _PAGE_NUMBER.finditer(doc.text)), *cue_spans(doc, "page_lines")):
        if not layout.segments.templates[layout.index_at(doc.view.original_span(start, end)[0])].column:
            yield start, end
    yield from ((offset(feed.start()), offset(feed.end())) for feed in regex.finditer("\f", layout.text))
    for index, (segment, following) in enumerate(pairwise(layout.segments.templates)):
        if segment.place != following.place and all(_PAGE.fullmatch(one.place) for one in (segment, following)):
            yield offset(layout.span(index)[1]), offset(layout.starts[index + 1])


def read_across_pages(doc: Doc, detect: Callable[[Sequence[Layout]], list[Doc]]) -> None:
    """Add the names and values that are found once the words on both sides of each page break are read together."""
    doc.mentions = [mention for mention in doc.mentions if not _is_page_number(doc, mention)]
    if not (sides := list(_sides(doc))):
        return
    joined = detect([Layout.of([f"{tail[0]} {head[0]}"]) for tail, head in sides])
    found = [halves for pair, both in zip(sides, joined, strict=True) for halves in _at_joint(*pair, both)]
    add_names(doc, [half for half in chain.from_iterable(found) if half.type == PERSON])
    taken = doc.placeholders | SpanSet(mention for mention in doc.mentions if mention.type == PERSON)
    values = [half for half in chain.from_iterable(found) if half.type != PERSON]
    doc.mentions = doc.overlay(unite(cut_around(values, taken, doc.text)), doc.mentions)
    for halves in found:
        whole = [one[:2] for half in halves if (one := doc.mention_at(half.start)) and one.type == half.type]
        if len(whole) == 2:
            doc.pieces |= dict.fromkeys(whole, tuple(whole))


def without_page_numbers(doc: Doc) -> list[Mention]:
    """Return the mentions, less the pages' numbers that a network has taken for a value, or into one."""
    lines = (line for span in doc.page_breaks for line in _PAGE_NUMBER.finditer(doc.text, *span))
    numbers = SpanSet(line.span() for line in lines if sum(map(str.isdigit, line[0])) < _YEAR_DIGITS)
    guesses = {one for one in doc.mentions if one.source == "tagger" and one.type not in (PERSON, AGE)}
    return sorted([*cut_around(guesses, numbers, doc.text), *(one for one in doc.mentions if one not in guesses)])


def _is_page_number(doc: Doc, mention: Mention) -> bool:
    """Tell whether the tagger has taken a page's Roman numeral for somebody's initials."""
    start, end, kind, _, source = mention
    is_guess = kind == PERSON and source == "tagger" and doc.page_breaks.contains(start, end)
    return is_guess and _PAGE_NUMBER.fullmatch(doc.text[start:end]) is not None


def _sides(doc: Doc) -> Iterator[tuple[regex.Match[str], regex.Match[str]]]:
    """Yield the words before and after each page break that may fall in a name or a value, or after a title."""
    text = doc.text
    for start, end in doc.page_breaks:
        if (text[start - 1].isalnum() or text[start - 1] in "./,") and text[end].isalnum():
            tail = _LAST_WORDS.search(text, max(start - _REACH, 0), start)
            if tail and (head := _FIRST_WORDS.match(text, end, end + _REACH)):
                yield tail, head


def _at_joint(tail: regex.Match[str], head: regex.Match[str], both: Doc) -> Iterator[list[Mention]]:
    """Yield the two halves of a name or a pattern's value that runs over the page break, or a name after its title."""
    joint = len(tail[0])
    for mention in both.mentions:
        start, end = both.view.original_span(mention.start, mention.end)
        if mention.type == PERSON:
            is_short = len(both.text[mention.start : mention.end].split()) <= _LONGEST_NAME
            has_title = both.title_before(both.tokens.touching(mention.start, mention.end).start) is not None
            is_divided = is_short and (start < joint < end or (start == joint + 1 and has_title))
        else:
            is_divided = mention.source == "pattern" and start < joint < end
        if is_divided:
            before = tail.start() + start, tail.end()
            after = head.start(), head.start() + end - joint - 1
            yield [mention._replace(start=first, end=last) for first, last in (before, after) if first < last]
