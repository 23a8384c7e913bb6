"""Runs each pack's networks over its passages."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sewir.detect.windows import Windows, readers_of, windows_of
from sewir.networks.features import CLITIC_LENGTHS
from sewir.packs.pack import Pack
from sewir.route.document import Document
from sewir.values import PERSON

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

    def add_tags(self, windows: Windows, types: Sequence[str], tags: NDArray[np.float64]) -> None:
        cells = np.ix_(windows.tokens[windows.counted], np.array([self.types.index(kind) for kind in types]))
        counted = tags[windows.counted].astype(np.float32)
        np.maximum.at(self.belongs, cells, counted[:, 1::2] + counted[:, 2::2])
        np.maximum.at(self.begins, cells, counted[:, 1::2])


def read(document: Document, tier: str) -> Readings:
    packs = readers_of(document)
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
        for windows in windows_of(document, pack):
            _read_windows(windows, pack, tier, document, readings)
    return readings


def _read_windows(windows: Windows, pack: Pack, tier: str, document: Document, readings: Readings) -> None:
    manifest, reading = pack.networks.manifest, pack.networks_for(tier).read(windows.lines)
    readings.add_tags(windows, manifest.types, reading.tags)
    readings.clitics[windows.tokens[windows.counted]] = reading.clitics[windows.counted]

    categories = np.array([0, *(1 + readings.categories.index(name) for name in manifest.categories)])
    telling = [len(w.tokens) >= _CLAUSE or w.tokens == document.sentences[w.sentence] for w in windows.passages]
    sentences = np.array([window.sentence for window in windows.passages])[telling]
    np.maximum.at(readings.sensitivity, np.ix_(sentences, categories), reading.sensitivity[telling])
