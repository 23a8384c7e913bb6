"""Turns verdicts into the spans to replace. An entity that is hidden at one mention is hidden at all of them.

Some settings hide more or less than a mention: a telling title, a town in a court's name, a date without its year.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count

import regex

from sewir.link.given import HIDING_ROLES, KNOWN
from sewir.link.values import written_key
from sewir.packs.lexicon import Lexicon
from sewir.policy.legal import is_court
from sewir.policy.policy import Policy
from sewir.text.dates import year_spans
from sewir.text.doc import Doc
from sewir.text.keys import phrase_key
from sewir.text.layers import Decision, Section
from sewir.text.phrases import PhraseMatcher
from sewir.text.spans import Mention, SpanSet, cut_around
from sewir.values import DATE_OF_BIRTH, DATE_TIME, DEMOGRAPHIC, LOCATION, ORGANIZATION, OTHER, PERSON

ELSEWHERE = "hidden elsewhere"

_LIST_OF_PARTIES = 200  # characters after a heading's last label
_WORD_OR_NUMBER = regex.compile(r"\p{N}+|\p{L}{2,}")
_UNSPACED = regex.compile(r"\S(?:.*\S)?", regex.DOTALL)
_TRIMMED = regex.compile(r"\w.*\w|\w", regex.DOTALL)


def decisions_of(policy: Policy, doc: Doc) -> list[Decision]:
    """Return the spans to replace in a document that has its verdicts, sorted and disjoint."""
    decisions = _hidden_mentions(doc)
    if policy.hide_minors_ages:
        decisions = [decision for decision in decisions if not _is_unit_of_age(doc, decision)]
    if doc.sections:
        decisions = _with_firms(doc, decisions)
    if policy.hide_towns_in_courts:
        decisions = sorted([*decisions, *_towns_in_courts(doc, decisions)])
    if policy.keep_years:
        decisions = [piece for decision in decisions for piece in _without_years(doc, decision)]
    if policy.hide_identifiers:
        decisions = list(_with_titles(doc, decisions))
    return _with_encoded_runs(doc, decisions) if doc.view.wholes else decisions


def _hidden_mentions(doc: Doc) -> list[Decision]:
    """Return a decision for each mention of a hidden entity, and for each mention that may give one away."""
    demanded = {entity for entity, roles in doc.roles.items() if not roles.isdisjoint(HIDING_ROLES)}
    hidden, details = dict.fromkeys(demanded, PERSON), dict[int, str]()
    for link, verdict in zip(reversed(doc.links), reversed(doc.verdicts), strict=True):
        if verdict.hide:
            hidden[link.entity] = link.mention.type
            if verdict.detail:
                details[link.entity] = verdict.detail
    if not hidden:
        return []

    # Many mentions share one large set of rivals, so each set is searched once.
    rival_sets = {rivals for _, entity, own in doc.links if own and entity not in hidden for rivals in own}
    first_hidden = {rivals: min(filter(hidden.__contains__, rivals), default=None) for rivals in rival_sets}
    decisions, has_kept = [], bool(doc.kept)
    for (mention, entity, rivals), verdict in zip(doc.links, doc.verdicts, strict=True):
        owner = entity if entity in hidden else next(filter(None, map(first_hidden.get, rivals)), None)
        if owner is None:
            continue
        entity = owner if mention.type == PERSON else entity
        kind = hidden.get(entity, mention.type)
        reason, detail = verdict[1:] if verdict.hide else (ELSEWHERE, details.get(owner, ""))
        for piece in _without_kept_values(mention, doc) if has_kept and entity not in demanded else (mention,):
            decisions.append(Decision(piece.start, piece.end, kind, entity, reason, detail))
    return decisions


def _without_kept_values(mention: Mention, doc: Doc) -> list[Mention]:
    """Return what is hidden of a mention that overlaps `keep` values.

    A kept word inside a name or an identifier is hidden with it. The tagger's looser spans are cut.
    """
    if doc.kept.contains(mention.start, mention.end):
        return []
    is_loose = mention.source == "tagger" and mention.type != PERSON
    return cut_around([mention], doc.kept, doc.text) if is_loose else [mention]


def within_segments(doc: Doc) -> list[Decision]:
    """Return the decisions, cut so that none crosses from one segment or cell into the next. Note the `pieces`."""
    view, layout, decisions = doc.view, doc.layout, []
    is_joined_by_lines = layout.undivided is layout and not (view.dropped or view.tails)
    for decision in doc.decisions:
        if is_joined_by_lines and "\n" not in layout.text[decision.start : decision.end]:
            decisions.append(decision)
            continue
        parts = (_UNSPACED.search(layout.text, *part) for part in layout.pieces(*view.original_span(*decision[:2])))
        spans = ((view.offset(part.start()), view.offset(part.end())) for part in parts if part)
        pieces = tuple((start, end) for start, end in spans if start < end)
        decisions += (decision._replace(start=start, end=end) for start, end in pieces)
        if len(pieces) > 1 and doc.joints.touches(*decision[:2]):
            doc.pieces |= dict.fromkeys(pieces, pieces)
    return decisions


def _with_encoded_runs(doc: Doc, decisions: list[Decision]) -> list[Decision]:
    """Widen each decision inside Base64 to the whole run, whose type is OTHER if it holds more than the value."""
    hidden, view = SpanSet(decision[:2] for decision in decisions), doc.view
    wholes = [(view.offset(start), view.offset(end)) for start, end in view.wholes]
    wholes = [span for span in wholes if hidden.touches(*span) and not hidden.contains(*span)]
    widened = SpanSet(wholes)
    spans = SpanSet([*wholes, *(decision[:2] for decision in decisions if widened.touches(*decision[:2]))])
    entities = count(1 + max((link.entity for link in doc.links), default=0))
    others = [Decision(*span, OTHER, next(entities), ELSEWHERE) for span in spans]
    return sorted(others + [decision for decision in decisions if not widened.touches(*decision[:2])])


def _is_unit_of_age(doc: Doc, decision: Decision) -> bool:
    """Tell whether a description or a date is only the "years old" that is left beside a hidden age."""
    if decision.type not in (DEMOGRAPHIC, DATE_TIME) or decision.reason == KNOWN:
        return False
    units = {unit for pack in doc.packs for unit in pack.lexicon.fold(pack.generalizations.age_units)}
    return all(word in units for word in doc.words(decision.start, decision.end) if any(map(str.isalnum, word)))


def _with_firms(doc: Doc, decisions: list[Decision]) -> list[Decision]:
    """Hide a firm that is a hidden party wherever its first two words stand, in its decision or a table of contents.

    The rest of such a name is written in many ways: "Share Company", "S.C.", or not at all.
    """
    firms: dict[str, dict[Section, Decision]] = defaultdict(dict)
    for decision in decisions:
        section, words = doc.section_at(decision.start), doc.words(decision.start, decision.end)[:2]
        is_party = section.heading is not None and decision.start < section.heading[1] + _LIST_OF_PARTIES
        if decision.type == ORGANIZATION and is_party and len(words) == 2 and _is_a_firms_own(doc, words):
            firms[phrase_key(words)].setdefault(section, decision)
    settled = SpanSet([*(decision[:2] for decision in decisions), *doc.kept, *doc.placeholders])
    added, renumbered = list[Decision](), dict[int, int]()
    for start, end, _, parties in PhraseMatcher(firms).find(doc) if firms else ():
        section = doc.section_at(start)
        if not (firm := parties.get(section) if section.heading else next(iter(parties.values()))):
            continue
        if not settled.touches(start, end):
            added.append(firm._replace(start=start, end=end, reason=ELSEWHERE))
        elif section.heading:
            index = bisect_right(decisions, start, key=lambda decision: decision.end)
            alike = (other for other in decisions[index : index + 1] if other.type == ORGANIZATION)
            renumbered |= {other.entity: firm.entity for other in alike if other.start <= start}
    return sorted([*added, *(one._replace(entity=renumbered.get(one.entity, one.entity)) for one in decisions)])


def _is_a_firms_own(doc: Doc, words: Sequence[str]) -> bool:
    """Tell whether the first words of a name are no place and no kind of firm, with which many names begin."""
    for lexicon in (pack.lexicon for pack in doc.packs):
        common = (lexicon.places, lexicon.designators, lexicon.institutions, lexicon.common_words)
        if " ".join(words) in lexicon.places or any(words[0] in listed for listed in common):
            return False
    return all(word.isalpha() and len(word) > 1 for word in words)


def _towns_in_courts(doc: Doc, decisions: Sequence[Decision]) -> Iterator[Decision]:
    """Yield a decision for each hidden place that also stands inside the name of a court."""
    places = {
        written_key(doc.words(decision.start, decision.end), LOCATION, doc.packs): decision
        for decision in decisions
        if decision.type in (LOCATION, ORGANIZATION)
    }
    courts = SpanSet(mention for mention, _, _ in doc.links if mention.type == ORGANIZATION and is_court(doc, mention))
    settled = SpanSet([*(decision[:2] for decision in decisions), *doc.kept])
    for start, end, _, place in PhraseMatcher(places).find(doc):
        if courts.touches(start, end) and not settled.touches(start, end):
            yield place._replace(start=start, end=end, reason=ELSEWHERE)


def _without_years(doc: Doc, decision: Decision) -> list[Decision]:
    """Return the parts of a date beside its year, except those with only small words and letters: "from", ዓ.ም."""
    if decision.type not in (DATE_TIME, DATE_OF_BIRTH) or decision.reason == KNOWN:
        return [decision]
    text, (start, end) = doc.text, decision[:2]
    if not (years := year_spans(text[start:end])):
        return [decision]
    rest = SpanSet((start + first, start + last) for first, last in years).outside(start, end)
    small = {word for pack in doc.packs for word in pack.lexicon.common_words}
    return [
        decision._replace(start=piece.start(), end=piece.end())
        for piece in filter(None, (_TRIMMED.search(text, *span) for span in rest))
        if not small.issuperset(_WORD_OR_NUMBER.findall(piece[0].lower()))
    ]


def _with_titles(doc: Doc, decisions: Sequence[Decision]) -> Iterator[Decision]:
    """Extend each name over a title that gives away a religion or a rank, and over the titles between the two."""
    free_from = 0
    for decision in decisions:
        for start, is_telling in _titles_before(doc, decision.start) if decision.type == PERSON else ():
            if start < free_from or doc.kept.touches(start, decision.start):
                break
            if is_telling:
                decision = decision._replace(start=start)
        free_from = decision.end
        yield decision


def _titles_before(doc: Doc, offset: int) -> Iterator[tuple[int, bool]]:
    """Yield the start of each title before an offset, from the nearest on, and whether it is a telling one."""
    following = doc.tokens.touching(offset, offset + 1).start
    while offset == doc.tokens.starts[following]:
        index = following - (2 if following > 1 and doc.forms[following - 1] == "." else 1)
        # Neither "his father Tom" nor "He met the colonel. Ashby left" has a title.
        if index < 0 or not (pack := doc.owners[index]) or doc.tokens.words[index].islower():
            return
        splits = (split for split in doc.splits(index) if not split.suffix)
        if not (title := next((split for split in splits if _is_title(split.stem, pack.lexicon)), None)):
            return
        offset, following = doc.tokens.starts[index] + title.prefix, index
        yield offset, title.stem in pack.lexicon.telling_titles


def _is_title(word: str, lexicon: Lexicon) -> bool:
    return word in lexicon.telling_titles or word in lexicon.genders
