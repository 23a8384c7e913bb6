"""Converts old Office files, RTF and OpenDocument with LibreOffice, so that they can be read as DOCX, XLSX or PPTX.

LibreOffice runs without a window, with a profile of its own, without macros or links, and for a limited time.
"""

import io
import os
import pickle
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from sewir.documents.formats import libreoffice_guard as guard
from sewir.documents.formats.kinds import COMPOUND_FILE, Kind
from sewir.documents.formats.office import xml
from sewir.documents.formats.office.archive import Archive, write_archive
from sewir.documents.formats.source import ReadOptions, Source
from sewir.errors import InputError
from sewir.structure.changes import Changes
from sewir.structure.layout import Segment
from sewir.values import Note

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

_ADDRESS = "{http://www.w3.org/1999/xlink}href"
_OUTSIDE = re.compile(r"\s*(?:[\w+.-]+:|[/\\])|.*(?:\.|%2e){2}", re.IGNORECASE | re.DOTALL)
_WITH_LINKS = ("content.xml", "styles.xml", "meta.xml")
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_RTF_FIELD = re.compile(
    rb"(\\fldinst(?:[\s{}]|\\[a-z]++-?[0-9]*+)*+)(?:INCLUDEPICTURE|INCLUDETEXT|IMPORT|DATE|TIME|FILENAME)\b",
    re.IGNORECASE,
)
# A .doc file lists its fields as three marks of two bytes each. The second byte is the type.
_WORD_FIELD = re.compile(rb"(?<=[\x13\x93])[\x1d\x1f\x20](?=[\x14\x94].[\x15\x95][\x80-\xff])", re.DOTALL)
_WORD_INSTRUCTION = re.compile(rb"(?i)\x13 *(?:DATE|TIME|FILENAME)")
_QUOTE = b"\x23"  # a type that LibreOffice does not work out


def converted(kind: Kind, stream: BinaryIO, options: ReadOptions) -> BinaryIO:
    """Return a file of some kind converted to its `kind.written`."""
    return io.BytesIO(_convert(_without_live_content(stream.read(), options), kind, options.name))


class Converted:
    """A source that was converted by LibreOffice. `kind` and `stream` are those of the converted file."""

    def __init__(self, kind: Kind, stream: BinaryIO, source: Source) -> None:
        self.kind, self.stream, self._source = kind.written, stream, source
        self._note = Note("file", f"{kind.suffixes[0]} file", f"converted to {kind.written.suffixes[0]} by LibreOffice")

    @property
    def segments(self) -> Sequence[Segment]:
        """The converted file's segments."""
        return self._source.segments

    @property
    def notes(self) -> Sequence[Note]:
        """The note of the conversion, and the converted file's notes."""
        return [self._note, *self._source.notes]

    def write(self, changes: Changes, stream: BinaryIO) -> None:
        """Write the converted file with the changes."""
        self._source.write(changes, stream)


def _convert(data: bytes, kind: Kind, name: str) -> bytes:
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


def _without_live_content(data: bytes, options: ReadOptions) -> bytes:
    """Return a file whose links are cut and whose fields keep their saved text.

    Whatever its settings say, LibreOffice loads some linked files. It also puts today's date and the path of its own
    copy into fields, which would falsify a letter. A field of a type that it does not know shows its last result.
    """
    if data.startswith(COMPOUND_FILE):
        is_affected = _WORD_INSTRUCTION.search(data.replace(b"\0", b""))
        return _WORD_FIELD.sub(_QUOTE, data) if is_affected else data
    if not data.startswith(b"PK"):
        return _RTF_FIELD.sub(rb"\1UNKNOWN", data[data.index(b"{") :])
    write_archive(_entries(Archive(io.BytesIO(data), options.name, options.depth), options.name), out := io.BytesIO())
    return out.getvalue()


def _entries(archive: Archive, name: str) -> Iterator[tuple[str, bytes]]:
    """Yield the entries of an OpenDocument file, without outside links and with dates and file names as plain text."""
    for key in archive.keys:
        data = archive.read(key)
        if key.endswith(_WITH_LINKS) and b"xmlns" in data.replace(b"\0", b""):  # and so not encrypted
            root = xml.parse(data, name)
            for element in root.iterfind(f".//*[@{_ADDRESS}]"):
                if xml.local(element.tag) != "a" and _OUTSIDE.match(element.get(_ADDRESS, "")):
                    del element.attrib[_ADDRESS]
            for field in root.iter(f"{_TEXT}date", f"{_TEXT}time", f"{_TEXT}file-name"):
                if field.text:
                    field.tag = f"{_TEXT}span"
                    field.attrib.clear()
            data = xml.serialize(root)
        yield archive.name_of(key), data
