"""Scores for entities: exact runs of whole tokens, and the words of names whatever their ends."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from sewir.corpora.labels import Entry, Span
from sewir.evaluation.scores import (
    MISSED,
    NONE,
    SPURIOUS,
    WRONG_ENDS,
    WRONG_TYPE,
    Guess,
    Mistake,
    Report,
    Tally,
    calibration,
    share,
)
from sewir.values import PERSON

_CONTEXT = 60  # characters on either side

_ANOTHER = "another type"


class Run(NamedTuple):
    tokens: range
    type: str


@dataclass(frozen=True, slots=True)
class Comparison:
    entry: Entry
    language: str
    tokens: Sequence[Span]
    labelled: Collection[Run]
    found: dict[Run, float | None]
    """With their scores, if they have any."""

    def is_word(self, token: int) -> bool:
        return any(map(str.isalnum, self.entry.text[slice(*self.tokens[token])]))

    def mistakes(self, counted: Collection[str]) -> list[Mistake]:
        """A label and a finding that overlap make one mistake, not two."""
        labelled, found = set(self.labelled), self.found.keys()
        labels_at, findings_at = by_token(self.labelled), by_token(found)
        pairs: list[tuple[Run | None, Run | None]] = [
            (label, _nearest(label, findings_at))
            for label in self.labelled
            if label.type in counted and label not in found
        ]
        explained = labelled | {finding for _, finding in pairs}
        pairs += [(_nearest(one, labels_at), one) for one in found if one.type in counted and one not in explained]
        pairs.sort(key=lambda pair: min(run.tokens.start for run in pair if run))
        return [self._mistake(label, finding) for label, finding in pairs]

    def _mistake(self, label: Run | None, finding: Run | None) -> Mistake:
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
            context=self._quote([label, finding], margin=_CONTEXT),
        )

    def _quote(self, runs: Iterable[Run | None], margin: int = 0) -> str:
        ends = [offset for run in runs if run for n in (0, -1) for offset in self.tokens[run.tokens[n]]]
        return self.entry.text[max(min(ends) - margin, 0) : max(ends) + margin] if ends else ""


def by_token(runs: Iterable[Run]) -> dict[int, list[Run]]:
    index: dict[int, list[Run]] = defaultdict(list)
    for run in runs:
        for token in run.tokens:
            index[token].append(run)
    return dict(index)


def _nearest(run: Run, others_at: dict[int, list[Run]]) -> Run | None:
    others: Iterator[Run] = (other for token in run.tokens for other in others_at.get(token, ()))
    return max(others, key=lambda other: (other.tokens == run.tokens, other.type == run.type), default=None)


def score_entities(comparisons: Sequence[Comparison], counted: Sequence[str]) -> Report:
    types = {kind: Tally() for kind in counted}
    for comparison in comparisons:
        _tally(comparison, types)
    total = Tally.of(types.values())
    as_person = [PERSON in kinds for one in comparisons for _, kinds in _found_in_names(one)]
    return Report(
        headline=total.scores | {"person_recall": share(sum(as_person), len(as_person))},
        details={"macro_f1": fmean(one.scores["f1"] for one in types.values())}
        | _names_left(comparisons)
        | calibration(total.guesses),
        total=total,
        types=types,
        confusion=Counter(pair for one in comparisons for pair in _types_by_word(one, counted)),
        mistakes=[mistake for one in comparisons for mistake in one.mistakes(counted)],
        languages={one.language for one in comparisons},
    )


def _tally(comparison: Comparison, types: dict[str, Tally]) -> None:
    labelled = set(comparison.labelled)
    for run in labelled | comparison.found.keys():
        if tally := types.get(run.type):
            tally.count(labelled=run in labelled, found=run in comparison.found)
            if (score := comparison.found.get(run)) is not None:
                tally.guesses.append(Guess(score, run in labelled))


def _found_in_names(comparison: Comparison) -> Iterator[tuple[int, set[str]]]:
    """Each token of a person's name, with the types of the findings that touch it."""
    findings_at = by_token(comparison.found)
    for token in by_token(run for run in comparison.labelled if run.type == PERSON):
        yield token, {run.type for run in findings_at.get(token, ())}


def _names_left(comparisons: Iterable[Comparison]) -> dict[str, float]:
    """A document that names nobody would be clean for free, so it doesn't count."""
    words = [
        (one.entry.document, bool(kinds))
        for one in comparisons
        for token, kinds in _found_in_names(one)
        if one.is_word(token)
    ]
    if not words:
        return {}
    documents, leaking = {document for document, _ in words}, {document for document, found in words if not found}
    return {
        "name_recall": sum(found for _, found in words) / len(words),
        "clean_documents": 1 - len(leaking) / len(documents),
    }


def _types_by_word(comparison: Comparison, counted: Sequence[str]) -> Iterator[tuple[str, str]]:
    labelled, found = (
        {token: run.type if run.type in counted else _ANOTHER for run in runs for token in run.tokens}
        for runs in (comparison.labelled, comparison.found)
    )
    for token in filter(comparison.is_word, range(len(comparison.tokens))):
        yield labelled.get(token, NONE), found.get(token, NONE)
