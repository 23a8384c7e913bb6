"""Settings that hide more or less than a mention: a telling title, a town in a court's name, a date's year."""

from collections.abc import Iterator, Sequence
from itertools import count

import regex

from sewir.link.given import KNOWN
from sewir.link.values import written_key
from sewir.packs.lexicon import Lexicon
from sewir.policy.decisions import ELSEWHERE
from sewir.policy.legal import is_court
from sewir.policy.policy import Policy
from sewir.text.doc import Doc
from sewir.text.layers import Decision
from sewir.text.phrases import PhraseMatcher
from sewir.text.spans import SpanSet
from sewir.values import DATE_OF_BIRTH, DATE_TIME, LOCATION, ORGANIZATION, OTHER, PERSON

_YEAR = regex.compile(r"(?<![0-9])(?:1[6-9]|20)[0-9]{2}(?![0-9])|[፩-፺]{1,2}፻[፩-፺]{0,2}")
_SHORT_YEAR = regex.compile(r"(?<=[0-9][./-][0-9]{1,2}[./-])[0-9]{2}(?![0-9])")
_TELLING = regex.compile(r"\p{N}+|\p{L}{2,}")
_TRIMMED = regex.compile(r"\w.*\w|\w", regex.DOTALL)


def adjusted(policy: Policy, doc: Doc, decisions: list[Decision]) -> list[Decision]:
    if policy.hide_towns_in_courts:
        decisions = sorted([*decisions, *_towns_in_courts(doc, decisions)])
    if policy.keep_years:
        decisions = [piece for decision in decisions for piece in _without_years(doc, decision)]
    if policy.hide_identifiers:
        decisions = list(_with_titles(doc, decisions))
    return _with_wholes(doc, decisions) if doc.view.wholes else decisions


def within_segments(doc: Doc, decisions: list[Decision]) -> list[Decision]:
    view = doc.view
    return [
        decision._replace(start=view.offset(start), end=view.offset(end))
        for decision in decisions
        for start, end in doc.layout.pieces(*view.original_span(decision.start, decision.end))
        if view.offset(start) < view.offset(end)
    ]


def _with_wholes(doc: Doc, decisions: list[Decision]) -> list[Decision]:
    """Base64 with a hidden value in it goes whole, as something else if it holds more than that value."""
    hidden, view = SpanSet(decision[:2] for decision in decisions), doc.view
    wholes = [(view.offset(start), view.offset(end)) for start, end in view.wholes]
    wholes = [span for span in wholes if hidden.touches(*span) and not hidden.contains(*span)]
    widened = SpanSet(wholes)
    spans = SpanSet([*wholes, *(decision[:2] for decision in decisions if widened.touches(*decision[:2]))])
    entities = count(1 + max((link.entity for link in doc.links), default=0))
    others = [Decision(*span, OTHER, next(entities), ELSEWHERE) for span in spans]
    return sorted(others + [decision for decision in decisions if not widened.touches(*decision[:2])])


def _towns_in_courts(doc: Doc, decisions: Sequence[Decision]) -> Iterator[Decision]:
    places = {
        written_key(doc.words(one.start, one.end), LOCATION, doc.packs): one
        for one in decisions
        if one.type in (LOCATION, ORGANIZATION)
    }
    courts = SpanSet(one for one, _, _ in doc.links if one.type == ORGANIZATION and is_court(doc, one))
    closed = SpanSet([*(decision[:2] for decision in decisions), *doc.kept])
    for start, end, _, place in PhraseMatcher(places).find(doc):
        if courts.touches(start, end) and not closed.touches(start, end):
            yield place._replace(start=start, end=end, reason=ELSEWHERE)


def _without_years(doc: Doc, decision: Decision) -> list[Decision]:
    """What is left beside a year goes, unless it is only small words and letters: "from", ዓ.ም."""
    if decision.type not in (DATE_TIME, DATE_OF_BIRTH) or decision.reason == KNOWN:
        return [decision]
    text, (start, end) = doc.text, decision[:2]
    years = list(_YEAR.finditer(text[start:end])) or list(_SHORT_YEAR.finditer(text[start:end]))
    if not years:
        return [decision]
    rest = SpanSet((start + year.start(), start + year.end()) for year in years).outside(start, end)
    small = {word for pack in doc.packs for word in pack.lexicon.common_words}
    return [
        decision._replace(start=piece.start(), end=piece.end())
        for piece in filter(None, (_TRIMMED.search(text, *span) for span in rest))
        if not small.issuperset(_TELLING.findall(piece[0].lower()))
    ]


def _with_titles(doc: Doc, decisions: Sequence[Decision]) -> Iterator[Decision]:
    """A title that gives away a religion or a rank goes with its name, and so do the titles between the two."""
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
    """The start of each, from the nearest on, and whether it is a telling one."""
    following = doc.tokens.touching(offset, offset + 1).start
    while offset == doc.tokens.starts[following]:
        index = following - (2 if following > 1 and doc.forms[following - 1] == "." else 1)
        # Neither "his father Tom" nor "He met the colonel. Ashby left" has a title.
        if index < 0 or not (pack := doc.owners[index]) or doc.tokens.words[index].islower():
            return
        cuts = (cut for cut in doc.splits[doc.forms[index]] if not cut.suffix)
        if not (title := next((cut for cut in cuts if _is_title(cut.stem, pack.lexicon)), None)):
            return
        offset, following = doc.tokens.starts[index] + title.prefix, index
        yield offset, title.stem in pack.lexicon.telling_titles


def _is_title(word: str, lexicon: Lexicon) -> bool:
    return word in lexicon.telling_titles or word in lexicon.genders
