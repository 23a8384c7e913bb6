"""Settings that hide more or less than a mention: a telling title, a town in a court's name, a date's year."""

from collections.abc import Iterator, Sequence

import regex

from sewir.assess.legal import is_court
from sewir.decide.decisions import ELSEWHERE, Decision
from sewir.decide.policy import Policy
from sewir.detect.mention import Cover
from sewir.detect.phrases import Phrases
from sewir.link.given import KNOWN
from sewir.link.linker import Linking
from sewir.link.values import value_key
from sewir.route.document import Document
from sewir.values import DATE_OF_BIRTH, DATE_TIME, LOCATION, ORGANIZATION, PERSON

# Four digits, Ethiopic hundreds, or the last of three numbers.
_YEAR = regex.compile(
    r"(?<![0-9])(?:1[6-9]|20)[0-9]{2}(?![0-9])|[፩-፺]{1,2}፻[፩-፺]{0,2}|(?<=[0-9][./-][0-9]{1,2}[./-])[0-9]{2}(?![0-9])"
)
_NUMERAL = regex.compile(r"[0-9፩-፼]")
_TRIMMED = regex.compile(r"\w.*\w|\w", regex.DOTALL)


def adjusted(policy: Policy, document: Document, linking: Linking, decisions: list[Decision]) -> list[Decision]:
    if policy.hide_towns_in_courts:
        decisions = sorted([*decisions, *_towns_in_courts(document, linking, decisions)])
    if policy.keep_years:
        decisions = [piece for decision in decisions for piece in _without_years(document, decision)]
    if policy.hide_identifiers:
        decisions = list(_with_titles(document, linking, decisions))
    return decisions


def _towns_in_courts(document: Document, linking: Linking, decisions: Sequence[Decision]) -> Iterator[Decision]:
    places = {
        value_key(document.words(one.start, one.end), LOCATION, document.packs): one
        for one in decisions
        if one.type == LOCATION
    }
    courts = Cover(one for one, _, _ in linking.links if one.type == ORGANIZATION and is_court(document, one))
    closed = Cover([*(decision[:2] for decision in decisions), *linking.kept])
    for start, end, _, place in Phrases(places).find(document):
        if courts.touches(start, end) and not closed.touches(start, end):
            yield place._replace(start=start, end=end, reason=ELSEWHERE)


def _without_years(document: Document, decision: Decision) -> list[Decision]:
    """What is left beside a year stays with it, unless it has a day or a month."""
    if decision.type not in (DATE_TIME, DATE_OF_BIRTH) or decision.reason == KNOWN:
        return [decision]
    text, (start, end) = document.text, decision[:2]
    years = [(start + year.start(), start + year.end()) for year in _YEAR.finditer(text[start:end])]
    if not years:
        return [decision]
    pieces = filter(None, (_TRIMMED.search(text, *span) for span in Cover(years).outside(start, end)))
    return [
        decision._replace(start=piece.start(), end=piece.end())
        for piece in pieces
        if _NUMERAL.search(piece[0]) or _has_month(document, *piece.span())
    ]


def _has_month(document: Document, start: int, end: int) -> bool:
    cuts = (cut for index in document.tokens.touching(start, end) for cut in document.cuts[document.forms[index]])
    return any(cut.stem in pack.lexicon.months for cut in cuts for pack in document.packs)


def _with_titles(document: Document, linking: Linking, decisions: Sequence[Decision]) -> Iterator[Decision]:
    """A title that gives away a religion or a rank goes with its name."""
    free_from = 0
    for decision in decisions:
        while decision.type == PERSON and (start := _title_before(document, decision.start)) is not None:
            if start < free_from or linking.kept.touches(start, decision.start):
                break
            decision = decision._replace(start=start)
        free_from = decision.end
        yield decision


def _title_before(document: Document, offset: int) -> int | None:
    following = document.tokens.touching(offset, offset + 1).start
    index = following - (2 if following > 1 and document.forms[following - 1] == "." else 1)
    if index < 0 or offset != document.tokens.starts[following] or not (pack := document.owners[index]):
        return None
    word = document.tokens.words[index]
    # "He met the colonel. Ashby left" has no title.
    if word.islower() and following - index > 1:
        return None
    cuts = (cut for cut in document.cuts[document.forms[index]] if not cut.suffix)
    title = next((cut for cut in cuts if cut.stem in pack.lexicon.telling_titles), None)
    return title and document.tokens.starts[index] + title.prefix
