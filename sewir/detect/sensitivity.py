"""Runs the sensitivity detector on a sentence when it is first asked about. Most policies ask about few."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sewir.models.batch import Batch, Indexes
from sewir.models.networks import Networks
from sewir.text.doc import Doc

_MANY_WORDS = 2000


class _Input(NamedTuple):
    """A batch that is ready for a pack's detector. Several sentences may share one of its lines."""

    networks: Networks
    batch: Batch
    lines: Indexes
    sentences: Indexes


class SensitivityScorer:
    """Scores the sentences of a batch of documents, which are numbered through all of them."""

    def __init__(self, docs: Sequence[Doc], categories: list[str]) -> None:
        self.categories = categories
        *self._firsts, count = accumulate((len(doc.sentences) for doc in docs), initial=0)
        self._is_unread = np.ones(count + 1, dtype=bool)  # the last stands for no sentence
        self._requested: list[int] = []
        self._inputs: list[_Input] = []

    def add(self, networks: Networks, batch: Batch, lines: Indexes, sentences: Indexes) -> None:
        """Keep a batch for later. Each of the `lines` speaks for one of the `sentences`, or for none if that is -1."""
        batch = batch.with_used_words() if len(batch.words) > _MANY_WORDS else batch  # its names are blanked
        self._inputs.append(_Input(networks, batch, lines.astype(np.int32), sentences.astype(np.int32)))

    def of_docs(self) -> Iterator["DocSensitivity"]:
        """Yield each document's share of the sentences."""
        return (DocSensitivity(self, first) for first in self._firsts)

    def request(self, sentences: list[int]) -> None:
        """Note sentences that will be asked about, so that they are scored together."""
        self._requested += sentences

    def scores(self, sentences: list[int]) -> NDArray[np.float32]:
        """Return the scores of some sentences. Where windows overlap, the higher one counts."""
        self._requested += sentences
        if self._is_unread[self._requested].any():
            is_wanted = np.zeros_like(self._is_unread)
            is_wanted[self._requested] = self._is_unread[self._requested]
            for networks, batch, lines, owners in self._inputs:
                if (chosen := is_wanted[owners]).any():
                    distinct, places = np.unique(lines[chosen], return_inverse=True)
                    columns = np.array([0, *(1 + self.categories.index(name) for name in networks.manifest.categories)])
                    scores = networks.score_sensitivity(batch.take(distinct))[places]
                    np.maximum.at(self._scores, (owners[chosen, None], columns), scores)
            self._is_unread &= ~is_wanted
        self._requested = []
        return self._scores[sentences]

    @cached_property
    def _scores(self) -> NDArray[np.float32]:
        return np.zeros((len(self._is_unread) - 1, 1 + len(self.categories)), dtype=np.float32)


class DocSensitivity:
    """The sensitivity of one document's sentences."""

    def __init__(self, scorer: SensitivityScorer, first: int) -> None:
        self._scorer, self._first, self.categories = scorer, first, scorer.categories

    def request(self, sentences: Sequence[int]) -> None:
        """Note sentences that will be asked about, so that one run of the detector serves the whole batch."""
        self._scorer.request([self._first + number for number in sentences])

    def of(self, sentences: Sequence[int]) -> NDArray[np.float32]:
        """Return for each sentence the probability that it is sensitive, then that of each category."""
        return self._scorer.scores([self._first + number for number in sentences])
