"""Notes, threaded comments and who wrote them."""

import re
from functools import partial

from sewir.documents.formats.excel.strings import MAIN, change_rich_text, rich_text
from sewir.documents.formats.office import xml
from sewir.documents.formats.office.part import Part
from sewir.documents.formats.office.texts import Texts
from sewir.structure.changes import Change
from sewir.structure.layout import Segment

_AUTHOR = "Author"
_ACCOUNT = re.compile(r"[A-Za-z]{2,}(?:[._\\][A-Za-z]{2,}[0-9]*|[0-9]{2,})")
_THREAD = "tc={"  # not a name, but the link from a note to its thread


def read_comments(sheet: Part, texts: Texts, place: str) -> None:
    place = f"{place}, comment"
    for part in sheet.related("comments"):
        authors = set()
        for author in part.root.iter(f"{MAIN}author"):
            if not (name := author.text or "").startswith(_THREAD):
                texts.person(name, place)
                authors.add(name)
                author.text = _AUTHOR
        for holder in part.root.iter(f"{MAIN}text"):
            # Excel opens a note with its author's name, which may be an account's that no detector knows.
            name, colon, _ = rich_text(holder).partition(":")
            if name and colon and (name in authors or _ACCOUNT.fullmatch(name)):
                change_rich_text(holder, [Change(0, len(name), _AUTHOR, _AUTHOR)])
            texts.add(Segment(rich_text(holder), place, is_shown=False), partial(change_rich_text, holder))
        for element in list(part.root.iter("{*}extLst")):
            xml.remove(element)
        for element in part.root.iter(f"{MAIN}commentPr"):
            element.attrib.pop("altText", "")
    for part in sheet.related("threadedcomment"):
        for element in list(part.root.iter("{*}mentions", "{*}extLst")):
            xml.remove(element)
        for element in part.root.iter("{*}text"):
            texts.runs([element], place, is_shown=False)


def clear_persons(part: Part, texts: Texts) -> None:
    for person in part.root:
        texts.person(person.get("displayName"), "comment")
        identifier = person.get("id", "")
        person.clear()
        person.attrib.update({"displayName": _AUTHOR, "id": identifier, "userId": _AUTHOR, "providerId": "None"})
