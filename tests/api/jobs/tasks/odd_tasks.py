"""Tasks that behave as a reader may on a bad file. Child processes import this module too."""

import ctypes
import os
import subprocess
import sys
import time
from pathlib import Path

from sewir.api.jobs.tasks import task


@task("test.echo")
def echo(context):
    print("a library's chatter", flush=True)
    context.write("echo", context.read("input")[::-1])
    context.write("pid", str(os.getpid()).encode())
    context.audit("test.echoed", counts={"PERSON": 2, "ZERIHUN": 1})


@task("test.crash")
def crash(context):
    context.write("half", b"done")
    ctypes.string_at(0)


@task("test.hang")
def hang(context):
    """In C and with the interpreter's lock held, so that no thread of the child can help."""
    context.progress(0.5)
    if path := context.arguments.get("pids"):
        program = context.arguments.get("program") and subprocess.Popen(
            [sys.executable, "-c", "while 1: import time; time.sleep(9)"]
        )
        Path(path).write_text(f"{os.getpid()} {program.pid if program else ''}", "ascii")
    while True:
        ctypes.PyDLL(None).sleep(600)


@task("test.swell")
def swell(context):
    context.write("large", bytearray(8 << 30))


@task("test.fault")
def fault(context):
    context.write("half", b"done")
    print(context.read("input"), file=sys.stderr, flush=True)
    raise KeyError(context.read("input").decode())


@task("test.gated")
def gated(context):
    while not Path(context.arguments["gate"]).exists():
        time.sleep(0.02)
    echo(context)
