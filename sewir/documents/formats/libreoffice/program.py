"""Runs LibreOffice: without a window, with a profile of its own, without macros or links, and for a limited time."""

import os
import pickle
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from sewir.documents.formats.kinds import Kind
from sewir.documents.formats.libreoffice import guard
from sewir.errors import InputError

MOST_SECONDS = 300

_OTHER_FOLDERS = ("/Applications/LibreOffice.app/Contents/MacOS", r"C:\Program Files\LibreOffice\program")
_INSTALL = (
    "`sudo apt install libreoffice-writer libreoffice-calc libreoffice-impress` (Debian, Ubuntu), "
    "`brew install --cask libreoffice` (macOS) or `winget install TheDocumentFoundation.LibreOffice` (Windows)"
)
# LibreOffice can put a variable's value into a document, so it gets no others.
_VARIABLES = ("PATH", "LD_LIBRARY_PATH", "LANG", "LC_ALL", "TZ", "SYSTEMROOT")
_FOLDER_VARIABLES = ("HOME", "TMPDIR", "TMP", "TEMP")
_OPTIONS = ("--headless", "--norestore", "--nolockcheck", "--nodefault")
_PROVIDERS = "ucb.Configuration/ContentProviders/Local/SecondaryKeys/Office/ProviderData"
_WEB_CLIENTS = (3, 4, "4a", 6, 12, "12a", "12b", 43)
_SETTINGS = {
    "Office.Common/Security/Scripting": {
        "DisableMacrosExecution": "true",
        "MacroSecurityLevel": "3",
        "DisableActiveContent": "true",
        "BlockUntrustedRefererLinks": "true",
    },
    "Office.Writer/Content/Update": {"Link": "2"},  # never
    "Office.Calc/Content/Update": {"Link": "1"},  # never
    "Office.Calc/Formula/Load": {"ODFRecalcMode": "1", "OOXMLRecalcMode": "1"},  # never
    "Office.Common/Misc": {"UseLocking": "false", "CrashReport": "false", "UseOpenCL": "false"},
    # Its clients for HTTP, WebDAV, FTP and CMIS get a scheme that no link has.
    **{f"{_PROVIDERS}/Provider{number}": {"URLTemplate": "none"} for number in _WEB_CLIENTS},
}


def convert(data: bytes, kind: Kind, name: str) -> bytes:
    """Return the file as its `kind.written`. `name` is what errors call it."""
    if not (program := _program()):
        raise InputError(
            f"{name} is {kind.what}, which needs LibreOffice: install it with {_INSTALL}, or {kind.advice}"
        )
    source, suffix = f"document{kind.suffixes[0]}", kind.written.suffixes[0]
    files = {source: data, "profile/user/registrymodifications.xcu": _settings()}
    try:
        with tempfile.TemporaryDirectory(prefix="sewir-", ignore_cleanup_errors=True) as folder:
            command = [program, f"-env:UserInstallation={Path(folder, 'profile').as_uri()}", *_OPTIONS]
            command += [f"--infilter={kind.filter}", "--convert-to", suffix[1:], source]
            status, converted = _run_guarded(command, folder, files, f"document{suffix}")
    except OSError as error:
        raise InputError(f"LibreOffice can't be started for {name} ({error.strerror}): {kind.advice}") from None
    if status == guard.TOO_SLOW:
        raise InputError(f"LibreOffice took more than {MOST_SECONDS} s over {name}: split it, or {kind.advice}")
    if status:
        raise InputError(
            f"{name} is {kind.what} that LibreOffice can't open: it has a password or is damaged, or LibreOffice "
            f"lacks its Writer, Calc or Impress; {kind.advice} without a password"
        )
    return converted


def _program() -> str | None:
    return next(
        filter(None, map(shutil.which, ("soffice", "libreoffice", *(f"{at}/soffice" for at in _OTHER_FOLDERS)))), None
    )


def _settings() -> bytes:
    items = "".join(
        f'<item oor:path="/org.openoffice.{path}"><prop oor:name="{name}"><value>{value}</value></prop></item>'
        for path, values in _SETTINGS.items()
        for name, value in values.items()
    )
    return f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>'.encode()


def _run_guarded(command: list[str], folder: str, files: dict[str, bytes], result: str) -> tuple[int, bytes]:
    """Return the guard's exit status and output. In a session of its own, it outlives whatever kills this process."""
    environment = {name: os.environ[name] for name in _VARIABLES if name in os.environ}
    with subprocess.Popen(
        [sys.executable, "-I", "-S", guard.__file__, folder, str(MOST_SECONDS), result, *command],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # LibreOffice's messages may quote the file
        env=environment | dict.fromkeys(_FOLDER_VARIABLES, folder),
        start_new_session=True,
    ) as process:
        assert process.stdin
        assert process.stdout
        pickle.dump(files, process.stdin)
        process.stdin.flush()
        converted = process.stdout.read()
    return process.returncode, converted
