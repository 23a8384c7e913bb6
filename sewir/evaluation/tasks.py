"""What a file holds tells the task."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from sewir.anonymizer import Anonymizer
from sewir.corpora.json_formats import names_types
from sewir.corpora.readers import is_benchmark, is_sensitivity, read_entries
from sewir.errors import InputError
from sewir.evaluation.entities import score_entities
from sewir.evaluation.masking import score_confidential, score_masking
from sewir.evaluation.predictions import compare_entity_model, compare_pipeline, compare_tagger
from sewir.evaluation.scores import Report, Scores, rounded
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

_OTHER_NAMES = {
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
_TYPE_OF = {name: kind for kind, names in _OTHER_NAMES.items() for name in names}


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


class Types(NamedTuple):
    of_tag: dict[str, str]
    counted: list[str]


def choose_types(tags: Collection[str], wanted: Iterable[str], path: Path) -> Types:
    """`wanted` are tags, types, or pairs such as DEM=NRP. Without any, all the corpus's types count."""
    names = {_plain(tag) for tag in tags}
    known = dict(_TYPE_OF)
    if "GPE" in tags and "GEO" not in names:
        known["GPE"] = LOCATION  # the Meaning Bank's gpe is a nationality, but OntoNotes' and spaCy's GPE is a place
    chosen = []
    for choice in wanted:
        name, _, kind = map(_plain, choice.partition("="))
        if name not in {*names, *known, *known.values(), *TYPES}:
            raise InputError(f"{path} has no tag {name}; its tags are {', '.join(sorted(tags)) or 'none'}")
        if kind:
            known[name] = known.get(kind, kind)
        chosen.append(name)
    of_tag = {tag: known.get(_plain(tag), _plain(tag)) for tag in tags}
    counted = sorted({known.get(name, name) for name in chosen or names})
    if not counted:
        raise InputError(f"{path} has no labelled entity, so there is nothing to score")
    return Types(of_tag, counted)


def _plain(name: str) -> str:
    return "_".join(name.upper().replace("-", " ").split())
