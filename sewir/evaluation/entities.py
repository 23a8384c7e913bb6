"""Scores for entities: exact matches of whole tokens, and how many words of names were found at all."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from sewir.corpora.labels import CorpusEntry
from sewir.evaluation.scores import (
    MISSED,
    NONE,
    SPURIOUS,
    WRONG_ENDS,
    WRONG_TYPE,
    EvaluationReport,
    MatchCounts,
    Mistake,
    ScoredPrediction,
    calibration,
    ratio,
)
from sewir.text.spans import Span
from sewir.values import PERSON

_CONTEXT_CHARACTERS = 60  # on either side

_OTHER_TYPE = "another type"


class TokenSpan(NamedTuple):
    """A range of tokens with an entity type."""

    tokens: range
    type: str


@dataclass(frozen=True, slots=True)
class Comparison:
    """One text's labels beside its findings."""

    entry: CorpusEntry
    language: str
    tokens: Sequence[Span]
    labelled: Collection[TokenSpan]
    found: dict[TokenSpan, float | None]
    """The findings, each with its score if it has one."""

    def is_word(self, token: int) -> bool:
        """Tell whether a token has a letter or a digit."""
        return any(map(str.isalnum, self.entry.text[slice(*self.tokens[token])]))

    def mistakes(self, counted: Collection[str]) -> list[Mistake]:
        """Return the mistakes in the `counted` types. A label and a finding that overlap are one mistake, not two."""
        labelled, found = set(self.labelled), self.found.keys()
        labels_at, findings_at = _by_token(self.labelled), _by_token(found)
        pairs: list[tuple[TokenSpan | None, TokenSpan | None]] = [
            (label, _best_overlap(label, findings_at))
            for label in self.labelled
            if label.type in counted and label not in found
        ]
        explained = labelled | {finding for _, finding in pairs}
        pairs += [
            (_best_overlap(span, labels_at), span) for span in found if span.type in counted and span not in explained
        ]
        pairs.sort(key=lambda pair: min(span.tokens.start for span in pair if span))
        return [self._mistake(label, finding) for label, finding in pairs]

    def _mistake(self, label: TokenSpan | None, finding: TokenSpan | None) -> Mistake:
        if label and finding:
            kind = WRONG_ENDS if label.type == finding.type else WRONG_TYPE
        else:
            kind = MISSED if label else SPURIOUS
        return Mistake(
            place=self.entry.place,
            kind=kind,
            labelled=self._quote([label]),
            labelled_type=label.type if label else "",
            found=self._quote([finding]),
            found_type=finding.type if finding else "",
            score=self.found[finding] if finding else None,
            context=self._quote([label, finding], margin=_CONTEXT_CHARACTERS),
        )

    def _quote(self, spans: Iterable[TokenSpan | None], margin: int = 0) -> str:
        ends = [offset for span in spans if span for n in (0, -1) for offset in self.tokens[span.tokens[n]]]
        return self.entry.text[max(min(ends) - margin, 0) : max(ends) + margin] if ends else ""


def _by_token(spans: Iterable[TokenSpan]) -> dict[int, list[TokenSpan]]:
    index: dict[int, list[TokenSpan]] = defaultdict(list)
    for span in spans:
        for token in span.tokens:
            index[token].append(span)
    return dict(index)


def _best_overlap(span: TokenSpan, others_at: dict[int, list[TokenSpan]]) -> TokenSpan | None:
    """Return the overlapping span that is most alike: first in its tokens, then in its type."""
    others: Iterator[TokenSpan] = (other for token in span.tokens for other in others_at.get(token, ()))
    return max(others, key=lambda other: (other.tokens == span.tokens, other.type == span.type), default=None)


def score_entities(comparisons: Sequence[Comparison], counted: Sequence[str]) -> EvaluationReport:
    """Score the findings of the `counted` types against the labels."""
    types = {kind: MatchCounts() for kind in counted}
    for comparison in comparisons:
        _count_matches(comparison, types)
    total = MatchCounts.total(types.values())
    as_person = [PERSON in kinds for comparison in comparisons for _, kinds in _found_in_names(comparison)]
    return EvaluationReport(
        headline=total.scores | {"person_recall": ratio(sum(as_person), len(as_person))},
        details={"macro_f1": fmean(counts.scores["f1"] for counts in types.values())}
        | _name_coverage(comparisons)
        | calibration(total.predictions),
        total=total,
        types=types,
        confusion=Counter(pair for comparison in comparisons for pair in _types_by_word(comparison, counted)),
        mistakes=[mistake for comparison in comparisons for mistake in comparison.mistakes(counted)],
        languages={comparison.language for comparison in comparisons},
    )


def _count_matches(comparison: Comparison, types: dict[str, MatchCounts]) -> None:
    labelled = set(comparison.labelled)
    for span in labelled | comparison.found.keys():
        if counts := types.get(span.type):
            counts.count(labelled=span in labelled, found=span in comparison.found)
            if (score := comparison.found.get(span)) is not None:
                counts.predictions.append(ScoredPrediction(score, span in labelled))


def _found_in_names(comparison: Comparison) -> Iterator[tuple[int, set[str]]]:
    """Yield each token of a person's name, with the types of the findings that touch it."""
    findings_at = _by_token(comparison.found)
    for token in _by_token(span for span in comparison.labelled if span.type == PERSON):
        yield token, {span.type for span in findings_at.get(token, ())}


def _name_coverage(comparisons: Iterable[Comparison]) -> dict[str, float]:
    """Return the recall of names' words, and the share of documents in which none was missed.

    A document that names nobody would be clean at no cost, so it doesn't count.
    """
    words = [
        (comparison.entry.document, bool(kinds))
        for comparison in comparisons
        for token, kinds in _found_in_names(comparison)
        if comparison.is_word(token)
    ]
    if not words:
        return {}
    documents, leaking = {document for document, _ in words}, {document for document, found in words if not found}
    return {
        "name_recall": sum(found for _, found in words) / len(words),
        "clean_documents": 1 - len(leaking) / len(documents),
    }


def _types_by_word(comparison: Comparison, counted: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield the labelled type and the found type of each word."""
    labelled, found = (
        {token: span.type if span.type in counted else _OTHER_TYPE for span in spans for token in span.tokens}
        for spans in (comparison.labelled, comparison.found)
    )
    for token in filter(comparison.is_word, range(len(comparison.tokens))):
        yield labelled.get(token, NONE), found.get(token, NONE)
