"""A pack's word lists, normalized and in lower case, and what they say about a word."""

import re
from collections.abc import Container, Iterable, Sequence, Set
from itertools import chain, product
from pathlib import Path
from typing import NamedTuple

from sewir.packs.schema import Declaration, WordLists
from sewir.tokenize.normalizer import Normalizer

UNKNOWN = -1

_SHORTEST_STEM = 2


class AffixSplit(NamedTuple):
    """One way to read a word as a stem between clitics, whose lengths are `prefix` and `suffix`."""

    prefix: int
    stem: str
    suffix: int


class Lexicon:
    """The names, places, titles and small words of a pack, as sets, and its clitics."""

    def __init__(self, folder: Path, declaration: Declaration, lists: WordLists) -> None:
        self._normalizer = Normalizer([declaration.script])
        self.bare_prefixes = self.fold(declaration.clitics.prefixes)
        suffixes = self.fold(declaration.clitics.suffixes)
        self.clitics, self._affixes = self.bare_prefixes | suffixes, _Affixes(self.bare_prefixes, suffixes)
        self.names = self._read(folder / "lists" / "names.txt")
        self.places = self._read(folder / "lists" / "places.txt")
        self.well_known = self._read(folder / "lists" / "well-known.txt")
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
        self._entries = self.names | self.places | self.titles_and_ranks

    def fold(self, words: Iterable[str]) -> frozenset[str]:
        """Return words as they stand in the lists: with the pack's letter folds, in lower case."""
        return frozenset(self._normalizer.letters("\n".join(words)).lower().split("\n")) - {""}

    def splits(self, word: str) -> list[AffixSplit]:
        """Return the ways to read a word as clitics around a stem: the whole word first, then ever shorter stems."""
        if not self.clitics:
            return [AffixSplit(0, word, 0)]
        end = len(word)
        return [
            AffixSplit(prefix, word[prefix : end - suffix], suffix) for prefix, suffix in self._affixes.around(word)
        ]

    def stems(self, words: Iterable[str]) -> list[tuple[str, ...]]:
        """Return the stems of each word's `splits`."""
        if not self.clitics:
            return list(zip(words))
        around = self._affixes.around
        return [
            (word,) if len(lengths := around(word)) == 1 else tuple([word[p : -s or None] for p, s in lengths])
            for word in words
        ]

    def is_name(self, stem: str) -> bool:
        """Tell whether a stem is a listed name, or an abbreviated compound one such as ገ/ማርያም."""
        tail = stem.partition("/")[2]
        return stem in self.names or tail in self.compound_tails or tail in self.names

    def listed(self, words: Sequence[str]) -> list[int]:
        """Tell the networks which lists have each word. Bits: name, name with clitics, the same for places, title."""
        bits, entries = [0] * len(words), self._entries
        for index, stems in enumerate(self.stems(words)):
            if not entries.isdisjoint(stems):
                word, *bare = stems
                bits[index] = (word in self.names) | (word in self.places) << 2 | (word in self.titles_and_ranks) << 4
                bits[index] |= (not self.names.isdisjoint(bare)) << 1 | (not self.places.isdisjoint(bare)) << 3
        return bits

    def clitic_lengths(self, word: str, stems: Container[str], *, may_have_prefix: bool = True) -> tuple[int, int]:
        """Return the lengths of the clitics around the word's stem in `stems`, or `UNKNOWN` where it is open."""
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


class _Affixes:
    """Tells which clitics a word may carry. Every new word is asked, so the answers are computed beforehand."""

    def __init__(self, prefixes: Set[str], suffixes: Set[str]) -> None:
        self._prefix = re.compile(_longest_of(prefixes)).match
        self._reversed_suffix = re.compile(_longest_of({suffix[::-1] for suffix in suffixes})).match
        # A word's longest prefix and suffix settle which shorter ones it has.
        starts = {
            longest: sorted(len(p) for p in ("", *prefixes) if longest.startswith(p)) for longest in ("", *prefixes)
        }
        ends = {longest: sorted(len(s) for s in ("", *suffixes) if longest.endswith(s)) for longest in ("", *suffixes)}
        self._lengths = {
            (prefix, suffix[::-1]): sorted(((p, s) for s in ends[suffix] for p in starts[prefix]), key=sum)
            for prefix, suffix in product(starts, ends)
        }

    def around(self, word: str) -> list[tuple[int, int]]:
        """Return the lengths of each prefix and suffix that leave a stem, from none to the longest.

        A letter of an abbreviation is no clitic: ከ/ፍ/ቤት.
        """
        prefix, suffix = self._prefix(word), self._reversed_suffix(word[::-1])
        lengths = self._lengths[prefix[0] if prefix else "", suffix[0] if suffix else ""]
        most = len(word) - _SHORTEST_STEM
        if len(lengths) == 1 or (sum(lengths[-1]) <= most and word.isalpha()):
            return lengths
        return [
            (p, s)
            for p, s in lengths
            if not p + s or (p + s <= most and word[p].isalpha() and word[-s - 1] not in "/.")
        ]


def _longest_of(clitics: Set[str]) -> str:
    return "|".join(map(re.escape, sorted(clitics, key=len, reverse=True))) or "(?!)"
