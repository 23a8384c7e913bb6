"""What a published decision keeps: its courts, the law that it cites, and its own number."""

from collections.abc import Sequence

from sewir.assess.cues import any_of
from sewir.detect.mention import Cover, Mention
from sewir.link.linker import Link
from sewir.route.document import Document
from sewir.values import CASE_NUMBER

_HEADING = 100  # tokens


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
