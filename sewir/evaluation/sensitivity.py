"""Scores for sensitive sentences. A text is sensitive if any of its sentences is."""

from collections import Counter, defaultdict
from pathlib import Path

from sewir.anonymizer import Anonymizer
from sewir.corpora.json_formats import sentences_by_line
from sewir.evaluation.predictions import locating_errors
from sewir.evaluation.scores import (
    MISSED,
    NONE,
    SPURIOUS,
    EvaluationReport,
    MatchCounts,
    Mistake,
    ScoredPrediction,
    calibration,
)

_CLASS = {True: "sensitive", False: NONE}


def score_sensitivity(anonymizer: Anonymizer, path: Path) -> EvaluationReport:
    """Score the sensitivity detector, and each of its categories, on a JSON Lines file."""
    total = MatchCounts()
    categories: dict[str, MatchCounts] = defaultdict(MatchCounts)
    confusion: Counter[tuple[str, str]] = Counter()
    mistakes, languages = [], set()
    rows = sentences_by_line(path)
    analyses = anonymizer.analyze_many(row.text for row in rows.values())
    for line, row in rows.items():
        place = f"line {line}"
        with locating_errors(path, place):
            analysis = next(analyses)
        languages.add(analysis.language)
        sensitive = any(sentence.sensitive for sentence in analysis.sentences)
        score = max((sentence.score for sentence in analysis.sentences), default=0.0)
        found = sorted({name for sentence in analysis.sentences for name in sentence.categories})
        total.count(labelled=row.sensitive, found=sensitive)
        total.predictions.append(ScoredPrediction(score, row.sensitive))
        confusion[_CLASS[row.sensitive], _CLASS[sensitive]] += 1
        for name in {*row.categories, *found}:
            categories[name].count(labelled=name in row.categories, found=name in found)
        if sensitive != row.sensitive:
            kind = SPURIOUS if sensitive else MISSED
            mistakes.append(Mistake(place, kind, "", ",".join(row.categories), "", ",".join(found), score, row.text))
    return EvaluationReport(
        headline=total.scores,
        details={"accuracy": 1 - len(mistakes) / confusion.total()} | calibration(total.predictions),
        total=total,
        types=dict(sorted(categories.items())),
        confusion=confusion,
        units="sentences",
        mistakes=mistakes,
        languages=languages,
    )
