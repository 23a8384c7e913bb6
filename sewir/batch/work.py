"""What a worker does with one file, here or on another machine."""

import hashlib
import json
import pickle
import secrets
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from sewir.anonymizer import Anonymizer
from sewir.batch.journal import DRAFTS
from sewir.batch.stores import Entry, Store, store_at
from sewir.errors import ConfigurationError, SewirError, VaultError
from sewir.link.given import Given
from sewir.release.names import FileName, Folder
from sewir.release.report import entry_of
from sewir.vault.vault import Vault

_MARK = 8  # hexadecimal digits


@dataclass(frozen=True, repr=False)
class Order:
    """All that an output depends on, and where it goes."""

    anonymizer: Anonymizer
    known: list[str]
    keep: list[str]
    subject: str | None
    to: str | None
    vault: str | None
    target: str
    with_values: bool

    @cached_property
    def fingerprint(self) -> str:
        settings = [self.anonymizer.engine.fingerprint(), self.known, self.keep, self.subject, self.to, self.vault]
        return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()

    def packed(self) -> "Parcel":
        return Parcel(pickle.dumps(self), self.fingerprint)

    def __getstate__(self) -> dict[str, Any]:
        """A worker works the fingerprint out for itself."""
        return {key: value for key, value in self.__dict__.items() if key != "fingerprint"}


@dataclass(frozen=True, repr=False)
class Parcel:
    order: bytes
    fingerprint: str


@dataclass(frozen=True, repr=False)
class Task:
    source: str
    """The store's location."""
    entry: Entry
    shares_its_stem: bool


class Done(NamedTuple):
    draft: str
    output: str
    report: dict[str, Any]


class Failed(NamedTuple):
    cause: str
    ends_the_run: bool = False


CRASHED = Failed("it crashed the process that read it, or took all the memory")


class _Desk(NamedTuple):
    order: Order
    given: list[Given]
    vault: Vault | None
    target: Store


@lru_cache(maxsize=2)
def _desk(parcel: Parcel) -> _Desk:
    """The models are loaded once a worker."""
    order: Order = pickle.loads(parcel.order)
    if order.fingerprint != parcel.fingerprint:
        raise ConfigurationError("a worker has another release of Sewir, other packs or another index")
    given = order.anonymizer.engine.pipeline.given(order.known, order.keep, order.subject)
    return _Desk(order, given, order.anonymizer.engine.vault(order.vault), store_at(order.target))


def work(parcel: Parcel, task: Task) -> Done | Failed:
    """Raises nothing: a cluster would log the error, and a library's message may quote the file."""
    try:
        desk = _desk(parcel)
    except SewirError as error:
        return Failed(str(error), ends_the_run=True)
    try:
        return _released(desk, task)
    except SewirError as error:
        return Failed(str(error), ends_the_run=isinstance(error, VaultError))
    except Exception as error:
        return Failed(f"reading it failed with {type(error).__name__}")


def _released(desk: _Desk, task: Task) -> Done:
    order, path, drafts = desk.order, PurePosixPath(task.entry.name), f"{DRAFTS}/{secrets.token_hex(8)}"
    with store_at(task.source).reading(task.entry.name) as stream, desk.target.filling(drafts) as folder:
        release = order.anonymizer.engine.release(
            stream, path.name, "the file", Folder(folder), desk.given, desk.vault, order.to
        )
    # No two inputs may get one name, whatever the order in which they finish.
    own, new = FileName(path.name), FileName(release.public_name)
    stem = own.stem + own.suffix * (task.shares_its_stem and own.suffix != new.suffix)
    name = (stem if new.stem == own.stem else f"{new.stem}-{release.input_digest[:_MARK]}") + new.suffix
    output = str(path.with_name(name))
    report = entry_of(release, with_values=order.with_values)
    report["output"]["name"] = name
    report["notes"] = [
        note | {"action": f"changed to {name}"} if note["what"] == "file name" else note for note in report["notes"]
    ]
    return Done(f"{drafts}/{release.public_name}", output, report)
