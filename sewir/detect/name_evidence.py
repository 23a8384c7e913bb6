"""Picks the words that may be in a name, and gathers what their whole document says of each.

Shipped decisions read the evidence by its place, so a change of the columns needs a new pack format.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sewir.models.batch import Indexes, numbered
from sewir.models.features import FLAGS
from sewir.region import REGION
from sewir.text.doc import Doc
from sewir.text.layers import TokenScores
from sewir.text.vocabulary import Vocabulary
from sewir.values import PERSON

_CANDIDATE_FROM, _NEIGHBOUR_FROM, _SURE = 0.01, 0.3, 0.9
_NEARLY_ZERO = 1e-4
_COLONS = frozenset(":" + REGION.colons)
_MARGIN, _MANY = 2, 8  # tokens
_AROUND = np.array([[-1], [1], [-2], [2]])
_IS_EVERYDAY, _IS_NAME = FLAGS + 1, FLAGS + 5  # places among a word's traits
_ROOT = 3  # letters that the inflected forms of a word mostly share

_Columns = NDArray[np.float64]


class NameEvidence(NamedTuple):
    """The candidates among the tokens of a batch, which are numbered through all its documents."""

    tokens: Indexes
    packs: NDArray[np.int8]
    """The place of each one's pack in the vocabulary's `distinct_packs`."""
    rows: NDArray[np.float64]
    """The evidence on each. It begins with the tagger's log odds."""
    in_pair: NDArray[np.float64]
    """The tagger's probability that each and a word beside it are both in a name."""
    is_only_a_name: NDArray[np.bool_]
    """Whether each is a listed name, and no everyday word."""


def name_evidence(docs: Sequence[Doc], scores: TokenScores) -> NameEvidence | None:
    """Return the candidates of documents that have been tagged together, if there are any."""
    if PERSON not in scores.types:
        return None
    tokens = _Tokens(docs, scores)
    if not len(at := tokens.candidates()):
        return None
    words = tokens.of_words(at)
    columns = tokens.of_tagger(at), words, tokens.of_lists(at), tokens.of_mentions(at), tokens.of_documents(at)
    rows, is_only_a_name = np.concatenate(columns).T, words[_IS_NAME] > words[_IS_EVERYDAY]
    return NameEvidence(tokens.numbers[at], tokens.packs[at], rows, tokens.in_pair(at), is_only_a_name)


class _Tokens:
    """A batch's tokens as arrays. Empty places part the documents, so that no token has a neighbour in another."""

    def __init__(self, docs: Sequence[Doc], scores: TokenScores) -> None:
        self._vocabulary, self._scores = docs[0].vocabulary, scores
        self._person = scores.types.index(PERSON)
        self._sizes = np.array([len(doc.ids) for doc in docs])
        documents = np.arange(len(docs)).repeat(self._sizes)
        self._places = np.arange(len(documents)) + _MARGIN * (documents + 1)
        self._size = len(documents) + _MARGIN * (len(docs) + 1)
        ids = np.concatenate([doc.ids for doc in docs])
        self.numbers, self._documents = self._spaced(np.arange(len(ids))), self._spaced(documents)
        self.packs = self._spaced(self._vocabulary.pack_numbers[ids])
        self._ids = self._spaced(ids, empty=-1)
        self._breaks = self._spaced(np.frombuffer(b"".join(bytes(doc.breaks) for doc in docs), bool), empty=True)
        self._probabilities = self._spaced(scores.belongs[:, self._person].astype(np.float64))
        is_title = self._spaced(_are_titles(self._vocabulary)[ids])
        self._is_titled = np.zeros(self._size, bool)
        self._is_titled[2:] = (is_title[1:-1] | (is_title[:-2] & (self.packs[1:-1] == 0))) & (self.packs[2:] > 0)

    def _spaced(self, values: NDArray[Any], empty: int = 0) -> NDArray[Any]:
        spaced = np.full(self._size, empty, values.dtype)
        spaced[self._places] = values
        return spaced

    def candidates(self) -> Indexes:
        """Return the words that the tagger does not rule out, and those beside a likely name or after a title."""
        is_likely = self._probabilities >= _NEIGHBOUR_FROM
        is_candidate = (self._probabilities >= _CANDIDATE_FROM) | self._is_titled
        is_candidate[1:-1] |= is_likely[2:] | is_likely[:-2]
        is_candidate[self._places] |= self._scores.hosted >= _CANDIDATE_FROM
        return np.flatnonzero(is_candidate & (self.packs > 0))

    def in_pair(self, at: Indexes) -> _Columns:
        """Return the lesser of each token's probability and its likelier neighbour's."""
        return np.asarray(np.minimum(self._probabilities[at], self._probabilities[at + _AROUND[:2]].max(axis=0)))

    def of_tagger(self, at: Indexes) -> _Columns:
        """Return the taggers' scores for each candidate and its neighbours, and where lines begin."""
        scores, tokens, own = self._scores, self.numbers[at], self._probabilities[at]
        around, hosted = self._probabilities[at + _AROUND], scores.hosted[tokens]
        begins = scores.begins[tokens, self._person] / (own + 1e-9)
        other_types = scores.belongs[tokens].sum(axis=1) - own
        odds = _log_odds(np.array([own, *around[:2], hosted]))
        return np.array(
            [*odds, own, *around, hosted, hosted > 0, begins, other_types, self._breaks[at], self._breaks[at + 1]]
        )

    def of_words(self, at: Indexes) -> _Columns:
        """Return what the lists and the spelling tell of each candidate, and of the tokens before and after it."""
        words, places = np.unique(self._ids[[at, at - 1, at + 1]].ravel(), return_inverse=True)
        traits = _traits(self._vocabulary, words)[places.reshape(3, -1)]
        return np.vstack([*traits.transpose(0, 2, 1), self._is_titled[at], self._is_titled[at - 1]])

    def of_lists(self, at: Indexes) -> _Columns:
        """Return the size of each candidate's item, and how far it and the items around it are names.

        An item is a run of words between marks, numbers and line ends, as in a list, a form or a table.
        """
        is_word = self.packs > 0
        opens = is_word & self._breaks
        opens[1:] |= is_word[1:] & ~is_word[:-1]
        items = opens.cumsum() + _MARGIN * self._documents + _MARGIN
        of_words, count = items[is_word], items[at[-1]] + _MARGIN + 1
        sizes = np.bincount(of_words, minlength=count)
        shares = np.bincount(of_words, self._probabilities[is_word], count) / np.maximum(sizes, 1)
        own = items[at]
        return np.array([1 / sizes[own], sizes[own] <= 3, shares[own], *shares[own + _AROUND]])

    def of_mentions(self, at: Indexes) -> _Columns:
        """Return what the other mentions of each candidate's stem say, and the words that share its first letters."""
        stems, of_words = numbered(self._vocabulary.name_stems)
        _, of_stems = numbered([stem[:_ROOT] for stem in stems])
        is_wanted = np.zeros(len(stems), bool)
        is_wanted[of_stems[of_words[self._ids[at]]]] = True
        others = np.flatnonzero(is_wanted[of_stems[of_words]][self._ids] & (self.packs > 0))
        ids, probabilities = self._ids[others], self._probabilities[others]
        has_partner = np.maximum(*self._probabilities[others + _AROUND[:2]]) * probabilities
        is_lower = np.frombuffer(bytes(map(str.islower, self._vocabulary.words)), bool)[ids]
        values = [np.ones(len(others)), probabilities, _log_odds(probabilities), is_lower]
        values += [probabilities > _SURE, probabilities < _CANDIDATE_FROM, self._is_titled[others], has_partner > 0.5]
        own, documents = others.searchsorted(at), self._documents[others] * len(stems)
        of_stem = _sums(documents + of_words[ids], values, own)
        of_root = _sums(documents + of_stems[of_words[ids]], values[:2], own) - of_stem[:2]
        of_stem -= np.array(values)[:, own]
        means = np.vstack([of_stem[1:4] / (of_stem[0] + 0.5), of_root[1] / (of_root[0] + 0.5)])
        counts = np.log1p(np.minimum([of_stem[0], of_root[0]], _MANY))
        return np.vstack([means, counts, 1 - 0.5 ** of_stem[4:]])

    def of_documents(self, at: Indexes) -> _Columns:
        """Return how many other words of each candidate's document are surely names, and how long it is."""
        is_sure, documents = self._probabilities > _SURE, self._documents[at]
        sure = np.bincount(self._documents, is_sure)[documents] - is_sure[at]
        sizes = self._sizes[documents]
        return np.array([sure / (sure + 3), np.minimum(sure / (sizes + 10), 0.2), sizes / (sizes + 20)])


def _are_titles(vocabulary: Vocabulary) -> NDArray[np.bool_]:
    are_titles = np.zeros(len(vocabulary.forms), bool)
    for number, pack in enumerate(vocabulary.distinct_packs):
        if pack:
            is_listed = np.frombuffer(bytes(map(pack.lexicon.genders.__contains__, vocabulary.forms)), bool)
            are_titles |= is_listed & (vocabulary.pack_numbers == number)
    return are_titles


def _traits(vocabulary: Vocabulary, words: Indexes) -> NDArray[np.float32]:
    """Return a row for each word: the flags that the networks read, then what the pack's small lists say of it."""
    traits = np.zeros((len(words), FLAGS + 9), np.float32)
    numbers = np.where(words < 0, -1, vocabulary.pack_numbers[words])
    for number, pack in enumerate(vocabulary.distinct_packs):
        if not (ids := words[places := np.flatnonzero(numbers == number)].tolist()):
            continue
        forms = [vocabulary.forms[word] for word in ids]
        if pack is None:
            traits[places, -3:] = [(True, form in _COLONS, form[0].isdigit()) for form in forms]
            continue
        lexicon, everyday, is_everyday = pack.lexicon, pack.networks.everyday, vocabulary.is_everyday
        traits[places, :FLAGS] = pack.networks.encoder.flags([vocabulary.words[word] for word in ids])
        traits[places, FLAGS:-3] = [
            (
                *(is_everyday[word], form in everyday, 1 / len(form)),
                *(form in lexicon.never_names, form in lexicon.after_names, lexicon.is_name(form)),
            )
            for word, form in zip(ids, forms, strict=True)
        ]
    return traits


def _sums(groups: Indexes, values: Sequence[NDArray[Any]], wanted: Indexes) -> _Columns:
    """Add up each kind of value over the group of each wanted element."""
    _, numbers = np.unique(groups, return_inverse=True)
    return np.array([np.bincount(numbers, column) for column in values], np.float64)[:, numbers[wanted]]


def _log_odds(probabilities: _Columns) -> _Columns:
    clipped = probabilities.clip(_NEARLY_ZERO, 1 - _NEARLY_ZERO)
    return np.asarray(np.log(clipped / (1 - clipped)))
