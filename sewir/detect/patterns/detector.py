"""Runs the shared patterns, those of a document's packs, and the policy's own."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial
from typing import NamedTuple

from sewir.detect.patterns.expressions import ExpressionBuilder, compile_timed, time_limit
from sewir.detect.patterns.hl7 import hl7_mentions
from sewir.detect.patterns.matcher import MatcherIndex, PatternMatcher
from sewir.detect.patterns.schema import Pattern, PatternFile, Shape, load_patterns, shared_patterns
from sewir.packs.pack import Pack
from sewir.text.doc import Doc
from sewir.text.spans import NO_SPANS, Mention, Span, SpanSet
from sewir.tokenize.normalizer import Normalizer

_SECONDS, _SECONDS_PER_CHARACTER = 2, 1e-5
_SURE = 0.8
"""A labelled value with this score is hidden even where it looks like an amount or a citation."""

_Folding = tuple[Pack, ...]
"""The packs whose letter folds a text is read with, at most one for each script."""


class PatternMatches(NamedTuple):
    """What the patterns found in one document."""

    values: list[Mention]
    """Each pattern's own matches, which may overlap."""
    protected: SpanSet
    """The amounts, versions and citations that only look like identifiers."""


class PatternDetector:
    """The patterns for one set of packs and one policy.

    Where packs share a script, each pack's patterns read the whole document under that pack's own folds. The policy's
    patterns read it under the folds of each of its packs.
    """

    def __init__(self, own: tuple[Pattern, ...], packs: Iterable[Pack]) -> None:
        self._own, self._packs = own, tuple(packs)
        self._shares_script = len({pack.script.name for pack in self._packs}) < len(self._packs)
        self._foldings = {pack: _folding_of(pack, self._packs) for pack in self._packs}
        self._own_indexes = {folding: self._own_index(folding) for folding in set(self._foldings.values()) if own}

    def find(self, docs: Sequence[Doc], threshold: Callable[[str], float]) -> list[PatternMatches]:
        """Return the matches in each document, without those whose score is below their type's `threshold`."""
        found: dict[Doc, list[tuple[Pattern, Span]]] = defaultdict(list)
        lookalikes: dict[Doc, list[Span]] = defaultdict(list)
        for doc, shape, span in self._built_in_values(docs):
            if isinstance(shape, Pattern):
                found[doc].append((shape, span))
            else:
                lookalikes[doc].append(span)
        matches = []
        for doc in docs:
            values, protected = found.get(doc, []), NO_SPANS
            if doc in lookalikes:
                protected = SpanSet(lookalikes[doc])
                values = [(shape, span) for shape, span in values if not protected.contains(*span) or _is_sure(shape)]
            if self._own:
                values += self._own_values(doc)
            mentions = [Mention(start, end, pattern.type, pattern.score, "pattern") for pattern, (start, end) in values]
            if "|" in doc.text:
                mentions += hl7_mentions(doc.text)
            if mentions:
                mentions = [mention for mention in mentions if mention.score >= threshold(mention.type)]
            matches.append(PatternMatches(mentions, protected))
        return matches

    def _built_in_values(self, docs: Sequence[Doc]) -> Iterator[tuple[Doc, Shape, Span]]:
        groups = defaultdict(list)
        for doc in docs:
            groups[frozenset(doc.packs)].append(doc)
        for present, group in groups.items():
            for folding, index in _indexes_for(present, self._packs).items():
                for number, shape, span in index.find(self._texts(group, folding)):
                    yield group[number], shape, span

    def _own_values(self, doc: Doc) -> Iterable[tuple[Pattern, Span]]:
        """Each document has its own time limit, so that its result does not depend on the others."""
        values = {}
        with time_limit(_SECONDS + _SECONDS_PER_CHARACTER * len(doc.text)):
            for folding in dict.fromkeys(map(self._foldings.__getitem__, doc.packs)):
                for _, shape, span in self._own_indexes[folding].find(self._texts([doc], folding)):
                    if isinstance(shape, Pattern):
                        values[id(shape), span] = shape, span
        return values.values()

    def _own_index(self, folding: _Folding) -> MatcherIndex:
        builder = ExpressionBuilder(self._packs, _normalizer(folding))
        compilers = [partial(compile_timed, f"patterns.{number}") for number in range(len(self._own))]
        return MatcherIndex(list(map(PatternMatcher, self._own, [builder] * len(compilers), compilers)))

    def _texts(self, docs: Sequence[Doc], folding: _Folding) -> list[str]:
        if self._shares_script:
            return [_normalizer(folding).letters(doc.view.unfolded) for doc in docs]
        return [doc.view.text for doc in docs]


def _is_sure(pattern: Pattern) -> bool:
    return bool(pattern.after) and pattern.score >= _SURE


def _folding_of(pack: Pack, loaded: Sequence[Pack]) -> _Folding:
    """Return a pack's own folds, with those of the first pack of each other script."""
    by_script = {other.script.name: other for other in (*reversed(loaded), pack)}
    return tuple(other for _, other in sorted(by_script.items()) if other.script.folds)


@lru_cache(maxsize=32)
def _normalizer(folding: _Folding) -> Normalizer:
    return Normalizer(pack.script for pack in folding)


@lru_cache(maxsize=32)
def _indexes_for(present: frozenset[Pack], loaded: tuple[Pack, ...]) -> dict[_Folding, MatcherIndex]:
    """Return the patterns for a document in which some of the loaded packs are present.

    A form's line may be too short to tell its language. So an absent pack whose script is present still contributes
    the patterns that go by its own words.
    """
    matchers: dict[_Folding, list[PatternMatcher]] = defaultdict(list)
    scripts = {pack.script.name for pack in present}
    for pack in (pack for pack in loaded if pack.script.name in scripts):
        file, folding = _patterns_of(pack), _folding_of(pack, loaded)
        builder = ExpressionBuilder(present | {pack}, _normalizer(folding), of_labels=pack)
        shapes = (*file.patterns, *file.stays)
        if pack not in present:
            shapes = tuple(pattern for pattern in file.patterns if pattern.after or pattern.near)
        matchers[folding] += [PatternMatcher(shape, builder) for shape in shapes]
    next(iter(matchers.values())).extend(_shared_matchers())
    return {folding: MatcherIndex(own) for folding, own in matchers.items()}


@cache
def _shared_matchers() -> list[PatternMatcher]:
    file, builder = shared_patterns(), ExpressionBuilder([], None)
    return [PatternMatcher(shape, builder) for shape in (*file.patterns, *file.stays)]


@lru_cache(maxsize=32)
def _patterns_of(pack: Pack) -> PatternFile:
    return load_patterns(pack.folder)
