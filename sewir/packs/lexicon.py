"""A pack's word lists, folded and in lower case, and what they say about a word."""

from collections.abc import Container, Iterable, Set
from itertools import chain, product
from pathlib import Path
from typing import NamedTuple

from sewir.packs.schema import Declaration, WordLists
from sewir.tokenize.normalizer import Normalizer

UNKNOWN = -1


class AffixSplit(NamedTuple):
    """One way to read a word as clitics around a stem."""

    prefix: int
    stem: str
    suffix: int


class Lexicon:
    def __init__(self, folder: Path, declaration: Declaration, lists: WordLists) -> None:
        self._folder = Normalizer([declaration.script])
        self.bare_prefixes = self.fold(declaration.clitics.prefixes)
        self._clitics = Affixes(self.bare_prefixes, self.fold(declaration.clitics.suffixes))
        self.names = self._read(folder / "lists" / "names.txt")
        self.places = self._read(folder / "lists" / "places.txt")
        self.genders = {title: gender for gender, titles in lists.titles for title in self._with_prefixes(titles)}
        """Each title, with and without prefixes, and whom it is for: `male`, `female` or `any`."""
        self.titles_and_ranks = self._with_prefixes(lists.ranks) | self.genders.keys()
        self.telling_titles = self.fold(lists.telling_titles)
        self.common_words = self.fold(declaration.common_words)
        self.lookalikes = self.fold(chain.from_iterable(declaration.lookalikes.values())) - self.common_words
        self.never_names = self.fold(lists.never_names) | (self.common_words - self.names)
        self.after_names = self.fold(lists.after_names)
        self.acronyms = self.fold(lists.acronyms)
        self.months = {name: number for number, names in enumerate(lists.months, 1) for name in self.fold(names)}
        self.particles = self.fold(lists.name_particles)
        self.compound_heads = self.fold(declaration.names.compound_heads)
        self.prefixed_heads = self._with_prefixes(declaration.names.compound_heads)
        self.compound_tails = self.fold(declaration.names.compound_tails)
        self.articles = self.fold(declaration.clitics.articles)
        self.institutions = self.fold(lists.institutions)
        self.courts = self.fold(lists.courts)
        self.designators = self.fold(lists.designators)

    def fold(self, words: Iterable[str]) -> frozenset[str]:
        return frozenset(self._folder.letters("\n".join(words)).lower().split("\n")) - {""}

    def splits(self, word: str) -> list[AffixSplit]:
        """The whole word first, then ever shorter stems. A letter of an abbreviation is no clitic: ከ/ፍ/ቤት."""
        splits = [AffixSplit(0, word, 0)]
        for prefix, suffix in self._clitics.around(word):
            stem = word[prefix : len(word) - suffix]
            if stem[0].isalpha() and stem[-1] not in "/.":
                splits.append(AffixSplit(prefix, stem, suffix))
        return splits

    def is_name(self, stem: str) -> bool:
        tail = stem.partition("/")[2]
        return stem in self.names or tail in self.compound_tails or tail in self.names

    def listed(self, word: str) -> int:
        """The networks' view of the lists. Bits: name, name with clitics, place, place with clitics, title."""
        bits = (word in self.names) | (word in self.places) << 2 | (word in self.titles_and_ranks) << 4
        for prefix, suffix in self._clitics.around(word):
            stem = word[prefix : len(word) - suffix]
            bits |= (stem in self.names) << 1 | (stem in self.places) << 3
        return bits

    def clitic_lengths(self, word: str, stems: Container[str], *, may_have_prefix: bool = True) -> tuple[int, int]:
        """The letters before and after the word's stem: from `stems`, or `UNKNOWN` where they don't settle it."""
        splits = [split for split in self.splits(word) if may_have_prefix or not split.prefix]
        for split in splits:
            if split.stem in stems:
                return split.prefix, split.suffix
        return UNKNOWN if any(split.prefix for split in splits) else 0, UNKNOWN if any(
            split.suffix for split in splits
        ) else 0

    def _with_prefixes(self, words: Iterable[str]) -> frozenset[str]:
        return frozenset(prefix + word for word in self.fold(words) for prefix in ("", *self.bare_prefixes))

    def _read(self, path: Path) -> frozenset[str]:
        lines = path.read_text(encoding="utf-8-sig").splitlines() if path.exists() else []
        return self.fold(line.strip() for line in lines if not line.startswith("#"))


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
