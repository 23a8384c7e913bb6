"""Runs each pack's networks over its passages."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sewir.detect.sensitivity import Sensitivity
from sewir.detect.windows import Windows, readers_of, windows_of
from sewir.networks.features import CLITIC_LENGTHS
from sewir.packs.pack import Pack
from sewir.route.document import Document
from sewir.values import PERSON


@dataclass(frozen=True)
class Readings:
    """Probabilities for each token. Where windows overlap, the higher one counts."""

    types: list[str]
    belongs: NDArray[np.float32]
    """That a token belongs to a mention of each type."""
    begins: NDArray[np.float32]
    """That it is also that mention's first."""
    clitics: NDArray[np.float32]
    sensitivity: Sensitivity

    @cached_property
    def person_chances(self) -> list[float]:
        chances: list[float] = (self.belongs @ (np.array(self.types) == PERSON).astype(np.float32)).tolist()
        return chances

    def add_tags(self, windows: Windows, types: Sequence[str], tags: NDArray[np.float64]) -> None:
        columns = np.array([self.types.index(kind) for kind in types], dtype=np.intp)
        cells = (windows.tokens[windows.counted, None] * len(self.types) + columns).ravel()
        counted = tags[windows.counted].astype(np.float32)
        np.maximum.at(self.belongs.ravel(), cells, (counted[:, 1::2] + counted[:, 2::2]).ravel())
        np.maximum.at(self.begins.ravel(), cells, counted[:, 1::2].ravel())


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
        sensitivity=Sensitivity(document, categories),
    )
    for pack in packs:
        for windows in windows_of(document, pack):
            _read_windows(windows, pack, tier, readings)
    return readings


def _read_windows(windows: Windows, pack: Pack, tier: str, readings: Readings) -> None:
    networks = pack.networks_for(tier)
    encoded = networks.encode(windows.lines)
    tags, clitics = networks.tag(windows.lines, encoded)
    readings.add_tags(windows, networks.manifest.types, tags)
    readings.clitics[windows.tokens[windows.counted]] = clitics[windows.counted]
    readings.sensitivity.add(networks, windows, networks.for_detector(encoded, tags))
