"""What the whole document says of each token, for the identifier network, which reads one sentence at a time."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sewir.detect.windows import Windows
from sewir.models.features import NAME, Line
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
    columns: NDArray[np.float32]
    """A row for each token, with values from 0 to 1."""
    words: list[str]
    """With the names blanked, so that nobody is hidden or kept for what they are called."""

    def lines(self, windows: Windows) -> list[Line]:
        words = [self.words[index] for index in windows.tokens.tolist()]
        ends = pairwise(accumulate((len(line.words) for line in windows.lines), initial=0))
        return [line._replace(words=words[start:end]) for line, (start, end) in zip(windows.lines, ends, strict=True)]


def gather(doc: Doc, subject: Collection[str]) -> DocEvidence:
    """`subject` has the words of the protected person's name in lower case, if it is known."""
    persons = [one for one in doc.mentions if one.type == PERSON]
    matched = [one for one in doc.mentions if one.source != "tagger"]
    are_names = _inside(doc, persons)
    sentences = np.repeat(np.arange(len(doc.sentences)), [len(one) for one in doc.sentences])
    of_subject = are_names * _spelled(doc, subject)
    columns = [
        *_read(doc, sentences),
        are_names,
        *(_inside(doc, (one for one in matched if one.type in kinds)) for kinds in _MATCHED),
        _inside(doc, doc.protected),
        *_places(doc),
        _inside(doc, persons[:1]),
        are_names * _spelled(doc, {word for one in persons[:1] for word in doc.words(one.start, one.end)}),
        of_subject,
        np.bincount(sentences, of_subject)[sentences] > 0,
        *(np.full(len(sentences), value) for value in (bool(subject), *_genre(doc))),
    ]
    words = [NAME if is_name else word for word, is_name in zip(doc.tokens.words, are_names, strict=True)]
    return DocEvidence(np.array(columns, dtype=np.float32).T.clip(0, 1), words)


def _read(doc: Doc, sentences: NDArray[np.intp]) -> list[NDArray[np.float32]]:
    """What the tagger and the sensitivity detector say."""
    readings, nothing = doc.scores, np.zeros(len(sentences), dtype=np.float32)
    of_types = dict(zip(readings.types, readings.belongs.T, strict=True))
    sensitive, *of_categories = readings.sensitivity.of(sentences).T
    by_name = dict(zip(readings.sensitivity.categories, of_categories, strict=True))
    return [
        *(of_types.get(kind, nothing) for kind in _TAGGED),
        readings.begins.sum(axis=1),
        sensitive,
        *(by_name.get(name, nothing) for name in CATEGORIES),
    ]


def _places(doc: Doc) -> list[NDArray[np.float64]]:
    """Where a token stands, and where and how often its word does."""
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
    """Its length and its talk of courts tell a judgment, in which most bodies stay, from a biography."""
    text = doc.text.lower()
    courts = sum(text.count(court) for pack in doc.packs for court in pack.lexicon.courts)
    return float(np.log(len(doc.forms)) / np.log(_LONG)), float(np.log1p(courts) / np.log(_MANY))


def _inside(doc: Doc, spans: Iterable[Span | Mention]) -> NDArray[np.bool_]:
    inside = np.zeros(len(doc.forms), dtype=bool)
    for span in spans:
        inside[doc.tokens.touching(span[0], span[1])] = True
    return inside


def _spelled(doc: Doc, words: Collection[str]) -> Sequence[bool]:
    forms = (
        {form for form, splits in doc.splits.items() if any(split.stem in words for split in splits)} if words else ()
    )
    return [form in forms for form in doc.forms]
