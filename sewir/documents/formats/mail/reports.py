"""The fields of a delivery report, a read receipt or a complaint. Those of servers and message ids are dropped."""

import re
from collections.abc import Callable

from sewir.documents.formats.authors import is_person
from sewir.documents.formats.mail.headers import DATE, decoded
from sewir.documents.formats.mail.mime import Part
from sewir.documents.formats.markup.contents import Contents
from sewir.structure.changes import Changes, changed
from sewir.structure.layout import Segment
from sewir.values import PERSON

TYPES = re.compile(r"message/(?:global-)?(delivery-status|disposition-notification|feedback-report)")
"""Matches a report's media type, and gives its `report-type`."""

_Value = Callable[[Changes], str]

_RECIPIENTS = ("final-recipient", "original-recipient", "original-mail-from", "original-rcpt-to")
_DATES = ("arrival-date", "last-attempt-date", "will-retry-until")
_SETTINGS = {
    "action": r"failed|delayed|delivered|relayed|expanded",
    "status": r"[245]\.\d{1,3}\.\d{1,3}",
    "disposition": r"(?:manual|automatic)-action/MDN-sent-(?:manually|automatically); *"
    r"(?:displayed|dispatched|deleted|denied|processed)",
    "feedback-type": r"abuse|fraud|virus|other|not-spam|auth-failure",
    "version": r"\d$",
}


def read_report(part: Part, contents: Contents, place: str) -> Callable[[Changes], bytes]:
    """Offer a report's recipients and explanations, and return the function that writes its fields."""
    blocks = [
        [(name, _value(name.lower(), decoded(text, part), contents, place)) for name, text in block.headers.items()]
        for block in (Part.parse(data, part.file) for data in re.split(rb"(?:\r?\n){2,}", part.content().strip()))
    ]
    if not all(value for block in blocks for _, value in block):
        contents.note(place, "technical headers", "removed")

    def written(changes: Changes) -> bytes:
        filled = ([(name, value(changes)) for name, value in block if value] for block in blocks)
        texts = ("".join(f"{name}: {text}\n" for name, text in block if text) for block in filled)
        return "\n".join(filter(None, texts)).encode()

    return written


def _value(name: str, text: str, contents: Contents, place: str) -> _Value | None:
    if name in _SETTINGS and (setting := re.match(_SETTINGS[name], text, re.IGNORECASE)):
        return lambda _: setting[0]
    if name == "reporting-mta":  # a report must have one
        return lambda _: "dns; invalid"
    if name in _DATES and (date := DATE.match(text)):
        index = contents.offer(Segment(date[0], place, is_shown=False))
        return lambda changes: "" if changes[index] else date[0]
    if name not in (*_RECIPIENTS, "diagnostic-code", "x-display-name"):
        return None
    notation = found[0] if (found := re.match(r"(?i)(?:rfc822|utf-8|smtp|x-postfix|x-unix) *; *", text)) else ""
    words = " ".join(text.removeprefix(notation).split())
    kind = "EMAIL_ADDRESS" if name in _RECIPIENTS else PERSON if name == "x-display-name" and is_person(words) else None
    index = contents.offer(Segment(words, place, kind))
    return lambda changes: notation + " ".join(changed(words, changes[index]).split())
