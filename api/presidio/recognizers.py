"""What a recognizer found, and which of it is reported."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import Any, NamedTuple

import regex

from sewir import Anonymizer, ConfigurationError, Finding, UnsupportedLanguageError
from sewir.api.patterns import MOST_MATCHES, TOO_MANY_MATCHES, RequestPattern, search
from sewir.api.presidio.schemas import AdHocRecognizer
from sewir.detect.patterns.detector import PatternDetector
from sewir.policy.policy import threshold_of
from sewir.text.doc import Doc
from sewir.text.keys import phrase_key
from sewir.text.phrases import PhraseMatcher
from sewir.text.router import Router
from sewir.values import OTHER, TYPES, UNKNOWN_SCRIPT

_OWN_PATTERNS = {
    "CRYPTO": r"\b(?:bc1[ac-hj-np-z02-9]{25,87}|[13](?=\w*[a-z])(?=\w*[A-Z])[a-km-zA-HJ-NP-Z1-9]{25,34})\b",
    "MAC_ADDRESS": r"(?i)(?<!\w|\b[\da-f]{2}[:-])(?:[\da-f]{2}([:-])(?:[\da-f]{2}\1){4}[\da-f]{2}(?!\1\w)"
    r"|[\da-f]{4}\.[\da-f]{4}\.[\da-f]{4})\b",
    "US_ITIN": r"(?<![\w-])9\d\d-(?:5\d|6[0-5]|7\d|8[0-8]|9[0-24-9])-\d{4}(?![\w-])",
    "UUID": r"(?i)\b[\da-f]{8}-[\da-f]{4}-[1-8][\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}\b",
}
POLICY: dict[str, Any] = {
    "extends": "strict",
    "patterns": [{"type": kind, "regex": source, "score": 0.95} for kind, source in _OWN_PATTERNS.items()],
}
"""Every entity, with those of Presidio's that nothing of Sewir's stands for."""
ALSO_ANSWERS = {
    "AGE": ("DATE_TIME",),
    "DATE_OF_BIRTH": ("DATE_TIME",),
    "STREET_ADDRESS": ("LOCATION",),
    "BANK_ACCOUNT": ("US_BANK_NUMBER",),
    "ID_NUMBER": ("US_PASSPORT", "US_DRIVER_LICENSE", "UK_NHS", "MEDICAL_LICENSE", "US_ITIN"),
    UNKNOWN_SCRIPT: ("PERSON", "LOCATION"),
}
"""For each of Sewir's types, those of Presidio's that it stands for."""
ENTITIES = sorted({*TYPES, *_OWN_PATTERNS}.union(*ALSO_ANSWERS.values()) - {OTHER})
_RECOGNIZERS = {"pattern": "SewirPatternRecognizer", "link": "SewirMentionRecognizer"}
_NAMES, _SCRIPTS = "SewirNameRecognizer", "SewirScriptRecognizer"
RECOGNIZERS = sorted({*_RECOGNIZERS.values(), _NAMES, _SCRIPTS})
_NO_ENTITY = 0
_GAIN, _LEAST_SCORE = 0.35, 0.4
_WORDS_BEFORE, _CHARACTERS_BEFORE, _CHARACTERS_AFTER = 5, 200, 40
_WORD = re.compile(r"\w+")


class ResultOrigin(NamedTuple):
    recognizer: str
    explanation: str
    pattern_name: str | None = None
    pattern: str | None = None
    flags: int | None = None


class RecognizerResult(NamedTuple):
    start: int
    end: int
    type: str
    score: float
    original_score: float
    origin: ResultOrigin
    context_word: str = ""
    is_unread: bool = False
    """Whether it is text that no pack can read."""


def without_repeats(hits: Iterable[RecognizerResult]) -> list[RecognizerResult]:
    """A hit goes if it lies in one of its type that is as sure. The surest come first."""
    kept = []
    # For each type, the farthest end so far at each score: as the ends rise, the scores fall.
    fronts: dict[str, list[tuple[int, float]]] = defaultdict(list)
    for hit in sorted(hits, key=lambda one: (one.start, -one.end, -one.score)):
        front = fronts[hit.type]
        index = bisect_left(front, (hit.end,))
        if index == len(front) or front[index][1] < hit.score:
            stop = index + (index < len(front) and front[index][0] == hit.end)
            while index and front[index - 1][1] <= hit.score:
                index -= 1
            front[index:stop] = [(hit.end, hit.score)]
            kept.append(hit)
    return sorted(kept, key=lambda one: (-one.score, one.start, -one.end, one.type))


def reply_for(hit: RecognizerResult, explained: bool) -> dict[str, Any]:
    body = {"entity_type": hit.type, "start": hit.start, "end": hit.end, "score": hit.score}
    return body | {"analysis_explanation": _explanation(hit) if explained else None}


def _explanation(hit: RecognizerResult) -> dict[str, Any]:
    return {
        "recognizer": hit.origin.recognizer,
        "pattern_name": hit.origin.pattern_name,
        "pattern": hit.origin.pattern,
        "regex_flags": hit.origin.flags,
        "original_score": hit.original_score,
        "score": hit.score,
        "score_context_improvement": hit.score - hit.original_score,
        "supportive_context_word": hit.context_word,
        "textual_explanation": hit.origin.explanation,
        "validation_result": None,
    }


def reported_as(kind: str, wanted: Collection[str]) -> str | None:
    """Who asks Presidio for DATE_TIME gets birth dates too, and must not lose them here."""
    return next((name for name in (kind, *ALSO_ANSWERS.get(kind, ())) if not wanted or name in wanted), None)


def recognizer_of(finding: Finding) -> str:
    """The name of the recognizer that an explanation gives for a finding."""
    return _SCRIPTS if finding.type == UNKNOWN_SCRIPT else _RECOGNIZERS.get(finding.source, _NAMES)


class BuiltInRecognizer:
    """The recognizers that every request has."""

    def __init__(self, anonymizer: Anonymizer) -> None:
        policy, self.router = anonymizer.pipeline.policy, anonymizer.pipeline.router
        self._anonymizer, self._threshold = anonymizer, partial(threshold_of, policy)
        self._patterns = PatternDetector(policy.patterns, self.router.packs)

    def find(self, text: str, wanted: Collection[str], *, is_covered: bool) -> Iterator[RecognizerResult]:
        """The hits of the `wanted` types, or of all if it is empty. `is_covered` tells of the request's language."""
        if wanted and not any(kind in wanted for kind in ENTITIES):
            return
        findings = self._findings(text, is_covered=is_covered)
        matches = self._matches(text) if wanted and findings else []
        # Each has its entity's best score, so that a threshold takes all mentions of a person or none.
        best = {finding.entity: finding.score for finding in sorted(findings, key=lambda one: one.score)}
        for finding in _combined(findings, matches):
            kind, span = reported_as(finding.type, wanted), (finding.start, finding.end)
            origin = ResultOrigin(recognizer_of(finding), f"{finding.type}, from the source {finding.source}")
            if finding.type == UNKNOWN_SCRIPT:  # it may hold any of the types asked for
                yield RecognizerResult(*span, kind or UNKNOWN_SCRIPT, 1, 1, origin, is_unread=True)
            elif kind:
                yield RecognizerResult(*span, kind, best.get(finding.entity, finding.score), finding.score, origin)

    def _findings(self, text: str, *, is_covered: bool) -> Sequence[Finding]:
        """A text that can't be read is one finding. After an error, a gateway would send it on as it is."""
        if is_covered:
            with suppress(UnsupportedLanguageError):
                return self._anonymizer.analyze(text).findings
        return [Finding(0, len(text), UNKNOWN_SCRIPT, 1, "script", 1)] if text.strip() else []

    def _matches(self, text: str) -> list[Finding]:
        """Each pattern's own matches. They may overlap, and have no entity."""
        document = self.router.route(text, refuse=False)
        matches = self._patterns.find([document], self._threshold)[0].values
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


class ContextEnhancer:
    def __init__(self, words: Iterable[str], given: Iterable[str], router: Router) -> None:
        """`given` are the request's words, which count as standing before every match."""
        self._router = router
        self._words = {self._folded(word): word for word in words if word}
        everywhere = self._folded("\n".join(given)) if self._words else ""
        self._given = {folded for folded in self._words if folded in everywhere}

    def weigh(self, hit: RecognizerResult, text: str) -> RecognizerResult:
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


class _Rule(NamedTuple):
    expression: RequestPattern
    type: str
    score: float
    origin: ResultOrigin
    context: ContextEnhancer
    phrases: PhraseMatcher[None] | None


def find_ad_hoc(
    recognizers: Mapping[int, AdHocRecognizer], texts: Sequence[str], context: Sequence[str], router: Router
) -> list[list[RecognizerResult]]:
    """The hits in each text. `recognizers` are under their places in the request."""

    @cache
    def doc(text: str) -> Doc:
        return router.route(text, refuse=False)

    rules = [rule for number, one in recognizers.items() for rule in _rules(number, one, context, router)]
    hits: list[list[RecognizerResult]] = [[] for _ in texts]
    count = 0
    for rule, matches in zip(rules, search([rule.expression for rule in rules], texts), strict=True):
        for text, spans, found in zip(texts, matches, hits, strict=True):
            if rule.phrases:
                spans = sorted({(start, end) for start, end in spans} | _in_other_forms(rule.phrases, doc(text)))
            if (count := count + len(spans)) > MOST_MATCHES:
                raise ConfigurationError(TOO_MANY_MATCHES)
            plain = (
                RecognizerResult(start, end, rule.type, rule.score, rule.score, rule.origin) for start, end in spans
            )
            found += (rule.context.weigh(hit, text) for hit in plain if hit.score)
    return hits


def _rules(number: int, recognizer: AdHocRecognizer, given: Sequence[str], router: Router) -> Iterator[_Rule]:
    context, flags = ContextEnhancer(recognizer.context or (), given, router), recognizer.global_regex_flags or 0

    def rule(
        key: str, name: str | None, source: str, score: float, phrases: PhraseMatcher[None] | None = None
    ) -> _Rule:
        origin = ResultOrigin(
            recognizer.name or "PatternRecognizer", f"matches the request's {key}", name, source, flags
        )
        expression = RequestPattern(f"ad_hoc_recognizers.{number}.{key}", source, flags)
        return _Rule(expression, recognizer.entity, score, origin, context, phrases)

    for place, pattern in enumerate(recognizer.patterns or ()):
        yield rule(f"patterns.{place}", pattern.name, pattern.regex, pattern.score)
    if terms := sorted(filter(str.strip, recognizer.deny_list or ()), key=len, reverse=True):
        source = rf"(?<!\w)(?:{'|'.join(map(regex.escape, terms))})(?!\w)"
        # Where a script has no capitals, matching as the engine does can't go against the flags.
        uncased = [term for term in terms if term.lower() == term.upper() and any(map(router.owner, term))]
        phrases = PhraseMatcher(dict.fromkeys(phrase_key(router.tokenizer.words(term)) for term in uncased))
        yield rule("deny_list", "deny_list", source, recognizer.deny_list_score, phrases if uncased else None)


def _in_other_forms(phrases: PhraseMatcher[None], doc: Doc) -> set[tuple[int, int]]:
    """With clitics and in other spellings: ፀሐይ is in ለጸሃይ."""
    return {doc.view.original_span(one.start, one.end) for one in phrases.find(doc)}
