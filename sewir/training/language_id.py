"""Training of the language identifier, by `python -m sewir.training.language_id RECIPE CORPORA`."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from random import Random

import numpy as np
import regex
import typer
from numpy.typing import NDArray
from pydantic import NonNegativeInt, PositiveInt

from sewir.config import Format, Phrase, Regex, Settings, Words, load_yaml
from sewir.corpora import find_files, read_raw
from sewir.corpora.files import read_names
from sewir.models.language_id import (
    BUCKETS,
    MODEL_FILE,
    MOST_EVIDENCE,
    LanguageLabel,
    bounded,
    features,
    save_identifier,
)
from sewir.models.manifest import Credit
from sewir.packs.pack import Pack, load_packs
from sewir.text.router import AUTO, Router

_Words = list[str]
_Cases = dict[Callable[[str], str], float]

_MOST_WORDS = 6
_WITH_NAMES, _OPENING, _MIXED, _DOUBLED, _PREFIX_APART = 0.25, 0.2, 0.3, 0.03, 0.3
_CASES: _Cases = {str: 0.78, str.lower: 0.1, str.title: 0.07, str.upper: 0.05}
_LIST_CASES: _Cases = {str: 0.55, str.lower: 0.25, str.upper: 0.2}

_BATCH, _LEARNING_RATE, _FIRST_SQUARES = 256, 0.15, 1.0
_ALONE = 0.5
_DROPOUT = 0.1  # of subwords, so that a word in a new spelling still counts


class LanguageTexts(Settings):
    """Files from which examples of a class are drawn, equally many from each."""

    files: tuple[str, ...]
    examples: PositiveInt
    having: Regex = "."
    without: Regex = "(?!)"
    """A line is used if it matches `having` and doesn't match `without`."""
    rare_words: bool = False
    """Whether to draw each distinct word equally often, which teaches that jargon is no other language."""
    has_names: bool = False
    """Whether the words with capitals serve as further names."""
    romanize: str | None = None
    """The code of the pack whose letters are to be written in Latin ones."""
    mixed_with: str | None = None
    """An earlier class, some of whose words are mixed in."""


class LanguageClass(Settings):
    """A language, or text that is in none."""

    code: Phrase
    name: Phrase
    foreign: bool = True
    texts: tuple[LanguageTexts, ...]
    name_lists: NonNegativeInt = 0
    """How many further examples are lists of names."""


class RomanSpellings(Settings):
    """The ways to type each consonant in Latin letters, and the vowel of each order of a row."""

    consonants: dict[str, Words]
    orders: tuple[Words, ...]


class LanguageRecipe(Settings):
    """The language identifier's recipe.yaml, which says which texts each class is learned from."""

    format: Format
    seed: int = 1
    epochs: PositiveInt = 3
    classes: tuple[LanguageClass, ...]
    names: tuple[str, ...]
    spellings: RomanSpellings
    credits: tuple[Credit, ...] = ()


class _ExampleDrawer:
    """Draws examples of a few neighbouring words each, with names and letter case varied."""

    def __init__(self, recipe: LanguageRecipe, corpora: Path) -> None:
        self._recipe, self._corpora, self._random = recipe, corpora, Random(recipe.seed)
        self._router = Router(load_packs(), AUTO)
        self._examples: dict[str, list[_Words]] = {}
        self._names: dict[str | None, list[list[str]]] = defaultdict(list)
        for path in find_files(corpora, recipe.names):
            words = self._words(" ".join(read_names(path)))
            self._names[self._script_of(words[len(words) // 2])].append(words)

    def draw(self) -> list[list[_Words]]:
        """Return the examples of each of the recipe's classes, in its order."""
        for language in self._recipe.classes:
            self._examples[language.code] = [words for texts in language.texts for words in self._from_texts(texts)]
        return [
            [
                *map(self._varied, self._examples[language.code]),
                *(self._name_list() for _ in range(language.name_lists)),
            ]
            for language in self._recipe.classes
        ]

    def _from_texts(self, texts: LanguageTexts) -> Iterator[_Words]:
        random, paths = self._random, find_files(self._corpora, texts.files)
        count, pack = texts.examples // len(paths), load_packs().get(texts.romanize or "")
        romanizer = pack and _Romanizer(pack, self._recipe.spellings, random)
        for path in paths:
            lines = self._lines(path, texts, count)
            if texts.has_names and (names := _capitalised(lines)):
                self._names[self._script_of(names[0])].append(names)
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

    def _lines(self, path: Path, texts: LanguageTexts, count: int) -> list[_Words]:
        """Return up to `count` lines, each with only its words in the file's main script."""
        having, without = regex.compile(texts.having), regex.compile(texts.without)
        lines = [line for line in read_raw(path) if having.search(line) and not without.search(line)]
        worded = list(map(self._words, self._random.sample(lines, min(count, len(lines)))))
        scripts = [self._script_of(line[0]) for line in worded if line]
        main = max((pack.script.name for pack in self._router.packs), key=scripts.count)
        return [words for line in worded if (words := [word for word in line if self._script_of(word) == main])]

    def _varied(self, words: _Words) -> _Words:
        names = self._names[self._script_of(words[0])]
        if names and self._random.random() < _WITH_NAMES:
            words = words + self._random.choices(self._random.choice(names), k=self._random.randint(1, 3))
        if self._random.random() < _OPENING:
            words = [words[0][0].upper() + words[0][1:], *words[1:]]
        return self._cased(words, _CASES)

    def _name_list(self) -> _Words:
        names = self._random.choice([names for lists in self._names.values() for names in lists])
        return self._cased(self._random.choices(names, k=self._size()), _LIST_CASES)

    def _cased(self, words: _Words, cases: _Cases) -> _Words:
        return list(map(self._random.choices(list(cases), list(cases.values()))[0], words))

    def _script_of(self, word: str) -> str | None:
        return next((pack.script.name for pack in self._router.packs if pack.letter.match(word)), None)

    def _size(self) -> int:
        return self._random.randint(1, _MOST_WORDS)

    def _words(self, text: str) -> list[str]:
        return [word for word in self._router.tokenizer.words(text) if word[0].isalpha()]


def _capitalised(lines: list[_Words]) -> list[str]:
    """Return the words that are capitalised inside a sentence, and never occur in lower case."""
    small = {word for line in lines for word in line if word.islower()}
    pairs = (pair for line in lines for pair in pairwise(line))
    return sorted({word for before, word in pairs if before.islower() and word.istitle() and word.lower() not in small})


class _Romanizer:
    """Spells a word in Latin letters as people do in chats: differently each time."""

    def __init__(self, pack: Pack, spellings: RomanSpellings, random: Random) -> None:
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


def train(recipe: Path, corpora: Path) -> None:
    """Train the language identifier, and write its weights beside the recipe."""
    settings = load_yaml(recipe, LanguageRecipe)
    weights = _fit(_ExampleDrawer(settings, corpora).draw(), settings.epochs, np.random.default_rng(settings.seed))
    languages = [LanguageLabel(language.code, language.name, language.foreign) for language in settings.classes]
    (path := recipe.parent / MODEL_FILE).parent.mkdir(exist_ok=True)
    save_identifier(path, weights, languages)


def _fit(by_class: Sequence[Sequence[_Words]], epochs: int, random: np.random.Generator) -> NDArray[np.float32]:
    """Fit the weights by softmax regression with AdaGrad."""
    examples = [example for examples in by_class for example in examples]
    targets = np.eye(len(by_class), dtype=np.float32).repeat(list(map(len, by_class)), axis=0)
    weights = np.zeros((BUCKETS, len(by_class)), np.float32)
    squares = np.full_like(weights, _FIRST_SQUARES)
    for _ in range(epochs):
        for batch in np.array_split(random.permutation(len(examples)), len(examples) // _BATCH + 1):
            rows, gradient = _gradient(weights, [examples[index] for index in batch], targets[batch], random)
            squares[rows] += gradient**2
            weights[rows] -= _LEARNING_RATE * gradient / np.sqrt(squares[rows])
    return weights


def _gradient(
    weights: NDArray[np.float32], batch: Sequence[_Words], targets: NDArray[np.float32], random: np.random.Generator
) -> tuple[NDArray[np.uint32], NDArray[np.float32]]:
    """Return the rows of the weights that a batch uses, and the gradient of the loss for each."""
    firsts, buckets = features([word for example in batch for word in example])
    kept = ((random.random(len(buckets)) >= _DROPOUT) / (1 - _DROPOUT)).astype(np.float32)[:, None]
    sizes = np.array(list(map(len, batch)))
    words = bounded(np.add.reduceat(weights[buckets] * kept, firsts))
    errors = (_softmax(np.add.reduceat(words, sizes.cumsum() - sizes)) - targets).repeat(sizes, axis=0)
    # Each word is also classified alone. Otherwise it would learn nothing beside words that already decide the class.
    errors += _ALONE * (_softmax(words) - targets.repeat(sizes, axis=0))
    of_buckets = (errors * (1 - (words / MOST_EVIDENCE) ** 2)).repeat(np.diff(firsts, append=len(buckets)), axis=0)
    rows, places = np.unique(buckets, return_inverse=True)
    return rows, np.stack([np.bincount(places, column) for column in (of_buckets * kept).T], axis=1, dtype=np.float32)


def _softmax(scores: NDArray[np.float32]) -> NDArray[np.float32]:
    odds = np.exp(scores)
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


if __name__ == "__main__":
    typer.run(train)
