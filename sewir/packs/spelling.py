"""Keys under which the spellings of one name are equal."""

import unicodedata
from collections.abc import Iterable

import regex

from sewir.packs.schema import Declaration, Spelling
from sewir.tokenize.normalizer import Normalizer

_LONG_LETTERS, _LONG_SOUNDS = 4, 6
_MARKS = regex.compile(r"[\p{M}']")
_SOUNDS = [
    (regex.compile(sounds), same)
    for sounds, same in (
        (r"(\w)\1", r"\1"),
        ("ph", "f"),
        ("q|ck|c(?!h)", "k"),
        ("ch(?=ael|r)", "k"),
        ("th", "t"),
        ("(?<![sc])he", "ha"),
        ("ts", "s"),
        ("ny|gn", "n"),
        ("^y?[eio]", "e"),
        ("(?<=.)[yw]", "i"),
    )
]
_INNER_VOWELS = regex.compile(r"(?<=.)[aeiou]")
_DULL_VOWELS = regex.compile(r"(?<=.)[ei]")


class _Rules:
    def __init__(self, rules: Iterable[Spelling], normalizer: Normalizer) -> None:
        self._rules = [
            (regex.compile(normalizer.expression(one.regex)), normalizer.letters(one.replacement)) for one in rules
        ]
        self._any = regex.compile(f"(?|{'|'.join(pattern.pattern for pattern, _ in self._rules)})")

    def apply(self, word: str) -> str:
        if self._any.search(word):
            for pattern, replacement in self._rules:
                word = pattern.sub(replacement, word)
        return word


class Speller:
    def __init__(self, declaration: Declaration) -> None:
        naming, normalizer = declaration.names, Normalizer([declaration.script])
        fold = normalizer.letters
        self._spellings, self._variants = _Rules(naming.spellings, normalizer), _Rules(naming.variants, normalizer)
        self._heads = tuple(self._respell(fold(head)) for head in naming.compound_heads)
        self._tails = {self._respell(fold(tail)) for tail in naming.compound_tails}
        self._loose_tails = {self._variants.apply(f"/{tail}") for tail in self._tails}
        self._latin = {
            ord(row[0]) + order: row[1:] + vowel
            for row in naming.consonants
            for order, vowel in enumerate(naming.vowels)
        }
        self._latin |= {ord(row): "a" for row in naming.consonants if len(row) == 1}
        self._latin |= {ord(row) + naming.vowels.index(""): "e" for row in naming.consonants if len(row) == 1}

    def key(self, part: str) -> str:
        """Equal for the spellings of one part of a name in this script: ገብረማርያም gives ገ/ማርያም."""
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
        """Gives what the keys of a name's variants have in common: ዓለማየሁ and አለማየው."""
        for head in filter(key.startswith, self._heads) if key.startswith(self._heads) else ():
            if (tail := self._variants.apply(f"/{key[len(head) :]}")) in self._loose_tails:
                return key[0] + tail
        return self._variants.apply(key)

    def is_compound(self, head: str, tail: str) -> bool:
        """Whether two words are one part of a name: ገብረ ማርያም."""
        return self._respell(head) in self._heads and self._respell(tail) in self._tails

    def romanize(self, word: str) -> str:
        return word.translate(self._latin)

    def is_long(self, part: str) -> bool:
        """Tells whether a part of a name can still be recognised with one letter wrong."""
        return len(part) >= _LONG_LETTERS and len(self.romanize(part)) >= _LONG_SOUNDS

    def sound(self, key: str) -> str:
        """Equal for a key and its likely spellings in other scripts: Tesfaye and ተስፋዬ."""
        if "/" in key:
            head, _, tail = key.partition("/")
            return f"{self.romanize(head)[:1]}/{self.sound(tail)}"
        sound = self.romanize(key)
        for pattern, same in _SOUNDS:
            sound = pattern.sub(same, sound)
        # Vowels are spelled freely, but few consonants alone would fit too many names.
        consonants = _INNER_VOWELS.sub("", sound)
        return consonants if len(consonants) >= 4 else _DULL_VOWELS.sub("", sound)

    def _respell(self, word: str) -> str:
        word = word.casefold()
        if not word.isalpha() or not (word.isascii() or unicodedata.is_normalized("NFKD", word)):
            word = _MARKS.sub("", unicodedata.normalize("NFKD", word)) or word
        return self._spellings.apply(word)
