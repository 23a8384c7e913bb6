"""Releases one file of a folder run in a worker, which may be on another machine, and defines what is sent there."""

import errno
import faulthandler
import hashlib
import hmac
import json
import os
import pickle
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from sewir.documents.batch.journal import DRAFTS, SECRET, STATE, NameSpan
from sewir.documents.batch.stores import FileStore, StoreEntry, is_url, store_at
from sewir.documents.release.file_names import FileName
from sewir.documents.release.outcome import InputFile
from sewir.documents.release.release import release_file
from sewir.documents.release.releaser import Releaser
from sewir.documents.release.report import entry_of
from sewir.documents.release.targets import RENAMED, FolderTarget
from sewir.errors import ConfigurationError, SewirError, VaultError
from sewir.failures import NO_ROOM, is_out_of_memory
from sewir.link.given import GivenValues, ValueId
from sewir.pipeline import Pipeline
from sewir.vault.vault import Vault, writable_vault

MARK_DIGITS = 8
_SECONDS_PER_MEGABYTE = 600
_MOST_FLAGS = 30


@dataclass(frozen=True, repr=False, kw_only=True)
class RunSettings:
    """All that an output depends on, and where it goes."""

    pipeline: Pipeline
    target: str
    """The output folder's location."""
    known: Sequence[str] = ()
    keep: Sequence[str] = ()
    subject: str | None = None
    only: Sequence[str] = ()
    to: str | None = None
    vault: str | None = None
    with_values: bool = False
    with_flagged_words: bool = False
    timeout: int | None = None

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the settings that change an output."""
        settings = [self.pipeline.fingerprint(), self.known, self.keep, self.subject, self.to, self.vault]
        settings += self.only  # nothing without it, so that earlier journals still hold
        return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()

    def given(self) -> GivenValues:
        """Return the caller's lists, indexed."""
        return self.pipeline.given(self.known, self.keep, self.subject, self.only)

    def secret(self) -> bytes:
        """Return what the marks in new names are drawn from, so that no mark confirms a guess of the old name."""
        if self.pipeline.key:
            return self.pipeline.key.secret("folders")
        if not (store := store_at(self.target)).exists(SECRET):
            store.write(SECRET, secrets.token_hex().encode())
        with store.reading(SECRET) as stream:
            return stream.read()

    def packed(self) -> "PackedSettings":
        """Return the settings as they are sent to the workers."""
        return PackedSettings(pickle.dumps(self), self.fingerprint, self.timeout)

    def __getstate__(self) -> dict[str, Any]:
        """Leave out the fingerprint, which a worker computes for itself."""
        return {key: value for key, value in self.__dict__.items() if key != "fingerprint"}


@dataclass(frozen=True, repr=False)
class PackedSettings:
    """Pickled `RunSettings`, which a worker unpacks only once."""

    pickled: bytes
    fingerprint: str
    timeout: int | None

    def seconds_for(self, task: "FileTask") -> int:
        """Return how long a file may take."""
        return self.timeout or _SECONDS_PER_MEGABYTE * (1 + (task.entry.size >> 20))


@dataclass(frozen=True, repr=False)
class FileTask:
    """One input file of a run."""

    source: str
    """The store's location."""
    entry: StoreEntry
    shares_its_stem: bool
    """Whether another input has the same path but for its suffix."""


class FileDone(NamedTuple):
    """A file whose output has passed its check and waits, as a draft, for its name."""

    draft: str
    name: str
    """The output's name, without its folder."""
    report: dict[str, Any]
    in_folders: list[list[NameSpan]]
    """For each folder of the file's path, from the top: where its name has something that the file hides."""
    matched: set[ValueId]
    """The caller's values that the file has."""
    flagged: dict[tuple[str, str], list[str]]
    """The words of the first flags, by their place and reason, if they are wanted."""


class FileFailed(NamedTuple):
    """A file that could not be released."""

    cause: str
    ends_the_run: bool = False


class _WorkerState(NamedTuple):
    settings: RunSettings
    given: GivenValues
    vault: Vault | None
    target: FileStore
    secret: bytes


@lru_cache(maxsize=2)
def _worker_state(packed: PackedSettings) -> _WorkerState:
    """Load the models and open the stores, once in each worker."""
    settings: RunSettings = pickle.loads(packed.pickled)
    if settings.fingerprint != packed.fingerprint:
        raise ConfigurationError("a worker has another release of Sewir, other packs or another index")
    target = store_at(settings.target)
    if not is_url(settings.target) and not target.exists(STATE):
        raise ConfigurationError(f"a worker does not see {settings.target}: share it under that path, or use a URL")
    vault = writable_vault(settings.vault, settings.pipeline.key)
    return _WorkerState(settings, settings.given(), vault, target, settings.secret())


def mark_of(text: str, secret: bytes) -> str:
    """Return the ending that keeps a changed name apart from others."""
    return hmac.digest(secret, text.encode(errors="surrogatepass"), "sha256").hex()[:MARK_DIGITS]


def work(packed: PackedSettings, task: FileTask) -> FileDone | FileFailed:
    """Release one file. Nothing is raised, since a cluster would log the error, which may quote the file."""
    try:
        state = _worker_state(packed)
    except Exception as error:
        if is_out_of_memory(error):
            return FileFailed("a worker has not enough memory for the models: try fewer --jobs", ends_the_run=True)
        if isinstance(error, SewirError):
            return FileFailed(str(error), ends_the_run=True)
        return FileFailed(
            f"a worker failed to start with {type(error).__name__}: has it this Sewir?", ends_the_run=True
        )
    try:
        with _ending_the_process_after(packed.seconds_for(task)):
            return _release(state, task)
    except SewirError as error:
        if isinstance(cause := error.__context__, OSError) and cause.errno in (*NO_ROOM, errno.EROFS):
            return FileFailed(f"{state.settings.target} can't be written: {cause.strerror}", ends_the_run=True)
        return FileFailed(str(error), ends_the_run=isinstance(error, VaultError))
    except Exception as error:
        return FileFailed(f"it failed with {(isinstance(error, OSError) and error.strerror) or type(error).__name__}")


@contextmanager
def _ending_the_process_after(seconds: int) -> Iterator[None]:
    """End the process after a time. Unlike a signal or a thread, this timer also stops a library's endless loop."""
    with Path(os.devnull).open("wb") as nowhere:
        faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()


def _release(state: _WorkerState, task: FileTask) -> FileDone:
    settings, path, drafts = state.settings, PurePosixPath(task.entry.name), f"{DRAFTS}/{secrets.token_hex(8)}"
    given = state.given.watched(matched := set[ValueId]())
    releaser = Releaser(settings.pipeline, given, vault=state.vault, to=settings.to, is_one_of_many=True)
    with store_at(task.source).reading(task.entry.name) as stream, state.target.filling(drafts) as folder:
        release = release_file(releaser, InputFile(stream, path.name, "the file"), FolderTarget(folder))
    # No two inputs may get one name, whatever the order in which they finish.
    own, new = FileName(path.name), FileName(release.public_name)
    stem = own.stem + own.suffix * (task.shares_its_stem and own.suffix != new.suffix)
    mark = mark_of(f"{release.input_digest} {path.name}", state.secret)
    name = (stem if new.stem == own.stem else f"{new.stem}-{mark}") + new.suffix
    report = entry_of(release, with_values=settings.with_values)
    report["output"]["name"] = name
    report["notes"] = [
        note | {"action": f"changed to {name}"} if note["what"] == RENAMED else note for note in report["notes"]
    ]
    mentions = (release.mentions_in(FileName(folder, is_folder=True)) for folder in path.parts[:-1])
    in_folders = [[(edit.start, edit.end, edit.type) for edit in edits] for edits in mentions]
    layout, flagged = release.layout, dict[tuple[str, str], list[str]]()
    for flag in release.result.flags[:_MOST_FLAGS] if settings.with_flagged_words else ():
        flagged.setdefault((layout.place_at(flag.start), flag.reason), []).append(layout.text[flag.start : flag.end])
    return FileDone(f"{drafts}/{release.public_name}", name, report, in_folders, matched, flagged)
