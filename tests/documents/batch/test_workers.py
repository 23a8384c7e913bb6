import sys
from concurrent.futures import Future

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

    def failure(self, error):
        return FileFailed("crashed")


def test_only_the_file_that_kills_its_worker_is_blamed():
    results = [one for some in finished(Fragile(), None, ["a", "bad", *"cdefg"]) for one in some]
    assert sorted(results) == sorted([("bad", FileFailed("crashed")), *((name, "done") for name in "acdefg")])


def test_a_worker_that_cannot_be_started_ends_the_run_with_a_clear_error(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    with workers_for(1, None, print) as workers:
        [(_, failed)] = [result for results in finished(workers, None, ["a"]) for result in results]
    assert failed.ends_the_run and failed.cause.startswith("a worker can't be started: No such file")
