"""Runs each pack's networks over its passages."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sewir.networks.features import CLITIC_LENGTHS, Line
from sewir.packs.pack import Pack
from sewir.route.document import Document, Passage
from sewir.values import PERSON

_WINDOW, _OVERLAP = 128, 32
_LINES_AT_ONCE = 512
_CLAUSE = 5  # a shorter run says nothing of its sentence's sensitivity


@dataclass(frozen=True)
class Readings:
    """Probabilities for each token and each sentence. Where windows overlap, the higher one counts."""

    types: list[str]
    belongs: NDArray[np.float32]
    """That a token belongs to a mention of each type."""
    begins: NDArray[np.float32]
    """That it is also that mention's first."""
    clitics: NDArray[np.float32]
    categories: list[str]
    sensitivity: NDArray[np.float32]
    """That a sentence is sensitive, then that it has each category."""

    @cached_property
    def person_chances(self) -> list[float]:
        chances: list[float] = (self.belongs * (np.array(self.types) == PERSON)).sum(axis=1).tolist()
        return chances


def read(document: Document, tier: str) -> Readings:
    packs = list(dict.fromkeys(passage.pack for passage in document.passages))
    types = list(dict.fromkeys(kind for pack in packs for kind in pack.networks.manifest.types))
    categories = list(dict.fromkeys(name for pack in packs for name in pack.networks.manifest.categories))
    count = len(document.forms)
    readings = Readings(
        types=types,
        belongs=np.zeros((count, len(types)), dtype=np.float32),
        begins=np.zeros((count, len(types)), dtype=np.float32),
        clitics=np.zeros((count, 2, CLITIC_LENGTHS), dtype=np.float32),
        categories=categories,
        sensitivity=np.zeros((len(document.sentences), 1 + len(categories)), dtype=np.float32),
    )
    for pack in packs:
        windows = [window for passage in document.passages if passage.pack is pack for window in _windows(passage)]
        for first in range(0, len(windows), _LINES_AT_ONCE):
            _read_windows(windows[first : first + _LINES_AT_ONCE], pack, tier, document, readings)
    return readings


def _windows(passage: Passage) -> Iterator[Passage]:
    for first in range(0, max(len(passage.tokens) - _OVERLAP, 1), _WINDOW - _OVERLAP):
        yield passage._replace(tokens=passage.tokens[first : first + _WINDOW])


def _read_windows(windows: list[Passage], pack: Pack, tier: str, document: Document, readings: Readings) -> None:
    manifest, words = pack.networks.manifest, document.tokens.words
    slices = [slice(window.tokens.start, window.tokens.stop) for window in windows]
    reading = pack.networks_for(tier).read([Line(words[part], document.breaks[part]) for part in slices])
    types = np.array([readings.types.index(kind) for kind in manifest.types])
    categories = np.array([0, *(1 + readings.categories.index(name) for name in manifest.categories)])

    tokens = np.concatenate([np.arange(part.start, part.stop) for part in slices])
    # Numbers and marks count for the pack that has their sentence; words count for their own pack alone.
    mine = np.array(
        [
            owner is pack or (owner is None and document.sentence_packs[window.sentence] is pack)
            for window, part in zip(windows, slices, strict=True)
            for owner in document.owners[part]
        ]
    )
    tokens, tags = tokens[mine], reading.tags[mine].astype(np.float32)
    np.maximum.at(readings.belongs, np.ix_(tokens, types), tags[:, 1::2] + tags[:, 2::2])
    np.maximum.at(readings.begins, np.ix_(tokens, types), tags[:, 1::2])
    readings.clitics[tokens] = reading.clitics[mine]

    telling = [len(w.tokens) >= _CLAUSE or w.tokens == document.sentences[w.sentence] for w in windows]
    sentences = np.array([window.sentence for window in windows])[telling]
    np.maximum.at(readings.sensitivity, np.ix_(sentences, categories), reading.sensitivity[telling])
