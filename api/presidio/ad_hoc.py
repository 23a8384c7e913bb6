"""The recognizers that a request brings: patterns and deny lists."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import regex

from sewir import ConfigurationError
from sewir.text.doc import Doc
from sewir.text.phrases import PhraseMatcher, phrase_key
from sewir.text.router import Router

from ..patterns.sandbox import MOST_MATCHES, TOO_MANY, Expression, search
from .bodies import AdHocRecognizer
from .context import Context
from .hits import Hit, Origin


class _Rule(NamedTuple):
    expression: Expression
    type: str
    score: float
    origin: Origin
    context: Context
    phrases: PhraseMatcher[None] | None


def find_ad_hoc(
    recognizers: Mapping[int, AdHocRecognizer], texts: Sequence[str], context: Sequence[str], router: Router
) -> list[list[Hit]]:
    """The hits in each text. `recognizers` are under their places in the request."""

    @cache
    def doc(text: str) -> Doc:
        return router.route(text, refuse=False)

    rules = [rule for number, one in recognizers.items() for rule in _rules(number, one, context, router)]
    hits: list[list[Hit]] = [[] for _ in texts]
    count = 0
    for rule, matches in zip(rules, search([rule.expression for rule in rules], texts), strict=True):
        for text, spans, found in zip(texts, matches, hits, strict=True):
            if rule.phrases:
                spans = sorted({(start, end) for start, end in spans} | _in_other_forms(rule.phrases, doc(text)))
            if (count := count + len(spans)) > MOST_MATCHES:
                raise ConfigurationError(TOO_MANY)
            plain = (Hit(start, end, rule.type, rule.score, rule.score, rule.origin) for start, end in spans)
            found += (rule.context.weigh(hit, text) for hit in plain if hit.score)
    return hits


def _rules(number: int, recognizer: AdHocRecognizer, given: Sequence[str], router: Router) -> Iterator[_Rule]:
    context, flags = Context(recognizer.context or (), given, router), recognizer.global_regex_flags or 0

    def rule(
        key: str, name: str | None, source: str, score: float, phrases: PhraseMatcher[None] | None = None
    ) -> _Rule:
        origin = Origin(recognizer.name or "PatternRecognizer", f"matches the request's {key}", name, source, flags)
        expression = Expression(f"ad_hoc_recognizers.{number}.{key}", source, flags)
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
