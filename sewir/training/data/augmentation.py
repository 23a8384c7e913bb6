"""Data augmentation: invented names and sentences, and the variation that real documents show.

With them the networks learn the contexts of names, and not the people of the corpora.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from random import Random

from sewir.corpora import Label, LabelledText, read_lines, read_names
from sewir.errors import InputError
from sewir.packs.schema import Naming
from sewir.region import REGION
from sewir.training.data.sources import CorpusLoader
from sewir.training.recipe import Augmentation, EntityCorpus, NamePool

_ORDINARY_WORD = "ordinary word"
_CHOICE = re.compile(r"<([^<>]*\|[^<>]*)>")
_SLOT = re.compile(r"\{([A-Z_]+)(?::([^{}]*))?\}")

_IN_PLACE, _BEFORE_A_NAME = 0.25, 0.6
_WORD = re.compile(r"(?<!\S)[^\W\d]{2,}(?!\S)")


def read_templates(path: Path) -> list[str]:
    """Return a file's lines without the empty ones and the comments."""
    return [line for line in read_lines(path) if line.strip() and not line.startswith("#")]


class TextGenerator:
    """Draws names, places and words from the recipe's lists and corpora, and fills templates with them."""

    def __init__(self, sources: CorpusLoader, settings: Augmentation, random: Random) -> None:
        self._sources = sources
        self._random = random
        self._fold = sources.tokenizer.normalizer.letters
        self._naming = sources.pack.declaration.names
        self._names = list(map(self._read, settings.names))
        self._places = list(map(self._read, settings.places))
        self._seen: dict[str, list[str]] = defaultdict(list)

    def learn_from(self, corpus: EntityCorpus, sentences: Iterable[LabelledText]) -> None:
        """Add a corpus's mentions to the values that slots are filled with."""
        cuts = self._sources.pack.lexicon.splits
        found: dict[tuple[str, str], None] = {}
        for text, labels in sentences:
            for label in labels:
                kinds, mention = corpus.tags.get(label.tag, ()), " ".join(text[label.start : label.end].split())
                if len(kinds) == 1 and mention[-1].isalnum() and (label.exact or len(cuts(mention)) == 1):
                    found[kinds[0], mention] = None
        for kind, mention in found:
            self._seen[kind].append(mention)

    def learn_words(self, sentences: Iterable[LabelledText]) -> None:
        """Collect ordinary words: those that no corpus labels as a name and that no list has."""
        lexicon = self._sources.pack.lexicon
        outside: set[str] = set()
        inside: set[str] = set()
        for text, labels in sentences:
            tokens = self._sources.tokenizer.tokens(text)
            labelled = {index for label in labels for index in tokens.touching(label.start, label.end)}
            for index, word in enumerate(tokens.words):
                (inside if index in labelled else outside).add(word)
        words = sorted(word for word in outside - inside if word.isalpha() and len(word) > 1 and not word[0].isupper())
        self._seen[_ORDINARY_WORD] = [word for word, bits in zip(words, lexicon.listed(words), strict=True) if not bits]

    def word(self) -> str:
        """Draw an ordinary word."""
        return self._draw([], _ORDINARY_WORD)

    def ends_with_title(self, text: str) -> bool:
        """Tell whether the last word of a text is a personal title."""
        words = text.lower().replace(". ", " ").split()
        return bool(words) and words[-1] in self._sources.pack.lexicon.genders

    def is_listed(self, word: str) -> bool:
        """Tell whether a word is on the pack's list of names."""
        return word.lower() in self._sources.pack.lexicon.names

    def title(self) -> str:
        """Draw a title with a space after it, or half of the time an empty string."""
        titles = [title for _, titles in self._sources.pack.word_lists.titles for title in titles[:1]]
        return self._fold(f"{self._random.choice(titles).title()} ") if titles and self._random.random() < 0.5 else ""

    def person(self, parts: int) -> str:
        """Draw a person's name of about `parts` words."""
        words = self._draw(self._names, "PERSON").split()
        if len(words) > 1:
            return self._random.choice((words[0], words[-1])) if parts == 1 else " ".join(words)
        words = [self._vary(word) for word in words + [self._part() for _ in range(parts - 1)]]
        if parts == 3 and words[1][0].isupper() and self._random.random() < 0.15:
            words[1] = f"{words[1][0]}."
        return " ".join(words)

    def place(self) -> str:
        """Draw a place name."""
        return self._draw(self._places, "LOCATION")

    def can_fill(self, template: str) -> bool:
        """Tell whether some corpus or list has a value for each slot of a template."""
        has_persons = bool(self._names or self._seen["PERSON"])
        ready = {"NUMBER": True, "GIVEN": has_persons, "PERSON": has_persons, "LOCATION": bool(self._places)}
        return all(literal or ready.get(slot) or self._seen[slot] for slot, literal in _SLOT.findall(template))

    def fill(self, template: str) -> LabelledText:
        """Pick among a template's `<a|b>` alternatives, fill its slots, and label them."""
        template = template.replace("\\n", "\n").replace("\\t", "\t")
        pieces = _SLOT.split(_CHOICE.sub(lambda match: self._random.choice(match[1].split("|")), template))
        text, labels = pieces[0], []
        for slot, literal, after in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
            value = literal or self._value(slot)
            if slot != "NUMBER":
                labels.append(Label(len(text), len(text) + len(value), "PERSON" if slot == "GIVEN" else slot))
            text += value + after
        return self._sources.fold(LabelledText(text, labels))

    def _value(self, slot: str) -> str:
        match slot:
            case "NUMBER":
                return str(self._random.randrange(10 ** self._random.choice((1, 2, 2, 3, 4, 6, 10))))
            case "GIVEN":
                return self.person(1)
            case "PERSON":
                return self.person(self._random.choice((2, 2, 2, 3)))
            case "LOCATION":
                return self.place()
        return self._draw([], slot)

    def _part(self) -> str:
        return self._draw(self._names, "PERSON").split()[0]

    def _vary(self, name: str) -> str:
        """Sometimes replace a name by a compound, or by a blend that no list and no corpus has."""
        roll, choose = self._random.random(), self._random.choice
        if roll < 0.06 and self._naming.compound_heads and self._naming.compound_tails:
            head, tail = choose(self._naming.compound_heads).title(), choose(self._naming.compound_tails).title()
            return self._fold(choose((f"{head[0]}/{tail}", f"{head[0]}/{tail}", f"{head} {tail}", head + tail.lower())))
        if roll > 0.85 and len(name) > 2 and len(other := self._part()) > 2:
            return name[: (len(name) + 1) // 2] + other[len(other) // 2 :].lower()
        return name

    def _draw(self, pools: list[tuple[list[str], float]], kind: str) -> str:
        pools = [pool for pool in [*pools, (self._seen[kind], 1)] if pool[0]]
        if not pools:
            raise InputError(f"no corpus or list of the recipe has any {kind}, and the examples need one")
        values, _ = self._random.choices(pools, [weight for _, weight in pools])[0]
        return self._random.choice(values)

    def _read(self, pool: NamePool) -> tuple[list[str], float]:
        path = self._sources.path(pool.file)
        names = read_templates(path) if path.suffix == ".txt" else read_names(path)
        if pool.transliterate:
            names = list(map(_Transliterator(self._naming, self._random), names))
        usable = (name.strip() for name in names if name.replace(" ", "").isalpha() and name.count(" ") < 3)
        return [self._fold(name[0].upper() + name[1:]) for name in usable], pool.weight


class _Transliterator:
    """Writes a foreign name in a pack's own script, roughly as a newspaper would spell it."""

    def __init__(self, naming: Naming, random: Random) -> None:
        self._vowels, self._random = naming.vowels, random
        self._rows = {row[1:]: row[0] for row in reversed(naming.consonants)}
        consonants = "|".join(sorted(filter(None, self._rows), key=len, reverse=True))
        self._syllable = re.compile(f"(?=[a-z])({consonants}|)([aeiou]?)")

    def __call__(self, name: str) -> str:
        name = unicodedata.normalize("NFKD", name.lower())
        for letters, sound in REGION.foreign_name_sounds:
            name = re.sub(letters, sound, name)
        return self._syllable.sub(self._letter, name)

    def _letter(self, syllable: re.Match[str]) -> str:
        orders = [order for order, vowel in enumerate(self._vowels) if vowel == syllable[2]]
        return chr(ord(self._rows[syllable[1]]) + self._random.choice(orders)) if syllable[0] else ""


def swap_names(sentence: LabelledText, corpus: EntityCorpus, generator: TextGenerator, random: Random) -> LabelledText:
    """Replace the persons and some of the places by others, keeping their clitics."""
    text, labels, position = "", [], 0
    for label in sentence.labels:
        mention, kind = sentence.text[label.start : label.end], corpus.tags.get(label.tag)
        if label.exact and kind == ("PERSON",):
            mention = generator.person(min(len(mention.split()), 3))
        elif label.exact and kind == ("LOCATION",) and " " not in mention and random.random() < 0.4:
            mention = generator.place()
        text += sentence.text[position : label.start]
        labels.append(label._replace(start=len(text), end=len(text) + len(mention)))
        text, position = text + mention, label.end
    return LabelledText(text + sentence.text[position:], labels)


def mingle(sentence: LabelledText, corpus: EntityCorpus, generator: TextGenerator, random: Random) -> LabelledText:
    """Put a name amid ordinary words, or ordinary words in a name's place, so that position alone makes no name."""
    persons = [label for label in sentence.labels if corpus.tags.get(label.tag) == ("PERSON",)]
    untitled = [label for label in persons if not generator.ends_with_title(sentence.text[: label.start])]
    if untitled and random.random() < _IN_PLACE:
        label = random.choice(untitled)
        words = " ".join(generator.word() for _ in sentence.text[label.start : label.end].split()[:2])
        return _spliced(sentence, label.start, label.end, words, [])

    tag = next((tag for tag, kinds in corpus.tags.items() if kinds == ("PERSON",)), None)
    words_at = {
        word.start(): word[0]
        for word in _WORD.finditer(sentence.text)
        if not any(label.start < word.end() and word.start() <= label.end + 2 for label in sentence.labels)
        and not generator.ends_with_title(word[0])
    }
    if not tag or not words_at:
        return sentence
    # A name's end is hardest to find before a word that can be a name too.
    hard = [start for start, word in words_at.items() if generator.is_listed(word)]
    start = random.choice(hard if hard and random.random() < _BEFORE_A_NAME else [*words_at])
    title = generator.title()
    name = generator.person(random.choice((1, 2, 2, 2, 3)))
    label = Label(start + len(title), start + len(title + name), tag)
    return _spliced(sentence, start, start, f"{title}{name} ", [label])


def _spliced(sentence: LabelledText, start: int, end: int, text: str, labels: list[Label]) -> LabelledText:
    shift = len(text) - end + start
    before = [label for label in sentence.labels if label.end <= start]
    after = [
        label._replace(start=label.start + shift, end=label.end + shift)
        for label in sentence.labels
        if label.start >= end
    ]
    return LabelledText(sentence.text[:start] + text + sentence.text[end:], before + labels + after)


def distort(text: str, settings: Augmentation, random: Random) -> str:
    """Sometimes change the letter case, damage the font or wrap the lines. No character changes its offset."""
    roll = random.random()
    recased = text.lower() if roll < settings.lower_case else text.upper() if roll > 1 - settings.upper_case else text
    if len(recased) == len(text):
        text = recased
    if random.random() < settings.damage:
        text = text.translate(str.maketrans(*settings.damaged_letters))
    if "\n" not in text and random.random() < settings.line_breaks:
        text = "".join("\n" if character == " " and random.random() < 0.1 else character for character in text)
    return text
