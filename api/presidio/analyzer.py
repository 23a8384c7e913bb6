"""Answers /analyze: the engine's findings and the request's own, less what the request does not want."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from sewir import ConfigurationError, InputError, UnsupportedLanguageError
from sewir.api.anonymizers import AnonymizerRegistry
from sewir.api.patterns import RequestPattern, search
from sewir.api.presidio.recognizers import (
    ENTITIES,
    POLICY,
    BuiltInRecognizer,
    RecognizerResult,
    find_ad_hoc,
    reply_for,
    without_repeats,
)
from sewir.api.presidio.schemas import AnalyzerRequest
from sewir.text.router import AUTO

_MOST_CHARACTERS = 16_000_000  # many long matches, or a long pattern in each explanation, would make gigabytes


def check_language(language: str, registry: AnonymizerRegistry) -> None:
    """Raises `UnsupportedLanguageError` if no pack reads the language."""
    if not _is_covered(language, registry):
        raise UnsupportedLanguageError(f"language: no pack covers it; choose one of {', '.join(registry.packs)}")


def analyze(request: AnalyzerRequest, registry: AnonymizerRegistry) -> list[Any]:
    """The reply's body: a list of results, or one such list for each of several texts."""
    texts = [request.text] if isinstance(request.text, str) else request.text
    wanted, explained = set(request.entities or ()), bool(request.return_decision_process)
    recognizers = {
        number: one
        for number, one in enumerate(request.ad_hoc_recognizers or ())
        if one.supported_language == request.language or _is_covered(one.supported_language, registry)
        if not wanted or one.entity in wanted
    }
    if wanted and wanted.isdisjoint(ENTITIES) and not recognizers:
        raise ConfigurationError("entities: no recognizer finds any of them; /supportedentities lists the types")
    built_in, is_covered, found = _built_in(registry), _is_covered(request.language, registry), []
    for text, own in zip(texts, find_ad_hoc(recognizers, texts, request.context or (), built_in.router), strict=True):
        hits = [*built_in.find(text, wanted, is_covered=is_covered), *own]
        found.append(without_repeats(hit for hit in hits if hit.score >= (request.score_threshold or 0)))
    if request.allow_list:
        found = _less_allowed(found, texts, request)
    if explained and sum(len(hit.origin.pattern or "") for hits in found for hit in hits) > _MOST_CHARACTERS:
        raise InputError("return_decision_process: the explanations would be too long; shorten the patterns")
    replies = [[reply_for(hit, explained) for hit in hits] for hits in found]
    return replies[0] if isinstance(request.text, str) else replies


@lru_cache(maxsize=4)
def _built_in(registry: AnonymizerRegistry) -> BuiltInRecognizer:
    return BuiltInRecognizer(registry.get(POLICY))


def _is_covered(language: str, registry: AnonymizerRegistry) -> bool:
    """Whether a pack reads the language, which may be written with its region: en-US."""
    return re.split("[-_]", language.lower(), maxsplit=1)[0] in (AUTO, "", *registry.packs)


def _less_allowed(
    found: list[list[RecognizerResult]], texts: Sequence[str], request: AnalyzerRequest
) -> list[list[RecognizerResult]]:
    pairs, allowed = list(zip(texts, found, strict=True)), set(filter(None, request.allow_list or ()))
    if sum(hit.end - hit.start for hits in found for hit in hits) > _MOST_CHARACTERS:
        raise InputError("allow_list: the matches are too long to compare; narrow the patterns")
    in_part: set[str] = set()
    if allowed and request.allow_list_match == "regex":
        values = list({text[hit.start : hit.end] for text, hits in pairs for hit in hits})
        expression = RequestPattern(
            "allow_list", "|".join(filter(None, request.allow_list or ())), request.regex_flags or 0
        )
        [matches] = search([expression], values, first_only=True)
        first = {value: match[0] for value, match in zip(values, matches, strict=True) if match}
        allowed, in_part = {value for value, (start, end) in first.items() if end - start == len(value)}, set(first)

    def is_allowed(hit: RecognizerResult, value: str) -> bool:
        """One allowed word does not free a whole passage that could not be read."""
        return value in allowed or (value in in_part and not hit.is_unread)

    return [[hit for hit in hits if not is_allowed(hit, text[hit.start : hit.end])] for text, hits in pairs]
