"""Reads and writes a run's files, in a local folder or through fsspec. Paths inside a store have forward slashes."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, NamedTuple, Protocol

from sewir.errors import InputError
from sewir.extras import require
from sewir.files import open_file, write_whole


class StoreEntry(NamedTuple):
    """A file in a store."""

    name: str
    stamp: str
    """A text that changes when the file does."""
    error: str = ""
    """Why the file can't be read."""
    size: int = 0
    is_link: bool = False


class FileStore(Protocol):
    """A folder of files, on a disk or on a server."""

    @property
    def location(self) -> str:
        """The store's path or URL, which means the same to every worker."""

    def entries(self, folder: str = "") -> Iterator[StoreEntry]:
        """Yield the files at any depth of a folder, if it exists. A store that is a file gives one without a name."""

    def exists(self, name: str) -> bool:
        """Tell whether a file or a folder exists."""

    def reading(self, name: str) -> AbstractContextManager[BinaryIO]:
        """Open a file for reading."""

    def write(self, name: str, data: bytes) -> None:
        """Write a file whole or not at all."""

    def filling(self, folder: str) -> AbstractContextManager[Path]:
        """Give a local folder, whose files are in the store's `folder` after the block."""

    def move(self, name: str, new_name: str) -> None:
        """Give a file a new path."""

    def remove(self, name: str) -> None:
        """Remove a file or a folder, if it exists."""

    def remove_empty(self, folder: str) -> None:
        """Remove a folder if it is empty, and each folder above it that is then empty."""


def is_url(location: str) -> bool:
    """Tell whether a location is a URL and not a local path."""
    return "://" in location


def located(location: str) -> str:
    """Return the one spelling of a location that means the same in every process."""
    if location.startswith("memory://"):
        raise InputError(f"{location} lies in one process's memory, where no worker reaches it: name a folder")
    location = location.removeprefix("file://").removeprefix("local://")
    return location.rstrip("/") if is_url(location) else Path(os.path.realpath(location)).as_posix()


def store_at(location: str) -> FileStore:
    """Return the store for a path or a URL."""
    return _RemoteStore(location) if is_url(location) else _LocalStore(Path(location))


class _LocalStore:
    def __init__(self, root: Path) -> None:
        self.root = root.absolute()
        self.location = str(self.root)

    def entries(self, folder: str = "") -> Iterator[StoreEntry]:
        try:
            children = sorted(os.scandir(self.root / folder), key=lambda child: child.name)
        except FileNotFoundError:
            return
        except OSError as error:
            yield StoreEntry(folder, "", f"the folder can't be read: {error.strerror}")
            return
        for child in children:
            name = f"{folder}/{child.name}" if folder else child.name
            if child.is_dir(follow_symlinks=False):
                yield from self.entries(name)
            else:
                yield entry_at(Path(child.path), name)

    def exists(self, name: str) -> bool:
        return os.path.exists(self.root / name)  # noqa: PTH110

    def reading(self, name: str) -> BinaryIO:
        return open_file(self.root / name)

    def write(self, name: str, data: bytes) -> None:
        write_whole(self.root / name, lambda stream: stream.write(data))

    @contextmanager
    def filling(self, folder: str) -> Iterator[Path]:
        yield self.root / folder

    def move(self, name: str, new_name: str) -> None:
        with _explained(self.root / new_name):
            (self.root / new_name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).replace(self.root / new_name)

    def remove(self, name: str) -> None:
        if (path := self.root / name).is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            with _explained(path):
                path.unlink(missing_ok=True)

    def remove_empty(self, folder: str) -> None:
        with suppress(OSError):
            while folder:
                (self.root / folder).rmdir()
                folder = folder.rpartition("/")[0]


def entry_at(path: Path, name: str) -> StoreEntry:
    """Return the entry for a local file."""
    try:
        status, is_link = path.stat(), path.is_symlink()
    except OSError as error:
        return StoreEntry(name, "", f"it can't be read: {error.strerror}")
    if not stat.S_ISREG(status.st_mode):
        return StoreEntry(name, "", "it is a link to a folder, a pipe or a device")
    return StoreEntry(name, f"{status.st_size} {status.st_mtime_ns}", "", status.st_size, is_link)


class _RemoteStore:
    def __init__(self, url: str) -> None:
        require("cluster", "a URL", "fsspec")
        import fsspec

        self.location = url.rstrip("/")
        with _explained(url):
            self._files, self._root = fsspec.url_to_fs(url, use_listings_cache=False)
        self._root = self._root.rstrip("/")

    def entries(self, folder: str = "") -> Iterator[StoreEntry]:
        with _explained(self.location):
            found: dict[str, dict[str, Any]] = self._files.find(self._path(folder), detail=True)
        for path, about in sorted(found.items()):
            if about["type"] == "file" and not path.endswith("/"):
                stamp = " ".join(str(about.get(key, "")) for key in ("size", "ETag", "LastModified", "mtime"))
                yield StoreEntry(f"{path}/".removeprefix(f"{self._root}/")[:-1], stamp, size=about["size"] or 0)

    def exists(self, name: str) -> bool:
        with _explained(self.location):
            return bool(self._files.exists(self._path(name)))

    @contextmanager
    def reading(self, name: str) -> Iterator[BinaryIO]:
        with _explained(f"{self.location}/{name}"):
            stream = self._files.open(self._path(name), "rb")
        with stream:
            yield stream

    def write(self, name: str, data: bytes) -> None:
        with self._making(name) as path:
            self._files.pipe_file(path, data)

    @contextmanager
    def filling(self, folder: str) -> Iterator[Path]:
        with TemporaryDirectory(prefix="sewir-") as local:
            yield Path(local)
            for file in Path(local).iterdir():
                with self._making(f"{folder}/{file.name}") as path:
                    self._files.put_file(str(file), path)

    def move(self, name: str, new_name: str) -> None:
        """Copy and remove, since `mv` takes brackets in a name for a pattern."""
        with self._making(new_name) as path:
            self._files.cp_file(self._path(name), path)
            self._files.rm_file(self._path(name))

    def remove(self, name: str) -> None:
        with _explained(self.location):
            for path in self._files.find(self._path(name)):
                self._files.rm_file(path)

    def remove_empty(self, folder: str) -> None:
        """Do nothing, since an object store has no empty folders."""

    @contextmanager
    def _making(self, name: str) -> Iterator[str]:
        with _explained(f"{self.location}/{name}"):
            if not getattr(self._files, "async_impl", False):  # object stores have no folders to make
                self._files.makedirs(self._path(name).rpartition("/")[0], exist_ok=True)
            yield self._path(name)

    def _path(self, name: str) -> str:
        return f"{self._root}/{name}".rstrip("/")


@contextmanager
def _explained(place: object) -> Iterator[None]:
    """Turn the errors of any of fsspec's back ends into an `InputError`."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{place}: {getattr(error, 'strerror', None) or error}") from None
