"""Reads the strings, comments and addresses in scripts and stylesheets."""

import json
import re
import sys

from sewir.documents.formats.markup import links, values
from sewir.documents.formats.markup.document import MarkupText
from sewir.documents.formats.markup.excerpt import Excerpt

_STRING = r"""(?P<quote>["'])(?P<string>(?:(?!(?P=quote))[^\\\n]|\\\r?.)*+)(?P=quote)?"""
_COMMENT = r"/\*(?P<comment>.*?)(?:\*/|\Z)"
_SCRIPT = re.compile(
    rf"""{_COMMENT}|//(?P<line>[^\r\n]*)|`(?P<template>(?:[^`\\]|\\.)*+)`?
    |(?<=[(,=:!&|?;])[ ]?/(?P<pattern>(?:[^/\\\n[]|\\.|\[(?:[^]\\\n]|\\.){{0,99}}+\]){{1,300}}+)/
    |(?:(?<![\w$])(?P<key>\w++)["']?[ ]?[:=][ ]?)?(?:{_STRING}|(?<![\w.])(?P<number>[0-9]{{9,16}})(?![\w.]))
    |(?P<words>[^\x00-\x7f](?:[^\x00-\x7f]|[ ](?=[^\x00-\x7f]))*+)""",
    re.DOTALL | re.VERBOSE,
)
_SCRIPT_ESCAPE = re.compile(r"(?s)\\(?:u[0-9a-fA-F]{4}|u\{[0-9a-fA-F]{1,6}\}|x[0-9a-fA-F]{2}|\r?.)")
_BETWEEN_EXPRESSIONS = re.compile(r"(?s)(\$\{[^{}]*\})|(?:[^$]|\$(?!\{[^{}]*\}))++")
_STYLE = re.compile(
    rf"""{_COMMENT}|(?P<fonts>(?<![\w-])(?:font|[a-z-]{{0,20}}font-family|mso-style-name)\s*+:[^;{{}}/\\@]*+)
    |(?P<import>@import\s*+)?(?:url\(\s*+(?P<url>"[^"]*+"|'[^']*+'|[^)]*+)|{_STRING})
    |(?<![\w-])(?P<author>mso-comment-author\s*+:[^;}}]*+;?)|[.\#](?P<name>[^\W\d][\w-]*+)""",
    re.DOTALL | re.VERBOSE | re.IGNORECASE,
)
_STYLE_ESCAPE = re.compile(r"(?s)\\(?:[0-9a-fA-F]{1,6}\s?|.)")
_SURROGATES = range(0xD800, 0xE000)


def add_script(markup: MarkupText, script: Excerpt) -> None:
    """Add the comments, strings and long numbers of JavaScript as values, and the rest as code."""
    position = 0
    for token in _SCRIPT.finditer(script.text):
        kind = next(
            k for k in ("comment", "line", "template", "pattern", "string", "number", "words") if token[k] is not None
        )
        markup.add_code(script.part(position, token.start(kind)))
        position, column = token.end(kind), markup.column(token["key"]) if token["key"] else None
        if kind in ("comment", "line"):
            values.add_value(markup, script.part(*token.span(kind), _in_comment), is_code=True)
        elif kind in ("number", "words"):
            markup.add_text(script.part(*token.span(kind), _as_literal), column=column)
        elif kind == "template":
            for piece in _BETWEEN_EXPRESSIONS.finditer(script.text, *token.span(kind)):
                if piece[1]:
                    with markup.nested():
                        add_script(markup, script.part(*piece.span()))
                else:
                    values.add_value(markup, _script_string(script, *piece.span()), is_code=True)
        else:
            values.add_value(markup, _script_string(script, *token.span(kind)), column, is_code=True)
    markup.add_code(script.part(position, len(script.text)))


def add_style(markup: MarkupText, style: Excerpt) -> None:
    """Add the comments, strings and addresses of CSS as values, and the rest as code."""
    position = 0
    for token in _STYLE.finditer(style.text):
        markup.add_code(style.part(position, token.start()))
        position = token.end()
        if token["comment"]:
            _add_style_comment(markup, style.part(*token.span("comment"), _in_comment))
        elif token["fonts"]:
            markup.add_code(style.part(*token.span()))
        elif token["author"]:
            markup.replace(style.part(*token.span()))
        elif token["name"]:
            markup.add_code(style.part(*token.span("name")), lone_names=True)
        elif url := token["url"]:
            quoted = int(url[0] in "\"'")
            link = _style_string(style, token.start("url") + quoted, token.end("url") - quoted, is_link=True)
            is_needed = bool(token["import"]) or links.is_resource(link.text) or links.is_vocabulary(link.text)
            links.add_link(markup, link, must_work=is_needed)
        elif token["string"] and token["import"]:
            links.add_link(markup, _style_string(style, *token.span("string"), is_link=True), must_work=True)
        elif token["string"]:
            values.add_value(markup, _style_string(style, *token.span("string")), is_code=True)
    markup.add_code(style.part(position, len(style.text)))


def _add_style_comment(markup: MarkupText, comment: Excerpt) -> None:
    # Word heads the parts of its stylesheets so.
    if not re.fullmatch(r" (?:Font|Style|List|Page) Definitions ", comment.text):
        values.add_value(markup, comment, is_code=True)


def _script_string(script: Excerpt, start: int, end: int) -> Excerpt:
    return script.part(start, end).decoded(_SCRIPT_ESCAPE, _script_character, _in_script)


def _style_string(style: Excerpt, start: int, end: int, *, is_link: bool = False) -> Excerpt:
    return style.part(start, end).decoded(_STYLE_ESCAPE, _style_character, str if is_link else _in_style)


def _script_character(escape: str) -> str:
    if escape[1] in "ux" and len(escape) > 2:
        return _character(escape[2:].strip("{}"))
    return {"n": "\n", "r": "\r", "t": "\t", "\n": "", "\r": ""}.get(escape[1], escape[1])


def _style_character(escape: str) -> str:
    return _character(escape[1:]) if escape[1] in "0123456789abcdefABCDEF" else escape[1].strip("\n")


def _character(digits: str) -> str:
    code = int(digits.strip(), 16)
    return "\ufffd" if code in _SURROGATES or code > sys.maxunicode else chr(code)


def _in_script(text: str) -> str:
    return re.sub(r"['`$<]", lambda match: f"\\u{ord(match[0]):04x}", json.dumps(text)[1:-1])


def _as_literal(text: str) -> str:
    return f'"{_in_script(text)}"'


def _in_style(text: str) -> str:
    return re.sub(r"[^\w \[\].,/-]", lambda match: f"\\{ord(match[0]):06x} ", text, flags=re.ASCII)


def _in_comment(text: str) -> str:
    return re.sub(r"[*<\r\n]", "_", text)
