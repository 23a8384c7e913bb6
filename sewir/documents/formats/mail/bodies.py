"""A message's plain text, read without the marks of quoting and wrapping."""

import re

from sewir.documents.formats.markup.draft import Draft
from sewir.documents.formats.markup.excerpt import Excerpt
from sewir.errors import InputError

_QUOTED = re.compile(r"(?:\r?\n|\A)>[> ]*+")
_FLOWED = re.compile(rf"(?<!\n--) \r?\n(?![> ]*+\r?\n)[> ]*+|{_QUOTED.pattern}")
_ENCODED = re.compile(
    r"(?m)^[> ]*+(?:-----BEGIN [A-Z ]++-----(?<!SIGNED MESSAGE-----)(?:(?!-----)[\s\S])*+(?:-----END [A-Z ]++-----)?"
    r"|begin [0-7]{3} .*+\n(?:[> ]*+[ -`]{1,62}+\r?\n)++(?:[> ]*+end)?"
    r"|(?:[A-Za-z0-9+/]{60,}+\r?\n[> ]*+){2,}+(?:[A-Za-z0-9+/=]++(?=\r?$))?)"
)
_BLANK_LINE = re.compile(r"(?<=\n)(?=[> ]*+\r?\n)")
_MESSAGE_ID = re.compile(r"(?im)^[> ]*+Message-ID:\s++(?:<|&lt;)\S+@")
_TECHNICAL_HEADER = re.compile(
    r"(?im)^[> ]*+(?:Received(?:-SPF)?|Message-ID|In-Reply-To|References|Thread-Index|Authentication-Results"
    r"|(?:DKIM|ARC|X)-[\w-]++):(?:[^\n<]|<(?!/|br\b)|\n[ \t])*+\n?"
)


def without_technical_headers(text: str) -> str:
    """Return a body without the servers' lines of a message that it quotes whole, as many bounces do."""
    blocks = _BLANK_LINE.split(text)
    return "".join(_TECHNICAL_HEADER.sub("", block) if _MESSAGE_ID.search(block) else block for block in blocks)


def add_plain(draft: Draft, *, is_flowed: bool, drops_space: bool) -> None:
    whole, position = draft.whole, 0
    if "-----BEGIN PGP MESSAGE-----" in whole.text:
        name = draft.contents.options.name
        raise InputError(f"{name} is encrypted: open it in the mail program and save a plain copy")

    def add(text: Excerpt) -> None:
        lines = text.decoded(_FLOWED if is_flowed else _QUOTED, unwrapped)
        draft.add_text(lines, is_shown=True)

    def unwrapped(mark: str) -> str:
        return "\n" if mark[0] != " " else "" if drops_space else " "

    for block in _ENCODED.finditer(whole.text):
        add(whole.part(position, block.start()))
        draft.replace(whole.part(*block.span()))
        draft.contents.note(draft.place(whole), "signature or encoded data in the text", "removed")
        position = block.end()
    add(whole.part(position, len(whole.text)))
