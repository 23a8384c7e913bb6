"""Runs the files of a folder on the workers of a Dask cluster."""

import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from urllib.parse import urlsplit

from distributed import Client, KilledWorker

from sewir.documents.batch.work import FileDone, FileFailed, FileTask, PackedSettings, work
from sewir.errors import ConfigurationError

_RECOUNT = 5  # seconds
_LOST = "the cluster's scheduler is gone: start it anew, and the same command goes on from here"
_LOOPBACK = ("127.0.0.1", "::1", "localhost")


class _Cluster:
    def __init__(self, client: Client, tell: Callable[[str], None]) -> None:
        self._client, self._executor, self._tell = client, client.get_executor(pure=False), tell
        self._size, self._counted = 1, float("-inf")

    def size(self) -> int:
        """Return the number of worker threads, which is counted anew every few seconds."""
        if time.monotonic() > self._counted + _RECOUNT:
            with self._connected():
                size = sum(self._client.nthreads().values())
            if self._size and not size:
                self._tell("the cluster has no worker: waiting for one")
            self._size, self._counted = size, time.monotonic()
        return max(self._size, 1)

    def submit(self, settings: PackedSettings, task: FileTask) -> Future[FileDone | FileFailed]:
        with self._connected():
            future: Future[FileDone | FileFailed] = self._executor.submit(work, settings, task)
        return future

    def failure(self, error: BaseException) -> FileFailed:
        if isinstance(error, KilledWorker):
            return FileFailed("it crashed the workers that read it, took all their memory, or ran over --timeout")
        if self._client.status != "running" or isinstance(error, CancelledError):
            return FileFailed(_LOST, ends_the_run=True)
        return FileFailed(
            f"the cluster failed with {type(error).__name__}: is Sewir installed on it?", ends_the_run=True
        )

    @contextmanager
    def _connected(self) -> Iterator[None]:
        """Turn each of the many errors by which Dask tells of a lost scheduler into one."""
        try:
            yield
        except Exception:
            raise ConfigurationError(_LOST) from None


@contextmanager
def cluster_at(address: str, tell: Callable[[str], None]) -> Iterator[_Cluster]:
    """Connect to the scheduler at an address. `tell` prints warnings."""
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # it would print a traceback beside each error
    try:
        url = urlsplit(address if "://" in address else f"tcp://{address}")
        client = Client(address, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        cause = f"{error} ({error.__cause__})" if error.__cause__ else error
        raise ConfigurationError(f"the cluster at {address} can't be reached: {cause}") from None
    if url.scheme != "tls" and url.hostname not in _LOOPBACK:
        tell("check this (without tls://, the key and the known values cross the network in the clear)")
    with client:
        yield _Cluster(client, tell)
