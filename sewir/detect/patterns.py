"""Runs the shared patterns, those of the packs in a document, and the policy's own."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from sewir.detect.matcher import Matcher
from sewir.detect.mention import Cover, Mention, Span, unite
from sewir.detect.pattern_files import Pattern, PatternFile, load_patterns, shared_patterns
from sewir.detect.search import Cues, Search
from sewir.errors import DetectionError
from sewir.packs.pack import Pack
from sewir.packs.schema import WordLists
from sewir.route.document import Document
from sewir.tokenize.folding import Folder

_SECONDS, _SECONDS_PER_CHARACTER = 2, 1e-5
_SURE = 0.8
"""A labelled value with this score is hidden even where it looks like something that stays."""


class _Matchers(NamedTuple):
    patterns: list[tuple[Pattern, Matcher]]
    stays: list[Matcher]


def _matchers(file: PatternFile, fold: Callable[[str], str], lists: Sequence[WordLists]) -> _Matchers:
    patterns = [(pattern, Matcher(pattern, fold, lists)) for pattern in file.patterns]
    return _Matchers(patterns, [Matcher(shape, fold, lists) for shape in file.stays])


@lru_cache(maxsize=32)
def _matchers_of(pack: Pack | None) -> _Matchers:
    if pack is None:
        return _matchers(shared_patterns(), str, [])
    return _matchers(load_patterns(pack.folder), Folder([pack.script]).expression, [pack.word_lists])


@lru_cache(maxsize=32)
def _cues_of(packs: frozenset[Pack]) -> Cues:
    sets = [_matchers_of(pack) for pack in (None, *packs)]
    matchers = [matcher for one in sets for matcher in (*one.stays, *(matcher for _, matcher in one.patterns))]
    return Cues(word for matcher in matchers for word in matcher.cues)


class PatternDetector:
    def __init__(self, own: tuple[Pattern, ...], packs: Iterable[Pack], folder: Folder) -> None:
        lists = [pack.word_lists for pack in packs] if own else []
        self._own = _matchers(PatternFile(patterns=own), folder.expression, lists).patterns
        self._own_cues = Cues(word for _, matcher in self._own for word in matcher.cues)

    def find(self, document: Document, threshold: Callable[[str], float]) -> tuple[list[Mention], Cover]:
        """The values found, and the amounts, versions and citations that must stay."""
        matches, stays = self.matches(document, threshold)
        return unite(matches), stays

    def matches(self, document: Document, threshold: Callable[[str], float]) -> tuple[list[Mention], Cover]:
        """Like `find`, but with each pattern's own matches, which may overlap."""
        search = Search(document.text, _cues_of(frozenset(document.packs)))
        sets = [_matchers_of(pack) for pack in (None, *document.packs)]
        stays = Cover(span for one in sets for matcher in one.stays for span in matcher.find(search))
        found = [
            (pattern, span)
            for one in sets
            for pattern, matcher in one.patterns
            for span in matcher.find(search)
            if not stays.contains(*span) or (pattern.after and pattern.score >= _SURE)
        ]
        found += self._find_own(document.text) if self._own else []
        sure = [(pattern, span) for pattern, span in found if pattern.score >= threshold(pattern.type)]
        return [Mention(*span, pattern.type, pattern.score, "pattern") for pattern, span in sure], stays

    def _find_own(self, text: str) -> list[tuple[Pattern, Span]]:
        found, search = [], Search(text, self._own_cues, _SECONDS + _SECONDS_PER_CHARACTER * len(text))
        for number, (pattern, matcher) in enumerate(self._own):
            try:
                found += [(pattern, span) for span in matcher.find(search)]
            except TimeoutError:
                raise DetectionError(f"the policy's patterns.{number} ran too long; simplify its regex") from None
        return found
