"""Finds the words that differ from a given one by a slip: a letter added, dropped, changed or moved."""

from collections import defaultdict

_SIZES = range(3, 30)


class Misspellings:
    """An index of words under themselves less each letter but the first, which is seldom mistyped."""

    def __init__(self) -> None:
        self._words: dict[str, set[str]] = defaultdict(set)
        self._openings: set[tuple[str, int]] = set()

    def add(self, word: str) -> None:
        """Puts a word into the index."""
        if len(word) in _SIZES:
            self._openings.update((word[0], len(word) + change) for change in (-1, 0, 1))
            for shortened in _shortened(word):
                self._words[shortened].add(word)

    def near(self, word: str) -> list[str]:
        """Gives the other words of the index that are one slip away."""
        if (word[:1], len(word)) not in self._openings:
            return []
        alike = {other for key in self._words.keys() & _shortened(word) for other in self._words[key]}
        return sorted(other for other in alike - {word} if len(other) != len(word) or _differ_once(word, other))


def _shortened(word: str) -> list[str]:
    return [word[:index] + word[index + 1 :] for index in range(1, len(word) + 1)]


def _differ_once(word: str, other: str) -> bool:
    """In one letter, or in the order of two neighbours."""
    first, *rest = (index for index in range(len(word)) if word[index] != other[index])
    return not rest or (rest == [first + 1] and word[first : first + 2] == other[first : first + 2][::-1])
