"""Answers Presidio's /analyze with the engine's findings and the matches of the request's own recognizers."""

import re
from collections.abc import Sequence
from functools import lru_cache

from fastapi import Response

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
from sewir.api.schemas import json_reply
from sewir.api.workload import Docs, TextWork
from sewir.pipeline import Pipeline, checked
from sewir.structure.layout import Layout
from sewir.text.router import AUTO

_MOST_CHARACTERS = 16_000_000  # many long matches, or a long pattern in each explanation, would make gigabytes


def check_language(language: str, registry: AnonymizerRegistry) -> None:
    """Raise `UnsupportedLanguageError` if no pack reads the language."""
    if not _is_covered(language, registry):
        raise UnsupportedLanguageError(f"language: no pack covers it; choose one of {', '.join(registry.packs)}")


def prepare(request: AnalyzerRequest, registry: AnonymizerRegistry) -> TextWork:
    """Check a request, and return its work. The reply is a list of results, or such a list for each of its texts."""
    texts = [request.text] if isinstance(request.text, str) else request.text
    wanted, is_covered = set(request.entities or ()), _is_covered(request.language, registry)
    ad_hoc = {
        number: recognizer
        for number, recognizer in enumerate(request.ad_hoc_recognizers or ())
        if recognizer.supported_language == request.language or _is_covered(recognizer.supported_language, registry)
        if not wanted or recognizer.entity in wanted
    }
    wants_built_in = not wanted or not wanted.isdisjoint(ENTITIES)
    if not wants_built_in and not ad_hoc:
        raise ConfigurationError("entities: no recognizer finds any of them; /supportedentities lists the types")
    pipeline, built_in = _built_in(registry)
    to_run = list(dict.fromkeys(texts)) if is_covered and wants_built_in else []

    def reply(docs: Docs) -> Response:
        outcomes, found = zip(to_run, docs, strict=True), []
        readable = {text: checked(doc) for text, doc in outcomes if not isinstance(doc, UnsupportedLanguageError)}
        for text, own in zip(texts, find_ad_hoc(ad_hoc, texts, request.context or (), pipeline.router), strict=True):
            results = [*built_in.find(text, readable.get(text), wanted), *own]
            found.append(without_repeats(hit for hit in results if hit.score >= (request.score_threshold or 0)))
        return _reply(_without_allowed(found, texts, request) if request.allow_list else found, request)

    return TextWork(pipeline, [Layout.of([text]) for text in to_run], pipeline.given(), reply)


def _reply(found: list[list[RecognizerResult]], request: AnalyzerRequest) -> Response:
    explained = bool(request.return_decision_process)
    if explained and sum(len(hit.origin.pattern or "") for hits in found for hit in hits) > _MOST_CHARACTERS:
        raise InputError("return_decision_process: the explanations would be too long; shorten the patterns")
    replies = [[reply_for(hit, explained) for hit in hits] for hits in found]
    return json_reply(replies[0] if isinstance(request.text, str) else replies)


@lru_cache(maxsize=4)
def _built_in(registry: AnonymizerRegistry) -> tuple[Pipeline, BuiltInRecognizer]:
    pipeline = registry.get(POLICY).pipeline
    return pipeline, BuiltInRecognizer(pipeline)


def _is_covered(language: str, registry: AnonymizerRegistry) -> bool:
    """Tell whether a pack reads the language, which may be written with its region: en-US."""
    return re.split("[-_]", language.lower(), maxsplit=1)[0] in (AUTO, "", *registry.packs)


def _without_allowed(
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
        """Tell whether to drop a result. A partial match does not clear a passage that could not be read."""
        return value in allowed or (value in in_part and not hit.is_unread)

    return [[hit for hit in hits if not is_allowed(hit, text[hit.start : hit.end])] for text, hits in pairs]
