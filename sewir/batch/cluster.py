"""Workers on a Dask cluster."""

import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager

from distributed import Client, KilledWorker

from sewir.batch.work import CRASHED, Done, Failed, Parcel, Task, work
from sewir.errors import ConfigurationError

_RECOUNT = 5  # seconds


class _Cluster:
    def __init__(self, client: Client) -> None:
        self._client, self._executor = client, client.get_executor(pure=False)
        self._size, self._counted = 1, 0.0

    def size(self) -> int:
        """Workers may come and go."""
        if time.monotonic() > self._counted + _RECOUNT:
            self._size, self._counted = max(sum(self._client.nthreads().values()), 1), time.monotonic()
        return self._size

    def submit(self, parcel: Parcel, task: Task) -> Future[Done | Failed]:
        future: Future[Done | Failed] = self._executor.submit(work, parcel, task)
        return future

    def after_loss(self, parcel: Parcel, task: Task, error: BaseException) -> Done | Failed:
        """Dask has already tried it on other workers."""
        if isinstance(error, KilledWorker):
            return CRASHED
        return Failed(f"the cluster failed with {type(error).__name__}: is Sewir installed on it?", ends_the_run=True)


@contextmanager
def cluster_at(address: str) -> Iterator[_Cluster]:
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise ConfigurationError(f"the cluster at {address} can't be reached: {error}") from None
    with client:
        yield _Cluster(client)
