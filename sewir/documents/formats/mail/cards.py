"""Invitations (iCalendar) and contact cards (vCard). A property that is not known here is dropped."""

import binascii
import re
from collections.abc import Iterable, Sequence
from functools import partial

from sewir.documents.formats.authors import is_person
from sewir.documents.formats.markup.charsets import decode_declared
from sewir.documents.formats.markup.draft import Draft
from sewir.documents.formats.markup.excerpt import Excerpt, Splice
from sewir.documents.formats.markup.links import add_link
from sewir.structure.changes import Change, changed
from sewir.values import DATE_OF_BIRTH, PERSON, PHONE_NUMBER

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


def add_card(draft: Draft) -> None:
    dropped = False
    for written in _LINE.finditer(draft.whole.text):
        line = draft.whole.part(*written.span()).decoded(_FOLD, lambda _: "")
        found = _PROPERTY.fullmatch(line.text)
        if line.text.strip() and not (found and _add_property(draft, line, found)):
            draft.replace(line)
            dropped = True
    if dropped:
        draft.contents.note(draft.place(draft.whole), "pictures and other fields of a card or invitation", "removed")


def _add_property(draft: Draft, line: Excerpt, found: re.Match[str]) -> bool:
    name, value = found["name"].upper(), line.part(*found.span("value"))
    if _SETTINGS.fullmatch(name) and value.text.isascii():
        draft.add_code(value)
    elif name in _REQUIRED:
        draft.replace(value, f"removed-{value.origin()}")
    elif name in ("ATTENDEE", "ORGANIZER"):
        add_link(draft, value)
    elif name not in _TEXTS:
        return False
    else:
        is_quoted = "QUOTED-PRINTABLE" in found["parameters"].upper()
        for piece in _PIECE.finditer(value.text) if name in ("N", "ADR") else re.finditer(r"(?s).+", value.text):
            _add_text(draft, value.part(*piece.span()), _TEXTS[name], is_quoted=is_quoted)
    for parameter in _PARAMETER.finditer(line.text, *found.span("parameters")):
        if (parameter["name"] or "").upper() == "CN":
            person, text = line.part(*parameter.span("value")), parameter["value"].strip('"')
            writer = partial(_in_quotes, person, text)
            draft.add_text(Excerpt(text), type=PERSON if is_person(text) else None, writer=writer)
        elif not _PLAIN_PARAMETER.fullmatch(parameter[0]):
            draft.replace(line.part(*parameter.span()))
    return True


def _add_text(draft: Draft, value: Excerpt, kind: str | None, *, is_quoted: bool) -> None:
    if not is_quoted:
        draft.add_text(value.decoded(_ESCAPE, _unescaped, _escaped), type=kind, is_shown=True)
        return
    text = decode_declared(binascii.a2b_qp(value.text.encode()), None, draft.contents.options.name).text

    def writer(changes: Sequence[Change]) -> Iterable[Splice]:
        return value.replaced("".join(f"={byte:02X}" for byte in changed(text, changes).encode()))

    draft.add_text(Excerpt(text), type=kind, is_shown=True, writer=writer)


def _in_quotes(value: Excerpt, text: str, changes: Sequence[Change]) -> Iterable[Splice]:
    return value.replaced('"{}"'.format(re.sub(r'["\r\n]', "'", changed(text, changes))))


def _unescaped(escape: str) -> str:
    return "\n" if escape[1] in "nN" else escape[1]


def _escaped(text: str) -> str:
    return re.sub(r"[\\;,]", r"\\\g<0>", text).replace("\n", "\\n")
