"""Replaces the tagger's probabilities of names, which come from single sentences, by those for the whole document."""

from array import array
from collections.abc import Sequence

import numpy as np

from sewir.detect.entities import LIKELY_NAME
from sewir.detect.name_evidence import NameEvidence, name_evidence
from sewir.detect.tagging import token_slices
from sewir.packs.pack import Pack
from sewir.text.doc import Doc
from sewir.text.layers import TokenScores
from sewir.values import PERSON

_MOST_DOUBT = 2  # log odds; a name that the tagger is sure of stays one, though its document names nobody else


def decide_names(docs: Sequence[Doc], scores: TokenScores) -> None:
    """Correct the `scores` of documents that have been tagged together, and set their `person_probabilities`."""
    if evidence := name_evidence(docs, scores):
        _correct(scores, evidence, docs[0].vocabulary.distinct_packs)
    has_persons = PERSON in scores.types
    persons = (
        scores.belongs[:, scores.types.index(PERSON)] if has_persons else np.zeros(len(scores.belongs), np.float32)
    )
    for doc, tokens in zip(docs, token_slices(docs), strict=True):
        doc.person_probabilities = array("f", persons[tokens].tobytes())


def _correct(scores: TokenScores, evidence: NameEvidence, packs: Sequence[Pack | None]) -> None:
    person, tokens = scores.types.index(PERSON), evidence.tokens
    before = scores.belongs[tokens, person].astype(np.float64)
    after, of_no_type = before.copy(), (1 - scores.belongs[tokens].sum(axis=1, dtype=np.float64)).clip(0)
    # The decision may take a likely full name for plain words, but never frees it as a place or an organisation.
    most_doubt = _MOST_DOUBT * np.where(evidence.in_pair < LIKELY_NAME, 1, of_no_type / (1 - before + 1e-9))
    most_doubt[evidence.is_only_a_name & (before >= LIKELY_NAME)] = 0
    for number, pack in enumerate(packs):
        if pack and (is_own := evidence.packs == number).any() and (decision := pack.name_decision):
            after[is_own] = decision.probabilities(evidence.rows[is_own], most_doubt[is_own])
    # The other types keep their odds against each other, and against no type.
    factors = ((1 - after) / (1 - before + 1e-4))[:, None].repeat(len(scores.types), axis=1)
    factors[:, person] = after / (before + 1e-30)
    scores.belongs[tokens] *= factors
    scores.begins[tokens] *= factors
    scores.belongs[tokens, person] = after
