"""Tells by its classes which field of a message a paragraph of Telegram's HTML export is."""

from collections.abc import Mapping
from functools import cache

from sewir.structure.layout import Column
from sewir.structure.telegram import MESSAGES

_HEAD = 4000  # characters
_PLACES = {"media_location", "media_live_location", "media_venue"}


def is_telegram_page(text: str) -> bool:
    """Tell whether a page is a chat that Telegram has exported."""
    head = text[:_HEAD]
    return 'class="history"' in head and 'class="page_wrap"' in head and 'id="message' in head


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
