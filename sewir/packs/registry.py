"""Where packs come from: the package, other packages' entry points, and folders that the user names."""

import os
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.metadata import entry_points
from pathlib import Path

from sewir.config import folder_of
from sewir.errors import ConfigurationError
from sewir.packs.pack import PACK_FILE, Pack

_ENTRY_POINTS = "sewir.packs"


def load_packs(folders: Iterable[str | os.PathLike[str]] = ()) -> dict[str, Pack]:
    """Packs by language code. A later one takes the place of an earlier one with its code."""
    return {pack.code: pack for pack in [*_installed(), *(_named(Path(folder)) for folder in folders)]}


def load_pack(name: str) -> Pack:
    """By an installed pack's code, or by folder."""
    return load_packs().get(name) or _named(Path(name))


def _named(folder: Path) -> Pack:
    """Loaded once, and again when one of its files has changed."""
    if not (folder / PACK_FILE).is_file():
        raise ConfigurationError(f"{folder} is no language pack: it has no {PACK_FILE}")
    files = [*folder.glob("*.yaml"), *folder.glob("*/*")]
    return _load(folder.resolve(), tuple(file.stat().st_mtime_ns for file in files))


@lru_cache(maxsize=8)
def _load(folder: Path, changes: tuple[int, ...]) -> Pack:
    return Pack(folder)


@cache
def _installed() -> list[Pack]:
    folders = [file.parent for file in sorted(folder_of("sewir.langs").glob(f"*/{PACK_FILE}"))]
    folders += [folder_of(point.module) for point in entry_points(group=_ENTRY_POINTS)]
    return [Pack(folder) for folder in folders]
