"""No command shows a traceback, whatever fails."""

import logging
import os
import re
import subprocess
import sys
import threading

import pytest

from sewir.cli import main

TEXT = "Please ask Mrs Almaz Kebede to call us back.\n"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and Linux's limits")


@pytest.fixture
def shell(tmp_path):
    """Runs a line of sh, in which `sewir` is the command. Gives its status, its output and its messages."""
    (tmp_path / "in.txt").write_text(TEXT, "utf-8")

    def run(line, stdout=subprocess.PIPE, **variables):
        script = f'sewir() {{ "$0" -m sewir "$@"; }}; {line}'
        environment = os.environ | {"PYTHONUNBUFFERED": "", "OPENBLAS_NUM_THREADS": "1"} | variables
        pipes = {"stdout": stdout, "stderr": subprocess.PIPE, "text": True}
        done = subprocess.run(["sh", "-c", script, sys.executable], cwd=tmp_path, env=environment, **pipes)
        return done.returncode, done.stdout, done.stderr

    return run


@pytest.fixture
def failure(tmp_path, monkeypatch, capsys):
    """What `sewir anonymize` says, in this process, when it fails."""

    def run():
        (tmp_path / "in.txt").write_text(TEXT, "utf-8")
        monkeypatch.setattr(sys, "argv", ["sewir", "anonymize", str(tmp_path / "in.txt")])
        with pytest.raises(SystemExit) as stop:
            main()
        output, said = capsys.readouterr()
        assert (stop.value.code, output, said.count("\n")) == (1, "", 1)
        return said

    return run


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("sewir anonymize in.txt > /dev/full", "No space left on device"),
        ("sewir keys create almaz > /dev/full", "No space left on device"),
        ("sewir --version >&-", "Bad file descriptor"),
    ],
)
def test_an_output_that_takes_nothing(shell, line, cause):
    status, _, said = shell(line)
    assert status == 1
    assert re.fullmatch(f"sewir: .* output can't be written: {cause}\n", said)


def test_an_unbuffered_output_is_not_cut_short_in_silence(shell, tmp_path):
    (tmp_path / "in.txt").write_text(TEXT * 50, "utf-8")
    line = "ulimit -f 1; sewir anonymize in.txt > out.txt"
    status, _, said = shell(line, PYTHONUNBUFFERED="1", PYTHONDONTWRITEBYTECODE="1")
    assert (status, said.endswith("output can't be written: File too large\n")) == (1, True)


def test_a_closed_pipe_ends_the_command_quietly(shell):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing) as pipe:
        assert shell("sewir --version", stdout=pipe) == (1, None, "")


def test_messages_for_a_closed_stream_stay_out_of_the_output(shell):
    assert shell("sewir anonymize missing.txt 2>&-") == (1, "", "")


def test_too_little_memory_to_load_the_libraries(shell):
    status, output, said = shell("ulimit -v 50000; sewir anonymize in.txt")
    assert (status, output, "Traceback" in said, said.splitlines()[-1][:7]) == (1, "", False, "sewir: ")


@pytest.mark.parametrize(("method", "message"), [("__init__", "std::bad_alloc"), ("run", "Failed to allocate memory")])
def test_onnx_runtime_finds_no_memory(shell, method, message):
    script = (
        "import sewir.cli, onnxruntime\n"
        f"def fail(*_, **__): raise RuntimeError({message!r})\n"
        f"onnxruntime.InferenceSession.{method} = fail; sewir.cli.main()"
    )
    status, output, said = shell('"$0" -c "$SCRIPT" anonymize in.txt', SCRIPT=script)
    assert (status, output, said.count("\n"), " memory" in said) == (1, "", 1, True)


def test_an_unforeseen_error_is_named_without_its_message(failure, monkeypatch):
    monkeypatch.setattr("sewir.text.router.Router.route_batch", lambda *given, **_: {}[TEXT])
    said = failure()
    assert "an unexpected KeyError (in sewir." in said
    assert "Almaz" not in said


def test_a_failure_in_a_thread_or_in_a_librarys_log_is_named_without_its_message(monkeypatch, capsys, caplog):
    def fail_aside(name):
        (thread := threading.Thread(target={}.pop, args=[TEXT])).start()
        thread.join()
        logging.getLogger("library").error("It failed.", exc_info=ValueError(TEXT))

    monkeypatch.setattr("sewir.cli.app.version", fail_aside)
    monkeypatch.setattr(sys, "argv", ["sewir", "--version"])
    with pytest.raises(SystemExit):
        main()
    said = capsys.readouterr().err + caplog.text
    assert ("unexpected KeyError" in said, "unexpected ValueError" in said, "Almaz" in said) == (True, True, False)


def test_python_finds_no_memory(failure, monkeypatch):
    monkeypatch.setattr("sewir.text.router.Router.route_batch", lambda *given, **_: bytearray(1 << 60))
    assert "not enough memory" in failure()


@pytest.mark.parametrize("arguments", [["anonymize", "--bad"], ["anonymize", "--jobs", "0"], ["keys", "create"]])
def test_a_wrong_command_line_gets_the_usage(monkeypatch, capsys, arguments):
    monkeypatch.setattr(sys, "argv", ["sewir", *arguments])
    with pytest.raises(SystemExit) as stop:
        main()
    assert (stop.value.code, capsys.readouterr().err[:12]) == (2, "Usage: sewir")
