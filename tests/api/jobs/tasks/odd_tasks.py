"""Tasks that behave as a reader may on a bad file. Child processes import this module too."""

import ctypes
import os
import subprocess
import sys
import time
from pathlib import Path

from sewir.api.jobs.tasks import task


@task("test.echo")
def echo(work):
    print("a library's chatter", flush=True)
    work.write("echo", (work.read("input") or b"")[::-1])
    work.write("pid", str(os.getpid()).encode())
    work.audit("test.echoed", counts={"PERSON": 2, "ZERIHUN": 1})


@task("test.crash")
def crash(work):
    work.write("half", b"done")
    ctypes.string_at(0)


@task("test.hang")
def hang(work):
    """In C and with the interpreter's lock held, so that no thread of the child can help."""
    work.progress(0.5)
    if path := work.arguments.get("pids"):
        program = work.arguments.get("program") and subprocess.Popen(
            [sys.executable, "-c", "while 1: import time; time.sleep(9)"]
        )
        Path(path).write_text(f"{os.getpid()} {program.pid if program else ''}", "ascii")
    while True:
        ctypes.PyDLL(None).sleep(600)


@task("test.swell")
def swell(work):
    work.write("large", bytearray(8 << 30))


@task("test.fault")
def fault(work):
    work.write("half", b"done")
    print(work.read("input"), file=sys.stderr, flush=True)
    raise KeyError(work.read("input").decode())


@task("test.gated")
def gated(work):
    while not Path(work.arguments["gate"]).exists():
        time.sleep(0.02)
    echo(work)
