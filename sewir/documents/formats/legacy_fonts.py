"""Decodes text in legacy fonts, which are older than Unicode and draw other letters than their codes say.

The tables are in the packs' `fonts.yaml`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import regex

from sewir.config import Format, Phrase, Regex, Settings, Words, folder_of, load_yaml
from sewir.errors import UnsupportedLanguageError

_FONTS_FILE = "fonts.yaml"
_WINDOWS = {code: bytes([code]).decode("cp1252", "ignore") or chr(code) for code in range(0x20, 0x100)}
# Word stores the codes of a symbol font from F000 on.
_AS_TYPED = _WINDOWS | {0xF000 + code: letter for code, letter in _WINDOWS.items()}
_HIGH_CODE = re.compile(f"[{''.join(_WINDOWS[code] for code in range(0x80, 0x100) if code != 0xA0)}]")
_UNICODE = regex.compile(r"\p{Lo}{2}")
_TYPOGRAPHY = re.compile("[‘’“”«»–—…•]")
_ASCII_LETTER = re.compile("[A-Za-z]")
_ASCII_WORD = re.compile(r"[(\"]?(?:[A-Z]?[a-z]+|[\d/.,-]*)[).,:;\"]{0,2}")
_AS_WRITTEN = (
    r"(?<![\w.+-])[A-Za-z0-9.+_-]{1,64}@[a-z0-9-]{1,63}(?:\.[a-z]{2,12}){1,4}\b|(?<=[0-9])[-/.,:](?=[0-9])"
    r"|[0-9]{3,}"  # a numeral font draws units for these codes, and no number has three units in a row
)


class _Table(Settings):
    names: Regex
    codes: Words


class _Fonts(Settings):
    format: Format
    unicode_font: Phrase
    unicode: Regex
    without_table: tuple[Regex, ...] = ()
    suspect_in_pdf: Regex | None = None
    tables: tuple[_Table, ...] = ()


@dataclass(frozen=True, eq=False)
class LegacyFont:
    """A legacy font, with the table from its codes to the letters that it draws."""

    unicode_font: str
    """The font that replacements and converted text are set in."""
    codes: tuple[str, ...] = ()

    def is_used_for(self, text: str) -> bool:
        """Tell whether a text is really typed in this font's codes.

        A style may name a legacy font for text in Unicode or in plain ASCII prose, typed where the font was missing.
        """
        text = text.translate(_AS_TYPED)
        if _UNICODE.search(text) and not _HIGH_CODE.search(_TYPOGRAPHY.sub("", text)):
            return False
        if _HIGH_CODE.search(text):
            return True
        if not _ASCII_LETTER.search(text):
            return bool(self.codes) and text.isascii()
        return not self.codes or not _is_ascii_prose(text)

    def letters(self, text: str) -> Iterator[tuple[int, str]]:
        """Yield each letter that a reader sees, with the offset of its first code."""
        for match in self._sequence.finditer(text.translate(_AS_TYPED)):
            if match["plain"] or match[0] not in self._table:
                yield from enumerate(match[0], match.start())
            else:
                yield match.start(), self._table[match[0]]

    @cached_property
    def _table(self) -> dict[str, str]:
        entries = (entry.split("=") for entry in self.codes)
        return {"".join(chr(int(code, 16)) for code in codes.split("+")): letter for codes, letter in entries}

    @cached_property
    def _sequence(self) -> re.Pattern[str]:
        longer = sorted((codes for codes in self._table if len(codes) > 1), key=len, reverse=True)
        return re.compile("|".join([f"(?P<plain>{_AS_WRITTEN})", *map(re.escape, longer), "."]), re.DOTALL)


@lru_cache(maxsize=1024)
def legacy_font(name: str) -> LegacyFont | None:
    """Return the legacy font of a name, if it is one. It has no `codes` if no pack has a table for it."""
    key = re.sub("[^a-z0-9]", "", name.lower())
    for fonts in _declared():
        if not regex.match(fonts.unicode, key):
            if table := next((table for table in fonts.tables if regex.match(table.names, key)), None):
                return _font(fonts.unicode_font, table.codes)
            if any(regex.match(names, key) for names in fonts.without_table):
                return _font(fonts.unicode_font, ())
    return None


def decode(text: str, font_name: str, file_name: str) -> list[tuple[int, str]] | None:
    """Return the letters that a legacy font shows for a text, each with the offset of its first code.

    Return None if the text is not typed in a legacy font. Raise if it is, and no pack has that font's codes.
    """
    font = legacy_font(font_name)
    if not font or not font.is_used_for(text):
        return None
    if not font.codes:
        raise refusal(file_name, font_name)
    return list(font.letters(text))


def is_suspect_in_pdf(font_name: str) -> bool:
    """Tell whether the name of a PDF's font suggests a legacy font."""
    patterns = filter(None, (fonts.suspect_in_pdf for fonts in _declared()))
    return any(regex.search(pattern, font_name, regex.IGNORECASE) for pattern in patterns)


def refusal(file_name: str, font_name: str) -> UnsupportedLanguageError:
    """Return the error for a file that has text in a legacy font without a table."""
    shown = "".join(filter(str.isprintable, font_name))[:31]  # the longest name that Office takes
    return UnsupportedLanguageError(
        f'{file_name} has text in the font "{shown}", which is older than Unicode and whose codes are not known, so '
        "names would be missed: convert the document to Unicode"
    )


def share_of_high_codes(text: str) -> float:
    """Return the share of a text's codes that lie above ASCII. Legacy fonts use many, and ordinary text has few."""
    return len(_HIGH_CODE.findall(text)) / max(1, len("".join(text.split())))


def _is_ascii_prose(text: str) -> bool:
    letters, words = _ASCII_LETTER.findall(text), [word for word in text.split() if _ASCII_LETTER.search(word)]
    vowels = sum(letter in "aeiouAEIOU" for letter in letters)
    plain = sum(bool(_ASCII_WORD.fullmatch(word)) for word in words)
    return len(letters) >= 8 and vowels >= 0.3 * len(letters) and plain >= 0.8 * len(words)


_font = cache(LegacyFont)


@cache
def _declared() -> list[_Fonts]:
    return [load_yaml(path, _Fonts) for path in sorted(folder_of("sewir.langs").glob(f"*/{_FONTS_FILE}"))]
