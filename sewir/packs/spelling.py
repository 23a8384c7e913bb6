"""Computes keys under which the spellings of one name are equal."""

import unicodedata
from collections.abc import Iterable
from functools import cache

import regex

from sewir.packs.schema import Declaration
from sewir.region import REGION
from sewir.tokenize.normalizer import Normalizer, is_plain

_LONG_LETTERS, _LONG_SOUNDS = 4, 6
_MARKS = regex.compile(r"[\p{M}']")
_MANY_WORDS = 8
_SEES_LINE_ENDS = regex.compile(r"\[\^|\\[AZzWsDPXRn]|\(\?[a-z]*s")


class _Rules:
    """Replacements by regular expressions, which are applied to a word in turn."""

    def __init__(self, rules: Iterable[tuple[str, str]]) -> None:
        self._rules = [(regex.compile(source, regex.MULTILINE), new) for source, new in rules]
        self._any = regex.compile(f"(?|{'|'.join(pattern.pattern for pattern, _ in self._rules)})", regex.MULTILINE)

    def apply(self, word: str) -> str:
        if self._any.search(word):
            for pattern, replacement in self._rules:
                word = pattern.sub(replacement, word)
        return word

    def apply_all(self, words: list[str]) -> list[str]:
        """Apply the rules to many words as the lines of one text, unless a rule could see past a line's end."""
        if len(words) < _MANY_WORDS or _SEES_LINE_ENDS.search(self._any.pattern):
            return list(map(self.apply, words))
        return self.apply("\n".join(words)).split("\n")


_WITHOUT_VOWELS = _Rules([(r"(?<=.)[aeiou]", "")])
_WITHOUT_DULL_VOWELS = _Rules([(r"(?<=.)[ei]", "")])


@cache
def _sound_rules() -> _Rules:
    return _Rules(REGION.sounds.items())


class Speller:
    """Applies a pack's spelling rules to the parts of names."""

    def __init__(self, declaration: Declaration) -> None:
        naming, normalizer = declaration.names, Normalizer([declaration.script])
        fold = normalizer.letters
        self._spellings, self._variants = (
            _Rules((normalizer.expression(rule.regex), fold(rule.replacement)) for rule in rules)
            for rules in (naming.spellings, naming.variants)
        )
        self._heads = tuple(self._respell(fold(head)) for head in naming.compound_heads)
        self._tails = {self._respell(fold(tail)) for tail in naming.compound_tails}
        self._loose_tails = {self._variants.apply(f"/{tail}") for tail in self._tails}
        self._romanized = {
            ord(row[0]) + order: row[1:] + vowel
            for row in naming.consonants
            for order, vowel in enumerate(naming.vowels)
        }
        self._romanized |= {ord(row): "a" for row in naming.consonants if len(row) == 1}
        self._romanized |= {ord(row) + naming.vowels.index(""): "e" for row in naming.consonants if len(row) == 1}

    def key(self, part: str) -> str:
        """Return the key that the spellings of a part of a name share in this script: ገብረማርያም gives ገ/ማርያም.

        Keyed pseudonyms are drawn from it, so it must not change.
        """
        if not part.isalpha():
            head, slash, tail = part.replace(".", "/").partition("/")
            if slash and head and tail:
                return f"{head[0].lower()}/{self._respell(tail)}"
            part = part.replace("-", "")
        key = self._respell(part)
        if key.startswith(self._heads):
            for head in self._heads:
                if key.startswith(head) and key[len(head) :] in self._tails:
                    return f"{key[0]}/{key[len(head) :]}"
        return key

    def loose(self, key: str) -> str:
        """Return what the keys of a name's variants have in common, such as ዓለማየሁ and አለማየው."""
        for head in filter(key.startswith, self._heads) if key.startswith(self._heads) else ():
            if (tail := self._variants.apply(f"/{key[len(head) :]}")) in self._loose_tails:
                return key[0] + tail
        return self._variants.apply(key)

    def loose_keys(self, parts: list[str]) -> list[str]:
        """Return `loose(key(part))` for many parts, far faster than one by one."""
        keys = self.keys(parts)
        loose = self._variants.apply_all(keys)
        return [self.loose(key) if key.startswith(self._heads) else same for key, same in zip(keys, loose, strict=True)]

    def keys(self, parts: list[str]) -> list[str]:
        """Return `key(part)` for many parts, far faster than one by one."""
        are_plain = is_plain("".join(parts))
        return [
            key
            if part.isalpha() and not key.startswith(self._heads) and (are_plain or is_plain(part))
            else self.key(part)
            for part, key in zip(parts, self._spellings.apply_all(parts), strict=True)
        ]

    def is_head(self, word: str) -> bool:
        """Tell whether a word may begin a compound name, as ገብረ does."""
        return self._respell(word) in self._heads

    def is_compound(self, head: str, tail: str) -> bool:
        """Tell whether two words are one part of a name, as ገብረ ማርያም is."""
        return self.is_head(head) and self._respell(tail) in self._tails

    def romanize(self, word: str) -> str:
        """Write a word in the letters a to z, by the consonants and vowels that the pack declares."""
        return word.translate(self._romanized)

    def is_long(self, part: str) -> bool:
        """Tell whether a part of a name can still be recognised with one letter wrong."""
        return len(part) >= _LONG_LETTERS and len(self.romanize(part)) >= _LONG_SOUNDS

    def sound(self, key: str) -> str:
        """Return what a key shares with its likely spellings in other scripts, such as Tesfaye and ተስፋዬ."""
        return self.sounds([key])[0]

    def sounds(self, keys: list[str]) -> list[str]:
        """Return `sound(key)` for many keys."""
        sounds = _sound_rules().apply_all([self.romanize(key.rpartition("/")[2]) for key in keys])
        # Vowels are spelled freely, but few consonants alone would fit too many names.
        forms = zip(keys, _WITHOUT_VOWELS.apply_all(sounds), _WITHOUT_DULL_VOWELS.apply_all(sounds), strict=True)
        return [self._initials(key) + (consonants if len(consonants) >= 4 else more) for key, consonants, more in forms]

    def _initials(self, key: str) -> str:
        return "".join(f"{self.romanize(head)[:1]}/" for head in key.split("/")[:-1]) if "/" in key else ""

    def _respell(self, word: str) -> str:
        word = word.casefold()
        if not word.isalpha() or not (word.isascii() or unicodedata.is_normalized("NFKD", word)):
            word = _MARKS.sub("", unicodedata.normalize("NFKD", word)) or word
        return self._spellings.apply(word)
