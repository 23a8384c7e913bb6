"""Tells by its classes which field of a message a paragraph of Telegram's HTML export is."""

import re
from collections.abc import Iterator, Mapping
from functools import cache

from sewir.structure.layout import Column

MESSAGES = "messages"
"""The step of a path behind which a message's fields stand, here as in the JSON export."""

_TAG = re.compile(r'<!DOCTYPE html>|<(?P<tag>/?[a-z]+)(?P<attributes>(?: [a-z-]+="[^"<>]*+")*+)/?>')
_ATTRIBUTE = re.compile(r'([a-z-]+)="([^"]*)"')
_TECHNICAL = re.compile(
    r'(?:class|charset|rel|type|name)="[a-z0-9_ /-]*"|style="(?:[a-z-]+: [0-9]+px;? ?)*"|content="width=[a-z0-9=,. -]*"'
    r'|id="message-?[0-9]+"|href="(?:messages[0-9]*\.html)?(?:#go_to_message[0-9]+)?"|\w+="(?:css|js)/(?:style|script)\.\w+"'
    r'|on[a-z]+="(?:return )?[A-Za-z]+\([0-9]*\);?"'
)
_HEAD = 4000  # characters
_PLACES = {"media_location", "media_live_location", "media_venue"}


def is_telegram_page(text: str) -> bool:
    """Tell whether a page is a chat that Telegram has exported."""
    head = text[:_HEAD]
    return 'class="history"' in head and 'class="page_wrap"' in head and 'id="message' in head


def cells_of(text: str) -> Iterator[tuple[int, int, Column | None]]:
    """Yield the texts of a page that is given as a string, and the attributes' values that are not technical."""
    page, position = TelegramPage(), 0
    for tag in _TAG.finditer(text):
        if words := text[position : tag.start()].strip():
            yield (first := text.index(words[0], position)), first + len(words), page.column
            if page.column and page.column.path[-1].endswith("name"):
                page.column = None  # a time or a bot may follow it
        found = list(_ATTRIBUTE.finditer(text, *tag.span("attributes"))) if tag["attributes"] else []
        yield from ((*value.span(2), None) for value in found if value[2] and not _TECHNICAL.fullmatch(value[0]))
        page.track(tag["tag"] or "", {value[1]: value[2] for value in found})
        position = tag.end()
    yield position, len(text), None


class TelegramPage:
    """Follows a page's tags, and knows the column of the text that comes next."""

    def __init__(self) -> None:
        self.column: Column | None = None
        self._columns = cache(Column)
        self._around: set[str] = set()
        """The classes of the message and of its parts so far."""

    def track(self, tag: str, attributes: Mapping[str, str]) -> None:
        """Note a tag that has been read."""
        classes = set(attributes.get("class", "").split())
        self._around = classes if "message" in classes else self._around | classes
        if tag == "div":
            field = self._field(classes)
            # A reaction's initials name their bearer in a tooltip.
            header = attributes.get("title", "") if field == "initials" else ""
            self.column = self._columns(header, (MESSAGES, field)) if field else None
        elif tag == "/div":
            self.column = None

    def _field(self, classes: set[str]) -> str | None:
        around, forwarded = self._around, "forwarded_" * ("forwarded" in self._around)
        if "message" not in around:
            return None
        if "service" in around:
            return "notice"
        if "media_contact" in around and classes & {"title", "status"}:
            return "contact_name" if "title" in classes else "contact_phone"
        if around & _PLACES and (
            classes & {"description", "status"} or ("title" in classes and "media_venue" in around)
        ):
            return "address"
        fields = {"initials": "initials", "date": "date", "from_name": f"{forwarded}name", "text": f"{forwarded}text"}
        return next((field for name, field in fields.items() if name in classes), None)
