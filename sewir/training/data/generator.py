"""Draws invented names, places and things, and fills templates with them."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from random import Random
from string import capwords

from sewir.corpora import Label, LabelledText, read_lines, read_names
from sewir.errors import InputError
from sewir.packs.schema import Naming
from sewir.region import REGION
from sewir.training.data.sources import CorpusLoader
from sewir.training.recipe import Augmentation, EntityCorpus, NamePool

_ORDINARY_WORD = "ordinary word"
_CHOICE = re.compile(r"<([^<>]*\|[^<>]*)>")
_SLOT = re.compile(r"\{([A-Z_]+)(?::([^{}]*))?\}")
_USABLE = re.compile(r" ?[^\W\d_]+(?:(?: |'s )[^\W\d_]+){0,2} ?")
_UNLABELLED = ("NUMBER", "THING")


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
        self._word_names = settings.word_names
        self._places = list(map(self._read, settings.places))
        self._things = list(map(self._read, settings.things))
        self._seen: dict[str, list[str]] = defaultdict(list)

    def learn_from(self, corpus: EntityCorpus, sentences: Iterable[LabelledText]) -> None:
        """Add a corpus's mentions to the values that slots are filled with."""
        cuts = self._sources.pack.lexicon.splits
        found: dict[tuple[str, str], None] = {}
        for text, labels in sentences:
            for label in labels:
                kinds, mention = corpus.tags.get(label.tag, ()), " ".join(text[label.start : label.end].split())
                is_bare = mention[-1:].isalnum() and (label.exact or len(cuts(mention)) == 1)
                if len(kinds) == 1 and is_bare and self.is_in_script(mention):
                    found[kinds[0], mention] = None
        for kind, mention in found:
            self._seen[kind].append(mention)

    def learn_words(self, sentences: Iterable[LabelledText]) -> None:
        """Collect the words that no corpus labels and no list has, and the listed names that are often plain words."""
        lexicon = self._sources.pack.lexicon
        outside, inside = Counter[str](), Counter[str]()
        for text, labels in sentences:
            tokens = self._sources.tokenizer.tokens(text)
            labelled = {index for label in labels for index in tokens.touching(label.start, label.end)}
            for index, word in enumerate(tokens.words):
                (inside if index in labelled else outside)[word] += 1
        plain = sorted(word for word in outside if word.isalpha() and len(word) > 1 and not word[0].isupper())
        borne = Counter(part.lower() for name in self._seen["PERSON"] for part in name.split())
        names = lexicon.names - lexicon.never_names - lexicon.common_words - lexicon.genders.keys()
        if both := [word.title() for word in plain if word in names and min(outside[word], borne[word]) > 1]:
            self._names.append((both, self._word_names))
        words = [word for word in plain if word not in inside]
        self._seen[_ORDINARY_WORD] = [word for word, bits in zip(words, lexicon.listed(words), strict=True) if not bits]

    def word(self) -> str:
        """Draw an ordinary word."""
        return self._draw([], _ORDINARY_WORD)

    def thing(self) -> str:
        """Draw a word or a phrase that is no name, mostly with capitals, as in a heading or a list."""
        thing = self._draw(self._things, _ORDINARY_WORD)
        return self._random.choice((thing.lower(), thing[0].upper() + thing[1:], capwords(thing), capwords(thing)))

    def is_in_script(self, name: str) -> bool:
        """Tell whether a name is written in the pack's script."""
        return bool(self._sources.pack.letter.match(name))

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
        ready["THING"] = bool(self._things or self._seen[_ORDINARY_WORD])
        return all(literal or ready.get(slot) or self._seen[slot] for slot, literal in _SLOT.findall(template))

    def fill(self, template: str) -> LabelledText:
        """Pick among a template's `<a|b>` alternatives, fill its slots, and label them."""
        template = template.replace("\\n", "\n").replace("\\t", "\t")
        pieces = _SLOT.split(_CHOICE.sub(lambda match: self._random.choice(match[1].split("|")), template))
        text, labels = pieces[0], []
        for slot, literal, after in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
            value = literal or self._value(slot)
            if slot not in _UNLABELLED:
                labels.append(Label(len(text), len(text) + len(value), "PERSON" if slot == "GIVEN" else slot))
            text += value + after
        return self._sources.fold(LabelledText(text, labels))

    def _value(self, slot: str) -> str:
        match slot:
            case "NUMBER":
                return str(self._random.randrange(10 ** self._random.choice((1, 2, 2, 3, 4, 6, 10))))
            case "THING":
                return self.thing()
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
        usable = (name.strip() for name in names if _USABLE.fullmatch(name))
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
