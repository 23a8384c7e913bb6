from concurrent.futures import Future

from sewir.batch.work import Failed
from sewir.batch.workers import finished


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
        return Failed("crashed")


def test_only_the_file_that_kills_its_worker_is_blamed():
    results = [one for some in finished(Fragile(), None, ["a", "bad", *"cdefg"]) for one in some]
    assert sorted(results) == sorted([("bad", Failed("crashed")), *((name, "done") for name in "acdefg")])
