"""Which clitics a word may carry. Every word is asked, so the answers are worked out beforehand."""

from collections.abc import Set
from itertools import product

_SHORTEST_STEM = 2


class Affixes:
    def __init__(self, prefixes: Set[str], suffixes: Set[str]) -> None:
        self._prefixes, self._suffixes = _by_letter(prefixes, 0), _by_letter(suffixes, -1)
        # A word's longest prefix and suffix settle which shorter ones it has.
        starts = {one: sorted(len(p) for p in ("", *prefixes) if one.startswith(p)) for one in ("", *prefixes)}
        ends = {one: sorted(len(s) for s in ("", *suffixes) if one.endswith(s)) for one in ("", *suffixes)}
        self._lengths = {
            (prefix, suffix): sorted(((p, s) for s in ends[suffix] for p in starts[prefix] if p or s), key=sum)
            for prefix, suffix in product(starts, ends)
        }

    def around(self, word: str) -> list[tuple[int, int]]:
        """The lengths of each prefix and suffix that leave a stem, the longest stem first."""
        prefixes, suffixes = self._prefixes.get(word[0]), self._suffixes.get(word[-1])
        if not (prefixes or suffixes):
            return []
        prefix = next(filter(word.startswith, prefixes), "") if prefixes else ""
        suffix = next(filter(word.endswith, suffixes), "") if suffixes else ""
        lengths, most = self._lengths[prefix, suffix], len(word) - _SHORTEST_STEM
        return lengths if len(prefix) + len(suffix) <= most else [pair for pair in lengths if sum(pair) <= most]


def _by_letter(clitics: Set[str], position: int) -> dict[str, list[str]]:
    """The longest first."""
    groups: dict[str, list[str]] = {}
    for clitic in sorted(clitics, key=len, reverse=True):
        groups.setdefault(clitic[position], []).append(clitic)
    return groups
