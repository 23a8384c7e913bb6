"""Makes the keys of terms. A source's value and a text's phrase get the same key if they are spellings of one term."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate

import regex

from sewir.link.given import is_title
from sewir.link.names import Parts, joined_parts
from sewir.packs.pack import Pack
from sewir.text.dates import Date, date_finder
from sewir.text.keys import word_key
from sewir.text.router import Router

LONGEST = 12  # words of a term; a longer value is read as a text

_SPREADSHEET_NUMBER = regex.compile(
    r"^(?![0-9]{3}(?![0-9]))0+(?=[0-9])|[.,](?=[0-9]{3}(?![0-9]))|[.,]0{1,2}$|(?<=[.,][0-9])0$"
)
_ASIDE = regex.compile(r"\([^()]*\)")
_VOWEL = regex.compile(r"[a-z]*")


def key_of_word(word: str) -> str:
    """Return a word's key, which is empty for a mark. Zeros and commas that spreadsheets add or drop are ignored."""
    return word_key(_SPREADSHEET_NUMBER.sub("", word).replace(",", ".") if word[0].isdecimal() else word)


def key_of_part(part: str) -> str:
    """Return the key of one part of a name."""
    return f"name:{part}"


def key_of_name(parts: Sequence[str]) -> str:
    """Return the key of a name of several parts."""
    return f"person:{' '.join(parts)}"


def year_keys(date: Date) -> list[str]:
    """Return the key of a date's year, if it has one. A year is the same term as its number."""
    return [str(date.year)] if date.year else []


def day_and_month_keys(date: Date) -> list[str]:
    """Return the keys of a whole date, of its month with its year, and of its day with its month."""
    year, month, day = date
    parts = dict.fromkeys([(year, month, day), (year, month, 0), (0, month, day)])
    return [f"date:{y}-{m}-{d}" for y, m, d in parts if m and (y or d)]


class TermVocabulary:
    """The small words, endings and synonyms by which the packs read terms."""

    def __init__(self, router: Router) -> None:
        self.router, packs = router, router.packs
        self.dates = date_finder(tuple(packs))
        self._small = {word for pack in packs for word in pack.lexicon.fold(pack.term_words.small_words)}
        self._particles = {word for pack in packs for word in pack.lexicon.particles}
        self._endings: dict[str, list[str]] = defaultdict(list)
        for ending, letters in (pair for pack in packs for pair in _endings(pack)):
            self._endings[ending].append(letters)
        self._ending_sizes = sorted(set(map(len, self._endings)))
        self._synonyms: dict[str, str] = {}
        self.listed: set[str] = set()
        """The countries, demonyms and places that have synonyms."""
        self.openings: set[str] = set()
        """The keys of the first words of those that have several."""
        for synonyms in (synonyms for pack in packs for synonyms in pack.term_words.synonyms):
            spellings = [self.word_keys(phrase) for phrase in synonyms]
            self._synonyms |= {"".join(keys): "".join(spellings[0]) for keys in spellings[1:]}
            self.listed.update(map("".join, spellings))
            self.openings.update(opening for keys in spellings for opening in accumulate(keys[:-1]))

    def word_keys(self, phrase: str) -> list[str]:
        """Return the keys of a phrase's words, without the small words at its ends."""
        words = [word for word in self.router.tokenizer.words(phrase.replace("-", " ")) if word_key(word)]
        inner = [position for position, word in enumerate(words) if not self.is_small(word)]
        return [key_of_word(word) for word in words[inner[0] : inner[-1] + 1]] if inner else []

    def is_small(self, word: str) -> bool:
        """Tell whether a word, as written, is one with which no term begins or ends. US is none, but us is."""
        return word.lower() in self._small and not (len(word) == 2 and word.isupper())

    def canonical(self, key: str) -> str:
        """Return the key that an index holds for all of a term's synonyms: that of Germany for Germans."""
        return next(filter(None, map(self._synonyms.get, (key, *self.stems(key)))), key)

    def stems(self, key: str) -> list[str]:
        """Return a key without each of the endings that it may have."""
        sizes = [size for size in self._ending_sizes if key[-size:] in self._endings]
        stems = [key[:-size] + letters for size in sizes for letters in self._endings[key[-size:]]]
        return [stem for stem in stems if len(stem) > (2 if stem.isascii() else 1)]

    def name_parts(self, name: str) -> Parts:
        """Return the keys of a name's parts, with the given name first and without titles."""
        last, _, first = _ASIDE.sub(" ", name).partition(",")
        words = self.router.tokenizer.words(f"{first} {last}" if len(last.split()) == 1 else last)
        words = [word.lower() for word in words]
        while len(words) > 1 and (words[0] == "." or is_title(words[0], self.router)):
            del words[0]
        return tuple(pack.speller.key(word) for word, pack in joined_parts(words, self.router))

    def may_be_name_part(self, word: str) -> bool:
        """Tell whether a word says anything as a part of a name. Initials and particles do not."""
        return len(word) > 1 and word not in self._small and word not in self._particles


def _endings(pack: Pack) -> Iterator[tuple[str, str]]:
    """Yield each ending with what the stem has in its place. An ending may change the stem's last vowel."""
    naming = pack.declaration.names
    orders = {vowel: order for order, vowel in enumerate(naming.vowels)}
    for ending in sorted(pack.lexicon.fold(pack.term_words.endings)):
        rest = _VOWEL.sub("", ending, count=1)
        if (vowel := ending.removesuffix(rest)) and vowel in orders:
            for row in naming.consonants:
                yield chr(ord(row[0]) + orders[vowel]) + rest, chr(ord(row[0]) + orders[""])
        else:
            yield ending.partition(">")[::2]
