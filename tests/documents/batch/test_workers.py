import errno
import os
import sys
from concurrent.futures import Future

import pytest

from sewir import ConfigurationError
from sewir.documents.batch.work import FileFailed
from sewir.documents.batch.workers import finished, workers_for


class Fragile:
    """One worker, which dies of the task "bad" and takes along all that was handed to it since the last count."""

    def __init__(self):
        self.is_dead = False

    def size(self):
        self.is_dead = False
        return 1

    def submit(self, parcel, task):
        self.is_dead |= task == "bad"
        future = Future()
        future.set_exception(OSError()) if self.is_dead else future.set_result("done")
        return future

    def retry(self, parcel, task):
        self.is_dead = False
        return self.submit(parcel, task)

    def failure(self, error):
        return FileFailed("crashed")


def test_only_the_file_that_kills_its_worker_is_blamed():
    results = [one for some in finished(Fragile(), None, ["a", "bad", *"cdefg"]) for one in some]
    assert sorted(results) == sorted([("bad", FileFailed("crashed")), *((name, "done") for name in "acdefg")])


def test_windows_gets_no_more_workers_than_it_allows(monkeypatch):
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr("sewir.documents.batch.workers.ProcessPoolExecutor", lambda count, *_: count)
    assert workers_for(128, None, print).size() == (61 if sys.platform == "win32" else 128)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        assert [workers_for(jobs, None, print).size() for jobs in (4, 128)] == [4, 61]


def test_a_worker_that_cannot_be_started_is_a_clear_error(monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOMEM, "Cannot allocate memory")

    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr("sewir.documents.batch.workers.ProcessPoolExecutor.submit", refuse)
    with workers_for(1, None, print) as workers, pytest.raises(ConfigurationError, match="Cannot allocate memory"):
        workers.submit(None, None)
