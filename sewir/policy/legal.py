"""Finds what a published decision keeps: its courts, its judges, the law that it cites, and its own number."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from sewir.packs.pack import Pack
from sewir.region import REGION
from sewir.text.doc import Doc
from sewir.text.spans import Mention, SpanSet
from sewir.tokenize.normalizer import Normalizer
from sewir.values import CASE_NUMBER, PERSON

_HEADING_TOKENS, _SHORT_LINE_WORDS = 100, 6
_MOST_JUDGES, _MOST_SCATTERED_JUDGES = 9, 5
_LONGEST_GAP = 120  # characters
_WORD = regex.compile(r"\S*\p{L}\S*")
_ONLY = r"\A(?:{})*+\Z"
_DIGIT, _COLON = f"[0-9{REGION.numerals}]", f"[:{REGION.colons}]"
# A sentence's end, or a list that counts from 1 again.
_NEW_START = regex.compile(rf"\A[^\S\n]?[.{REGION.full_stops}]|(?<!{_DIGIT})(?={_DIGIT})\p{{nv=1}}(?!{_DIGIT})")
_NUMBER = regex.compile(_DIGIT)
_NO_COLUMN = regex.compile(rf"\n[^\S\n]*\n|{_COLON}[\s–-]*\Z|{_COLON}[ –-]*\r?\n")


@lru_cache(maxsize=256)
def cue_pattern(pack: Pack, cues: tuple[str, ...], template: str = "{}") -> regex.Pattern[str]:
    """Compile a pack's cue expressions as alternatives inside a `template`, for normalized text."""
    source = "|".join(f"(?:{cue})" for cue in cues) or "(?!)"
    return regex.compile(template.format(Normalizer([pack.script]).expression(source)), regex.IGNORECASE)


def cue_spans(doc: Doc, kind: str) -> SpanSet:
    """Return where the legal cues of one kind stand in a document."""
    return SpanSet(match.span() for cues in _legal_cues(doc, kind, "{}") for match in cues.finditer(doc.text))


def _has_cue(doc: Doc, kind: str, text: str, template: str = "{}") -> bool:
    return any(cues.search(text) for cues in _legal_cues(doc, kind, template))


def _legal_cues(doc: Doc, kind: str, template: str) -> Iterator[regex.Pattern[str]]:
    return (cue_pattern(pack, getattr(pack.word_lists.legal, kind), template) for pack in doc.packs)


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
    """Return the citations of other cases. One whose party is also named outside a citation may be this case."""
    cited = cue_spans(doc, "precedents")
    persons = [link for link in doc.links if link.mention.type == PERSON]
    present = {entity for mention, entity, _ in persons if not cited.touches(mention.start, mention.end)}
    parties = SpanSet(mention for mention, entity, _ in persons if entity in present)
    return SpanSet(span for span in cited if not parties.touches(*span))


def own_number(doc: Doc) -> int | None:
    """Return the entity of the first file number that stands on a short line of the heading."""
    text = doc.text
    for (start, end, kind, *_), entity, _ in doc.links:
        if doc.tokens.touching(start, end).start >= _HEADING_TOKENS:
            break
        if kind == CASE_NUMBER:
            line = text[text.rfind("\n", 0, start) + 1 : start] + text[end:].partition("\n")[0]
            if len(_WORD.findall(line)) <= _SHORT_LINE_WORDS:
                return entity
    return None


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
    names = list(_in_context(doc.text, [link.mention for link in persons]))
    cues = {kind: cue_spans(doc, kind) for kind in ("before_judge", "after_judge", "before_bench")}
    parties = set(_parties(doc, names))
    cued = set(_cued_as_judges(doc, names, cues, parties))
    titles = SpanSet(span for spans in cues.values() for span in spans)
    sizes: dict[bool, dict[int, set[int]]] = {True: defaultdict(set), False: defaultdict(set)}
    for mention, entity, _ in persons:
        size = sum(len(doc.tokens.touching(*span)) for span in titles.outside(mention.start, mention.end))
        sizes[mention in cued][entity].add(0 if mention in parties else size)
    return {entity for entity, own in sizes[True].items() if sizes[False][entity] <= {max(*own, 2)} & own}


def _in_context(text: str, persons: Sequence[Mention]) -> Iterator[_NameInContext]:
    ends, starts = [0, *(person.end for person in persons)], [*(person.start for person in persons[1:]), len(text)]
    for end_before, person, start_after in zip(ends, persons, starts, strict=False):
        before = text[max(end_before, person.start - _LONGEST_GAP) : person.start]
        after = text[person.end : min(start_after, person.end + _LONGEST_GAP)]
        yield _NameInContext(person, before, after, bool(end_before) and person.start - end_before <= _LONGEST_GAP)


def _parties(doc: Doc, names: Sequence[_NameInContext]) -> Iterator[Mention]:
    """Yield the names with a party's label, and those after them in a numbered list."""
    is_party = False
    for name in names:
        continues = is_party and _continues_list(doc, name) and _NUMBER.search(name.before) is not None
        is_party = continues or _has_cue(doc, "before_party", name.before, r"(?:{})\Z")
        if is_party or _has_cue(doc, "after_party", name.after, r"\A(?:{})"):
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
        is_scattered = is_announced and len(bench) < _MOST_SCATTERED_JUDGES and _follows_other_column(doc, name)
        if not (is_scattered or (0 < len(bench) < _MOST_JUDGES and _continues_list(doc, name))):
            bench, is_announced = [], False
        is_announced |= cues["before_bench"].touches(start - 1, end)
        bench.append(person)
        if is_announced or cues["before_judge"].touches(start - 1, end) or cues["after_judge"].touches(start, end + 1):
            yield person
        if _has_cue(doc, "after_bench", name.after, r"\A(?:{})"):
            yield from bench


def _continues_list(doc: Doc, name: _NameInContext) -> bool:
    is_list = name.follows_name and _has_cue(doc, "between_names", name.before, _ONLY)
    return is_list and not _NEW_START.search(name.before)


def _follows_other_column(doc: Doc, name: _NameInContext) -> bool:
    """Tell whether a name has a line of its own after whole lines with no label, as when a PDF's columns are mixed."""
    lines, _, last = name.before.rpartition("\n")
    pack = doc.sentence_packs[doc.sentence_at(name.mention.start)]
    if not (pack.word_lists.legal.parties and name.follows_name and lines) or _NO_COLUMN.search(f"{lines}\n"):
        return False
    is_alone = _has_cue(doc, "between_names", last, _ONLY) and not name.after.partition("\n")[0].strip()
    return is_alone and not _has_cue(doc, "parties", lines) and not _NEW_START.search(last)
