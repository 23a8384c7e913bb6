"""Runs the shared patterns, those of the packs in a document, and the policy's own."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from sewir.detect.patterns.hl7 import hl7_mentions
from sewir.detect.patterns.matcher import Matcher
from sewir.detect.patterns.schema import Pattern, PatternFile, load_patterns, shared_patterns
from sewir.detect.patterns.search import Cues, Search
from sewir.errors import DetectionError
from sewir.packs.pack import Pack
from sewir.packs.schema import WordLists
from sewir.text.doc import Doc
from sewir.text.spans import Mention, Span, SpanSet, unite
from sewir.tokenize.normalizer import Normalizer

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
def _matchers_of(packs: frozenset[Pack]) -> tuple[list[_Matchers], Cues]:
    """A label may be in one language and the words after it in another: IMEI ቁጥር."""
    ordered = sorted(packs, key=lambda pack: pack.code)
    fold, lists = Normalizer(pack.script for pack in ordered).expression, [pack.word_lists for pack in ordered]
    sets = [_matchers(shared_patterns(), str, []), *(_matchers(_file_of(pack), fold, lists) for pack in ordered)]
    matchers = [matcher for one in sets for matcher in (*one.stays, *(matcher for _, matcher in one.patterns))]
    return sets, Cues(word for matcher in matchers for word in matcher.cues)


@lru_cache(maxsize=32)
def _file_of(pack: Pack) -> PatternFile:
    return load_patterns(pack.folder)


class PatternDetector:
    def __init__(self, own: tuple[Pattern, ...], packs: Iterable[Pack], folder: Normalizer) -> None:
        lists = [pack.word_lists for pack in packs] if own else []
        self._own = _matchers(PatternFile(patterns=own), folder.expression, lists).patterns
        self._own_cues = Cues(word for _, matcher in self._own for word in matcher.cues)

    def find(self, doc: Doc, threshold: Callable[[str], float]) -> tuple[list[Mention], SpanSet]:
        """The values found, and the amounts, versions and citations that must stay."""
        matches, stays = self.matches(doc, threshold)
        return unite(matches), stays

    def matches(self, doc: Doc, threshold: Callable[[str], float]) -> tuple[list[Mention], SpanSet]:
        """Like `find`, but with each pattern's own matches, which may overlap."""
        sets, cues = _matchers_of(frozenset(doc.packs))
        search = Search(doc.text, cues)
        stays = SpanSet(span for one in sets for matcher in one.stays for span in matcher.find(search))
        found = [
            (pattern, span)
            for one in sets
            for pattern, matcher in one.patterns
            for span in matcher.find(search)
            if not stays.contains(*span) or (pattern.after and pattern.score >= _SURE)
        ]
        found += self._find_own(doc.text) if self._own else []
        mentions = [Mention(*span, pattern.type, pattern.score, "pattern") for pattern, span in found]
        mentions += hl7_mentions(doc.text)
        return [mention for mention in mentions if mention.score >= threshold(mention.type)], stays

    def _find_own(self, text: str) -> list[tuple[Pattern, Span]]:
        found, search = [], Search(text, self._own_cues, _SECONDS + _SECONDS_PER_CHARACTER * len(text))
        for number, (pattern, matcher) in enumerate(self._own):
            try:
                found += [(pattern, span) for span in matcher.find(search)]
            except TimeoutError:
                raise DetectionError(f"the policy's patterns.{number} ran too long; simplify its regex") from None
        return found
