"""The headers that a reader needs. The rest tell of servers, accounts and keys, and are dropped."""

import re
from collections.abc import Callable
from email.errors import HeaderParseError
from email.header import Header, decode_header
from email.utils import quote

from sewir.documents.formats.authors import is_person
from sewir.documents.formats.mail.mime import Part
from sewir.documents.formats.markup.charsets import decode_declared
from sewir.documents.formats.markup.contents import Contents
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


class Headers:
    """Of one message."""

    def __init__(self, message: Part, contents: Contents, place: str) -> None:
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
        if name in _ADDRESSES:
            mailboxes = [self._mailbox(*pair) for written in _MAILBOX.findall(value) for pair in _mailboxes(written)]
            return lambda changes: ",\n ".join(filter(None, (mailbox(changes) for mailbox in mailboxes)))
        if name in _TEXTS:
            index = self._offer(text := decoded(value, self._message))
            return lambda changes: _encoded(changed(text, changes[index]), name)
        if name == "date" and (date := DATE.match(value)):
            index = self._offer(date[0])
            return lambda changes: "" if changes[index] else date[0]
        return (lambda _: value) if name in _SETTINGS and re.fullmatch(_SETTINGS[name], value, re.I | re.A) else None

    def _mailbox(self, name: str, address: str) -> _Value:
        name, address = decoded(name, self._message).strip("' "), decoded(address, self._message)
        if "@" not in address:
            name, address = name or address, ""
        name_index = self._offer(name, PERSON if is_person(name) else None)
        address_index = self._offer(address, "EMAIL_ADDRESS")

        def written(changes: Changes) -> str:
            shown, own = _phrase(changed(name, changes[name_index])), changes[address_index]
            if not address:
                return shown and f"{shown} :;"
            if not _ADDRESS.fullmatch(target := changed(address, own)):
                target = f"{own[0].token.strip('[]').lower() if own and own[0].token.isascii() else 'address'}@invalid"
            return f"{shown} <{target}>" if shown else target

        return written

    def _offer(self, text: str, kind: str | None = None) -> int:
        return self._contents.offer(Segment(text, self._place, kind))


def decoded(value: str, part: Part) -> str:
    def decode(words: re.Match[str]) -> str:
        try:
            pieces = decode_header(words[0])
        except (HeaderParseError, ValueError):
            raise part.damaged("a header's encoded words are broken") from None
        return "".join(
            data
            if isinstance(data, str)
            else decode_declared(data, charset and charset.partition("*")[0], part.file).text
            for data, charset in pieces
        )

    return _ENCODED_WORDS.sub(decode, value)


def _mailboxes(written: str) -> list[tuple[str, str]]:
    """The same in every Python version, which `getaddresses` is not for the malformed ones that people type."""
    written = re.sub(r'^[^"<>@=()]*:', "", written).strip()
    if bracketed := re.fullmatch(r"(.*)<([^<>]*)>[^<>]*", written):
        name, address = bracketed.groups()
    elif commented := re.fullmatch(r"([^\s()]+)\s*\((.*)\)", written):
        address, name = commented.groups()
    else:
        name, address = "", written
    name = re.sub(r'\\(.)|"', lambda match: match[1] or "", name)
    return [(name, address.strip('" '))] if written else []


def _is_plain(text: str) -> bool:
    return text.isascii() and text.isprintable() and "=?" not in text


def _encoded(text: str, name: str) -> str:
    text = " ".join(text.splitlines())
    return Header(text, "us-ascii" if text.isascii() and text.isprintable() else "utf-8", header_name=name).encode()


def _phrase(name: str) -> str:
    name = " ".join(name.split())
    # Python's parser puts a space between two encoded words of a name, so there is one, however long.
    return name and (f'"{quote(name)}"' if _is_plain(name) else Header(name, "utf-8").encode(maxlinelen=900))
