"""Scores for entities: exact runs of whole tokens, and the words of names whatever their ends."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean

from sewir.evaluation.comparison import Comparison, by_token
from sewir.evaluation.measures import Guess, calibration, share
from sewir.evaluation.report import NONE, Report, Tally
from sewir.values import PERSON

_ANOTHER = "another type"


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
