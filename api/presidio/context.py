"""Raises the score of an ad hoc match that follows one of its recognizer's context words."""

import re
from collections.abc import Iterable

from sewir.text.router import Router

from .hits import Hit

_GAIN, _LEAST_SCORE = 0.35, 0.4
_WORDS_BEFORE, _CHARACTERS_BEFORE, _CHARACTERS_AFTER = 5, 200, 40
_WORD = re.compile(r"\w+")


class Context:
    def __init__(self, words: Iterable[str], given: Iterable[str], router: Router) -> None:
        """`given` are the request's words, which count as standing before every match."""
        self._router = router
        self._words = {self._folded(word): word for word in words if word}
        everywhere = self._folded("\n".join(given)) if self._words else ""
        self._given = {folded for folded in self._words if folded in everywhere}

    def weigh(self, hit: Hit, text: str) -> Hit:
        if not self._words:
            return hit
        # A part of a word counts, so that "code" meets "codes", and ቁጥር meets በቁጥር.
        near = "\n".join(self._words_up_to(hit.start, text))
        word = next((word for folded, word in self._words.items() if folded in self._given or folded in near), None)
        if word is None:
            return hit
        return hit._replace(score=min(max(hit.score + _GAIN, _LEAST_SCORE), 1.0), context_word=word)

    def _words_up_to(self, start: int, text: str) -> list[str]:
        """The match's first word and those before it, without the small words."""
        first = _WORD.match(text, start, start + _CHARACTERS_AFTER)
        words = _WORD.findall(self._folded(text[max(0, start - _CHARACTERS_BEFORE) : first.end() if first else start]))
        small = [pack.lexicon.common_words for pack in self._router.packs]
        return [word for word in words if not any(word in common for common in small)][-_WORDS_BEFORE - 1 :]

    def _folded(self, text: str) -> str:
        return self._router.tokenizer.normalizer.letters(text).lower()
