"""Finds what a published decision keeps: its courts, its judges, the law that it cites, and its own number."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from sewir.packs.pack import Pack
from sewir.policy.cues import ONLY, cue_spans, has_cue, line_around
from sewir.policy.heading import read_heading
from sewir.region import REGION
from sewir.text.doc import Doc
from sewir.text.layers import Link, Section
from sewir.text.spans import NO_SPANS, Mention, Span, SpanSet
from sewir.values import CASE_NUMBER, CODE, LOCATION, ORGANIZATION, PERSON

_HEADING_TOKENS, _SHORT_LINE_WORDS = 100, 6
_MOST_JUDGES = 9
_LONGEST_GAP, _LONGEST_UNIT = 120, 12  # characters
_WORD = regex.compile(r"\S*\p{L}\S*")
_DIGIT = f"[0-9{REGION.numerals}]"
# A sentence's end, or a list that counts from 1 again.
_NEW_START = regex.compile(rf"\A[^\S\n]?[.{REGION.full_stops}]|(?<!{_DIGIT})(?={_DIGIT})\p{{nv=1}}(?!{_DIGIT})")
_NUMBER = regex.compile(_DIGIT)


def is_court(doc: Doc, mention: Mention) -> bool:
    """Tell whether a mention has one of the packs' words for a court."""
    tokens = doc.tokens.touching(mention.start, mention.end)
    words = " ".join(doc.forms[tokens.start : tokens.stop])
    return any(_court_pattern(pack).search(words) for pack in doc.packs)


@lru_cache(maxsize=16)
def _court_pattern(pack: Pack) -> regex.Pattern[str]:
    """Compile a pack's words for a court. They may have clitics or a plural ending, but Harcourt is no court."""
    courts = "|".join(map(regex.escape, pack.lexicon.courts)) or "(?!)"
    clitics = pack.declaration.clitics
    prefixes, suffixes = (
        "|".join(map(regex.escape, pack.lexicon.fold(some))) for some in (clitics.prefixes, clitics.suffixes)
    )
    return regex.compile(rf"(?<![a-z])(?:{prefixes})?(?:{courts})(?:s|{suffixes})?(?![a-z])")


def precedents(doc: Doc) -> SpanSet:
    """Return the citations of other cases, and what names them again. One that names a party may be this case.

    A file number that is cited once is a citation wherever it stands, unless it also heads a decision.
    """
    cited = cue_spans(doc, "precedents")
    cited |= SpanSet(_named_again(doc, cited))
    persons = [link for link in doc.links if link.mention.type == PERSON]
    cited |= SpanSet(_short_forms(doc, sorted([*persons, *_mistaken_names(doc, cited)]), cited))
    present = {entity for mention, entity, _ in persons if not cited.touches(mention.start, mention.end)}
    parties = SpanSet(mention for mention, entity, _ in persons if entity in present)
    numbers = [link for link in doc.links if link.mention.type in (CASE_NUMBER, CODE)]
    # Another column's words may follow the heading's number, and make it read like a citation.
    own = SpanSet(mention for mention, *_ in numbers if _is_in_heading(doc, mention) and _ends_short_line(doc, mention))
    cited = SpanSet(span for span in cited if not (parties.touches(*span) or own.contains(*span)))
    others = {entity for mention, entity, _ in numbers if cited.touches(mention.start, mention.end)}
    others -= {entity for one, entity, _ in numbers if _is_in_heading(doc, one) or _ends_short_line(doc, one)}
    return cited | SpanSet(mention for mention, entity, _ in numbers if entity in others)


def _named_again(doc: Doc, cited: SpanSet) -> Iterator[Span]:
    """Yield the middle of each "A v B" that is cited elsewhere, with the word on each side.

    Before its citation it counts only in prose, since a title in that form may be this case's own.
    """
    cases = [
        (span, tokens, (doc.forms[tokens[0]], doc.forms[tokens[-1]]))
        for span in (cue_spans(doc, "versus") if cited else ())
        if (tokens := doc.tokens.touching(span[0] - 1, span[1] + 1))
    ]
    first_cited = {pair: span for span, _, pair in reversed(cases) if cited.contains(*span)}
    for span, tokens, pair in cases:
        if pair not in first_cited or _is_in_caption(doc, span[0]):
            continue
        if span > first_cited[pair] or not (_is_early(doc, span) or _is_apart(doc, doc.span(tokens))):
            yield doc.span(tokens)


def _mistaken_names(doc: Doc, cited: SpanSet) -> list[Link]:
    """Return the mentions of the organisations and unlisted places that stand beside a citation's "v"."""
    versus = cue_spans(doc, "versus") if cited else NO_SPANS
    sides = {
        entity
        for (start, end, kind, *_), entity, _ in doc.links
        if kind in (LOCATION, ORGANIZATION) and versus.touches(start - 1, end + 1) and cited.touches(start, end)
        if not any(" ".join(doc.words(start, end)) in pack.lexicon.places for pack in doc.packs)
    }
    return [link for link in doc.links if link.entity in sides]


def _short_forms(doc: Doc, persons: Sequence[Link], cited: SpanSet) -> Iterator[Mention]:
    """Yield the bare names that repeat words of an earlier citation, as in "Ashby settled the point".

    Someone of the case has a title, a label or a fuller name somewhere, or is named before any citation.
    """
    if not cited:
        return
    words: dict[int, set[str]] = defaultdict(set)
    parties = set(_parties(doc, list(_in_context(doc, [link.mention for link in persons]))))
    for mention, entity, _ in persons:
        start, end = mention[:2]
        if cited.touches(start, end):
            words[entity].update(doc.words(start, end))
        elif words[entity].issuperset(doc.words(start, end)) and mention not in parties:
            has_title = doc.title_before(doc.tokens.touching(start, end).start) is not None
            if not (has_title or _is_in_caption(doc, start)):
                yield mention


def own_numbers(doc: Doc) -> set[int]:
    """Return the entity of the first file number that stands on a short line of each decision's heading."""
    numbers: dict[Section, int] = {}
    for mention, entity, _ in doc.links:
        if mention.type == CASE_NUMBER and _is_in_heading(doc, mention) and _is_apart(doc, mention[:2]):
            numbers.setdefault(doc.section_at(mention.start), entity)
    return set(numbers.values())


def is_minors_age(doc: Doc, age: Mention) -> bool:
    """Tell whether an age is below that of majority."""
    return has_cue(doc, "minors_ages", doc.text[age.start : age.end + _LONGEST_UNIT], r"\A(?:{})")


def titles_of_works(doc: Doc) -> Iterator[Span]:
    """Yield the titles of works that hold a part of a hidden name, or whose sentence speaks of a party."""
    persons = [decision for decision in doc.decisions if decision.type == PERSON]
    hidden = SpanSet(decision[:2] for decision in doc.decisions)
    named = {doc.sentence_at(person.start) for person in persons}
    parts = {word for person in persons for word in doc.words(person.start, person.end) if word.isalpha()}
    for start, end in cue_spans(doc, "work_titles"):
        if not any(map(str.isalnum, "".join(doc.text[slice(*span)] for span in hidden.outside(start, end)))):
            continue
        stems = {split.stem for index in doc.tokens.touching(start, end) for split in doc.splits(index)}
        sentence = doc.text[slice(*doc.span(doc.sentences[number := doc.sentence_at(start)]))]
        if number in named or not stems.isdisjoint(parts) or has_cue(doc, "before_party", sentence):
            yield start, end


def _ends_short_line(doc: Doc, number: Mention) -> bool:
    """Tell whether a file number stands as it does in a heading or a footer."""
    return _is_apart(doc, number[:2]) and not _WORD.search(line_around(doc.text, number.start, number.end)[1])


def _is_in_heading(doc: Doc, mention: Mention) -> bool:
    """Tell whether a mention stands in a heading that was found, or among the first words of a lone decision."""
    return _is_in_caption(doc, mention.start) or _is_early(doc, mention[:2])


def _is_early(doc: Doc, span: Span) -> bool:
    return doc.tokens.touching(*span).start < _HEADING_TOKENS and not doc.is_volume


def _is_in_caption(doc: Doc, offset: int) -> bool:
    heading = doc.section_at(offset).heading
    return heading is not None and heading[0] <= offset < heading[1]


def _is_apart(doc: Doc, span: Span) -> bool:
    """Tell whether some words stand on a short line."""
    return len(_WORD.findall("".join(line_around(doc.text, *span)))) <= _SHORT_LINE_WORDS


class _NameInContext(NamedTuple):
    """A person's name, with the text on each side as far as the next name."""

    mention: Mention
    before: str
    after: str
    follows_name: bool
    """Whether `before` reaches back to a name."""


def judges(doc: Doc) -> set[int]:
    """Return the persons whom a cue calls judges. In doubt, a person is no judge.

    Without a cue, only the whole name means that judge. If the person is mentioned in any other way, all is hidden.
    """
    persons = [link for link in doc.links if link.mention.type == PERSON]
    names = list(_in_context(doc, [link.mention for link in persons]))
    cues = {kind: cue_spans(doc, kind) for kind in ("before_judge", "after_judge", "before_bench")}
    heading = read_heading(doc, persons, set(_parties(doc, names)), cues["before_bench"])
    parties = heading.parties
    cued = {*_cued_as_judges(doc, names, cues, parties), *heading.judges}
    titles = SpanSet([*heading.labels, *(span for spans in cues.values() for span in spans)])
    sizes: dict[bool, dict[int, set[int]]] = {True: defaultdict(set), False: defaultdict(set)}
    for mention, entity, _ in persons:
        size = sum(len(doc.tokens.touching(*span)) for span in titles.outside(mention.start, mention.end))
        sizes[mention in cued][entity].add(0 if mention in parties else size)
    return {entity for entity, own in sizes[True].items() if sizes[False][entity] <= {max(*own, 2)} & own}


def _in_context(doc: Doc, persons: Sequence[Mention]) -> Iterator[_NameInContext]:
    text = doc.text
    ends, starts = [0, *(person.end for person in persons)], [*(person.start for person in persons[1:]), len(text)]
    for end_before, person, start_after in zip(ends, persons, starts, strict=False):
        pages = doc.page_breaks.outside(max(end_before, person.start - _LONGEST_GAP), person.start)
        before = "\n".join(text[start:end] for start, end in pages)
        after = text[person.end : min(start_after, person.end + _LONGEST_GAP)]
        yield _NameInContext(person, before, after, bool(end_before) and person.start - end_before <= _LONGEST_GAP)


def _parties(doc: Doc, names: Sequence[_NameInContext]) -> Iterator[Mention]:
    """Yield the names with a party's label, and those after them in a numbered list."""
    is_party = False
    for name in names:
        continues = is_party and _continues_list(doc, name) and _NUMBER.search(name.before) is not None
        is_party = continues or has_cue(doc, "before_party", name.before, r"(?:{})\Z")
        if is_party or has_cue(doc, "after_party", name.after, r"\A(?:{})"):
            yield name.mention


def _cued_as_judges(
    doc: Doc, names: Sequence[_NameInContext], cues: dict[str, SpanSet], parties: set[Mention]
) -> Iterator[Mention]:
    """Yield the names with a judge's cue. A cue for a bench holds for a list of names, and any other for one name.

    A cue may overlap a name, because the tagger sometimes takes it to be part of the name.
    """
    bench: list[Mention] = []
    is_announced = False
    for name in names:
        person, (start, end) = name.mention, name.mention[:2]
        if person in parties:
            bench, is_announced = [], False
            continue
        if not (0 < len(bench) < _MOST_JUDGES and _continues_list(doc, name)):
            bench, is_announced = [], False
        is_announced |= cues["before_bench"].touches(start - 1, end)
        bench.append(person)
        if is_announced or cues["before_judge"].touches(start - 1, end) or cues["after_judge"].touches(start, end + 1):
            yield person
        if has_cue(doc, "after_bench", name.after, r"\A(?:{})"):
            yield from bench


def _continues_list(doc: Doc, name: _NameInContext) -> bool:
    is_list = name.follows_name and has_cue(doc, "between_names", name.before, ONLY)
    return is_list and not _NEW_START.search(name.before)
