"""What a worker does with one file, here or on another machine."""

import errno
import faulthandler
import hashlib
import hmac
import json
import os
import pickle
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from sewir.documents.batch.journal import DRAFTS, SECRET, STATE, NameSpan
from sewir.documents.batch.stores import FileStore, LocalStore, StoreEntry, store_at
from sewir.documents.release.file_names import FileName
from sewir.documents.release.release import release_stream
from sewir.documents.release.releaser import RENAMED
from sewir.documents.release.report import entry_of
from sewir.documents.release.targets import FolderTarget
from sewir.errors import ConfigurationError, SewirError, VaultError
from sewir.failures import NO_ROOM, is_out_of_memory
from sewir.link.given import GivenValues, ValueId
from sewir.pipeline import Pipeline
from sewir.vault.vault import Vault, writable_vault

MARK = 8  # hexadecimal digits
_SECONDS_A_MEGABYTE = 600


@dataclass(frozen=True, repr=False)
class RunSettings:
    """All that an output depends on, and where it goes."""

    pipeline: Pipeline
    known: list[str]
    keep: list[str]
    subject: str | None
    to: str | None
    vault: str | None
    target: str
    with_values: bool
    timeout: int | None

    @cached_property
    def fingerprint(self) -> str:
        settings = [self.pipeline.fingerprint(), self.known, self.keep, self.subject, self.to, self.vault]
        return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()

    def secret(self) -> bytes:
        """Return what the marks in new names are drawn from, so that no mark confirms a guess of the old name."""
        if self.pipeline.key:
            return self.pipeline.key.secret("folders")
        if not (store := store_at(self.target)).exists(SECRET):
            store.write(SECRET, secrets.token_hex().encode())
        with store.reading(SECRET) as stream:
            return stream.read()

    def packed(self) -> "PackedSettings":
        return PackedSettings(pickle.dumps(self), self.fingerprint, self.timeout)

    def __getstate__(self) -> dict[str, Any]:
        """A worker works the fingerprint out for itself."""
        return {key: value for key, value in self.__dict__.items() if key != "fingerprint"}


@dataclass(frozen=True, repr=False)
class PackedSettings:
    order: bytes
    fingerprint: str
    timeout: int | None

    def seconds_for(self, task: "FileTask") -> int:
        return self.timeout or _SECONDS_A_MEGABYTE * (1 + (task.entry.size >> 20))


@dataclass(frozen=True, repr=False)
class FileTask:
    source: str
    """The store's location."""
    entry: StoreEntry
    shares_its_stem: bool


class FileDone(NamedTuple):
    draft: str
    name: str
    """The output's, without its folder."""
    report: dict[str, Any]
    in_folders: list[list[NameSpan]]
    """For each folder of the file's path, from the top: where its name has something that the file hides."""
    matched: set[ValueId]
    """The `known` and `keep` values that the file has."""


class FileFailed(NamedTuple):
    cause: str
    ends_the_run: bool = False


class _Desk(NamedTuple):
    order: RunSettings
    given: GivenValues
    vault: Vault | None
    target: FileStore
    secret: bytes


@lru_cache(maxsize=2)
def _desk(parcel: PackedSettings) -> _Desk:
    """The models are loaded once a worker."""
    order: RunSettings = pickle.loads(parcel.order)
    if order.fingerprint != parcel.fingerprint:
        raise ConfigurationError("a worker has another release of Sewir, other packs or another index")
    if isinstance(target := store_at(order.target), LocalStore) and not target.exists(STATE):
        raise ConfigurationError(f"a worker does not see {order.target}: share it under that path, or use a URL")
    given = order.pipeline.given(order.known, order.keep, order.subject)
    return _Desk(order, given, writable_vault(order.vault, order.pipeline.key), target, order.secret())


def mark_of(text: str, secret: bytes) -> str:
    """Return the ending that keeps a changed name apart from others."""
    return hmac.digest(secret, text.encode(errors="surrogatepass"), "sha256").hex()[:MARK]


def work(parcel: PackedSettings, task: FileTask) -> FileDone | FileFailed:
    """Raises nothing: a cluster would log the error, and a library's message may quote the file."""
    try:
        desk = _desk(parcel)
    except Exception as error:
        if is_out_of_memory(error):
            return FileFailed("a worker has not enough memory for the models: try fewer --jobs", ends_the_run=True)
        if isinstance(error, SewirError):
            return FileFailed(str(error), ends_the_run=True)
        return FileFailed(
            f"a worker failed to start with {type(error).__name__}: has it this Sewir?", ends_the_run=True
        )
    try:
        with _ending_the_process_after(parcel.seconds_for(task)):
            return _released(desk, task)
    except SewirError as error:
        if isinstance(cause := error.__context__, OSError) and cause.errno in (*NO_ROOM, errno.EROFS):
            return FileFailed(f"{desk.order.target} can't be written: {cause.strerror}", ends_the_run=True)
        return FileFailed(str(error), ends_the_run=isinstance(error, VaultError))
    except Exception as error:
        return FileFailed(f"it failed with {(isinstance(error, OSError) and error.strerror) or type(error).__name__}")


@contextmanager
def _ending_the_process_after(seconds: int) -> Iterator[None]:
    """Unlike a signal or a thread, faulthandler's timer also ends a library's loop that holds the interpreter."""
    with Path(os.devnull).open("wb") as nowhere:
        faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()


def _released(desk: _Desk, task: FileTask) -> FileDone:
    order, path, drafts = desk.order, PurePosixPath(task.entry.name), f"{DRAFTS}/{secrets.token_hex(8)}"
    given = desk.given.watched(matched := set[ValueId]())
    with store_at(task.source).reading(task.entry.name) as stream, desk.target.filling(drafts) as folder:
        release = release_stream(
            order.pipeline, stream, path.name, "the file", FolderTarget(folder), given, desk.vault, order.to
        )
    # No two inputs may get one name, whatever the order in which they finish.
    own, new = FileName(path.name), FileName(release.public_name)
    stem = own.stem + own.suffix * (task.shares_its_stem and own.suffix != new.suffix)
    mark = mark_of(f"{release.input_digest} {path.name}", desk.secret)
    name = (stem if new.stem == own.stem else f"{new.stem}-{mark}") + new.suffix
    report = entry_of(release, with_values=order.with_values)
    report["output"]["name"] = name
    report["notes"] = [
        note | {"action": f"changed to {name}"} if note["what"] == RENAMED else note for note in report["notes"]
    ]
    mentions = (release.mentions_in(FileName(folder, is_folder=True)) for folder in path.parts[:-1])
    in_folders = [[(edit.start, edit.end, edit.type) for edit in edits] for edits in mentions]
    return FileDone(f"{drafts}/{release.public_name}", name, report, in_folders, matched)
