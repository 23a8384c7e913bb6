"""Sewir's own findings, under the types that a request asks for."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import partial

from sewir import Anonymizer, Finding, UnsupportedLanguageError
from sewir.detect.patterns import PatternDetector
from sewir.policy.policy import threshold_of
from sewir.values import UNKNOWN_SCRIPT

from .entities import ALSO_ANSWERS, ENTITIES, recognizer_of, reported_as
from .hits import Hit, Origin

_NO_ENTITY = 0


class BuiltIn:
    """The recognizers that every request has."""

    def __init__(self, anonymizer: Anonymizer) -> None:
        policy, self.router = anonymizer.pipeline.policy, anonymizer.pipeline.router
        self._anonymizer, self._threshold = anonymizer, partial(threshold_of, policy)
        self._patterns = PatternDetector(policy.patterns, self.router.packs, self.router.tokenizer.normalizer)

    def find(self, text: str, wanted: Collection[str], *, is_covered: bool) -> Iterator[Hit]:
        """The hits of the `wanted` types, or of all if it is empty. `is_covered` tells of the request's language."""
        if wanted and not any(kind in wanted for kind in ENTITIES):
            return
        findings = self._findings(text, is_covered=is_covered)
        matches = self._matches(text) if wanted and findings else []
        # Each has its entity's best score, so that a threshold takes all mentions of a person or none.
        best = {finding.entity: finding.score for finding in sorted(findings, key=lambda one: one.score)}
        for finding in _combined(findings, matches):
            kind, span = reported_as(finding.type, wanted), (finding.start, finding.end)
            origin = Origin(recognizer_of(finding), f"{finding.type}, from the source {finding.source}")
            if finding.type == UNKNOWN_SCRIPT:  # it may hold any of the types asked for
                yield Hit(*span, kind or UNKNOWN_SCRIPT, 1, 1, origin, is_unread=True)
            elif kind:
                yield Hit(*span, kind, best.get(finding.entity, finding.score), finding.score, origin)

    def _findings(self, text: str, *, is_covered: bool) -> Sequence[Finding]:
        """A text that can't be read is one finding. After an error, a gateway would send it on as it is."""
        if is_covered:
            with suppress(UnsupportedLanguageError):
                return self._anonymizer.analyze(text).findings
        return [Finding(0, len(text), UNKNOWN_SCRIPT, 1, "script", 1)] if text.strip() else []

    def _matches(self, text: str) -> list[Finding]:
        """Each pattern's own matches. They may overlap, and have no entity."""
        document = self.router.route(text, refuse=False)
        matches, _ = self._patterns.matches(document, self._threshold)
        return [
            Finding(*document.view.original_span(one.start, one.end), one.type, one.score, one.source, _NO_ENTITY)
            for one in matches
        ]


def _combined(findings: Sequence[Finding], matches: Sequence[Finding]) -> Iterator[Finding]:
    """A finding is the union of overlapping matches, with only one of their types. The matches have them all."""
    spans, typed = {(one.start, one.end) for one in matches}, {(one.start, one.end, one.type) for one in matches}
    coarser = {(one.start, one.end, kind) for one in findings for kind in ALSO_ANSWERS.get(one.type, ())}
    for one in findings:
        is_union = one.source == "pattern" and (one.start, one.end, one.type) not in typed
        if not (is_union and (one.start, one.end) in spans):  # such as a link, typed after an address inside it
            yield one
    yield from (one for one in matches if (one.start, one.end, one.type) not in coarser)
