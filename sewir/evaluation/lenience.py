"""What may stand inside or outside a span without that being an error."""

from collections.abc import Iterable, Sequence

from sewir.packs.pack import Pack
from sewir.tokenize.normalizer import Normalizer
from sewir.values import PERSON


class Lenience:
    """Some corpora label a title or a detached prefix with its word, as in "Dr. Almaz" and "በ 1990"."""

    def __init__(self, packs: Iterable[Pack], normalizer: Normalizer) -> None:
        lexicons = [pack.lexicon for pack in packs]
        self._folder = normalizer
        self._prefixes = {prefix for lexicon in lexicons for prefix in lexicon.bare_prefixes}
        self._before_names = self._prefixes.union(*(lexicon.titles_and_ranks for lexicon in lexicons), [""])

    def narrow(self, tokens: range, kind: str, words: Sequence[str]) -> range:
        lead_ins = self._before_names if kind == PERSON else self._prefixes
        while tokens and self._folder.letters(words[tokens[0]]).lower().rstrip(".") in lead_ins:
            tokens = tokens[1:]
        return tokens


def without_end_marks(tokens: range, words: Sequence[str]) -> range:
    """Where a corpus has no tokens of its own, nothing says whether the stop in "Ltd." belongs to the word."""
    inner = [index for index in tokens if any(map(str.isalnum, words[index]))]
    return range(inner[0], inner[-1] + 1) if inner else tokens
