"""Finds the results of /analyze: the engine's findings, and the matches of a request's own recognizers."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import regex

from sewir import ConfigurationError, Finding
from sewir.api.patterns import MOST_MATCHES, TOO_MANY_MATCHES, RequestPattern, search
from sewir.api.presidio.schemas import AdHocRecognizer
from sewir.detect.patterns.detector import PatternDetector
from sewir.pipeline import Pipeline
from sewir.policy.policy import threshold_of
from sewir.text.doc import Doc
from sewir.text.keys import phrase_key
from sewir.text.phrases import PhraseMatcher
from sewir.text.router import Router
from sewir.text.spans import Span
from sewir.values import OTHER, TYPES, UNKNOWN_SCRIPT

_OWN_PATTERNS = {
    "CRYPTO": r"\b(?:bc1[ac-hj-np-z02-9]{25,87}|[13](?=\w*[a-z])(?=\w*[A-Z])[a-km-zA-HJ-NP-Z1-9]{25,34})\b",
    "MAC_ADDRESS": r"(?i)(?<!\w|\b[\da-f]{2}[:-])(?:[\da-f]{2}([:-])(?:[\da-f]{2}\1){4}[\da-f]{2}(?!\1\w)"
    r"|[\da-f]{4}\.[\da-f]{4}\.[\da-f]{4})\b",
    "US_ITIN": r"(?<![\w-])9\d\d-(?:5\d|6[0-5]|7\d|8[0-8]|9[0-24-9])-\d{4}(?![\w-])",
    "UUID": r"(?i)\b[\da-f]{8}-[\da-f]{4}-[1-8][\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}\b",
}
_HINTS = {
    "CRYPTO": {"number": "^[0Aa]{4}|[0Aa]{4}$|[0Aa]{13}"},
    "MAC_ADDRESS": {"around": r"[:.-]\w\w(?:[:-]\w\w[:-]|\w\w\.)"},
    "US_ITIN": {"number": "000-00-0000"},
    "UUID": {"around": r"-(?=\w{4}-\w{4}-)"},
}
POLICY: dict[str, Any] = {
    "extends": "strict",
    "patterns": [
        {"type": kind, "regex": source, "score": 0.95, **_HINTS[kind]} for kind, source in _OWN_PATTERNS.items()
    ],
}
"""The policy of /analyze. It finds every type, and those of Presidio's for which Sewir has none."""
ALSO_ANSWERS = {
    "AGE": ("DATE_TIME",),
    "DATE_OF_BIRTH": ("DATE_TIME",),
    "STREET_ADDRESS": ("LOCATION",),
    "BANK_ACCOUNT": ("US_BANK_NUMBER",),
    "ID_NUMBER": ("US_PASSPORT", "US_DRIVER_LICENSE", "UK_NHS", "MEDICAL_LICENSE", "US_ITIN"),
    UNKNOWN_SCRIPT: ("PERSON", "LOCATION"),
}
"""For each of Sewir's types, those of Presidio's that it answers. A request for DATE_TIME also gets birth dates."""
ENTITIES = sorted({*TYPES, *_OWN_PATTERNS}.union(*ALSO_ANSWERS.values()) - {OTHER})
_RECOGNIZERS = {"pattern": "SewirPatternRecognizer", "link": "SewirMentionRecognizer"}
_NAMES, _SCRIPTS = "SewirNameRecognizer", "SewirScriptRecognizer"
RECOGNIZERS = sorted({*_RECOGNIZERS.values(), _NAMES, _SCRIPTS})
_NO_ENTITY = 0
_GAIN, _LEAST_SCORE = 0.35, 0.4
_WORDS_BEFORE, _CHARACTERS_BEFORE, _CHARACTERS_AFTER = 5, 200, 40
_WORD = re.compile(r"\w+")


class ResultOrigin(NamedTuple):
    """The recognizer and the pattern that a result came from, for its explanation."""

    recognizer: str
    explanation: str
    pattern_name: str | None = None
    pattern: str | None = None
    flags: int | None = None


class RecognizerResult(NamedTuple):
    """A span that a recognizer found, with its score after and before context words were weighed."""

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
    """Return the results, the surest first, without those inside another of the same type that is at least as sure."""
    kept = []
    # For each type, the farthest end so far at each score: as the ends rise, the scores fall.
    fronts: dict[str, list[tuple[int, float]]] = defaultdict(list)
    for hit in sorted(hits, key=lambda hit: (hit.start, -hit.end, -hit.score)):
        front = fronts[hit.type]
        index = bisect_left(front, (hit.end,))
        if index == len(front) or front[index][1] < hit.score:
            stop = index + (index < len(front) and front[index][0] == hit.end)
            while index and front[index - 1][1] <= hit.score:
                index -= 1
            front[index:stop] = [(hit.end, hit.score)]
            kept.append(hit)
    return sorted(kept, key=lambda hit: (-hit.score, hit.start, -hit.end, hit.type))


def reply_for(hit: RecognizerResult, explained: bool) -> dict[str, Any]:
    """Return a result as Presidio writes it in JSON."""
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


class BuiltInRecognizer:
    """Reports the engine's findings under Presidio's entity types."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline, self._threshold = pipeline, partial(threshold_of, pipeline.policy)
        self._patterns = PatternDetector(pipeline.policy.patterns, pipeline.router.packs)

    def find(self, text: str, doc: Doc | None, wanted: Collection[str]) -> Iterator[RecognizerResult]:
        """Yield the results of the `wanted` types, or of all types if it is empty.

        A text that no pack can read has no `doc`, and is one result. After an error, a gateway would send it on as is.
        """
        if wanted and not any(kind in wanted for kind in ENTITIES):
            return
        unread = [Finding(0, len(text), UNKNOWN_SCRIPT, 1, "script", 1)] if text.strip() else []
        findings = self._pipeline.analysis_of(doc).findings if doc else unread
        matches = self._matches(text) if wanted and findings else []
        # Each has its entity's best score, so that a threshold takes all mentions of a person or none.
        best = {finding.entity: finding.score for finding in sorted(findings, key=lambda finding: finding.score)}
        for finding in _combined(findings, matches):
            names = (finding.type, *ALSO_ANSWERS.get(finding.type, ()))
            kind, span = next((name for name in names if not wanted or name in wanted), None), _span_of(finding)
            recognizer = _SCRIPTS if finding.type == UNKNOWN_SCRIPT else _RECOGNIZERS.get(finding.source, _NAMES)
            origin = ResultOrigin(recognizer, f"{finding.type}, from the source {finding.source}")
            if finding.type == UNKNOWN_SCRIPT:  # it may hold any of the types asked for
                yield RecognizerResult(*span, kind or UNKNOWN_SCRIPT, 1, 1, origin, is_unread=True)
            elif kind:
                yield RecognizerResult(*span, kind, best.get(finding.entity, finding.score), finding.score, origin)

    def _matches(self, text: str) -> list[Finding]:
        """Return each pattern's own matches, which may overlap and have no entity."""
        doc = self._pipeline.router.route(text, refuse=False)
        return [
            Finding(*doc.view.original_span(start, end), kind, score, source, _NO_ENTITY)
            for start, end, kind, score, source in self._patterns.find([doc], self._threshold)[0].values
        ]


def _combined(findings: Sequence[Finding], matches: Sequence[Finding]) -> Iterator[Finding]:
    """Yield the findings, and the matches that add a type. A finding has only one type of the matches that it joins."""
    spans, typed = set(map(_span_of, matches)), {(_span_of(match), match.type) for match in matches}
    coarser = {(_span_of(finding), kind) for finding in findings for kind in ALSO_ANSWERS.get(finding.type, ())}
    for finding in findings:
        is_union = finding.source == "pattern" and (_span_of(finding), finding.type) not in typed
        if not (is_union and _span_of(finding) in spans):  # such as a link, typed after an address inside it
            yield finding
    yield from (match for match in matches if (_span_of(match), match.type) not in coarser)


def _span_of(finding: Finding) -> Span:
    return finding.start, finding.end


class ContextEnhancer:
    """Raises the score of a match that has one of its recognizer's context words before it."""

    def __init__(self, words: Iterable[str], given: Iterable[str], router: Router) -> None:
        """`given` are the request's words, which count as standing before every match."""
        self._router = router
        self._words = {self._folded(word): word for word in words if word}
        everywhere = self._folded("\n".join(given)) if self._words else ""
        self._given = {folded for folded in self._words if folded in everywhere}

    def weigh(self, hit: RecognizerResult, text: str) -> RecognizerResult:
        """Return a result with its score raised if a context word stands near it."""
        if not self._words:
            return hit
        # A part of a word counts, so that "code" is found in "codes" and after a clitic.
        near = "\n".join(self._words_up_to(hit.start, text))
        word = next((word for folded, word in self._words.items() if folded in self._given or folded in near), None)
        if word is None:
            return hit
        return hit._replace(score=min(max(hit.score + _GAIN, _LEAST_SCORE), 1.0), context_word=word)

    def _words_up_to(self, start: int, text: str) -> list[str]:
        """Return the match's first word and those before it, without the small words."""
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
    """Return the matches of a request's own recognizers in each text. Their keys are their indexes in the request."""

    @cache
    def doc(text: str) -> Doc:
        return router.route(text, refuse=False)

    rules = [rule for number, own in recognizers.items() for rule in _rules(number, own, context, router)]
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
    """Return where the phrases stand with clitics or in other spellings, as ፀሐይ does in ለጸሃይ."""
    return {doc.view.original_span(match.start, match.end) for match in phrases.find(doc)}
