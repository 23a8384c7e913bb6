"""Draws the identifier's examples: a few neighbouring words each, with names and letter case varied."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from random import Random

import regex

from sewir.corpora import find_files, read_raw
from sewir.corpora.files import read_names
from sewir.packs.pack import Pack
from sewir.packs.registry import load_packs
from sewir.text.router import AUTO, Router
from sewir.training.language_id.recipe import LanguageRecipe, Spellings, Texts

Example = list[str]
_Cases = dict[Callable[[str], str], float]

_MOST_WORDS = 6
_WITH_NAMES, _OPENING, _MIXED, _DOUBLED, _PREFIX_APART = 0.25, 0.2, 0.3, 0.03, 0.3
_CASES: _Cases = {str: 0.78, str.lower: 0.1, str.title: 0.07, str.upper: 0.05}
_LIST_CASES: _Cases = {str: 0.55, str.lower: 0.25, str.upper: 0.2}


class ExampleDrawer:
    """Makes the examples of all classes, as folded words."""

    def __init__(self, recipe: LanguageRecipe, corpora: Path) -> None:
        self._recipe, self._corpora, self._random = recipe, corpora, Random(recipe.seed)
        self._router = Router(load_packs(), AUTO)
        self._examples: dict[str, list[Example]] = {}
        self._names: dict[Pack | None, list[list[str]]] = defaultdict(list)
        for path in find_files(corpora, recipe.names):
            words = self._words(" ".join(read_names(path)))
            self._names[self._router.owner(words[len(words) // 2])].append(words)

    def draw(self) -> list[list[Example]]:
        """Gives the examples of each of the recipe's classes, in its order."""
        for language in self._recipe.classes:
            self._examples[language.code] = [words for texts in language.texts for words in self._from_texts(texts)]
        return [
            [
                *map(self._varied, self._examples[language.code]),
                *(self._name_list() for _ in range(language.name_lists)),
            ]
            for language in self._recipe.classes
        ]

    def _from_texts(self, texts: Texts) -> Iterator[Example]:
        random, paths = self._random, find_files(self._corpora, texts.files)
        count, pack = texts.examples // len(paths), load_packs().get(texts.romanize or "")
        romanizer = pack and _Romanizer(pack, self._recipe.spellings, random)
        for path in paths:
            lines = self._lines(path, texts, count)
            if texts.has_names and (names := _capitalised(lines)):
                self._names[self._router.owner(names[0])].append(names)
            distinct = sorted({word for line in lines for word in line if not word[0].isupper()})
            for line in random.choices(lines, list(map(len, lines)), k=count):
                size = self._size()
                first = random.randint(0, max(len(line) - size, 0))
                words = random.choices(distinct, k=size) if texts.rare_words else line[first : first + size]
                if romanizer:
                    words = self._words(" ".join(map(romanizer.romanize, words))) or words
                if texts.mixed_with and random.random() < _MIXED:
                    words += random.choice(self._examples[texts.mixed_with])[: size // 3]
                yield words

    def _lines(self, path: Path, texts: Texts, count: int) -> list[Example]:
        """Up to `count` lines, each with only its words in the file's main script."""
        having, without = regex.compile(texts.having), regex.compile(texts.without)
        lines = [line for line in read_raw(path) if having.search(line) and not without.search(line)]
        worded = list(map(self._words, self._random.sample(lines, min(count, len(lines)))))
        owners = [self._router.owner(line[0]) for line in worded if line]
        script = max(self._router.packs, key=owners.count).letter
        return [words for line in worded if (words := list(filter(script.match, line)))]

    def _varied(self, words: Example) -> Example:
        names = self._names[self._router.owner(words[0])]
        if names and self._random.random() < _WITH_NAMES:
            words = words + self._random.choices(self._random.choice(names), k=self._random.randint(1, 3))
        if self._random.random() < _OPENING:
            words = [words[0][0].upper() + words[0][1:], *words[1:]]
        return self._cased(words, _CASES)

    def _name_list(self) -> Example:
        names = self._random.choice([names for lists in self._names.values() for names in lists])
        return self._cased(self._random.choices(names, k=self._size()), _LIST_CASES)

    def _cased(self, words: Example, cases: _Cases) -> Example:
        return list(map(self._random.choices(list(cases), list(cases.values()))[0], words))

    def _size(self) -> int:
        return self._random.randint(1, _MOST_WORDS)

    def _words(self, text: str) -> list[str]:
        return [word for word in self._router.tokenizer.words(text) if word[0].isalpha()]


def _capitalised(lines: list[Example]) -> list[str]:
    """The words that have a capital inside a sentence, and never a small letter."""
    small = {word for line in lines for word in line if word.islower()}
    pairs = (pair for line in lines for pair in pairwise(line))
    return sorted({word for before, word in pairs if before.islower() and word.istitle() and word.lower() not in small})


class _Romanizer:
    """Spells a word in Latin letters as people do in chats: differently each time."""

    def __init__(self, pack: Pack, spellings: Spellings, random: Random) -> None:
        self._random, self._prefixes = random, pack.lexicon.bare_prefixes
        self._choices = {
            chr(ord(row[0]) + order): (spellings.consonants.get(row[1:], (row[1:],)), vowels)
            for row in pack.declaration.names.consonants
            for order, vowels in enumerate(spellings.orders)
        }
        self._bare_vowels = {letter: pack.speller.romanize(letter) for letter in self._choices}

    def romanize(self, word: str) -> str:
        if word[0] in self._prefixes and len(word) > 3 and self._random.random() < _PREFIX_APART:
            return f"{self._syllable(word[0])} {self.romanize(word[1:])}"
        return "".join(map(self._syllable, word))

    def _syllable(self, letter: str) -> str:
        if letter not in self._choices:
            return letter if letter.isascii() else ""
        consonant, vowel = map(self._random.choice, self._choices[letter])
        if not consonant:
            return self._bare_vowels[letter]
        return consonant[0] * (self._random.random() < _DOUBLED) + consonant + vowel.strip("_")
