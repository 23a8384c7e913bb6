"""The entry points. What a file holds decides how it is scored, and its tags are mapped to Sewir's types."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from sewir.anonymizer import Anonymizer
from sewir.corpora import is_benchmark, is_sensitivity, read_entries
from sewir.corpora.json_formats import has_entity_types
from sewir.errors import InputError
from sewir.evaluation.entities import score_entities
from sewir.evaluation.masking import score_confidential, score_masking
from sewir.evaluation.predictions import compare_entity_model, compare_pipeline, compare_tagger
from sewir.evaluation.scores import EvaluationReport, Scores, rounded
from sewir.evaluation.sensitivity import score_sensitivity
from sewir.values import (
    DATE_OF_BIRTH,
    DATE_TIME,
    DEMOGRAPHIC,
    LOCATION,
    ORGANIZATION,
    OTHER,
    PERSON,
    PHONE_NUMBER,
    TYPES,
)

_SYNONYMS = {
    PERSON: ("PER", "PERS"),
    LOCATION: ("LOC", "GEO"),
    ORGANIZATION: ("ORG", "ORGANISATION", "CORPORATION"),
    DATE_TIME: ("DATE", "DATETIME", "TIM", "TIME"),
    DATE_OF_BIRTH: ("DOB", "DATEOFBIRTH"),
    PHONE_NUMBER: ("PHONE", "PHONENUMBER"),
    "EMAIL_ADDRESS": ("EMAIL",),
    "NRP": ("GPE", "NORP"),
    DEMOGRAPHIC: ("DEM",),
    OTHER: ("MISC",),
    "ARTIFACT": ("ART",),
    "EVENT": ("EVE",),
    "NATURAL_PHENOMENON": ("NAT",),
}
_TYPE_OF = {name: kind for kind, names in _SYNONYMS.items() for name in names}


def evaluate(anonymizer: Anonymizer, path: Path) -> Scores:
    """Return the headline scores of an anonymizer on a labelled file."""
    return rounded(
        score_masking(anonymizer, path) if is_benchmark(path) else evaluate_in_detail(anonymizer, path).headline
    )


def evaluate_in_detail(
    anonymizer: Anonymizer, path: Path, types: Sequence[str] = (), *, tagger_tier: str | None = None
) -> EvaluationReport:
    """Return the full report on a labelled file. `types` are as for `choose_types`.

    With `tagger_tier`, that tier's tagger is scored alone, or the identifier network if the policy hides identifiers.
    """
    if is_sensitivity(path):
        if tagger_tier:
            raise InputError(f"{path} holds sensitive sentences, and the tagger is scored on entities")
        return score_sensitivity(anonymizer, path)
    if tagger_tier or not is_benchmark(path):
        return _entities(anonymizer, path, types, tagger_tier)
    masking = score_masking(anonymizer, path)
    if not has_entity_types(path):
        return EvaluationReport(masking)
    report = _entities(anonymizer, path, types, None)
    confidential = score_confidential(anonymizer, path) if anonymizer.pipeline.policy.confidential != "keep" else {}
    details = {"person_recall": report.headline["person_recall"]} | report.details | confidential
    return replace(report, headline=masking, details=details)


def _entities(anonymizer: Anonymizer, path: Path, wanted: Sequence[str], tagger_tier: str | None) -> EvaluationReport:
    if not (entries := read_entries(path)):
        raise InputError(f"{path} holds no text")
    type_of, counted = choose_types({label.tag for entry in entries for label in entry.labels}, wanted, path)
    if tagger_tier and anonymizer.pipeline.policy.hide_identifiers:
        return score_entities(list(compare_entity_model(anonymizer, entries, type_of, path)), counted)
    if tagger_tier:
        return score_entities(list(compare_tagger(anonymizer.pipeline.router, tagger_tier, entries, type_of)), counted)
    return score_entities(list(compare_pipeline(anonymizer, entries, type_of, path)), counted)


class TypeMapping(NamedTuple):
    """The type of each of a corpus's tags, and the types that are scored."""

    type_of: dict[str, str]
    counted: list[str]


def choose_types(tags: Collection[str], wanted: Iterable[str], path: Path) -> TypeMapping:
    """Map a corpus's tags to types, and choose those that count.

    `wanted` has tags, types, or pairs such as DEM=NRP. If it is empty, all the corpus's types count.
    """
    names = {_normalized(tag) for tag in tags}
    known = dict(_TYPE_OF)
    if "GPE" in tags and "GEO" not in names:
        known["GPE"] = LOCATION  # the Meaning Bank's gpe is a nationality, but OntoNotes' and spaCy's GPE is a place
    chosen = []
    for choice in wanted:
        name, _, kind = map(_normalized, choice.partition("="))
        if name not in {*names, *known, *known.values(), *TYPES}:
            raise InputError(f"{path} has no tag {name}; its tags are {', '.join(sorted(tags)) or 'none'}")
        if kind:
            known[name] = known.get(kind, kind)
        chosen.append(name)
    type_of = {tag: known.get(_normalized(tag), _normalized(tag)) for tag in tags}
    counted = sorted({known.get(name, name) for name in chosen or names})
    if not counted:
        raise InputError(f"{path} has no labelled entity, so there is nothing to score")
    return TypeMapping(type_of, counted)


def _normalized(name: str) -> str:
    return "_".join(name.upper().replace("-", " ").split())
