"""Parses XML into a tree with the span of each name and value. Expat gives none, so it only validates.

tree-sitter is not used: it accepts XML that is not well-formed, is slower, and adds 2 MB to the install.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NoReturn
from xml.parsers import expat

from sewir.structure.trees import DEEPEST, TooDeepError, TreeNode

_QUOTED = r""""[^"]*+"|'[^']*+'"""
TOKEN = re.compile(
    r"<!--(?P<comment>.*?)-->|<!\[CDATA\[(?P<literal>.*?)\]\]>|<\?[^\s?]++(?P<instruction>.*?)\?>"
    rf"""|<!(?P<declaration>(?:[^"'>\[]++|{_QUOTED})*+)(?:\[|>)"""
    rf"""|<(?P<end>/?)(?P<tag>[^\s/>]++)(?P<attributes>(?:[^"'>/]++|{_QUOTED})*+)(?P<empty>/?)>|(?P<text>[^<]++)""",
    re.DOTALL | re.ASCII,
)
REFERENCE = re.compile(r"&[^\s&;]++;")
_ATTRIBUTE = re.compile(rf"([^\s=]++)\s*+=\s*+({_QUOTED})", re.ASCII)
_LITERAL = re.compile(_QUOTED)
_XML_DECLARATION = re.compile(r"<\?xml\s")
_NAMESPACE = re.compile(r"""\sxmlns\s*+=\s*+["'][^"']""")
_OPENING = re.compile(r"\s*+<")
_PARAGRAPH = re.compile(r"p|para|paragraph")
_FORMATTING = re.compile(r"[abiu]|em|strong|span|su[bp]|font|mark|hi|emph|emphasis|bold|italic|content")


class EntityError(ValueError):
    """The text declares an entity, which is never resolved."""


@dataclass(slots=True, repr=False)
class XmlTree:
    """The tree of an XML text, and the spans of all else that it holds."""

    root: TreeNode = field(default_factory=TreeNode)
    names: list[tuple[int, int]] = field(default_factory=list)
    """The names of elements and attributes, without their prefixes."""
    has_schema: bool = False
    """Whether the outermost element is in a namespace, so that a schema has given the names."""
    vocabulary: list[tuple[int, int]] = field(default_factory=list)
    """The addresses of namespaces and of the DTD."""
    comments: list[tuple[int, int]] = field(default_factory=list)
    """Comments, processing instructions, and the defaults that a DTD gives attributes."""
    literals: list[tuple[int, int]] = field(default_factory=list)
    """The content of CDATA sections."""
    attributes: set[TreeNode] = field(default_factory=set)
    """The nodes whose value stands between quotes."""
    paragraphs: set[TreeNode] = field(default_factory=set)
    """The nodes whose text runs across tags."""
    repeats: set[TreeNode] = field(default_factory=set)
    """The nodes whose text is also a part of a paragraph's."""


@dataclass(slots=True, repr=False)
class _Element:
    node: TreeNode
    start: int
    attributes: list[TreeNode]
    elements: list[TreeNode] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)


def check(text: str, *, is_whole: bool = True) -> None:
    """Raise `expat.ExpatError` unless a text is well-formed XML, or its beginning. No entity is ever resolved."""

    def refuse(*_: object) -> NoReturn:
        raise EntityError

    parser = expat.ParserCreate()
    parser.EntityDeclHandler = refuse
    # Programs put blank lines before the declaration. They go behind it, so that lines keep their numbers.
    text = re.sub(r"\A(\s++)(<\?xml\s[^>]*+>)", r"\2\1", text)
    # Expat refuses many scripts' letters in names, though XML 1.0 allows them, so it gets ASCII in their place.
    parser.Parse(text.encode("ascii", "backslashreplace").replace(b"\\", b"x").decode(), is_whole)


def is_xml(text: str, *, is_whole: bool = True) -> bool:
    """Tell whether a text is well-formed XML, or its beginning. One that declares entities counts too."""
    if not _OPENING.match(text):
        return False
    try:
        check(text, is_whole=is_whole)
    except EntityError:
        return True
    except expat.ExpatError:
        return False
    return True


def parse(text: str) -> XmlTree:
    """Return the tree of a text that has passed `check`."""
    tree = XmlTree()
    around = [_Element(tree.root, 0, [])]
    for token in TOKEN.finditer(text):
        if token["tag"]:
            key = _name(tree, token, "tag")
            if not token["end"]:
                if len(around) == 1:
                    tree.has_schema = ":" in token["tag"] or bool(_NAMESPACE.search(token["attributes"]))
                around[-1].elements.append(node := TreeNode(key))
                around.append(_Element(node, token.end(), list(_attributes(tree, token))))
                if len(around) > DEEPEST + 1:
                    raise TooDeepError(token.start())
            if token["end"] or token["empty"]:
                _close(tree, around.pop(), token.start())
        elif token["text"]:
            around[-1].texts.append(html.unescape(token["text"]))
        elif token["literal"]:
            around[-1].texts.append(token["literal"])
            tree.literals.append(token.span("literal"))
        elif token["declaration"]:
            spans = tree.comments if token["declaration"].startswith("ATTLIST") else tree.vocabulary
            spans += (_unquoted(literal.span()) for literal in _LITERAL.finditer(text, *token.span("declaration")))
        elif token.lastgroup in ("comment", "instruction") and not _XML_DECLARATION.match(token[0]):
            tree.comments.append(token.span(token.lastgroup))
    tree.root.children = around[0].elements
    return tree


def _name(tree: XmlTree, match: re.Match[str], group: int | str) -> str:
    name, end = match[group].rpartition(":")[2], match.end(group)
    tree.names.append((end - len(name), end))
    return name


def _unquoted(span: tuple[int, int]) -> tuple[int, int]:
    return span[0] + 1, span[1] - 1


def _attributes(tree: XmlTree, tag: re.Match[str]) -> Iterator[TreeNode]:
    for match in _ATTRIBUTE.finditer(tag.string, *tag.span("attributes")):
        if match[1].partition(":")[0] == "xmlns" or match[1] in ("xsi:type", "xsi:nil", "xml:lang", "xml:space"):
            tree.vocabulary.append(_unquoted(match.span(2)))
        else:
            node = TreeNode(_name(tree, match, 1), text=html.unescape(match[2][1:-1]), span=_unquoted(match.span(2)))
            tree.attributes.add(node)
            yield node


def _close(tree: XmlTree, element: _Element, end: int) -> None:
    """Give a finished element its value and its children."""
    node, attributes, elements = element.node, element.attributes, element.elements
    text = "".join(element.texts).strip()
    if text or (elements and _PARAGRAPH.fullmatch(node.key)):
        value = TreeNode() if attributes or elements else node
        value.text, value.span = text, (element.start, end)
        if value is not node:
            node.children = [*attributes, value, *elements]
        if elements:
            tree.paragraphs.add(value)
            for child in elements:
                _note_repeats(tree, child, child.key)
    elif not elements and [attribute.key for attribute in attributes] == ["value"]:  # as FHIR writes every value
        node.text, node.span = attributes[0].text, attributes[0].span
        tree.attributes.add(node)
    else:
        node.children = [*attributes, *elements]
        node.is_list = len(elements) > 1 and len({child.key for child in elements}) == 1


def _note_repeats(tree: XmlTree, node: TreeNode, tag: str) -> None:
    """Mark an element inside a paragraph to be read alone too, under its name, unless it is only formatting."""
    if node.span and node not in tree.attributes:
        if node in tree.paragraphs or _FORMATTING.fullmatch(tag):
            node.span = None
        else:
            tree.repeats.add(node)
    for child in node.children:
        _note_repeats(tree, child, child.key or tag)
