"""Invented names and sentences, so that the networks learn contexts and not the corpora's people."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from random import Random

from sewir.corpora import Label, LabelledText, read_lines, read_names
from sewir.errors import InputError
from sewir.training.data.sources import Sources
from sewir.training.data.transliteration import Transliterator
from sewir.training.recipe import Augmentation, EntityCorpus, NamePool

_WORD = "ordinary word"
_CHOICE = re.compile(r"<([^<>]*\|[^<>]*)>")
_SLOT = re.compile(r"\{([A-Z_]+)(?::([^{}]*))?\}")


def read_templates(path: Path) -> list[str]:
    return [line for line in read_lines(path) if line.strip() and not line.startswith("#")]


class Inventor:
    def __init__(self, sources: Sources, settings: Augmentation, random: Random) -> None:
        self._sources = sources
        self._random = random
        self._fold = sources.tokenizer.normalizer.letters
        self._naming = sources.pack.declaration.names
        self._names = list(map(self._read, settings.names))
        self._places = list(map(self._read, settings.places))
        self._seen: dict[str, list[str]] = defaultdict(list)

    def learn_from(self, corpus: EntityCorpus, sentences: Iterable[LabelledText]) -> None:
        """Adds a corpus's mentions to the values that slots are filled with."""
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
        """The words that no corpus labels as a name and no list has."""
        lexicon = self._sources.pack.lexicon
        outside: set[str] = set()
        inside: set[str] = set()
        for text, labels in sentences:
            tokens = self._sources.tokenizer.tokens(text)
            labelled = {index for label in labels for index in tokens.touching(label.start, label.end)}
            for index, word in enumerate(tokens.words):
                (inside if index in labelled else outside).add(word)
        words = (word for word in outside - inside if word.isalpha() and len(word) > 1 and not word[0].isupper())
        self._seen[_WORD] = sorted(word for word in words if not lexicon.listed(word))

    def word(self) -> str:
        return self._draw([], _WORD)

    def ends_with_title(self, text: str) -> bool:
        words = text.lower().replace(". ", " ").split()
        return bool(words) and words[-1] in self._sources.pack.lexicon.genders

    def is_listed(self, word: str) -> bool:
        return word.lower() in self._sources.pack.lexicon.names

    def title(self) -> str:
        """With its space, or as often none."""
        titles = [title for _, titles in self._sources.pack.word_lists.titles for title in titles[:1]]
        return self._fold(f"{self._random.choice(titles).title()} ") if titles and self._random.random() < 0.5 else ""

    def person(self, parts: int) -> str:
        words = self._draw(self._names, "PERSON").split()
        if len(words) > 1:
            return self._random.choice((words[0], words[-1])) if parts == 1 else " ".join(words)
        words = [self._vary(word) for word in words + [self._part() for _ in range(parts - 1)]]
        if parts == 3 and words[1][0].isupper() and self._random.random() < 0.15:
            words[1] = f"{words[1][0]}."
        return " ".join(words)

    def place(self) -> str:
        return self._draw(self._places, "LOCATION")

    def can_fill(self, template: str) -> bool:
        """Whether some corpus or list has a value for each of its slots."""
        has_persons = bool(self._names or self._seen["PERSON"])
        ready = {"NUMBER": True, "GIVEN": has_persons, "PERSON": has_persons, "LOCATION": bool(self._places)}
        return all(literal or ready.get(slot) or self._seen[slot] for slot, literal in _SLOT.findall(template))

    def fill(self, template: str) -> LabelledText:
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
        """Now and then a compound, or a name that no list and no corpus has."""
        chance, choose = self._random.random(), self._random.choice
        if chance < 0.06 and self._naming.compound_heads and self._naming.compound_tails:
            head, tail = choose(self._naming.compound_heads).title(), choose(self._naming.compound_tails).title()
            return self._fold(choose((f"{head[0]}/{tail}", f"{head[0]}/{tail}", f"{head} {tail}", head + tail.lower())))
        if chance > 0.85 and len(name) > 2 and len(other := self._part()) > 2:
            return name[: (len(name) + 1) // 2] + other[len(other) // 2 :].lower()
        return name

    def _draw(self, pools: list[tuple[list[str], float]], kind: str) -> str:
        pools = [pool for pool in [*pools, (self._seen[kind], 1)] if pool[0]]
        if not pools:
            raise InputError(f"a template needs a {kind}, and no corpus or list of the recipe has one")
        values, _ = self._random.choices(pools, [weight for _, weight in pools])[0]
        return self._random.choice(values)

    def _read(self, pool: NamePool) -> tuple[list[str], float]:
        path = self._sources.path(pool.file)
        names = read_templates(path) if path.suffix == ".txt" else read_names(path)
        if pool.transliterate:
            names = list(map(Transliterator(self._naming, self._random), names))
        usable = (name.strip() for name in names if name.replace(" ", "").isalpha() and name.count(" ") < 3)
        return [self._fold(name[0].upper() + name[1:]) for name in usable], pool.weight
