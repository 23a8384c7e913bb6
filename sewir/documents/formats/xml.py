"""Reads XML. Outside the edits, the output is the input byte for byte."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import attrgetter
from typing import BinaryIO
from xml.parsers import expat

from sewir.documents.formats.html import decode_page, encode_page, read_page
from sewir.documents.formats.markup import values
from sewir.documents.formats.markup.document import FileContents, MarkupFile, MarkupText
from sewir.documents.formats.markup.excerpt import Excerpt, ExcerptBuilder, Splice
from sewir.documents.formats.source import ReadOptions
from sewir.encoding import DecodedText
from sewir.errors import DetectionError, InputError
from sewir.structure import xml_tree
from sewir.structure.trees import DEEPEST, TooDeepError, fields_of

_OTHER_ENCODING = re.compile(r"""(?i)\A(\s*<\?xml\s[^>]*?encoding\s*=\s*["'])(?!utf-8)[\w.:-]+""")
_escape = partial(html.escape, quote=False)


def read(stream: BinaryIO, options: ReadOptions) -> MarkupFile:
    """Read an XML file. The names of its elements and attributes are the labels of their values."""
    file = read_page(stream, options.name)
    if file.encoding == "ascii" and not _OTHER_ENCODING.match(file.text):
        file = replace(file, encoding="utf-8")  # unlike a page, XML that declares nothing is in UTF-8
    markup = MarkupText(file.text, FileContents(options))
    tree = _parsed(markup)
    whole, keys = markup.whole, values.KeyRenamer(markup, attrgetter("identifier"), "_")
    for name in (whole.part(*span) for span in tree.names):
        if tree.has_schema and name.text.isascii() and name.text.isalnum():
            markup.add_code(name)  # the models would take many for persons: rtept, BookgDt
        else:
            keys.add(name)
    content = _Content(whole.text, whole, literals=tree.literals, is_unicode=file.encoding.startswith("utf"))
    for field in fields_of(tree.root):
        if (span := field.node.span) and field.node in tree.attributes:
            value = whole.part(*span, html.escape).decoded(xml_tree.REFERENCE, html.unescape)
            values.add_field(markup, value, field, is_shown=True)
        elif span:
            values.add_field(markup, _text_of(content, span), field, is_shown=field.node not in tree.repeats)
    for span in tree.vocabulary:
        markup.add_code(whole.part(*span))
    for span in tree.comments:
        values.add_value(markup, whole.part(*span, _escape_comment))
    return MarkupFile(markup, partial(_encoded, file))


def as_printed(data: bytes) -> str:
    """Return the text of an XML file for printing in UTF-8, with a declaration that says so."""
    return _OTHER_ENCODING.sub(r"\1UTF-8", decode_page(data, "the written file").text)


@dataclass(frozen=True, slots=True, eq=False)
class _Content(Excerpt):
    """The whole text, in which a replacement is escaped as its place needs."""

    literals: Sequence[tuple[int, int]] = ()
    is_unicode: bool = True
    """False if other letters than ASCII's may need references, which a CDATA section can't hold."""

    def splices(self, start: int, end: int, replacement: str) -> Iterator[Splice]:
        index = bisect_right(self.literals, start, key=lambda span: span[0]) - 1
        if index < 0 or self.literals[index][1] < end:
            yield Splice(start, end, _escape(replacement))
        elif "]]>" in replacement or not (self.is_unicode or replacement.isascii()):
            yield Splice(start, end, f"]]>{_escape(replacement)}<![CDATA[")
        else:
            yield Splice(start, end, replacement)


def _parsed(markup: MarkupText) -> xml_tree.XmlTree:
    """Return the tree of a text, or raise an `InputError` that says where it is not well-formed."""
    name, text = markup.contents.options.name, markup.whole.text
    try:
        xml_tree.check(text)
        return xml_tree.parse(text)
    except expat.ExpatError as error:
        raise InputError(
            f"{name}, line {error.lineno}: this is not well-formed XML ({expat.ErrorString(error.code)}): "
            "repair that line, or rename the file to .txt"
        ) from None
    except xml_tree.EntityError:
        raise InputError(f"{name} declares XML entities, which are never resolved: write their text in place") from None
    except TooDeepError as error:
        place = markup.place(markup.whole, error.offset)
        raise InputError(f"{name}, {place}: the XML is nested more than {DEEPEST} deep: flatten it") from None


def _text_of(content: Excerpt, span: tuple[int, int]) -> Excerpt:
    """Return an element's content as it reads, across CDATA sections, comments and tags."""
    if "<" not in (plain := content.part(*span)).text:
        return plain.decoded(xml_tree.REFERENCE, html.unescape) if "&" in plain.text else plain
    builder, tag_count = ExcerptBuilder(content), 0
    for token in xml_tree.TOKEN.finditer(content.text, *span):
        if token["tag"]:
            tag_count += 2 if token["empty"] else 1
        elif text := token["text"] or token["literal"]:
            # One tag may stand inside a word. A line break, or an end and a start, stand between two.
            if (tag_count > 1 and not text[0].islower()) or (
                tag_count and text[0].isupper() and builder.last.islower()
            ):
                builder.add(token.start(), token.start(), " " * (builder.last.isalnum() and text[0].isalnum()))
            if token["text"]:
                builder.add_decoded(*token.span(), xml_tree.REFERENCE, html.unescape)
            else:
                builder.add(*token.span("literal"))
            tag_count = 0
    return builder.joined()


def _escape_comment(text: str) -> str:
    """Escape a replacement so that it can't end a comment, an instruction or a quoted default."""
    return re.sub(r"(?<![^-])-|-\Z", "_", html.escape(text))


def _encoded(file: DecodedText, text: str) -> bytes:
    if not xml_tree.is_xml(text):
        raise DetectionError("a replacement would break the XML, so the result was not kept: choose another style")
    return encode_page(file, text)
