"""Runs each pack's networks over its passages."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sewir.detect.sensitivity import Sensitivity
from sewir.detect.windows import Windows, readers_of, windows_of
from sewir.models.features import CLITIC_LENGTHS
from sewir.packs.pack import Pack
from sewir.text.doc import Doc
from sewir.text.layers import TokenScores


def add_tags(scores: TokenScores, windows: Windows, types: Sequence[str], tags: NDArray[np.float64]) -> None:
    columns = np.array([scores.types.index(kind) for kind in types], dtype=np.intp)
    cells = (windows.tokens[windows.counted, None] * len(scores.types) + columns).ravel()
    counted = tags[windows.counted].astype(np.float32)
    np.maximum.at(scores.belongs.ravel(), cells, (counted[:, 1::2] + counted[:, 2::2]).ravel())
    np.maximum.at(scores.begins.ravel(), cells, counted[:, 1::2].ravel())


def read(doc: Doc, tier: str) -> TokenScores:
    packs = readers_of(doc)
    types = list(dict.fromkeys(kind for pack in packs for kind in pack.networks.manifest.types))
    categories = list(dict.fromkeys(name for pack in packs for name in pack.networks.manifest.categories))
    count = len(doc.forms)
    readings = TokenScores(
        types=types,
        belongs=np.zeros((count, len(types)), dtype=np.float32),
        begins=np.zeros((count, len(types)), dtype=np.float32),
        clitics=np.zeros((count, 2, CLITIC_LENGTHS), dtype=np.float32),
        sensitivity=Sensitivity(doc, categories),
    )
    for pack in packs:
        for windows in windows_of(doc, pack):
            _read_windows(windows, pack, tier, readings)
    return readings


def _read_windows(windows: Windows, pack: Pack, tier: str, readings: TokenScores) -> None:
    networks = pack.networks_for(tier)
    encoded = networks.encode(windows.lines)
    tags, clitics = networks.tag(windows.lines, encoded)
    add_tags(readings, windows, networks.manifest.types, tags)
    readings.clitics[windows.tokens[windows.counted]] = clitics[windows.counted]
    assert isinstance(readings.sensitivity, Sensitivity)
    readings.sensitivity.add(networks, windows, networks.for_detector(encoded, tags))
