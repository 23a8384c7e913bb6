"""A pack is made in a draft, and takes its place only once all has succeeded."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sewir.errors import ConfigurationError
from sewir.packs.pack import MODELS


def check_target(source: Path, target: Path) -> None:
    in_place = target.resolve() == source.resolve()
    if not in_place and target.exists() and (target.is_file() or any(target.iterdir())):
        raise ConfigurationError(f"{target} is in the way: name a new or empty folder")
    if not in_place and source.resolve() in target.resolve().parents:
        raise ConfigurationError(f"{target} lies inside the pack that it is to be a copy of")


@contextmanager
def draft_of(source: Path, target: Path, *, with_models: bool) -> Iterator[Path]:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        folder = tempfile.TemporaryDirectory(prefix=".sewir-", dir=target.resolve().parent, ignore_cleanup_errors=True)
    except OSError as error:
        raise ConfigurationError(f"{target} can't be written: {error.strerror}") from None
    with folder as scratch:
        draft = Path(scratch, "pack")
        shutil.copytree(source, draft, ignore=shutil.ignore_patterns("__pycache__", *[MODELS] * (not with_models)))
        (draft / MODELS).mkdir(exist_ok=True)
        yield draft
        in_place = target.resolve() == source.resolve()
        new, place = (draft / MODELS, target / MODELS) if in_place else (draft, target)
        finished = shutil.copytree(new, Path(scratch, "finished"))  # Windows can't move the draft's mapped files
        if place.exists():
            place.rename(Path(scratch, "old"))
        finished.rename(place)
