"""What a published decision keeps: its courts, the law that it cites, and its own number."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

import regex

from sewir.assess.cues import cue_spans
from sewir.detect.mention import Cover, Mention
from sewir.link.linker import Link
from sewir.packs.pack import Pack
from sewir.route.document import Document
from sewir.values import CASE_NUMBER, PERSON

_HEADING, _SHORT_LINE = 100, 6  # tokens, and words
_WORD = regex.compile(r"\S*\p{L}\S*")


def is_court(document: Document, mention: Mention) -> bool:
    """Harcourt is none. Ethiopic words may have clitics."""
    words = " ".join(document.words(mention.start, mention.end))
    return any(_courts(pack).search(words) for pack in document.packs)


@lru_cache(maxsize=16)
def _courts(pack: Pack) -> regex.Pattern[str]:
    return regex.compile(rf"(?<![a-z])(?:{'|'.join(map(regex.escape, pack.lexicon.courts)) or '(?!)'})s?(?![a-z])")


def statutes(document: Document) -> Cover:
    return Cover(cue_spans(document, "statutes"))


def precedents(document: Document, links: Sequence[Link]) -> Cover:
    """A cited case is none if one of its persons also stands outside the citations: it may be this case."""
    cited = Cover(cue_spans(document, "precedents"))
    persons = [link for link in links if link.mention.type == PERSON]
    present = {entity for mention, entity, _ in persons if not cited.touches(mention.start, mention.end)}
    parties = Cover(mention for mention, entity, _ in persons if entity in present)
    return Cover(span for span in cited if not parties.touches(*span))


def own_number(document: Document, links: Sequence[Link]) -> int | None:
    """The first file number on a short line of the heading."""
    text = document.text
    for (start, end, kind, *_), entity, _ in takewhile(lambda link: _is_in_heading(document, link.mention), links):
        line = text[text.rfind("\n", 0, start) + 1 : start] + text[end:].partition("\n")[0]
        if kind == CASE_NUMBER and len(_WORD.findall(line)) <= _SHORT_LINE:
            return entity
    return None


def _is_in_heading(document: Document, mention: Mention) -> bool:
    return document.tokens.touching(mention.start, mention.end).start < _HEADING
