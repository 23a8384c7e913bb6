"""Reads the cells of Telegram's exports as a chat: who says what, and what is whose.

A JSON file's cells have their fields' paths, and the HTML reader gives a page's paragraphs such paths too. The
segments stay those of any JSON or HTML file, since vaults and reviews hold them.
"""

import json
import re
from array import array
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from operator import attrgetter, itemgetter
from typing import NamedTuple

from sewir.structure.cells import Divided
from sewir.structure.layout import Layout, Segment, Segments
from sewir.structure.telegram_page import MESSAGES
from sewir.values import LOCATION, PERSON, PHONE_NUMBER

Span = tuple[int, int]

_PROSE = Segment("")
_ID, _ADDRESS = "ID_NUMBER", "STREET_ADDRESS"
_SIGNS = {(MESSAGES, key) for key in ("from_id", "actor_id", "initials", "notice")}
_SAID = ("text", "text_entities", "forwarded_text")
_ANYWHERE = ("initials", "notice")
_NAMES = ("from", "actor", "to", "inviter", "forwarded_from", "saved_from", "author")
_TIMES = re.compile(r"(?:date|edited|last_active|created|schedule_date)(?:_unixtime)?")
_TECHNICAL = re.compile(
    r"type|action|category|language|rating|count|width|height|period|discard_reason|(?:media|mime)_type|(?:total_)?voters"
    r"|(?:\w+_)?(?:seconds|size|message_id)|duration"
)
_TECHNICAL_VALUE = re.compile(r"[a-z_]+(?:/[\w.+-]+)?|-?[0-9.]{1,10}", re.ASCII)
_FIELD_NAME = re.compile(r"[a-z_]+")
_NO_FILE = re.compile(r"\((?:File|Photo) [a-z ]+[.,][A-Za-z ]+\.?\)")
_JSON = re.compile(r"\s*+[\[{]")
_PEER = re.compile(r"(user|channel|chat)?-?([0-9]+)")
_SHOWN_TIME = re.compile(r"[0-9]{2}\.[0-9]{2}\.[0-9]{4} [0-9]{2}:[0-9]{2}:[0-9]{2}(?: (?:UTC|GMT)[-+][0-9:]+)?")
_TIME = re.compile(r"[0-9]{1,2} \w+ [0-9]{4}|[0-9-]{10}T[0-9:]{8}|[0-9]{2}:[0-9]{2}|1[0-9]{9}")
_AFTER_NAME = re.compile(rf"(?: via @\w+)?\s*+(?P<time>{_SHOWN_TIME.pattern})?\s*+\Z")
_PLACES = {"latitude": _ADDRESS, "longitude": _ADDRESS, "address": _ADDRESS, "place_name": LOCATION}
_DETAILS = {"user_id": _ID, "phone_number": PHONE_NUMBER, "contact_phone": PHONE_NUMBER, "username": "USERNAME"}


class Belonging(NamedTuple):
    """What gives a member of a chat away, and so is hidden with them: an id, initials, a location."""

    span: Span
    owner: Span | None
    """The member's name."""
    type: str | None
    """Its type, or None if it is left to the detectors."""


@dataclass(slots=True)
class ChatParts:
    """What an export's fields tell. Offsets are those of the layout's text."""

    messages: list[tuple[Span, Span]] = field(default_factory=list)
    """Each message's sender and words."""
    names: list[tuple[Span, bool]] = field(default_factory=list)
    """Each name, and whether it is sure to be a user's and not a channel's."""
    times: list[Span] = field(default_factory=list)
    notices: list[Span] = field(default_factory=list)
    belongings: list[Belonging] = field(default_factory=list)


class ChatExport(Divided):
    """The layout of an export without its technical fields, in which a message's pieces read as one text."""

    def __init__(
        self, source: Layout, segments: Segments, starts: "array[int]", joints: Mapping[int, str], parts: ChatParts
    ) -> None:
        super().__init__(source, segments, starts, joints)
        self.parts = parts
        self._is_json = isinstance(source, Divided) and bool(_JSON.match(source.text))

    def as_written(self, start: int, end: int, replacement: str) -> str:
        """Return a replacement in quotes if it stands for a number of an export that was given as a string."""
        is_number = self._is_json and self.span(self.index_at(start)) == (start, end) and self.text[start - 1] != '"'
        return json.dumps(replacement, ensure_ascii=False) if is_number else replacement


def as_chat(layout: Layout, named: Collection[str]) -> ChatExport | None:
    """Return a layout as a chat if it is Telegram's export. The `named` fields are also read as a table's columns."""
    columns = set(map(attrgetter("column"), layout.segments.templates))
    if not any(column and column.path[-2:] in _SIGNS for column in columns):
        return None
    return _ExportReader(layout, {header.lower().rpartition(".")[2] for header in named}).read()


@dataclass(slots=True)
class _Record:
    """An object's own fields, with the index of each one's first cell."""

    path: tuple[str, ...]
    message: "_Record | None"
    cells: dict[str, int] = field(default_factory=dict)
    said: Span | None = None
    sender: Span | None = None


class _ExportReader:
    def __init__(self, layout: Layout, named: set[str]) -> None:
        self._layout, self._texts, self._named = layout, layout.segments.texts, named
        self._parts = ChatParts()
        self._understood: set[int] = set()
        self._joined: set[int] = set()
        self._last_names: dict[str, Span] = {}
        self._owner: Span | None = None
        """The name of whoever has exported the whole account."""

    def read(self) -> ChatExport:
        templates, skipped = self._layout.segments.templates, set(self._technical_cells())
        for record in self._records():
            self._read_record(record)
        self._read_initials()
        # A chat's title and a tooltip repeat a member's name.
        names = {
            self._layout.text[slice(*span)]: is_user for span, is_user in sorted(self._parts.names, key=itemgetter(1))
        }
        self._parts.names += [
            (self._layout.span(index), names[text])
            for index, text in enumerate(self._texts)
            if text in names and index not in self._understood
        ]
        segments, starts, joints = Segments([_PROSE]), array("q", [0]), dict[int, str]()
        for index, (text, template, start) in enumerate(zip(self._texts, templates, self._layout.starts, strict=True)):
            if index not in skipped:
                if index in self._joined:
                    joints[len(starts)] = " "
                if index in self._understood and template.column and template.column.header not in self._named:
                    template = _PROSE if template.is_shown and not template.type else replace(template, column=None)
                elif not template.column and _SHOWN_TIME.fullmatch(text):
                    self._parts.times.append(self._layout.span(index))
                segments.add_cells([text], [template])
                starts.append(start)
        if starts[-1] + len(segments.texts[-1]) < len(self._layout.text):  # so that the rest is a gap too
            segments.append(_PROSE)
            starts.append(len(self._layout.text))
        return ChatExport(self._layout, segments, starts, joints, self._parts)

    def _technical_cells(self) -> Iterator[int]:
        """Yield the cells that are the format's own words and numbers, and must stay for the export to be read."""
        for index, (text, template) in enumerate(zip(self._texts, self._layout.segments.templates, strict=True)):
            if not (template.column and (path := template.column.path)):
                is_technical = template.is_key and _FIELD_NAME.fullmatch(text)
            elif path[-1] in self._named:
                continue
            elif _TECHNICAL.fullmatch(path[-1]) or path[-2:] == (MESSAGES, "id"):
                is_technical = _TECHNICAL_VALUE.fullmatch(text)
            else:
                is_technical = _NO_FILE.fullmatch(text)
            if is_technical:
                yield index

    def _records(self) -> list[_Record]:
        """Group the cells by their objects, and note what is said. An object ends where one of its keys comes again."""
        records, current, message = list[_Record](), dict[tuple[str, ...], _Record](), None
        cells = [
            (index, path, path.index(MESSAGES) + 1 if MESSAGES in path[:-1] else 0)
            for index, template in enumerate(self._layout.segments.templates)
            if template.column and (path := template.column.path)
        ]
        firsts, last_said = set(_first_cells([(n, path[depth]) for n, path, depth in cells if depth])), (-1, "")
        for index, path, depth in cells:
            if index in firsts:
                records.append(message := _Record(path[:depth], None))
                current, last_said = {message.path: message}, (-1, "")
            record, key, is_said = current.get(path[:-1]), path[-1], bool(depth) and path[depth] in _SAID
            if record is None or (record is not message and key in record.cells):
                records.append(record := _Record(path[:-1], message if depth else None))
                current[record.path] = record
            record.cells.setdefault(key, index)
            start, end = self._layout.span(index)
            if is_said and message and key != "type":
                self._understood.add(index)
                self._joined.update(range(last_said[0] + 1, index + 1) if last_said[1] == path[depth] else ())
                message.said, last_said = (message.said[0] if message.said else start, end), (index, path[depth])
            elif depth and key in ("members", "notice"):
                self._add_listed(index, key)
            elif depth and key in _PLACES:
                self._understood.add(index)
                record.cells[f"{key} {index}"] = index
        return records

    def _add_listed(self, index: int, key: str) -> None:
        self._understood.add(index)
        span, parts = self._layout.span(index), self._parts
        if key == "members":
            parts.names.append((span, True))
        else:
            (parts.times if _TIME.fullmatch(self._texts[index]) else parts.notices).append(span)

    def _read_record(self, record: _Record) -> None:
        cells, parts, is_message = record.cells, self._parts, record.path[-1:] == (MESSAGES,)
        names = {key: span for key in _NAMES if (span := self._member(record, key))}
        if is_message:
            self._read_message(record, names)
        person = None if is_message and "contact_name" not in cells else self._person(record)
        self._owner = person if record.path[-1:] == ("personal_information",) else self._owner
        sender = (record.message or record).sender
        for key, index in cells.items():
            span, (key, is_listed, _) = self._layout.span(index), key.partition(" ")
            if _TIMES.fullmatch(key) and key not in self._named and _TIME.fullmatch(self._texts[index]):
                parts.times.append(span)
            elif is_listed:
                parts.belongings.append(Belonging(span, sender, _PLACES[key]))
            elif key in _DETAILS:
                parts.belongings.append(Belonging(span, person, _DETAILS[key]))
            elif key in ("bio", "last_ip"):
                parts.belongings.append(Belonging(span, self._owner, None))
            elif (key == "id" and not is_message and "type" in cells) or key.endswith("_peer_id"):
                self._add_id(index, person)
            else:
                continue
            self._understood.add(index)

    def _read_message(self, record: _Record, names: dict[str, Span]) -> None:
        """Note a message's sender. A page leaves it out where it is the same as in the message before."""
        cells, last = record.cells, self._last_names
        for key in ("name", "forwarded_name"):
            if key in cells:
                last[key] = self._shown_name(cells[key], is_user=key == "name")
        shown = None if "id" in cells else last.get("forwarded_name" if "forwarded_text" in cells else "name")
        record.sender = names.get("forwarded_from") or names.get("from") or names.get("actor") or shown
        if record.sender and record.said:
            self._parts.messages.append((record.sender, record.said))

    def _shown_name(self, index: int, *, is_user: bool) -> Span:
        """Note a name on a page, which may have a bot's name and a forwarded message's time behind it."""
        start, rest = self._layout.starts[index], _AFTER_NAME.search(self._texts[index][:200])
        span = start, start + (rest.start() if rest else len(self._texts[index]))
        if rest and rest["time"]:
            self._parts.times.append((start + rest.start("time"), start + rest.end("time")))
        self._parts.names.append((span, is_user))
        self._understood.add(index)
        return span

    def _member(self, record: _Record, key: str) -> Span | None:
        """Note a name and its id, and return the name, or the id of an account that has been deleted."""
        index, id_index, name = record.cells.get(key), record.cells.get(f"{key}_id"), None
        if index is not None:
            peer = _PEER.fullmatch(self._texts[id_index]) if id_index is not None else None
            is_user = peer[1] in ("user", None) if peer else key not in ("forwarded_from", "saved_from")
            self._parts.names.append((name := self._layout.span(index), is_user))
            self._understood.add(index)
        number = self._add_id(id_index, name) if id_index is not None else None
        return name or number

    def _person(self, record: _Record) -> Span | None:
        """Note and return the name of the person whom an object describes: a contact, a chat's partner, a mention."""
        cells = record.cells
        kind = self._texts[cells["type"]] if "type" in cells else ""
        own = {"personal_chat": "name", "user": "name", "mention_name": "text"}.get(kind, "contact_name")
        if not (indexes := sorted(cells[key] for key in (own, "first_name", "last_name") if key in cells)):
            return None
        self._joined.update(range(indexes[0] + 1, indexes[-1] + 1))
        self._understood.update(indexes)
        self._parts.names.append((name := (self._layout.starts[indexes[0]], self._layout.span(indexes[-1])[1]), True))
        return name

    def _add_id(self, index: int, owner: Span | None) -> Span | None:
        if not (peer := _PEER.fullmatch(self._texts[index])):
            return None
        start = self._layout.starts[index]
        self._parts.belongings.append(Belonging(digits := (start + peer.start(2), start + peer.end(2)), owner, _ID))
        self._understood.add(index)
        return digits

    def _read_initials(self) -> None:
        """Tie the letters in each of a page's round pictures to the name in their tooltip, or else to the next name."""
        layout, waiting = self._layout, list[Span]()
        names = {span[0]: span for span, _ in self._parts.names}
        by_text = {text: index for index, text in enumerate(self._texts) if text}
        for index, template in enumerate(layout.segments.templates):
            if template.column and template.column.path == (MESSAGES, "initials"):
                self._understood.add(index)
                if (bearer := by_text.get(template.column.header.strip())) is None:
                    waiting.append(layout.span(index))
                else:
                    self._parts.names.append((layout.span(bearer), True))
                    self._parts.belongings.append(Belonging(layout.span(index), layout.span(bearer), PERSON))
            elif waiting and (name := names.get(layout.starts[index])):
                self._parts.belongings += [Belonging(span, name, PERSON) for span in waiting]
                waiting = []


def _first_cells(fields: list[tuple[int, str]]) -> Iterator[int]:
    """Yield the cell with which each message begins, from the messages' cells and the fields that they stand in."""
    # Telegram writes the id first, and a tool may have sorted the keys.
    is_sorted = bool(fields) and fields[0][1] < "id" and any(name == "id" for _, name in fields)
    seen, last = set[str](), None
    for index, name in fields:
        is_again = name in seen and name != last and name not in _ANYWHERE
        if last is None or (name < last if is_sorted else is_again):
            seen.clear()
            yield index
        seen.add(last := name)
