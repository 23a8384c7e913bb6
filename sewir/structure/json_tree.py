"""Parses JSON into a tree with the span of each key and value. The json module gives none, so it only validates.

tree-sitter is not used: it accepts comments, refuses 1e+5, is slower, and adds 2 MB to the install.
"""

import json
import re

from sewir.structure.trees import DEEPEST, TooDeepError, TreeNode

DECODER = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)
"""A decoder that leaves numbers as text, since Python refuses to convert a very long one."""

_TOKEN = re.compile(
    r'"(?P<string>(?:[^"\\]++|\\.)*+)"(?P<colon>\s*+:)?|-?[A-Za-z]++|(?P<number>-?[0-9][0-9.eE+-]*+)|[][{}]'
)
_OPENING = re.compile(r"\s*+[\[{]")
ESCAPE = re.compile(r"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u\w{4}|\\.")


def is_json(text: str) -> bool:
    """Tell whether a text is one valid JSON value."""
    try:
        DECODER.decode(text)
    except (ValueError, RecursionError):
        return False
    return True


def is_records(text: str) -> bool:
    """Tell whether a text is an object or a list in JSON, or has one in each line."""
    return bool(_OPENING.match(text)) and (is_json(text) or all(map(is_json, filter(str.strip, text.split("\n")))))


def parse(text: str) -> TreeNode:
    """Return a list of the values that follow one another in valid JSON."""
    siblings: list[TreeNode] = []
    around, root = [siblings], TreeNode(children=siblings, is_list=True)
    key, key_span, keys = "", None, dict[str, str]()
    for token in _TOKEN.finditer(text):
        if token[0] in ("]", "}"):
            around.pop()
            continue
        string = token["string"] or ""
        if "\\" in string:
            string = ESCAPE.sub(lambda escape: unescaped(escape[0]), string)
        if token["colon"]:
            key, key_span = keys.setdefault(string, string), token.span("string")
            continue
        around[-1].append(node := TreeNode(key, key_span))
        key, key_span = "", None
        if token[0] in ("[", "{"):
            around.append(children := list[TreeNode]())
            node.children, node.is_list = children, token[0] == "["
            if len(around) > DEEPEST + 1:
                raise TooDeepError(token.start())
        elif string or token["number"]:
            node.text, node.span = string or token[0], token.span("string" if string else "number")
    return root


def unescaped(escape: str) -> str:
    """Return the character that an escape stands for."""
    text: str = json.loads(f'"{escape}"')
    return text.encode(errors="replace").decode()
