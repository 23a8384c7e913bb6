"""A pack's cue phrases, as expressions for the folded text."""

from collections.abc import Iterator
from functools import lru_cache

import regex

from sewir.detect.mention import Span
from sewir.packs.pack import Pack
from sewir.route.document import Document
from sewir.tokenize.folding import Folder


def cue_spans(document: Document, kind: str) -> Iterator[Span]:
    return (match.span() for cues in _legal(document, kind, "{}") for match in cues.finditer(document.text))


def has_cue(document: Document, kind: str, text: str, shape: str = "{}") -> bool:
    return any(cues.search(text) for cues in _legal(document, kind, shape))


def _legal(document: Document, kind: str, shape: str) -> Iterator[regex.Pattern[str]]:
    return (any_of(pack, getattr(pack.word_lists.legal, kind), shape) for pack in document.packs)


@lru_cache(maxsize=256)
def any_of(pack: Pack, sources: tuple[str, ...], shape: str = "{}") -> regex.Pattern[str]:
    """`shape` is an expression around them."""
    source = "|".join(f"(?:{source})" for source in sources) or "(?!)"
    return regex.compile(shape.format(Folder([pack.script]).expression(source)), regex.IGNORECASE)
