"""What a published decision keeps: its judges, its courts, the law that it cites, and its own number."""

from collections.abc import Sequence

from sewir.assess.cues import any_of
from sewir.detect.mention import Cover, Mention
from sewir.link.linker import Link
from sewir.route.document import Document
from sewir.values import CASE_NUMBER, PERSON

_HEADING = 100  # tokens
_BENCH = 9  # judges
_LONGEST_GAP = 120  # characters


def is_court(document: Document, mention: Mention) -> bool:
    words = " ".join(document.words(mention.start, mention.end))
    return any(court in words for pack in document.packs for court in pack.lexicon.courts)


def citations(document: Document) -> tuple[Cover, Cover]:
    """Where statutes are cited, and where precedents are."""
    statutes, precedents = (
        Cover(
            match.span()
            for pack in document.packs
            for match in any_of(pack, getattr(pack.word_lists.legal, kind)).finditer(document.text)
        )
        for kind in ("statutes", "precedents")
    )
    return statutes, precedents


def own_number(document: Document, links: Sequence[Link]) -> int | None:
    """The first file number, if it stands in the heading."""
    first = next((link for link in links if link.mention.type == CASE_NUMBER), None)
    return first.entity if first and document.tokens.touching(*first.mention[:2]).start < _HEADING else None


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
        if entity in longest
        and mention not in cued
        and (_size(document, mention) > longest[entity] or _has_title(document, mention))
    }
    return longest.keys() - doubted


def _cued(document: Document, persons: Sequence[Mention]) -> set[Mention]:
    """A cue for a bench holds for a list of names, and any other for one."""
    text, cued, bench = document.text, set(), list[Mention]()

    def is_at(kind: str, shape: str, gap: str) -> bool:
        sources = ((pack, getattr(pack.word_lists.legal, kind)) for pack in document.packs)
        return any(any_of(pack, cues, shape).search(gap) for pack, cues in sources)

    is_announced = False
    ends, starts = [0, *(one.end for one in persons)], [*(one.start for one in persons[1:]), len(text)]
    for end_before, person, start_after in zip(ends, persons, starts, strict=False):
        before = text[max(end_before, person.start - _LONGEST_GAP) : person.start]
        after = text[person.end : min(start_after, person.end + _LONGEST_GAP)]
        if not (bench and len(bench) < _BENCH and is_at("between_judges", r"\A(?:{})*+\Z", before)):
            bench, is_announced = [], is_at("before_bench", r"(?:{})\Z", before)
        bench.append(person)
        if is_announced or is_at("before_judge", r"(?:{})\Z", before) or is_at("after_judge", r"\A(?:{})", after):
            cued.add(person)
        if is_at("after_bench", r"\A(?:{})", after):
            cued.update(bench)
    return cued


def _size(document: Document, mention: Mention) -> int:
    return len(document.tokens.touching(mention.start, mention.end))


def _has_title(document: Document, mention: Mention) -> bool:
    return document.title_before(document.tokens.touching(mention.start, mention.end).start) is not None
