"""Lists the files of a run, and refuses a run that could overwrite one of them."""

import fnmatch
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from sewir.documents.batch.journal import STATE
from sewir.documents.batch.stores import StoreEntry, entry_at, is_url, located, store_at
from sewir.documents.batch.work import FileTask
from sewir.documents.formats import kinds
from sewir.documents.release.file_names import suffix_of
from sewir.errors import InputError

_CONVERTED_TO = tuple(kind.suffixes[0] for kind in (kinds.TEXT, *kinds.OFFICE))
_SYSTEM_FILES = (STATE, ".git", ".DS_Store", "._*", "__MACOSX", "Thumbs.db", "desktop.ini")
_LOCKS_AND_DRAFTS = ("~$*", ".~lock.*#", ".*.lock", ".sewir-*.tmp")
_SKIPPED = re.compile("|".join(map(fnmatch.translate, _SYSTEM_FILES + _LOCKS_AND_DRAFTS)))
_UNSAFE_PART = re.compile(r"(?:^|/)(?:[. ]*(?:/|\Z)|[A-Za-z]:)|[\\\0]")  # Windows drops dots and spaces at a name's end
_UNSAFE_KEY = (
    "its key has an empty part, `.`, `..`, a backslash or a drive letter, so it is no path in a folder: rename it"
)
_NEVER = "an input is never overwritten"


def tasks_of(sources: Sequence[str], target: str, settings: Sequence[Path], *records: Path | None) -> list[FileTask]:
    """Return a task for each file. One folder is mirrored in the target; of several folders, each keeps its name.

    `settings` are the files that the options name, and `records` the report and the mapping. These are left out.
    """
    places, target = list(map(located, sources)), located(target)
    own = {located(str(path)) for path in (*settings, *filter(None, records))}
    for record in filter(None, records):
        if _is_inside(path := located(str(record)), places) and not _is_inside(path, [target]):
            raise InputError(f"{record} lies among the inputs, and {_NEVER}: name another file")
    if _is_inside(target, places):
        _refuse_taken(target)
    found = [
        (location, _with_safe_key(entry) if is_url(location) else entry)
        for source in sources
        for location, entry in _entries(source, target, keeps_name=len(sources) > 1)
        if not any(map(_SKIPPED.match, entry.name.split("/")))
        and (path := f"{location}/{entry.name}") not in own
        and not _is_inside(path, [target])
    ]
    if not found:
        raise InputError(f"there is no file in {', '.join(sources)}")
    names = Counter(entry.name for _, entry in found)
    name, count = names.most_common(1)[0]
    if count > 1:
        raise InputError(f"{count} inputs are named {name}, and one would overwrite another in {target}")
    stems = Counter(map(_stem, names))
    for path in own:
        if _is_inside(path, [target]) and _may_become(path.removeprefix(f"{target}/"), names, stems):
            raise InputError(f"{path} could be overwritten by an output: keep it outside the output folder")
    _refuse_links([(location, entry) for location, entry in found if not entry.error], places, target)
    return [FileTask(location, entry, stems[_stem(entry.name)] > 1) for location, entry in found]


def _entries(source: str, target: str, *, keeps_name: bool) -> Iterator[tuple[str, StoreEntry]]:
    whole = located(source)
    if _is_inside(whole, [target]):
        raise InputError(f"{source} lies in the output folder, and {_NEVER}: name another output")
    if not is_url(whole) and not os.path.isdir(whole):  # noqa: PTH112
        path = Path(whole if is_url(source) else source)  # a link goes by its own name
        yield located(str(path.parent)), entry_at(path, path.name)
        return
    parent, _, name = whole.rpartition("/")
    store, is_empty = store_at(whole), True
    for entry in store.entries():
        is_empty = False
        if keeps_name or (not entry.name and not entry.error):  # an entry without a name is the URL of a file
            yield parent or "/", entry._replace(name=f"{name}/{entry.name}".rstrip("/"))
        else:
            yield whole, entry._replace(name=entry.name or name)
    if is_empty and is_url(whole):
        raise InputError(f"there is no file in {source}")


def _with_safe_key(entry: StoreEntry) -> StoreEntry:
    """Give an error to an object whose key, read as a path, could lead out of the output folder or to another file."""
    return entry._replace(error=_UNSAFE_KEY) if _UNSAFE_PART.search(entry.name) else entry


def _refuse_taken(target: str) -> None:
    """Raise if a target among the inputs has files, and no run has made it."""
    store = store_at(target)
    if not store.exists(STATE) and next(store.entries(), None):
        raise InputError(f"{target} holds inputs, and {_NEVER}: name a new or empty output folder")


def _refuse_links(found: Sequence[tuple[str, StoreEntry]], sources: Sequence[str], target: str) -> None:
    if is_url(target):
        return
    for location, entry in found:
        if entry.is_link and _is_inside(located(f"{location}/{entry.name}"), [target]):
            raise InputError(f"{entry.name} is a link into the output folder, and {_NEVER}: name another output")
    holders = [*sources, *{location for location, entry in found if "/" not in entry.name}]
    for folder in {entry.name.rpartition("/")[0] for _, entry in found}:
        real = located(f"{target}/{folder}")
        if not _is_inside(real, [target]) and _is_inside(real, holders):
            raise InputError(f"{target}/{folder} is a link to the inputs, and {_NEVER}: name another output")


def _may_become(output: str, names: Counter[str], stems: Counter[str]) -> bool:
    return output in names or (output.endswith(_CONVERTED_TO) and _stem(output) in stems)


def _is_inside(location: str, folders: Sequence[str]) -> bool:
    return any(f"{location}/".startswith(f"{folder.rstrip('/')}/") for folder in folders)


def _stem(name: str) -> str:
    return name.removesuffix(suffix_of(PurePosixPath(name).name)).casefold()
