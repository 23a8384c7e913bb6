"""What a published decision keeps: its courts, the law that it cites, and its own number."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

import regex

from sewir.packs.pack import Pack
from sewir.policy.cues import cue_spans
from sewir.text.doc import Doc
from sewir.text.layers import Link
from sewir.text.spans import Mention, SpanSet
from sewir.values import CASE_NUMBER, PERSON

_HEADING, _SHORT_LINE = 100, 6  # tokens, and words
_WORD = regex.compile(r"\S*\p{L}\S*")


def is_court(doc: Doc, mention: Mention) -> bool:
    """Harcourt is none. Ethiopic words may have clitics."""
    words = " ".join(doc.words(mention.start, mention.end))
    return any(_courts(pack).search(words) for pack in doc.packs)


@lru_cache(maxsize=16)
def _courts(pack: Pack) -> regex.Pattern[str]:
    return regex.compile(rf"(?<![a-z])(?:{'|'.join(map(regex.escape, pack.lexicon.courts)) or '(?!)'})s?(?![a-z])")


def statutes(doc: Doc) -> SpanSet:
    return SpanSet(cue_spans(doc, "statutes"))


def precedents(doc: Doc, links: Sequence[Link]) -> SpanSet:
    """A cited case is none if one of its persons also stands outside the citations: it may be this case."""
    cited = SpanSet(cue_spans(doc, "precedents"))
    persons = [link for link in links if link.mention.type == PERSON]
    present = {entity for mention, entity, _ in persons if not cited.touches(mention.start, mention.end)}
    parties = SpanSet(mention for mention, entity, _ in persons if entity in present)
    return SpanSet(span for span in cited if not parties.touches(*span))


def own_number(doc: Doc, links: Sequence[Link]) -> int | None:
    """The first file number on a short line of the heading."""
    text = doc.text
    for (start, end, kind, *_), entity, _ in takewhile(lambda link: _is_in_heading(doc, link.mention), links):
        line = text[text.rfind("\n", 0, start) + 1 : start] + text[end:].partition("\n")[0]
        if kind == CASE_NUMBER and len(_WORD.findall(line)) <= _SHORT_LINE:
            return entity
    return None


def _is_in_heading(doc: Doc, mention: Mention) -> bool:
    return doc.tokens.touching(mention.start, mention.end).start < _HEADING
