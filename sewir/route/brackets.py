"""Old fonts keep letters on the keys for brackets: }hK S<K<. Tells those from markup, placeholders and code."""

import regex

MISPLACED = regex.compile(r"[{\[<>](?<=\p{Latin}.)|[}\]](?=\p{Latin})")
"""A quick test. It passes all that `stray_brackets` and `is_comparison` find."""

_DEPTH = 3
_PAIR = regex.compile(r"\{[^{}]*+\}|\[[^\[\]]*+\]|<(?!\s)[^<>]*+>")
_CODE = regex.compile(r"[;{]\s*+$|\w\([^()]*+\)|[=!]=|&&| = ")
_STRAY = regex.compile(r"[{\[](?<=\p{Latin}.)|<(?<=\p{Latin}.)(?![\w<=/-])|[}\]](?=\p{Latin})(?![a-z]{4})")
_COMPARISON = regex.compile(r"\p{Latin}[<>]\p{Latin}")


def unexplained(line: str) -> str:
    """The line with blanks in place of brackets that pair, and of all they hold. A line of code is all blank."""
    if not MISPLACED.search(line) or _CODE.search(line):
        return " " * len(line)
    for _ in range(_DEPTH):
        line = _PAIR.sub(lambda pair: " " * len(pair[0]), line)
    return line


def stray_brackets(text: str) -> int:
    """Those that open after a letter or close before one."""
    return len(_STRAY.findall(text))


def is_comparison(text: str) -> bool:
    """S<K may be noise or a formula."""
    return bool(_COMPARISON.search(text))
