"""What a file holds tells the task."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sewir.anonymizer import Anonymizer
from sewir.corpora.benchmark import names_types
from sewir.corpora.readers import is_benchmark, is_sensitivity, read_entries
from sewir.errors import InputError
from sewir.evaluation.entities import score_entities
from sewir.evaluation.identifiers import compare_entity_model, score_confidential
from sewir.evaluation.masking import score_masking
from sewir.evaluation.measures import Scores, rounded
from sewir.evaluation.pipeline import compare_pipeline
from sewir.evaluation.report import Report
from sewir.evaluation.sensitivity import score_sensitivity
from sewir.evaluation.tagger import compare_tagger
from sewir.evaluation.types import choose_types


def evaluate(anonymizer: Anonymizer, path: Path) -> Scores:
    """A file's headline scores."""
    return rounded(score_masking(anonymizer, path) if is_benchmark(path) else examine(anonymizer, path).headline)


def examine(anonymizer: Anonymizer, path: Path, types: Sequence[str] = (), tagger_of: str | None = None) -> Report:
    """`tagger_of` is a tier, whose tagger is then scored alone; under a policy of identifiers, the entity model."""
    if is_sensitivity(path):
        if tagger_of:
            raise InputError(f"{path} holds sensitive sentences, and the tagger is scored on entities")
        return score_sensitivity(anonymizer, path)
    if tagger_of or not is_benchmark(path):
        return _entities(anonymizer, path, types, tagger_of)
    masking = score_masking(anonymizer, path)
    if not names_types(path):
        return Report(masking)
    report = _entities(anonymizer, path, types, None)
    confidential = score_confidential(anonymizer, path) if anonymizer.pipeline.policy.confidential != "keep" else {}
    details = {"person_recall": report.headline["person_recall"]} | report.details | confidential
    return replace(report, headline=masking, details=details)


def _entities(anonymizer: Anonymizer, path: Path, wanted: Sequence[str], tagger_of: str | None) -> Report:
    if not (entries := read_entries(path)):
        raise InputError(f"{path} holds no text")
    type_of, counted = choose_types({label.tag for entry in entries for label in entry.labels}, wanted, path)
    if tagger_of and anonymizer.pipeline.policy.hide_identifiers:
        return score_entities(list(compare_entity_model(anonymizer, entries, type_of, path)), counted)
    if tagger_of:
        return score_entities(list(compare_tagger(anonymizer.pipeline.router, tagger_of, entries, type_of)), counted)
    return score_entities(list(compare_pipeline(anonymizer, entries, type_of, path)), counted)
