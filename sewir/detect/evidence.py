"""Gathers what the whole document says of each token, for the identifier network, which reads single sentences."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sewir.detect.tagging import Windows
from sewir.models.batch import Batch
from sewir.text.doc import Doc
from sewir.text.spans import Mention, Span
from sewir.values import (
    AGE,
    CASE_NUMBER,
    CATEGORIES,
    CONTACT_TYPES,
    DATE_OF_BIRTH,
    DATE_TIME,
    LOCATION,
    NRP,
    ORGANIZATION,
    PERSON,
    UNKNOWN_SCRIPT,
)

# Shipped networks read these columns by their places, so a change needs a new pack format.
_TAGGED = (PERSON, LOCATION, ORGANIZATION, DATE_TIME, NRP)
_MATCHED = ((CASE_NUMBER,), (DATE_TIME, DATE_OF_BIRTH), (DATE_OF_BIRTH, AGE), CONTACT_TYPES, (UNKNOWN_SCRIPT,))
_OPENING, _MANY, _LONG = 60, 20, 2000  # tokens


class DocEvidence(NamedTuple):
    """What the identifier network reads of some tokens beside their words."""

    columns: NDArray[np.float32]
    """A row for each token, with values from 0 to 1."""
    are_names: NDArray[np.bool_]

    def batch(self, windows: Windows) -> Batch:
        """Add the evidence to a batch, and blank its names, so that nobody is hidden or kept for their name."""
        tokens = windows.batch.tokens * ~self.are_names[windows.tokens]
        return replace(windows.batch, tokens=tokens, evidence=self.columns[windows.tokens])


def gather_evidence(doc: Doc, subject: Collection[str]) -> DocEvidence:
    """Return a document's evidence. `subject` has the words of the protected person's name in lower case, if known."""
    persons = [mention for mention in doc.mentions if mention.type == PERSON]
    matched = [mention for mention in doc.mentions if mention.source != "tagger"]
    are_names = _inside(doc, persons)
    sentences = np.repeat(np.arange(len(doc.sentences)), [len(tokens) for tokens in doc.sentences])
    of_subject = are_names * _spelled(doc, subject)
    columns = [
        *_network_columns(doc, sentences),
        are_names,
        *(_inside(doc, (mention for mention in matched if mention.type in kinds)) for kinds in _MATCHED),
        _inside(doc, doc.protected),
        *_position_columns(doc),
        _inside(doc, persons[:1]),
        are_names * _spelled(doc, {word for mention in persons[:1] for word in doc.words(mention.start, mention.end)}),
        of_subject,
        np.bincount(sentences, of_subject)[sentences] > 0,
        *(np.full(len(sentences), value) for value in (bool(subject), *_genre(doc))),
    ]
    return DocEvidence(np.array(columns, dtype=np.float32).T.clip(0, 1), are_names)


def _network_columns(doc: Doc, sentences: NDArray[np.intp]) -> list[NDArray[np.float32]]:
    """Return what the tagger and the sensitivity detector say of each token."""
    scores, nothing = doc.scores, np.zeros(len(sentences), dtype=np.float32)
    of_types = dict(zip(scores.types, scores.belongs.T, strict=True))
    sensitive, *of_categories = doc.sensitivity.of(range(len(doc.sentences)))[sentences].T
    by_name = dict(zip(doc.sensitivity.categories, of_categories, strict=True))
    return [
        *(of_types.get(kind, nothing) for kind in _TAGGED),
        scores.begins.sum(axis=1),
        sensitive,
        *(by_name.get(name, nothing) for name in CATEGORIES),
    ]


def _position_columns(doc: Doc) -> list[NDArray[np.float64]]:
    """Return where each token stands, and where and how often its word does."""
    forms, places = doc.forms, np.arange(len(doc.forms))
    counts, firsts = Counter(forms), {form: index for index, form in reversed(list(enumerate(forms)))}
    first = np.array([firsts[form] for form in forms])
    return [
        places / len(forms),
        _OPENING / (_OPENING + places),
        _OPENING / (_OPENING + first),
        first == places,
        np.log([counts[form] for form in forms]) / np.log(_MANY),
    ]


def _genre(doc: Doc) -> tuple[float, float]:
    """Return a document's length and its talk of courts. They tell a judgment from a biography."""
    text = doc.text.lower()
    courts = sum(text.count(court) for pack in doc.packs for court in pack.lexicon.courts)
    return float(np.log(len(doc.forms)) / np.log(_LONG)), float(np.log1p(courts) / np.log(_MANY))


def _inside(doc: Doc, spans: Iterable[Span | Mention]) -> NDArray[np.bool_]:
    inside = np.zeros(len(doc.forms), dtype=bool)
    for span in spans:
        inside[doc.tokens.touching(span[0], span[1])] = True
    return inside


def _spelled(doc: Doc, words: Collection[str]) -> NDArray[np.bool_]:
    """Tell for each token whether one of its stems is among some words."""
    candidates = doc.words_with(doc.vocabulary.stems, set(words)) if words else []
    return np.isin(
        doc.ids, [word for word in candidates if any(split.stem in words for split in doc.word_splits(word))]
    )
