"""A pack's cue phrases, as expressions for the folded text."""

from functools import lru_cache

import regex

from sewir.packs.pack import Pack
from sewir.tokenize.folding import Folder


@lru_cache(maxsize=256)
def any_of(pack: Pack, sources: tuple[str, ...], shape: str = "{}") -> regex.Pattern[str]:
    """`shape` is an expression around them."""
    source = "|".join(f"(?:{source})" for source in sources) or "(?!)"
    return regex.compile(shape.format(Folder([pack.script]).expression(source)), regex.IGNORECASE)
