"""Foreign names in a pack's own script, roughly as a newspaper would spell them."""

import re
import unicodedata
from random import Random

from sewir.packs.schema import Naming

_SOUNDS = [
    (re.compile(letters), sound)
    for letters, sound in (
        ("[^a-z ]", ""),
        ("ee|ie|(?<=[^aeiou ])y(?![aeiou])", "i"),
        ("oo|ou", "u"),
        (r"(\w)\1", r"\1"),
        ("ph", "f"),
        ("th", "t"),
        ("sch", "sh"),
        ("x", "ks"),
        ("c(?=[eiy])", "s"),
        ("ck|q|c(?!h)", "k"),
        ("(?<=i)(?=[aeou])", "y"),
        ("(?<=[aeo])i", "y"),
        ("(?<=[ae])u", "w"),
        (r"(?<=[aeiou][^aeiou ])e\b", ""),
    )
]


class Transliterator:
    def __init__(self, naming: Naming, random: Random) -> None:
        self._vowels, self._random = naming.vowels, random
        self._rows = {row[1:]: row[0] for row in reversed(naming.consonants)}
        consonants = "|".join(sorted(filter(None, self._rows), key=len, reverse=True))
        self._syllable = re.compile(f"(?=[a-z])({consonants}|)([aeiou]?)")

    def __call__(self, name: str) -> str:
        name = unicodedata.normalize("NFKD", name.lower())
        for letters, sound in _SOUNDS:
            name = letters.sub(sound, name)
        return self._syllable.sub(self._letter, name)

    def _letter(self, syllable: re.Match[str]) -> str:
        orders = [order for order, vowel in enumerate(self._vowels) if vowel == syllable[2]]
        return chr(ord(self._rows[syllable[1]]) + self._random.choice(orders)) if syllable[0] else ""
