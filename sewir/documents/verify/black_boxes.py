"""Finds text that only looks removed: dark letters on a dark ground, in a Word document or a web page."""

import re
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from html.parser import HTMLParser
from itertools import groupby
from typing import BinaryIO, NamedTuple

from lxml import etree

from sewir.documents.verify.reader.extract import as_text
from sewir.structure.layout import Segment

_DARK = 0x38  # of 0xFF, in every channel
_STORY = re.compile(r"word/(document|header|footer|footnotes|endnotes|comments)[0-9]*\.xml")
_RULE = re.compile(r"(?<![^{}])([^{}]*+)\{([^{}]*+)\}")
_DECLARATION = re.compile(r"(?<![\w-])(color|background(?:-color)?)\s*:\s*([^;!]+)", re.IGNORECASE)
_COLOUR = re.compile(
    r"#?([0-9a-f]{6}|[0-9a-f]{3})\b|rgba?\(\s*([0-9]{1,3})\D+([0-9]{1,3})\D+([0-9]{1,3})(?:\W+1)?\s*\)"
)
_VOID = frozenset(("area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"))


def blacked_out(stream: BinaryIO, suffix: str) -> list[Segment]:
    """Return each stretch of dark text on a dark ground in a file with this suffix."""
    stream.seek(0)
    found: list[Segment] = []
    if suffix == ".docx":
        with suppress(zipfile.BadZipFile, etree.XMLSyntaxError), zipfile.ZipFile(stream) as archive:
            for story in filter(None, map(_STORY.fullmatch, archive.namelist())):
                found += _in_story(archive.read(story[0]), story[1])
    elif suffix == ".html":
        found = _in_page(as_text(stream.read()) or "")
    return [segment for segment in found if any(map(str.isalnum, segment.text))]


def _is_dark(colour: str) -> bool:
    colour = colour.strip().lower()
    if not (found := _COLOUR.match(colour)):
        return colour.startswith("black")
    digits = found[1] and (found[1] if len(found[1]) == 6 else "".join(digit * 2 for digit in found[1]))
    return max(bytes.fromhex(digits) if digits else map(int, found.groups()[1:])) <= _DARK


def _in_story(xml: bytes, story: str) -> Iterator[Segment]:
    if not re.search(rb'"black"|fill="[0-3].[0-3].[0-3]."|"solid"', xml):
        return
    root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False, no_network=True))
    for number, paragraph in enumerate(root.iter("{*}p"), 1):
        runs = (run for run in paragraph.iter("{*}r") if next(run.iterancestors("{*}p")) is paragraph)
        for is_covered, group in groupby(runs, _is_covered):
            if is_covered:
                text = "".join(piece.text or "" for run in group for piece in run.iter("{*}t"))
                yield Segment(text, f"{story}, paragraph {number}".removeprefix("document, "))


def _is_covered(run: etree._Element) -> bool:
    ink = _value(run.find("{*}rPr/{*}color"), "val") or "auto"
    is_automatic = ink == "auto"
    if highlight := _value(run.find("{*}rPr/{*}highlight"), "val").removeprefix("none"):
        return highlight == "black" and (is_automatic or _is_dark(ink))
    for owner in (run, *run.iterancestors("{*}p", "{*}tc")):
        shading = owner.find("*/{*}shd")
        is_solid = _value(shading, "val") == "solid"
        ground = _value(shading, "color").replace("auto", "black") if is_solid else _value(shading, "fill")
        if ground not in ("", "auto"):
            # Word turns automatic letters white in a dark cell or paragraph, as headings have it.
            return _is_dark(ground) and (_is_dark(ink) or (is_automatic and owner is run))
    return False


def _value(element: etree._Element | None, name: str) -> str:
    return "" if element is None else element.get(f"{{{etree.QName(element).namespace}}}{name}", "")


class _Colours(NamedTuple):
    tag: str
    has_dark_ink: bool
    has_dark_ground: bool


def _in_page(text: str) -> list[Segment]:
    rules: dict[str, str] = {}
    for sheet in re.findall(r"<style[^>]*>([^<]*)", text, re.IGNORECASE):
        for selectors, declarations in _RULE.findall(sheet):
            for selector in selectors.split(","):
                rules[selector.strip()] = f"{rules.get(selector.strip(), '')};{declarations}"
    with suppress(AssertionError):  # what the parser raises at a broken <![
        (page := _Page(rules)).feed(text)
        page.close()
    return page.found


class _Page(HTMLParser):
    """A parser that follows the colours in attributes, and in the rules for a tag, a class or an id."""

    def __init__(self, rules: Mapping[str, str]) -> None:
        super().__init__()
        self._rules, self._open_tags = rules, [_Colours("", True, False)]
        self.found: list[Segment] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        own = {key: value or "" for key, value in attrs}
        marks = [*(f".{name}" for name in own.get("class", "").split()), f"#{own.get('id')}"]
        selectors = [tag, *marks, *(tag + mark for mark in marks)]
        old = [f"{key}:{own[name]}" for name, key in (("color", "color"), ("bgcolor", "background")) if name in own]
        style = ";".join([*old, *(self._rules.get(selector, "") for selector in selectors), own.get("style", "")])
        _, ink, ground = self._open_tags[-1]
        ink = ink and tag != "a"
        for key, colour in _DECLARATION.findall(style):
            if key.lower() == "color":
                ink = _is_dark(colour) or colour.strip() == "transparent"
            elif colour.strip() not in ("transparent", "none", "inherit"):
                # On a dark page, the letters' colour is in a rule that is not understood here.
                ground = _is_dark(colour) and tag not in ("html", "body")
        if tag not in _VOID:
            self._open_tags.append(_Colours(tag, ink, ground))

    def handle_endtag(self, tag: str) -> None:
        for index in range(len(self._open_tags) - 1, max(len(self._open_tags) - 20, 0), -1):
            if self._open_tags[index].tag == tag:
                del self._open_tags[index:]
                return

    def handle_data(self, data: str) -> None:
        tag, has_dark_ink, has_dark_ground = self._open_tags[-1]
        if has_dark_ink and has_dark_ground and tag not in ("script", "style", "title"):
            self.found.append(Segment(data.strip(), f"line {self.getpos()[0]}"))
