"""Reads the attributes of HTML and SVG. One that is not known to be technical is read as text."""

import re
from html import escape, unescape

from sewir.documents.formats import html
from sewir.documents.formats.authors import is_author_field, is_person
from sewir.documents.formats.html import scripts
from sewir.documents.formats.markup import links, values
from sewir.documents.formats.markup.document import MarkupText
from sewir.documents.formats.markup.excerpt import REFERENCE, Excerpt
from sewir.values import PERSON

_ATTRIBUTE = re.compile(r"""([^\s/>][^\s/>=]*+)(?:\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?|([^\s>]*+)))?""", re.ASCII)
_PLAIN_NAME = re.compile(r"[a-z:@_][\w:.-]*|[A-Z][A-Z0-9:-]*", re.ASCII)
_CANDIDATE = re.compile(r"[^\s,]\S*?(?=,?(?:\s|$))")
_DESCRIPTOR = re.compile(r"[0-9.]+[wx](?:,|$)")
_TECHNICAL = re.compile(
    r"""(?:max|min)?(?:width|height|length)|v?align|(?:bg|border)?color|[av]?link|text|(?:frame)?border|face|size|clear
    |cell(?:padding|spacing)|(?:col|row)?span|rows|cols|scope|[hv]space|(?:xml:|href|src)?lang|dir|charset|media|rel
    |(?:enc)?type|method|target|role|tabindex|integrity|nonce|crossorigin|referrerpolicy|loading|decoding|sizes|as
    |autocomplete|http-equiv|property|itemprop|shape|coords|d|points|path|viewbox|preserveaspectratio|version
    |[cdfr]?[xy][12]?|r|offset|opacity|(?:gradient|pattern)?transform|(?:fill|stroke|stop|clip|font|coord)[a-z-]*""",
    re.VERBOSE,
)
_IDENTIFIERS = re.compile(
    r"id|class|name|for|form|list|headers|slot|aria-(?:labelledby|describedby|controls|owns)|[ov]:s\w+"
)
_LINKS = re.compile(r"(?:\w+:)?href|(?:low|original)?src|(?:form)?action|poster|background|cite|data|longdesc|usemap")
_FRAGMENT = re.compile(r"#[^\W\d][\w-]*")
_OFFICE_COPIES = ("o:gfxdata", "sdval", "sdnum", "x:num", "x:str", "x:fmla", "data-sheets-value", "data-sheets-formula")
"""The attributes in which office programs repeat a shape or a cell, in a form of their own."""
_SETTINGS = re.compile(
    r"(?i)viewport|generator|originator|progid|robots|referrer|theme-color|color-scheme|format-detection|content-type"
    r"|x-ua-compatible|content-(?:language|security-policy|style-type)|og:(?:type|locale)|twitter:card"
)
_REFRESH = re.compile(r"(?i)\s*[0-9.]*\s*[;,]?\s*(?:url\s*=\s*)?")


def add_attributes(markup: MarkupText, tag: str, source: Excerpt) -> dict[str, str]:
    """Add the attributes of a tag, and return their values by name."""
    found = []
    for match in _ATTRIBUTE.finditer(source.text):
        name, group = match[1].lower(), match.lastindex or 1
        if name in _OFFICE_COPIES:
            markup.replace(source.part(*match.span()))
            continue
        add_name(markup, source.part(*match.span(1)))
        if group > 1:
            value = source.part(*match.span(group), _unquoted if group == 4 else escape)
            found.append((name, value.decoded(REFERENCE, unescape) if "&" in value.text else value))
    by_name = {name: value.text for name, value in found}
    for name, value in found:
        _add_attribute(markup, tag, name, value, by_name)
    return by_name


def add_name(markup: MarkupText, name: Excerpt) -> None:
    """Add the name of a tag or an attribute. A stray quote or bracket makes names of words: <abebe@example.org>."""
    if not _PLAIN_NAME.fullmatch(name.text) and not _TECHNICAL.fullmatch(name.text.lower()):
        markup.add_text(name.part(0, len(name.text), lambda text: re.sub(r"[^\w-]", "", text) or "x"))
    elif not name.text.isalnum():
        markup.add_code(name)


def _add_attribute(markup: MarkupText, tag: str, name: str, value: Excerpt, others: dict[str, str]) -> None:
    if name == "style":
        scripts.add_style(markup, value)
    elif name.startswith("on"):
        scripts.add_script(markup, value)
    elif value.text[:11].lower() == "javascript:":
        scripts.add_script(markup, value.part(11, len(value.text)))
    elif name == "srcdoc":
        html.add_html(markup, value, is_shown=True)
    elif tag not in ("a", "area") and links.is_vocabulary(value.text):  # what a reader can follow is a link
        markup.add_code(value)
    elif name.startswith("xmlns") or _LINKS.fullmatch(name):
        is_needed = tag == "script" or re.search(r"(?i)stylesheet|preload|preconnect", others.get("rel", ""))
        links.add_link(markup, value, must_work=bool(is_needed) or name.startswith("xmlns"))
        if tag == "img" and name == "src" and not value.text.lstrip().lower().startswith(("data:", "cid:")):
            markup.contents.note(markup.place(value), "linked picture", "not read: it is no part of this file")
    elif name.endswith("srcset"):
        for candidate in _CANDIDATE.finditer(value.text):
            skipped = _DESCRIPTOR.match(candidate[0])
            links.add_link(markup, value.part(candidate.start() + (skipped.end() if skipped else 0), candidate.end()))
    elif tag == "meta" and name == "content":
        _add_meta(
            markup, value, next(filter(None, map(others.get, ("name", "property", "itemprop", "http-equiv"))), "")
        )
    elif _TECHNICAL.fullmatch(name) or (tag == "meta" and name == "name"):
        if value.text.isascii() or name == "face":
            markup.add_code(value, lone_names=value.text.startswith("url(#"))
        else:
            markup.add_text(value)
    elif _IDENTIFIERS.fullmatch(name):
        markup.add_identifiers(value)
    elif name.startswith("data-") and _FRAGMENT.fullmatch(value.text):
        links.add_link(markup, value)
    else:
        header = others.get("name") if name == "value" else name[5:] if name.startswith("data-") else None
        values.add_value(markup, value, markup.column(header) if header else None)


def _add_meta(markup: MarkupText, content: Excerpt, name: str) -> None:
    if is_author_field(name) and is_person(content.text, markup.contents.options.packs):
        markup.add_text(content, type=PERSON)
    elif _SETTINGS.fullmatch(name):
        markup.add_code(content)
    elif name.lower() == "refresh" and (delay := _REFRESH.match(content.text)):
        links.add_link(markup, content.part(delay.end(), len(content.text)))
    else:
        values.add_value(markup, content)


def _unquoted(text: str) -> str:
    return re.sub(r"[\s=`]", lambda match: f"&#{ord(match[0])};", escape(text))
