"""Reads the bodies that are no HTML: plain text, invitations (iCalendar) and contact cards (vCard)."""

import binascii
import re
from collections.abc import Iterable, Sequence
from functools import partial

from sewir.documents.formats.authors import is_person
from sewir.documents.formats.markup.document import MarkupText
from sewir.documents.formats.markup.excerpt import Excerpt, Splice
from sewir.documents.formats.markup.links import add_link
from sewir.encoding import decode
from sewir.errors import InputError
from sewir.structure.changes import Change, changed
from sewir.values import DATE_OF_BIRTH, PERSON, PHONE_NUMBER

_QUOTED = re.compile(r"(?:\r?\n|\A)>[> ]*+")
_FLOWED = re.compile(rf"(?<!\n--) \r?\n(?![> ]*+\r?\n)[> ]*+|{_QUOTED.pattern}")
_ENCODED = re.compile(
    r"(?m)^[> ]*+(?:-----BEGIN [A-Z ]++-----(?<!SIGNED MESSAGE-----)(?:(?!-----)[\s\S])*+(?:-----END [A-Z ]++-----)?"
    r"|begin [0-7]{3} .*+\n(?:[> ]*+[ -`]{1,62}+\r?\n)++(?:[> ]*+end)?"
    r"|(?:[A-Za-z0-9+/]{60,}+\r?\n[> ]*+){2,}+(?:[A-Za-z0-9+/=]++(?=\r?$))?)"
)
_BLANK_LINE = re.compile(r"(?<=\n)(?=[> ]*+\r?\n)")
_MESSAGE_ID = re.compile(r"(?im)^[> ]*+Message-ID:\s++(?:<|&lt;)\S+@")
_TECHNICAL_HEADER = re.compile(
    r"(?im)^[> ]*+(?:Received(?:-SPF)?|Message-ID|In-Reply-To|References|Thread-Index|Authentication-Results"
    r"|(?:DKIM|ARC|X)-[\w-]++):(?:[^\n<]|<(?!/|br\b)|\n[ \t])*+\n?"
)

_LINE = re.compile(r"(?:(?i:[^\n:]*?quoted-printable)(?:[^\n]*=\r?\n)*+)?[^\n]*+(?:\n[ \t][^\n]*+)*+\n?")
_FOLD = re.compile(r"\r?\n[ \t]")
_PROPERTY = re.compile(r'(?s)(?:\w++\.)?(?P<name>[\w-]++)(?P<parameters>(?:"[^"]*+"|[^":])*+):(?P<value>.*?)\r?\n?')
_PARAMETER = re.compile(r';(?:(?P<name>[\w-]+)=)?(?P<value>(?:"[^"]*+"|[^";])*+)')
_PLAIN_PARAMETER = re.compile(
    r"(?i);(?:(?:TZID|VALUE|ROLE|PARTSTAT|RSVP|CUTYPE|RELATED|CHARSET|ENCODING)=.*"
    r"|(?:TYPE=)?(?:(?:HOME|WORK|CELL|VOICE|FAX|PREF|INTERNET|QUOTED-PRINTABLE),?)+)"
)
_SETTINGS = re.compile(
    r"BEGIN|END|VERSION|METHOD|CALSCALE|DT(?:START|END|STAMP)|DUE|DURATION|[RE]X?(?:RULE|DATE)|RECURRENCE-ID|SEQUENCE"
    r"|STATUS|TRANSP|CLASS|PRIORITY|ACTION|TRIGGER|TZ(?:ID|NAME|OFFSETFROM|OFFSETTO)"
)
_REQUIRED = ("UID", "PRODID")
_TEXTS = {
    **dict.fromkeys(("SUMMARY", "DESCRIPTION", "LOCATION", "COMMENT", "CONTACT", "NOTE", "ORG", "TITLE", "ROLE")),
    **dict.fromkeys(("FN", "N", "NICKNAME"), PERSON),
    **{"TEL": PHONE_NUMBER, "EMAIL": "EMAIL_ADDRESS", "ADR": "STREET_ADDRESS", "BDAY": DATE_OF_BIRTH, "URL": "URL"},
}
_ESCAPE = re.compile(r"\\.")
_PIECE = re.compile(r"(?:[^;\\]|\\.)++")


def without_technical_headers(text: str) -> str:
    """Return a body without the servers' lines of a message that it quotes whole, as many bounces do."""
    blocks = _BLANK_LINE.split(text)
    return "".join(_TECHNICAL_HEADER.sub("", block) if _MESSAGE_ID.search(block) else block for block in blocks)


def add_plain(markup: MarkupText, *, is_flowed: bool, drops_space: bool) -> None:
    """Add a plain body, which is read without the marks of quoting and wrapping. Encoded blocks are removed."""
    whole, position = markup.whole, 0
    if "-----BEGIN PGP MESSAGE-----" in whole.text:
        name = markup.contents.options.name
        raise InputError(f"{name} is encrypted: open it in the mail program and save a plain copy")

    def add(text: Excerpt) -> None:
        lines = text.decoded(_FLOWED if is_flowed else _QUOTED, unwrapped)
        markup.add_text(lines, is_shown=True)

    def unwrapped(mark: str) -> str:
        return "\n" if mark[0] != " " else "" if drops_space else " "

    for block in _ENCODED.finditer(whole.text):
        add(whole.part(position, block.start()))
        markup.replace(whole.part(*block.span()))
        markup.contents.note(markup.place(whole), "signature or encoded data in the text", "removed")
        position = block.end()
    add(whole.part(position, len(whole.text)))


def add_card(markup: MarkupText) -> None:
    """Add an invitation or a contact card. A property that is not known here is removed."""
    dropped = False
    for written in _LINE.finditer(markup.whole.text):
        line = markup.whole.part(*written.span()).decoded(_FOLD, lambda _: "")
        found = _PROPERTY.fullmatch(line.text)
        if line.text.strip() and not (found and _add_property(markup, line, found)):
            markup.replace(line)
            dropped = True
    if dropped:
        markup.contents.note(markup.place(markup.whole), "pictures and other fields of a card or invitation", "removed")


def _add_property(markup: MarkupText, line: Excerpt, found: re.Match[str]) -> bool:
    """Add a property of a card, and tell whether it is a known one."""
    name, value = found["name"].upper(), line.part(*found.span("value"))
    if _SETTINGS.fullmatch(name) and value.text.isascii():
        markup.add_code(value)
    elif name in _REQUIRED:
        markup.replace(value, f"removed-{value.origin()}")
    elif name in ("ATTENDEE", "ORGANIZER"):
        add_link(markup, value)
    elif name not in _TEXTS:
        return False
    else:
        is_quoted = "QUOTED-PRINTABLE" in found["parameters"].upper()
        for piece in _PIECE.finditer(value.text) if name in ("N", "ADR") else re.finditer(r"(?s).+", value.text):
            _add_text(markup, value.part(*piece.span()), _TEXTS[name], is_quoted=is_quoted)
    for parameter in _PARAMETER.finditer(line.text, *found.span("parameters")):
        if (parameter["name"] or "").upper() == "CN":
            person, text = line.part(*parameter.span("value")), parameter["value"].strip('"')
            writer = partial(_in_quotes, person, text)
            kind = PERSON if is_person(text, markup.contents.options.packs) else None
            markup.add_text(Excerpt(text), type=kind, writer=writer)
        elif not _PLAIN_PARAMETER.fullmatch(parameter[0]):
            markup.replace(line.part(*parameter.span()))
    return True


def _add_text(markup: MarkupText, value: Excerpt, kind: str | None, *, is_quoted: bool) -> None:
    if not is_quoted:
        markup.add_text(value.decoded(_ESCAPE, _unescaped, _escaped), type=kind, is_shown=True)
        return
    text = decode(binascii.a2b_qp(value.text.encode()), markup.contents.options.name).text

    def writer(changes: Sequence[Change]) -> Iterable[Splice]:
        return value.replaced("".join(f"={byte:02X}" for byte in changed(text, changes).encode()))

    markup.add_text(Excerpt(text), type=kind, is_shown=True, writer=writer)


def _in_quotes(value: Excerpt, text: str, changes: Sequence[Change]) -> Iterable[Splice]:
    return value.replaced('"{}"'.format(re.sub(r'["\r\n]', "'", changed(text, changes))))


def _unescaped(escape: str) -> str:
    return "\n" if escape[1] in "nN" else escape[1]


def _escaped(text: str) -> str:
    return re.sub(r"[\\;,]", r"\\\g<0>", text).replace("\n", "\\n")
