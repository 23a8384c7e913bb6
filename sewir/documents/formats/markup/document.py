"""Collects the segments of a text in some notation, and splices their changes back into it."""

import io
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import BinaryIO, NamedTuple

from sewir.documents.formats.kinds import OFFICE, Kind, binary_kind
from sewir.documents.formats.libreoffice import Converted
from sewir.documents.formats.markup.excerpt import Excerpt, Splice, spliced
from sewir.documents.formats.markup.identifiers import WORD, Found, IdentifierMatcher
from sewir.documents.formats.pictures import readable_as, without_metadata
from sewir.documents.formats.source import ReadOptions, Source, within
from sewir.encoding import recoded_as_utf8
from sewir.errors import InputError
from sewir.structure.changes import Change, Changes
from sewir.structure.layout import Column, Segment
from sewir.values import Note

_OTHER_PICTURES = (b"GIF87a", b"GIF89a")

_DEEPEST = 12  # notations inside notations
_LINE_END = re.compile(r"\r\n?|\n")
_NAME_IN_IDENTIFIER = re.compile(
    r"(?i)(?<![a-z])(?:author|user|member|staff|profile|person|people|team|tag)s?[-_/]([a-z]{4,20}+(?:[-_][a-z]{4,20}+){1,2})"
    r"|((?-i:[A-Z][a-z]{2,20}+(?:[ _][A-Z][a-z]{2,20}+){1,2})"
    r"|[^\x00-\x7f]++(?:[-_ ][^\x00-\x7f]++)*+|(?<![0-9a-z])[0-9]{9,16}(?![0-9a-z]))"
)
_WRITTEN_OUT = re.compile(r"@\w+\.|^[A-Z][a-z]+ [A-Z]")
SpliceRule = Callable[[Changes], Iterable[Splice]]
SpliceWriter = Callable[[Sequence[Change]], Iterable[Splice]]


class EmbeddedFile(NamedTuple):
    """A file inside another, with the function that gives its released bytes."""

    written: Callable[[Changes], bytes]
    converted: Kind | None = None
    """The kind that LibreOffice has converted it to."""

    @property
    def media_type(self) -> str:
        """The new media type of a converted file, or else an empty string."""
        return OFFICE[self.converted] if self.converted else ""


class FileContents:
    """The segments and notes of a file, with those of the files inside it."""

    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self.segments: list[Segment] = []
        self._notes: list[Note] = []
        self._inner: list[tuple[str, Source]] = []
        self._not_shown: dict[Segment, int] = {}

    @property
    def notes(self) -> list[Note]:
        """The file's own notes, and then those of the files inside it."""
        inner = [replace(n, place=within(place, n.place)) for place, source in self._inner for n in source.notes]
        return self._notes + inner

    def note(self, place: str, what: str, action: str, *, check: bool = False) -> None:
        """Note what was done with a part of the file. With `check`, a person should look at it."""
        self._notes.append(Note(place, what, action, check))

    def add_segment(self, segment: Segment) -> int:
        """Add a segment, and return the index of its changes. One that is not shown is added only once."""
        index = len(self.segments)
        if not segment.is_shown:
            index = self._not_shown.setdefault(replace(segment, place=""), index)
        if index == len(self.segments):
            self.segments.append(segment)
        return index

    def embed(
        self, data: bytes, *, suffix: str, media_type: str, charset: str, place: str, what: str
    ) -> EmbeddedFile | None:
        """Read a file inside this one, and return what to write for it, or None if it is to be removed."""
        readable = readable_as(data)
        if readable or media_type.startswith("image/") or data.startswith(_OTHER_PICTURES):
            if self.options.pictures == "read" and readable and (read := self._open(data, f".{readable}", place)):
                self.note(place, "picture", "read", check=True)
                return read
            return self.keep_or_remove(without_metadata(data), place, "picture", keep=self.options.pictures == "keep")
        if suffix and (read := self._open(data, suffix, place, charset)):
            self.note(place, what, "anonymized")
            return read
        return self.keep_or_remove(data, place, f"unreadable {what}", keep=self.options.objects == "keep")

    def keep_or_remove(self, data: bytes, place: str, what: str, *, keep: bool) -> EmbeddedFile | None:
        """Note an inner file that is not read, and return it unchanged, or None if it is to be removed."""
        self.note(place, what, "kept" if keep else "removed", check=keep)
        return EmbeddedFile(lambda _: data) if keep else None

    def _open(self, data: bytes, suffix: str, place: str, charset: str = "") -> EmbeddedFile | None:
        try:
            if charset.lower() not in ("", "utf-8", "us-ascii") and not binary_kind(io.BytesIO(data)):
                data = recoded_as_utf8(data, self.options.name, charset)
            source = self.options.open_inner(data, f"file{suffix}", self.options)
        except InputError:
            return None
        first = len(self.segments)
        self.segments += [replace(segment, place=within(place, segment.place)) for segment in source.segments]
        last = len(self.segments)
        self._inner.append((place, source))

        def written(changes: Changes) -> bytes:
            source.write(changes[first:last], stream := io.BytesIO())
            return stream.getvalue()

        return EmbeddedFile(written, source.kind if isinstance(source, Converted) else None)


class MarkupText:
    """A text in some notation, with all that is to be spliced into it.

    The models read what `add_text` adds. What `add_code` adds only loses the values that were hidden elsewhere.
    """

    def __init__(self, text: str, contents: FileContents, place: str = "", first_line: int = 1) -> None:
        self.whole, self.contents = Excerpt(text), contents
        self._place, self._first_line = place, first_line
        self._rules: list[SpliceRule] = []
        self._texts: list[tuple[int, Excerpt, SpliceWriter | None]] = []
        self._code: list[tuple[Excerpt, bool, int | None]] = []  # a file's name also has a segment
        self._columns: dict[str, Column] = {}
        self._depth = 0

    def place(self, excerpt: Excerpt, offset: int = 0) -> str:
        """Return where a person finds an offset of an excerpt: its line, or its part of an e-mail."""
        return self._place or f"line {self._first_line + bisect_right(self._line_starts, excerpt.origin(offset))}"

    def column(self, header: str) -> Column:
        """Return the column that all values with this label share."""
        return self._columns.setdefault(header, Column(header))

    @contextmanager
    def nested(self) -> Iterator[None]:
        """Count one more notation inside another for the block, and refuse too many."""
        if self._depth >= _DEEPEST:
            name = self.contents.options.name
            raise InputError(f"{name} has markup quoted inside markup more than {_DEEPEST} deep: simplify it")
        self._depth += 1
        yield
        self._depth -= 1

    def add_text(
        self,
        excerpt: Excerpt,
        *,
        type: str | None = None,
        column: Column | None = None,
        is_shown: bool = False,
        is_key: bool = False,
        writer: SpliceWriter | None = None,
    ) -> None:
        """Add an excerpt as a segment. A `writer` turns its changes into splices, where escaping them is not enough."""
        if (bare := excerpt if writer else excerpt.stripped()).text.strip():
            index = self.contents.add_segment(
                Segment(bare.text, self.place(bare), type, column, is_shown, is_key=is_key)
            )
            self._texts.append((index, bare, writer))

    def add_identifiers(self, excerpt: Excerpt) -> None:
        """Add ids, classes, anchors or folders. Every use of one is renamed alike, so links keep their targets.

        The models would take many for persons ("jumbotron"), so they read only such as `author-abebe-kebede`.
        """
        if _WRITTEN_OUT.search(excerpt.text):
            self.add_text(excerpt, writer=partial(_as_identifiers, excerpt))
            return
        for match in _NAME_IN_IDENTIFIER.finditer(excerpt.text):
            words = " ".join(WORD.findall(match[1] or match[2]))
            self.contents.add_segment(Segment(words, self.place(excerpt), is_shown=False))
        self.add_code(excerpt, lone_names=True)

    def add_file_name(self, excerpt: Excerpt) -> None:
        """Add the words of a file's name. The models read them, and they also lose the names hidden elsewhere."""
        if excerpt.text.strip():
            self.add_text(excerpt)
            index, bare, _ = self._texts[-1]
            self._code.append((bare, True, index))

    def add_code(self, excerpt: Excerpt, *, lone_names: bool = False) -> None:
        """Add an excerpt that the models don't read. With `lone_names`, even one word of a hidden name is replaced."""
        if excerpt.text:
            self._code.append((excerpt, lone_names, None))

    def add_rule(self, rule: SpliceRule) -> None:
        """Add a function that gives further splices once the changes are known."""
        self._rules.append(rule)

    def replace(self, excerpt: Excerpt, replacement: str = "") -> None:
        """Replace or remove an excerpt, whatever the changes are."""
        self.add_rule(lambda _: excerpt.replaced(replacement))

    def rewritten(self, changes: Changes, identifiers: IdentifierMatcher) -> str:
        """Return the whole text with all changes spliced in."""
        splices = [splice for rule in self._rules for splice in rule(changes)]
        for index, excerpt, writer in self._texts:
            if writer and changes[index]:
                splices += writer(changes[index])
            else:
                splices += (splice for change in changes[index] for splice in excerpt.splices(*change[:3]))
        found = identifiers.find((excerpt.text, lone_names) for excerpt, lone_names, _ in self._code)
        for excerpt, lone_names, segment in self._code:
            for value in found[excerpt.text, lone_names]:
                if segment is None or not _touches(value, changes[segment]):
                    splices += excerpt.splices(*value)
        return spliced(self.whole.text, splices)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [match.end() for match in _LINE_END.finditer(self.whole.text)]


def _touches(found: Found, changes: Sequence[Change]) -> bool:
    index = bisect_right(changes, found[0], key=lambda change: change.end)
    return index < len(changes) and changes[index].start < found[1]


def _as_identifiers(excerpt: Excerpt, changes: Sequence[Change]) -> Iterator[Splice]:
    for change in changes:
        yield from excerpt.splices(change.start, change.end, change.identifier)


@dataclass(frozen=True, slots=True)
class MarkupFile:
    """A file that is one `MarkupText`, with the function that encodes it."""

    markup: MarkupText
    encode: Callable[[str], bytes]

    @property
    def segments(self) -> Sequence[Segment]:
        """The segments of the text and of the files inside it."""
        return self.markup.contents.segments

    @property
    def notes(self) -> Sequence[Note]:
        """What was removed or needs a person's check."""
        return self.markup.contents.notes

    def write(self, changes: Changes, stream: BinaryIO) -> None:
        """Write the text with its changes."""
        identifiers = IdentifierMatcher(self.segments, changes, self.markup.contents.options.packs)
        stream.write(self.encode(self.markup.rewritten(changes, identifiers)))
