r"""Reads through encodings: %40, written-out \n and \u1230, &#64;, terminal colours and the words of mail headers."""

import binascii
import codecs
import html
import re
from collections.abc import Iterator
from typing import NamedTuple

FILLER = "\u200b"
"""An invisible character, which holds the place of one that the view leaves out."""

_HEX = "[0-9A-Fa-f]"
_BYTE = re.compile(rf"(?:%(?:25){{0,2}}|\\x|=)({_HEX}{{2}})")
_ESCAPE = r"(?:\x1b|\\{1,2}(?:x1[bB]|u001[bB]|033|e)|\^\[|#033)"
_HEADER_WORD = r"=\?([A-Za-z0-9_-]{2,20})(?:\*[A-Za-z-]{2,8})?\?([BbQq])\?([!->@-~]{1,4000})\?="
_FORM_WORD = rf"(?:(?:[A-Za-z.'-]|%(?!40){_HEX}{{2}}){{1,200}}+|[0-9]{{1,20}}+)"
_KINDS = {
    "colour": rf"{_ESCAPE}(?:\[(?:[0-9]{{0,3}}[;:]){{0,12}}[0-9]{{0,3}}[mK]|\(B)",
    "cursor": rf"{_ESCAPE}\[\??(?:[0-9]{{0,3}};)?[0-9]{{0,4}}[A-Za-z]",
    "header": rf"{_HEADER_WORD}(?:\s{{1,9}}(?==\?))?",
    # Form data has + for a space, unlike an e-mail address, a key or a sum.
    "form": rf"=(?<=\w=){_FORM_WORD}(?:\+{_FORM_WORD}){{1,200}}+(?![\w@%+/=(])",
    # Ten per cent before a phone number is no tab.
    "bytes": rf"(?:%(?!(?<=[0-9]%)09)(?:25){{0,2}}{_HEX}{{2}}|\\x{_HEX}{{2}})++|=[C-F][0-9A-F](?:=[0-9A-F]{{2}})++",
    "unicode": rf"\\{{1,2}}u[dD][89abAB]{_HEX}{{2}}\\{{1,2}}u{_HEX}{{4}}|(?:\\{{1,2}}|%)u{_HEX}{{4}}|\\U000{_HEX}{{5}}",
    "backslash": r"""\\{1,2}[nrt]|\\["'/]""",
    "reference": rf"&(?:amp;){{0,2}}(?:#[0-9]{{2,7}}|#[xX]{_HEX}{{2,6}}|[A-Za-z][A-Za-z0-9]{{1,30}});",
}
_SIGNS = "\x1b\\^#=%&"
_ANY_KIND = "|".join(f"(?P<{kind}>{shape})" for kind, shape in _KINDS.items())
_ENCODED = re.compile(f"(?=[{re.escape(_SIGNS)}])(?:{_ANY_KIND})")
_HEADER = re.compile(_HEADER_WORD)
_PATH_STEP = rf"""(?<=Users)\\{{1,2}}+|\\{{1,2}}+(?![nrt](?![a-z]|[._-][a-z])|["']|u{_HEX}{{4}}|x1[bB]|033)"""
# C:\new and CORP\tigist hold no line break or tab, and a decoded space would end a link before its end.
_PATH = re.compile(
    r"(?:Users|(?<![\w\\])(?:[A-Za-z]:|\.{1,2}|[A-Z][A-Z0-9-]{1,14}|%\w{3,20}%|(?=\\\\[\w.-]{1,64}\\)"
    r"|\w{1,64}+(?=(?:\\\w{1,64}){0,8}\\(?![nrtuUxe0])\w)))"
    rf"(?:{_PATH_STEP})(?:[^\s\\\x1b]|{_PATH_STEP})*+"
)
_LINK = re.compile(  # only those that the patterns for URL find, or the values in it would be left
    r"(?:(?i:https?|ftp|file):\\?/\\?/|(?i:www)\.|\.(?:com|org|net|edu|gov|et|io|me|info|co|uk)/)"
    r"""(?:[^\s\\\x1b<>"]|\\/|\\u00(?:26|3[dD]))*+"""
)
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}


class Decoded(NamedTuple):
    """A text with its escapes read, and as long as it was: fillers follow each character that had a longer form."""

    text: str
    tails: dict[int, int]
    """Where those fillers begin, and where they end."""
    wholes: list[tuple[int, int]]
    """The spans in Base64, of which no part can be changed alone."""


class _Piece(NamedTuple):
    start: int
    end: int
    character: str
    """Empty if the piece stands for nothing."""


def decode(text: str) -> Decoded:
    """Replace every escape in a text by its character."""
    if not (any(map(text.__contains__, _SIGNS)) and _ENCODED.search(text)):
        return Decoded(text, {}, [])
    in_paths, in_links = _covered(_PATH, text) if "\\" in text else b"", _covered(_LINK, text)
    parts, tails, wholes, position = [], {}, [], 0
    for match in _ENCODED.finditer(text):
        if (in_paths if match.lastgroup == "backslash" else in_links)[match.start()]:
            continue
        if (word := _HEADER.match(text, match.start())) and word[2] in "Bb":
            wholes.append(word.span(3))
        for start, end, character in _pieces(match):
            parts += [text[position:start], character.ljust(end - start, FILLER)]
            position = end
            if character and end - start > 1:
                tails[start + 1] = end
    return Decoded("".join(parts) + text[position:], tails, wholes)


def _covered(pattern: re.Pattern[str], text: str) -> bytearray:
    covered = bytearray(len(text))
    for match in pattern.finditer(text):
        covered[match.start() : match.end()] = b"\1" * len(match[0])
    return covered


def _pieces(match: re.Match[str]) -> Iterator[_Piece]:
    written, (start, end) = match[0], match.span()
    match match.lastgroup:
        case "colour":
            yield _Piece(start, end, "")
        case "cursor":
            yield _Piece(start, end, " ")
        case "backslash":
            yield _Piece(start, end, _CONTROLS.get(written[-1], written[-1]))
        case "unicode":
            points = "".join(chr(int(digits, 16)) for digits in re.findall(f"{_HEX}+", written))
            yield _Piece(start, end, points.encode("utf-16", "surrogatepass").decode("utf-16", "replace")[0])
        case "reference":
            if len(character := html.unescape(re.sub("^&(?:amp;)+(?=.)", "&", written))) == 1:
                yield _Piece(start, end, character)
        case "bytes":
            yield from _characters(_bytes(match.string, start, end, ""), "utf-8")
        case "form":
            yield from _characters(_bytes(match.string, start + 1, end, "+"), "utf-8")
        case "header":
            yield from _header_pieces(match.string, start, end)


def _header_pieces(text: str, start: int, end: int) -> Iterator[_Piece]:
    """Decode a word of RFC 2047. One that is damaged, or in an unknown charset, is left as it is."""
    if not (word := _HEADER.match(text, start)):
        return
    (first, last), charset = word.span(3), word[1]
    try:
        b" ".decode(charset, "replace")
        data = _bytes(text, first, last, "_") if word[2] in "Qq" else _base64_bytes(word[3], first)
        characters = list(_characters(data, charset))
    except (LookupError, ValueError):
        return
    yield from (_Piece(start, first, ""), *characters, _Piece(last, end, ""))


def _bytes(text: str, start: int, end: int, space: str) -> Iterator[tuple[int, int, bytes]]:
    """Yield each byte of a span, whether it is escaped or not, with its place."""
    while start < end:
        if escape := _BYTE.match(text, start, end):
            yield start, escape.end(), bytes.fromhex(escape[1])
        else:
            yield start, start + 1, b" " if text[start] == space else text[start].encode()
        start = escape.end() if escape else start + 1


def _base64_bytes(written: str, offset: int) -> Iterator[tuple[int, int, bytes]]:
    data = binascii.a2b_base64(f"{written}==")
    bounds = [*(offset + index * 4 // 3 for index in range(len(data))), offset + len(written)]
    return ((bounds[index], bounds[index + 1], data[index : index + 1]) for index in range(len(data)))


def _characters(data: Iterator[tuple[int, int, bytes]], charset: str) -> Iterator[_Piece]:
    """Decode bytes. Those that spell no printable character are left as they are."""
    decoder, first = codecs.getincrementaldecoder(charset)("replace"), None
    for start, end, byte in data:
        first = start if first is None else first
        if character := decoder.decode(byte):
            if len(character) == 1 and character != "\ufffd" and (character >= " " or character.isspace()):
                yield _Piece(first, end, character)
            first = None
