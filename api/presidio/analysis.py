"""Answers /analyze: the engine's findings and the request's own, less what the request does not want."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import Any

from sewir import Anonymizer, ConfigurationError, InputError, UnsupportedLanguageError
from sewir.route.router import AUTO, Router

from ..engines import Engines
from ..patterns.sandbox import Expression, search
from .ad_hoc import find_ad_hoc
from .bodies import AnalyzerRequest
from .entities import ENTITIES, POLICY, recognizer_of, reported_as
from .hits import Hit, Origin, reply_for, without_repeats

_MOST_CHARACTERS = 16_000_000  # many long matches, or a long pattern in each explanation, would make gigabytes


def check_language(language: str, engines: Engines) -> None:
    if language != AUTO and language not in engines.packs:
        raise UnsupportedLanguageError(f"language: no pack covers it; choose one of {', '.join(engines.packs)}")


def analyze(request: AnalyzerRequest, engines: Engines) -> list[Any]:
    check_language(request.language, engines)
    texts = [request.text] if isinstance(request.text, str) else request.text
    wanted, explained = set(request.entities or ()), bool(request.return_decision_process)
    recognizers = {
        number: one
        for number, one in enumerate(request.ad_hoc_recognizers or ())
        if one.supported_language in (AUTO, *engines.packs) and (not wanted or one.entity in wanted)
    }
    if wanted and wanted.isdisjoint(ENTITIES) and not recognizers:
        raise ConfigurationError("entities: no recognizer finds any of them; /supportedentities lists the types")
    anonymizer, found = engines.anonymizer(POLICY), []
    for text, own in zip(texts, find_ad_hoc(recognizers, texts, request.context or (), _router(engines)), strict=True):
        hits = [*_findings(anonymizer, text, wanted), *own]
        found.append(without_repeats(hit for hit in hits if hit.score >= (request.score_threshold or 0)))
    if request.allow_list:
        found = _less_allowed(found, texts, request)
    if explained and sum(len(hit.origin.pattern or "") for hits in found for hit in hits) > _MOST_CHARACTERS:
        raise InputError("return_decision_process: the explanations would be too long; shorten the patterns")
    replies = [[reply_for(hit, explained) for hit in hits] for hits in found]
    return replies[0] if isinstance(request.text, str) else replies


@lru_cache(maxsize=4)
def _router(engines: Engines) -> Router:
    return Router(engines.packs, AUTO)


def _findings(anonymizer: Anonymizer, text: str, wanted: Collection[str]) -> Iterator[Hit]:
    """Each has its entity's best score, so that a threshold takes all mentions of a person or none."""
    try:
        findings = anonymizer.analyze(text).findings
    except UnsupportedLanguageError as error:
        # Its second sentence advises to force the language, which a request can't do here.
        raise UnsupportedLanguageError(str(error).partition(". ")[0]) from None
    best = {finding.entity: finding.score for finding in sorted(findings, key=lambda one: one.score)}
    for finding in findings:
        if kind := reported_as(finding.type, wanted):
            origin = Origin(recognizer_of(finding.source), f"{finding.type}, from the source {finding.source}")
            yield Hit(finding.start, finding.end, kind, best[finding.entity], finding.score, origin)


def _less_allowed(found: list[list[Hit]], texts: Sequence[str], request: AnalyzerRequest) -> list[list[Hit]]:
    pairs, allowed = list(zip(texts, found, strict=True)), set(filter(None, request.allow_list or ()))
    if sum(hit.end - hit.start for hits in found for hit in hits) > _MOST_CHARACTERS:
        raise InputError("allow_list: the matches are too long to compare; narrow the patterns")
    if allowed and request.allow_list_match == "regex":
        values = list({text[hit.start : hit.end] for text, hits in pairs for hit in hits})
        expression = Expression(
            "allow_list", "|".join(filter(None, request.allow_list or ())), request.regex_flags or 0
        )
        [matches] = search([expression], values, first_only=True)
        allowed = {value for value, match in zip(values, matches, strict=True) if match}
    return [[hit for hit in hits if text[hit.start : hit.end] not in allowed] for text, hits in pairs]
