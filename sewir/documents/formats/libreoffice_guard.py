"""A program that runs LibreOffice on one file, and leaves no process and no copy behind, however its parent ends.

Its arguments are an empty folder, the seconds allowed, the name of the result, and the command.
Standard input gives the files for the folder, and then stays open for as long as the parent waits. The result goes
to standard output. Only the standard library is imported, so that it starts at once.
"""

import ctypes
import os
import pickle
import shutil
import signal
import struct
import subprocess
import sys
import threading
from contextlib import suppress
from functools import partial
from pathlib import Path

TOO_SLOW = 3
"""The exit status when the time is up."""

# Linux's Landlock: its system calls, and the rights that it can take away.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF, _NO_NEW_PRIVILEGES = 444, 445, 446, 38
_WRITE, _READ, _ALL_TCP = 2, 4, 3
_DEVICES = ("/dev/null", "/dev/urandom")
_SYSTEM = (
    *("/usr", "/bin", "/lib", "/lib64", "/opt", "/nix/store", "/gnu/store", "/sys"),
    *("/etc/fonts", "/etc/libreoffice", "/etc/ld.so.cache", "/etc/localtime", "/etc/nsswitch.conf", "/etc/passwd"),
    *("/var/cache/fontconfig", "/var/lib/libreoffice", "/var/spool/libreoffice"),
)


def main(folder: Path, seconds: float, result: str, command: list[str]) -> int:
    """Fill the folder, run the command in it, print the result, and remove the folder."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    try:
        for name, data in pickle.load(sys.stdin.buffer).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        _run(command, folder, seconds)
        converted = (folder / result).read_bytes()
    except subprocess.TimeoutExpired:
        return TOO_SLOW
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        shutil.rmtree(folder, ignore_errors=True)
    sys.stdout.buffer.write(converted)
    return 0


def _run(command: list[str], folder: Path, seconds: float) -> None:
    """Run the command, and kill all its processes when it ends, when the time is up or when the parent is gone."""
    nowhere = subprocess.DEVNULL
    confine = partial(_confine, folder, Path(command[0]).resolve()) if sys.platform == "linux" else None
    process = subprocess.Popen(
        command, cwd=folder, stdin=nowhere, stdout=nowhere, start_new_session=True, preexec_fn=confine
    )

    def end_with_parent() -> None:
        os.read(0, 1)
        _kill(process.pid)

    try:
        threading.Thread(target=end_with_parent, daemon=True).start()
        if status := process.wait(seconds):
            raise subprocess.CalledProcessError(status, command)
    finally:
        _kill(process.pid)
        process.wait()


def _confine(folder: Path, program: Path) -> None:
    """Where the kernel can, let this process open no connection, and no file but the system's and the folder's."""
    if program.name != "soffice":  # a launcher such as Snap's, which makes a sandbox itself
        return
    libc, word = ctypes.CDLL(None), ctypes.c_long
    if (version := libc.syscall(word(_CREATE_RULESET), None, word(0), word(1))) < 1:
        return
    handled = struct.pack("=QQ", _READ | _WRITE, _ALL_TCP if version >= 4 else 0)
    ruleset = libc.syscall(word(_CREATE_RULESET), handled, word(len(handled)), word(0))
    installation = program.parent.parent if program.parent.name == "program" else program.parent
    allowed = dict.fromkeys((*_SYSTEM, str(installation)), _READ)
    for path, rights in (allowed | dict.fromkeys((*_DEVICES, str(folder)), _READ | _WRITE)).items():
        with suppress(OSError):
            rule = struct.pack("=Qi", rights, os.open(path, os.O_PATH))
            libc.syscall(word(_ADD_RULE), word(ruleset), word(1), rule, word(0))
    libc.prctl(_NO_NEW_PRIVILEGES, word(1), word(0), word(0), word(0))
    libc.syscall(word(_RESTRICT_SELF), word(ruleset), word(0))


def _kill(leader: int) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(leader)], capture_output=True, check=False)
        else:
            os.killpg(leader, signal.SIGKILL)


if __name__ == "__main__":
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a dump would hold the document
    sys.exit(main(Path(sys.argv[1]), float(sys.argv[2]), sys.argv[3], sys.argv[4:]))
