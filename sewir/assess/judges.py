"""Who sat as a judge, by the cues around the names."""

from collections.abc import Sequence

import regex

from sewir.assess.cues import any_of
from sewir.detect.mention import Mention
from sewir.link.linker import Link
from sewir.route.document import Document
from sewir.values import PERSON

_BENCH, _SCATTERED_BENCH = 9, 5  # judges
_LONGEST_GAP = 120  # characters
_BLANK_LINE = regex.compile(r"\n[^\S\n]*\n")
_ONLY = r"\A(?:{})*+\Z"


def judges(document: Document, links: Sequence[Link]) -> set[int]:
    """Whom a cue calls a judge. A namesake with a longer name or a layman's title may be a party: then both go."""
    persons = [link for link in links if link.mention.type == PERSON]
    cued = _cued(document, [link.mention for link in persons])
    longest: dict[int, int] = {}
    for mention, entity, _ in persons:
        if mention in cued:
            longest[entity] = max(longest.get(entity, 0), _size(document, mention))
    doubted = {
        entity
        for mention, entity, _ in persons
        if entity in longest and mention not in cued and _may_be_another(document, mention, longest[entity])
    }
    return longest.keys() - doubted


def _may_be_another(document: Document, mention: Mention, judges_size: int) -> bool:
    """The whole name at a line's start is the bench again, as in a signature or a second column."""
    size, title = _size(document, mention), document.title_before(document.tokens.touching(*mention[:2]).start)
    if title is None or size > judges_size:
        return size > judges_size
    first = document.tokens.touching(*mention[:2]).start - 1
    return not (size == judges_size > 1 and document.breaks[first] and _ends_its_line(document, mention))


def _cued(document: Document, persons: Sequence[Mention]) -> set[Mention]:
    """A cue for a bench holds for a list of names, and any other for one."""
    text, cued, bench = document.text, set(), list[Mention]()
    is_announced = False
    ends, starts = [0, *(one.end for one in persons)], [*(one.start for one in persons[1:]), len(text)]
    for end_before, person, start_after in zip(ends, persons, starts, strict=False):
        before = text[max(end_before, person.start - _LONGEST_GAP) : person.start]
        after = text[person.end : min(start_after, person.end + _LONGEST_GAP)]
        is_near = bool(bench) and person.start - end_before <= _LONGEST_GAP
        is_next = is_near and len(bench) < _BENCH and _has(document, "between_judges", _ONLY, before)
        is_scattered = is_near and is_announced and len(bench) < _SCATTERED_BENCH
        if not (is_next or (is_scattered and _is_other_column(document, before) and _ends_its_line(document, person))):
            bench, is_announced = [], _has(document, "before_bench", r"(?:{})\Z", before)
        bench.append(person)
        if is_announced or _has(document, "before_judge", r"(?:{})\Z", before):
            cued.add(person)
        if _has(document, "after_judge", r"\A(?:{})", after):
            cued.add(person)
        if _has(document, "after_bench", r"\A(?:{})", after):
            cued.update(bench)
    return cued


def _is_other_column(document: Document, gap: str) -> bool:
    """Whole lines that name no party, as a PDF's two columns give when they are read as one."""
    lines, _, last = gap.rpartition("\n")
    knows_parties = bool(document.packs[0].word_lists.legal.parties)
    is_plain = not _BLANK_LINE.search(gap) and not _has(document, "parties", "{}", gap)
    return knows_parties and bool(lines) and is_plain and _has(document, "between_judges", _ONLY, last)


def _has(document: Document, kind: str, shape: str, text: str) -> bool:
    return any(any_of(pack, getattr(pack.word_lists.legal, kind), shape).search(text) for pack in document.packs)


def _size(document: Document, mention: Mention) -> int:
    return len(document.tokens.touching(mention.start, mention.end))


def _ends_its_line(document: Document, mention: Mention) -> bool:
    following = document.tokens.touching(mention.start, mention.end).stop
    return following == len(document.forms) or document.breaks[following]
