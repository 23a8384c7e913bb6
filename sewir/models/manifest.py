"""Reads manifest.json, which says what a pack's models are and what they were made from."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field, PositiveFloat, ValidationError

from sewir.config import Format, Settings, Share, TypeName, faults_of
from sewir.errors import ConfigurationError
from sewir.files import checksum_of

MANIFEST_FILE = "manifest.json"
HISTORY_FILE = "history.json"  # each network's loss and accuracy in each epoch of its training

Vote = Literal["soft", "hard"]


class Credit(Settings):
    """A corpus that the models were trained on, with its licence and its authors."""

    name: str
    licence: str
    credit: str


class Base(Settings):
    """A pretrained encoder on the model hub."""

    name: str
    revision: str


class Voter(Settings):
    """A tagger that the best tier adds to the fast one, whose vote has the weight 1."""

    file: str
    """An ONNX network, or with `base` an adapter."""
    base: Base | None = None
    weight: PositiveFloat = 1


class Calibration(Settings):
    """The corrections that make the networks' probabilities match how often they are right."""

    temperatures: dict[str, PositiveFloat] = Field(default_factory=dict)
    """What divides each tagger's scores, by its file."""
    sensitivity: tuple[float, float] = (1, 0)
    """The slope and the shift of the detector's log odds."""


class Manifest(Settings):
    """The contents of manifest.json."""

    format: Format
    subwords: tuple[int, int]
    types: tuple[TypeName, ...]
    categories: tuple[str, ...]
    sensitive_from: Share
    entity_types: tuple[TypeName, ...] = ()
    """The identifier network's, if the pack has one."""
    voters: tuple[Voter, ...] = ()
    vote: Vote = "soft"
    calibration: Calibration = Calibration()
    checksums: dict[str, str]
    corpora: tuple[Credit, ...]
    recipe: dict[str, Any]
    dev_scores: dict[str, dict[str, float]]


def read_manifest(folder: Path) -> Manifest:
    """Read the manifest, and check every file that it lists, since a damaged model would miss names silently."""
    try:
        manifest = Manifest.model_validate_json((folder / MANIFEST_FILE).read_bytes())
        damaged = [name for name, expected in manifest.checksums.items() if checksum_of(folder / name) != expected]
    except OSError as error:
        raise ConfigurationError(f"{error.filename}: {error.strerror}; reinstall or train the pack") from None
    except ValidationError as error:
        raise ConfigurationError(f"{folder / MANIFEST_FILE}: {faults_of(error)[0][1]}") from None
    if damaged:
        raise ConfigurationError(f"{folder / damaged[0]} does not match its checksum; reinstall or train the pack")
    return manifest
