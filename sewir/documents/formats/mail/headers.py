"""Reads the headers of a message and the fields of a delivery report, a read receipt or a complaint.

Those that a reader needs are kept. The rest tell of servers, accounts and keys, and are dropped.
"""

import re
from collections.abc import Callable
from email.errors import HeaderParseError
from email.header import Header, decode_header
from email.utils import quote

from sewir.documents.formats.authors import is_person
from sewir.documents.formats.mail.mime import MailPart
from sewir.documents.formats.markup.document import FileContents
from sewir.structure.changes import Changes, changed
from sewir.structure.layout import Segment
from sewir.values import PERSON

_Value = Callable[[Changes], str]

_ADDRESSES = ("from", "sender", "reply-to", "to", "cc", "bcc")
_TEXTS = ("subject", "comments", "keywords")
_SETTINGS = {
    "importance": r"low|normal|high",
    "priority": r"normal|(?:non-)?urgent",
    "x-priority": r"[1-5](?: \((?:normal|high|low)(?:est)?\))?",
    "sensitivity": r"personal|private|company-confidential",
    "content-language": r"[a-z]{2}(?:-[a-z]{2})?",
}
DATE = re.compile(r"(?:[A-Z][a-z]{2}, *)?\d\d? [A-Z][a-z]{2} \d{2,4} [\d:]{4,8}(?: [+-]\d{4}| [A-Z]{2,3}\b)?", re.ASCII)
_ENCODED_WORD = r"=\?[^?\s]++\?[bBqQ]\?[^?]*+\?="
_ENCODED_WORDS = re.compile(rf"{_ENCODED_WORD}(?:\s*+{_ENCODED_WORD})*+")
_ADDRESS = re.compile(r"[\w.+'=-]+@[\w.-]+", re.ASCII)
_MAILBOX = re.compile(rf"""(?:{_ENCODED_WORD}|"(?:[^"\\]|\\.)*+"?|<[^<>]*+>|\([^()]*+\)|[^,;])++""")

REPORT_TYPES = re.compile(r"message/(?:global-)?(delivery-status|disposition-notification|feedback-report)")
"""The media types of reports. The first group is the `report-type`."""
_RECIPIENTS = ("final-recipient", "original-recipient", "original-mail-from", "original-rcpt-to")
_DATES = ("arrival-date", "last-attempt-date", "will-retry-until")
_REPORT_SETTINGS = {
    "action": r"failed|delayed|delivered|relayed|expanded",
    "status": r"[245]\.\d{1,3}\.\d{1,3}",
    "disposition": r"(?:manual|automatic)-action/MDN-sent-(?:manually|automatically); *"
    r"(?:displayed|dispatched|deleted|denied|processed)",
    "feedback-type": r"abuse|fraud|virus|other|not-spam|auth-failure",
    "version": r"\d$",
}


class MailHeaders:
    """The headers of one message."""

    def __init__(self, message: MailPart, contents: FileContents, place: str) -> None:
        self._message, self._contents, self._place = message, contents, place
        self._values: list[tuple[str, _Value]] = []
        dropped = 0
        for name, value in message.headers.items():
            if kept := self._read(name.lower(), value):
                self._values.append((name, kept))
            else:
                dropped += not name.lower().startswith(("content-", "mime-version"))
        if dropped:
            contents.note(place, "technical headers", "removed")

    def written(self, changes: Changes) -> bytes:
        """Return the lines of the headers that stay."""
        return "".join(f"{name}: {text}\n" for name, value in self._values if (text := value(changes))).encode()

    def _read(self, name: str, value: str) -> _Value | None:
        """Add a header's text, and return the function that writes its value, or None if it is dropped."""
        if name in _ADDRESSES:
            mailboxes = [self._mailbox(*pair) for pair in map(_name_and_address, _MAILBOX.findall(value)) if pair]
            return lambda changes: ",\n ".join(filter(None, (mailbox(changes) for mailbox in mailboxes)))
        if name in _TEXTS:
            index = self._add_segment(text := decoded(value, self._message))
            return lambda changes: _encoded(changed(text, changes[index]), name)
        if name == "date" and (date := DATE.match(value)):
            index = self._add_segment(date[0])
            return lambda changes: "" if changes[index] else date[0]
        return (lambda _: value) if name in _SETTINGS and re.fullmatch(_SETTINGS[name], value, re.I | re.A) else None

    def _mailbox(self, name: str, address: str) -> _Value:
        name, address = decoded(name, self._message).strip("' "), decoded(address, self._message)
        if "@" not in address:
            name, address = name or address, ""
        name_index = self._add_segment(name, PERSON if is_person(name, self._contents.options.packs) else None)
        address_index = self._add_segment(address, "EMAIL_ADDRESS")

        def written(changes: Changes) -> str:
            shown, own = _phrase(changed(name, changes[name_index])), changes[address_index]
            if not address:
                return shown and f"{shown} :;"
            if not _ADDRESS.fullmatch(target := changed(address, own)):
                target = f"{own[0].identifier if own and own[0].token.isascii() else 'address'}@invalid"
            return f"{shown} <{target}>" if shown else target

        return written

    def _add_segment(self, text: str, kind: str | None = None) -> int:
        return self._contents.add_segment(Segment(text, self._place, kind))


def decoded(value: str, part: MailPart) -> str:
    """Return a header's value with its encoded words (RFC 2047) decoded."""

    def decode(words: re.Match[str]) -> str:
        try:
            pieces = decode_header(words[0])
        except (HeaderParseError, ValueError):
            raise part.damaged("a header's encoded words are broken") from None
        return "".join(
            data if isinstance(data, str) else part.decode(data, charset and charset.partition("*")[0]).text
            for data, charset in pieces
        )

    return _ENCODED_WORDS.sub(decode, value)


def _name_and_address(written: str) -> tuple[str, str] | None:
    """Split a mailbox alike in every Python version, which `getaddresses` does not for malformed ones."""
    written = re.sub(r'^[^"<>@=()]*:', "", written).strip()
    if bracketed := re.fullmatch(r"(.*)<([^<>]*)>[^<>]*", written):
        name, address = bracketed.groups()
    elif commented := re.fullmatch(r"([^\s()]+)\s*\((.*)\)", written):
        address, name = commented.groups()
    else:
        name, address = "", written
    name = re.sub(r'\\(.)|"', lambda match: match[1] or "", name)
    return (name, address.strip('" ')) if written else None


def _is_plain(text: str) -> bool:
    return text.isascii() and text.isprintable() and "=?" not in text


def _encoded(text: str, name: str) -> str:
    text = " ".join(text.splitlines())
    return Header(text, "us-ascii" if text.isascii() and text.isprintable() else "utf-8", header_name=name).encode()


def _phrase(name: str) -> str:
    """Return a display name as a header writes it."""
    name = " ".join(name.split())
    # Python's parser puts a space between two encoded words of a name, so there is one, however long.
    return name and (f'"{quote(name)}"' if _is_plain(name) else Header(name, "utf-8").encode(maxlinelen=900))


def read_report(part: MailPart, contents: FileContents, place: str) -> Callable[[Changes], bytes]:
    """Add a report's recipients and explanations, and return the function that writes its fields."""
    blocks = [
        [
            (name, _report_field(name.lower(), decoded(text, part), contents, place))
            for name, text in block.headers.items()
        ]
        for block in (MailPart.parse(data, part.file) for data in re.split(rb"(?:\r?\n){2,}", part.content().strip()))
    ]
    if not all(value for block in blocks for _, value in block):
        contents.note(place, "technical headers", "removed")

    def written(changes: Changes) -> bytes:
        filled = ([(name, value(changes)) for name, value in block if value] for block in blocks)
        texts = ("".join(f"{name}: {text}\n" for name, text in block if text) for block in filled)
        return "\n".join(filter(None, texts)).encode()

    return written


def _report_field(name: str, text: str, contents: FileContents, place: str) -> _Value | None:
    """Add a field's text, and return the function that writes its value, or None if it is dropped."""
    if name in _REPORT_SETTINGS and (setting := re.match(_REPORT_SETTINGS[name], text, re.IGNORECASE)):
        return lambda _: setting[0]
    if name == "reporting-mta":  # a report must have one
        return lambda _: "dns; invalid"
    if name in _DATES and (date := DATE.match(text)):
        index = contents.add_segment(Segment(date[0], place, is_shown=False))
        return lambda changes: "" if changes[index] else date[0]
    if name not in (*_RECIPIENTS, "diagnostic-code", "x-display-name"):
        return None
    notation = found[0] if (found := re.match(r"(?i)(?:rfc822|utf-8|smtp|x-postfix|x-unix) *; *", text)) else ""
    words = " ".join(text.removeprefix(notation).split())
    is_name = name == "x-display-name" and is_person(words, contents.options.packs)
    kind = "EMAIL_ADDRESS" if name in _RECIPIENTS else PERSON if is_name else None
    index = contents.add_segment(Segment(words, place, kind))
    return lambda changes: notation + " ".join(changed(words, changes[index]).split())
