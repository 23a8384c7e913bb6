"""Settings that hide more or less than a mention: a telling title, a town in a court's name, a date's year."""

from collections.abc import Iterator, Sequence
from itertools import count

import regex

from sewir.assess.legal import is_court
from sewir.decide.decisions import ELSEWHERE, Decision
from sewir.decide.policy import Policy
from sewir.detect.mention import Cover
from sewir.detect.phrases import Phrases
from sewir.formats.layout import Layout
from sewir.link.given import KNOWN
from sewir.link.linker import Linking
from sewir.link.values import written_key
from sewir.packs.lexicon import Lexicon
from sewir.route.document import Document
from sewir.values import DATE_OF_BIRTH, DATE_TIME, LOCATION, ORGANIZATION, OTHER, PERSON

_YEAR = regex.compile(r"(?<![0-9])(?:1[6-9]|20)[0-9]{2}(?![0-9])|[፩-፺]{1,2}፻[፩-፺]{0,2}")
_SHORT_YEAR = regex.compile(r"(?<=[0-9][./-][0-9]{1,2}[./-])[0-9]{2}(?![0-9])")
_TELLING = regex.compile(r"\p{N}+|\p{L}{2,}")
_TRIMMED = regex.compile(r"\w.*\w|\w", regex.DOTALL)


def adjusted(policy: Policy, document: Document, linking: Linking, decisions: list[Decision]) -> list[Decision]:
    if policy.hide_towns_in_courts:
        decisions = sorted([*decisions, *_towns_in_courts(document, linking, decisions)])
    if policy.keep_years:
        decisions = [piece for decision in decisions for piece in _without_years(document, decision)]
    if policy.hide_identifiers:
        decisions = list(_with_titles(document, linking, decisions))
    return _with_wholes(document, linking, decisions) if document.view.wholes else decisions


def within_segments(document: Document, layout: Layout, decisions: list[Decision]) -> list[Decision]:
    view = document.view
    return [
        decision._replace(start=view.offset(start), end=view.offset(end))
        for decision in decisions
        for start, end in layout.pieces(*view.original_span(decision.start, decision.end))
        if view.offset(start) < view.offset(end)
    ]


def _with_wholes(document: Document, linking: Linking, decisions: list[Decision]) -> list[Decision]:
    """Base64 with a hidden value in it goes whole, as something else if it holds more than that value."""
    hidden, view = Cover(decision[:2] for decision in decisions), document.view
    wholes = [(view.offset(start), view.offset(end)) for start, end in view.wholes]
    wholes = [span for span in wholes if hidden.touches(*span) and not hidden.contains(*span)]
    widened = Cover(wholes)
    spans = Cover([*wholes, *(decision[:2] for decision in decisions if widened.touches(*decision[:2]))])
    entities = count(1 + max((link.entity for link in linking.links), default=0))
    others = [Decision(*span, OTHER, next(entities), ELSEWHERE) for span in spans]
    return sorted(others + [decision for decision in decisions if not widened.touches(*decision[:2])])


def _towns_in_courts(document: Document, linking: Linking, decisions: Sequence[Decision]) -> Iterator[Decision]:
    places = {
        written_key(document.words(one.start, one.end), LOCATION, document.packs): one
        for one in decisions
        if one.type in (LOCATION, ORGANIZATION)
    }
    courts = Cover(one for one, _, _ in linking.links if one.type == ORGANIZATION and is_court(document, one))
    closed = Cover([*(decision[:2] for decision in decisions), *linking.kept])
    for start, end, _, place in Phrases(places).find(document):
        if courts.touches(start, end) and not closed.touches(start, end):
            yield place._replace(start=start, end=end, reason=ELSEWHERE)


def _without_years(document: Document, decision: Decision) -> list[Decision]:
    """What is left beside a year goes, unless it is only small words and letters: "from", ዓ.ም."""
    if decision.type not in (DATE_TIME, DATE_OF_BIRTH) or decision.reason == KNOWN:
        return [decision]
    text, (start, end) = document.text, decision[:2]
    years = list(_YEAR.finditer(text[start:end])) or list(_SHORT_YEAR.finditer(text[start:end]))
    if not years:
        return [decision]
    rest = Cover((start + year.start(), start + year.end()) for year in years).outside(start, end)
    small = {word for pack in document.packs for word in pack.lexicon.common_words}
    return [
        decision._replace(start=piece.start(), end=piece.end())
        for piece in filter(None, (_TRIMMED.search(text, *span) for span in rest))
        if not small.issuperset(_TELLING.findall(piece[0].lower()))
    ]


def _with_titles(document: Document, linking: Linking, decisions: Sequence[Decision]) -> Iterator[Decision]:
    """A title that gives away a religion or a rank goes with its name, and so do the titles between the two."""
    free_from = 0
    for decision in decisions:
        for start, is_telling in _titles_before(document, decision.start) if decision.type == PERSON else ():
            if start < free_from or linking.kept.touches(start, decision.start):
                break
            if is_telling:
                decision = decision._replace(start=start)
        free_from = decision.end
        yield decision


def _titles_before(document: Document, offset: int) -> Iterator[tuple[int, bool]]:
    """The start of each, from the nearest on, and whether it is a telling one."""
    following = document.tokens.touching(offset, offset + 1).start
    while offset == document.tokens.starts[following]:
        index = following - (2 if following > 1 and document.forms[following - 1] == "." else 1)
        # Neither "his father Tom" nor "He met the colonel. Ashby left" has a title.
        if index < 0 or not (pack := document.owners[index]) or document.tokens.words[index].islower():
            return
        cuts = (cut for cut in document.cuts[document.forms[index]] if not cut.suffix)
        if not (title := next((cut for cut in cuts if _is_title(cut.stem, pack.lexicon)), None)):
            return
        offset, following = document.tokens.starts[index] + title.prefix, index
        yield offset, title.stem in pack.lexicon.telling_titles


def _is_title(word: str, lexicon: Lexicon) -> bool:
    return word in lexicon.telling_titles or word in lexicon.genders
