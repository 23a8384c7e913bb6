"""The files of a run."""

import fnmatch
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path, PurePosixPath

from sewir.batch.journal import STATE
from sewir.batch.stores import Entry, is_url, stamp_of, store_at
from sewir.batch.work import Task
from sewir.errors import InputError
from sewir.release.names import suffix_of

_LITTER = (
    STATE,
    ".git",
    ".DS_Store",
    "._*",
    "__MACOSX",
    "Thumbs.db",
    "desktop.ini",
    "~$*",
    ".~lock.*#",
    ".sewir-*.tmp",
)
_IS_LITTER = re.compile("|".join(map(fnmatch.translate, _LITTER)))


def tasks_of(sources: Sequence[str], target: str, own_files: Sequence[Path]) -> list[Task]:
    """One folder's files lie in the target as they lie in it. Of several folders, each keeps its name."""
    own = [_absolute(location) for location in (target, *map(str, own_files))]
    found = [
        (location, entry)
        for source in sources
        for location, entry in _entries(source, own[0], keeps_name=len(sources) > 1)
        if not any(map(_IS_LITTER.match, entry.name.split("/")))
        and not any(_is_within(f"{_absolute(location)}/{entry.name}", one) for one in own)
    ]
    if not found:
        raise InputError(f"there is no file in {', '.join(sources)}")
    name, count = Counter(entry.name for _, entry in found).most_common(1)[0]
    if count > 1:
        raise InputError(f"{count} inputs are named {name}, and one would overwrite another in {target}")
    stems = Counter(_stem(entry) for _, entry in found)
    return [Task(location, entry, stems[_stem(entry)] > 1) for location, entry in found]


def _entries(source: str, target: str, *, keeps_name: bool) -> Iterator[tuple[str, Entry]]:
    whole = _absolute(source)
    if _is_within(whole, target):
        raise InputError(f"{source} lies in the output folder, and an input is never overwritten: name another output")
    parent, _, name = whole.rpartition("/")
    if not is_url(source) and not os.path.isdir(source):  # noqa: PTH112
        path = Path(source).absolute()
        yield str(path.parent), Entry(path.name, stamp_of(path.stat()) if path.is_file() else "")
        return
    store = store_at(parent or "/") if keeps_name else store_at(whole)
    for entry in store.entries(name if keeps_name else ""):
        if is_url(source) and whole.endswith(f"/{entry.name}") and not keeps_name and not store.exists(entry.name):
            yield parent, entry._replace(name=name)  # the URL of a file
        else:
            yield store.location, entry


@lru_cache(maxsize=256)
def _absolute(location: str) -> str:
    location = location.removeprefix("file://")
    return location.rstrip("/") if is_url(location) else Path(location).resolve().as_posix()


def _is_within(location: str, folder: str) -> bool:
    return f"{location}/".startswith(f"{folder.rstrip('/')}/")


def _stem(entry: Entry) -> str:
    return entry.name.removesuffix(suffix_of(PurePosixPath(entry.name).name)).casefold()
