"""Reads addresses of every kind, and the files that `data:` addresses hold."""

import base64
import binascii
import mimetypes
import re
from collections.abc import Iterable
from functools import partial
from urllib.parse import quote, unquote, unquote_to_bytes

from sewir.documents.formats.kinds import OFFICE
from sewir.documents.formats.markup.document import MarkupText
from sewir.documents.formats.markup.excerpt import Excerpt, Splice
from sewir.documents.formats.vocabulary import VOCABULARY
from sewir.encoding import charset_of
from sewir.structure.changes import Changes
from sewir.values import PHONE_NUMBER

_PERCENT = re.compile(r"(?i)%[c-f][0-9a-f](?:%[89ab][0-9a-f]){1,3}|%[0-9a-f]{2}")
_ABSOLUTE = re.compile(r"(?i)[a-z][a-z0-9+.-]*:|//|\\\\|www\.")
_PERSONAL = re.compile(r"(?i)(?:(mailto)|tel|sms|fax|callto):([^?]*)")
_QUERY_VALUE = re.compile(r"(?:([^=&?]*)=)?([^&?]+)")
_BETWEEN_WORDS = re.compile(r"_|(?<![0-9])-|-(?![0-9])|\+(?![0-9])|(?<=[a-z])(?=[A-Z][a-z])")
_ANCHOR = re.compile(r"[\w .:-]+")
_DENSITY = re.compile(r"@[1-4]x\.[a-z]{3,4}$")  # logo@2x.png is no e-mail address
_DATA = re.compile(r"(?is)data:([a-z0-9.+/-]*+)([^,]*+),(.*)")
_CHARSET = re.compile(r"(?i);\s*charset=[\"']?([\w-]+)")
_RESOURCE = re.compile(r"(?i)[^\s?#]+\.(?:css|m?js|woff2?|ttf|otf|eot)(?:[?#]\S*)?")
_BLANK_PICTURE = "data:image/gif;base64,R0lGODlhAQABAIAAAAAAAAAAACH5BAEAAAAALAAAAAABAAEAAAICRAEAOw=="
_MEDIA_TYPES = mimetypes.MimeTypes()
_SUFFIXES = {media_type: kind.suffixes[0] for kind, media_type in OFFICE.items()} | {"text/markdown": ".md"}


def suffix_of(media_type: str) -> str:
    """Return the file suffix for a media type, or an empty string if it tells none."""
    is_vague = media_type == "application/octet-stream"
    return "" if is_vague else _SUFFIXES.get(media_type) or _MEDIA_TYPES.guess_extension(media_type) or ""


def as_words(excerpt: Excerpt) -> Excerpt:
    """Return a file's or a field's name with spaces between its words."""
    return excerpt if "@" in excerpt.text else excerpt.decoded(_BETWEEN_WORDS, lambda _: " ")


def is_vocabulary(text: str) -> bool:
    """Tell whether a value is an address or a media type by which a format names its own parts."""
    return bool(VOCABULARY.fullmatch(text))


def is_resource(text: str) -> bool:
    """Tell whether an address is that of a stylesheet, a script or a font."""
    return bool(_RESOURCE.fullmatch(text))


def add_link(markup: MarkupText, excerpt: Excerpt, *, must_work: bool = False) -> None:
    """Add an address. That of a stylesheet or a script `must_work`, so it loses only what is hidden elsewhere."""
    excerpt = excerpt.stripped()
    if _DATA.match(excerpt.text):
        add_data(markup, excerpt)
        return
    link = excerpt.decoded(_PERCENT, unquote, partial(quote, safe="@+/:"))
    text = link.text
    if personal := _PERSONAL.match(text):
        markup.add_text(link.part(*personal.span(2)), type=None if personal[1] else PHONE_NUMBER)
        _add_query(markup, link, personal.end())
    elif text.startswith(("#", "cid:")):
        markup.add_identifiers(link.part(int(text[0] == "#"), len(text)))
    elif text == "about:blank":
        markup.add_code(link)
    elif _ABSOLUTE.match(text) and (not must_work or text.lower().startswith("file:") or "@" in _host(text)):
        markup.add_text(link, type="URL")
    else:
        address, _, fragment = text.partition("#")
        if _ANCHOR.fullmatch(fragment):
            markup.add_identifiers(link.part(len(address) + 1, len(text)))
            link = link.part(0, len(address))
        path = link.part(0, len(link.text.partition("?")[0]))
        if must_work:
            markup.add_code(path, lone_names=True)
        else:
            last = path.text.rstrip("/").rfind("/") + 1
            markup.add_identifiers(path.part(0, last))
            density = _DENSITY.search(path.text, last)
            markup.add_file_name(as_words(path.part(last, density.start() if density else len(path.text))))
        _add_query(markup, link, len(path.text), only_personal=must_work)


def add_data(markup: MarkupText, excerpt: Excerpt) -> None:
    """Add the file in a `data:` address or in bare Base64. One that can't be read is removed."""
    header = _DATA.match(excerpt.text)
    media_type, payload = (header[1].lower() or "text/plain", header[3]) if header else ("", excerpt.text)
    if not payload or excerpt.text == _BLANK_PICTURE:
        return
    data, suffix = unquote_to_bytes(payload), suffix_of(media_type) if header else ".txt"
    if not header or "base64" in header[2].lower():
        try:
            data = base64.urlsafe_b64decode(data + b"==")
        except binascii.Error:
            suffix = ""
    suffix = ".pdf" if data.startswith(b"%PDF-") else suffix
    charset, place = found[1] if header and (found := _CHARSET.search(header[2])) else "", markup.place(excerpt)
    embedded = markup.contents.embed(
        data, suffix=suffix, media_type=media_type, charset=charset, place=place, what="embedded file"
    )
    if not embedded:
        markup.replace(excerpt, _BLANK_PICTURE if media_type.startswith("image/") else "data:," if header else "")
        return

    def written(changes: Changes) -> Iterable[Splice]:
        content = embedded.written(changes)
        parameter = f";charset={label}" if charset and (label := charset_of(content)) else ""
        start = f"data:{embedded.media_type or media_type}{parameter};base64," if header else ""
        return excerpt.replaced(start + base64.b64encode(content).decode())

    markup.add_rule(written)


def _host(address: str) -> str:
    return address.partition("//")[2].partition("/")[0]


def _add_query(markup: MarkupText, link: Excerpt, start: int, *, only_personal: bool = False) -> None:
    """Add the values of a query. With `only_personal`, plain ASCII that is no e-mail address counts as code."""
    for match in _QUERY_VALUE.finditer(link.text, start):
        value = link.part(*match.span(2))
        if match[1]:
            markup.add_code(link.part(*match.span(1)))
        if only_personal and value.text.isascii() and not re.search(r"@\w+\.", value.text):
            markup.add_code(value)
        else:
            markup.add_text(as_words(value), column=markup.column(match[1]) if match[1] else None)
