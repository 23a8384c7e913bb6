import ctypes
import operator
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from sewir import ConfigurationError
from sewir.keys import required
from sewir.processes import ChildDiedError, ChildProcess, ChildTimeoutError

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="the limits are Linux's")


@pytest.fixture
def child():
    with closing(ChildProcess(memory_mb=200, variables={"FLAVOUR": "mint"})) as child:
        yield child


def test_a_child_serves_many_calls_and_its_output_disturbs_none(child, capfd):
    pid = child.call(os.getpid)
    assert [child.call(os.write, stream, b"Zerihun") for stream in (1, 2)] == [7, 7]
    assert (child.call(os.getpid), child.call(os.getenv, "FLAVOUR")) == (pid, "mint")
    assert pid != os.getpid() and capfd.readouterr() == ("", "")


def test_a_callback_runs_in_the_parent(child):
    ranks = {"b": 1, "a": 2}
    assert child.call(sorted, "ab", callbacks={"key": ranks.pop}) == ["b", "a"]
    assert ranks == {}


def test_an_expected_error_is_raised_in_the_parent_and_the_child_lives_on(child):
    with pytest.raises(ConfigurationError, match="a vault needs a key"):
        child.call(required, None, "a vault")
    assert child.call(operator.add, 1, 2) == 3


def test_an_unexpected_error_ends_the_child_and_quotes_nothing(child):
    with pytest.raises(ChildDiedError, match="KeyError") as error:
        child.call(operator.getitem, {}, "Zerihun")
    assert "Zerihun" not in str(error.value) and not child.is_alive


@on_linux
@pytest.mark.parametrize(
    ("call", "limits", "kind", "cause"),
    [
        ((time.sleep, 600), {"seconds": 0.1}, ChildTimeoutError, "0.1 s"),
        ((sum, range(1 << 60)), {"cpu_seconds": 0.1}, ChildDiedError, "timer expired"),
        ((bytearray, 300 << 20), {}, ChildDiedError, "not enough memory"),
        ((ctypes.string_at, 0), {}, ChildDiedError, "Segmentation fault"),
    ],
)
def test_a_limit_or_a_crash_ends_the_child(child, call, limits, kind, cause):
    with pytest.raises(kind, match=cause):
        child.call(*call, **limits)
    assert not child.is_alive


def test_a_child_outlives_the_thread_that_started_it_and_sees_no_secret_of_the_server(monkeypatch):
    monkeypatch.setenv("SEWIR_STORAGE_KEY", "x" * 32)

    def start():
        (child := ChildProcess()).call(os.getpid)
        return child

    with ThreadPoolExecutor(1) as thread:
        started = thread.submit(start).result()
    with closing(started):
        assert started.call(os.getenv, "SEWIR_STORAGE_KEY") is None
