"""The variation that real documents show: other names, other layouts, letter case and damage.

With it the networks learn the contexts of names, and not the people of the corpora.
"""

import re
from collections.abc import Iterable
from random import Random

from sewir.corpora import Label, LabelledText
from sewir.training.data.generator import TextGenerator
from sewir.training.recipe import Augmentation, EntityCorpus

_IN_PLACE, _BEFORE_A_NAME, _THING = 0.25, 0.6, 0.4
_WORD = re.compile(r"(?<!\S)[^\W\d]{2,}(?!\S)")
_CELL = re.compile(r"[^\s|][^\n\t|]*")
_FIRST_LETTER = re.compile(r"(?<![\w'])\w(?=\w{3})")


def swap_names(text: LabelledText, corpus: EntityCorpus, generator: TextGenerator, random: Random) -> LabelledText:
    """Replace the persons and some of the places by others, keeping their clitics and their letter case.

    A name that comes again, whole or in part, gets the same new name.
    """
    swapped, labels, position, new_parts = "", [], 0, dict[str, str]()
    for label in text.labels:
        mention, kind = text.text[label.start : label.end], corpus.tags.get(label.tag)
        recased = str.lower if mention.islower() else str.upper if mention.isupper() else str
        if label.exact and generator.is_in_script(mention):
            if kind == ("PERSON",):
                parts = mention.split()[:3]
                if not any(map(new_parts.__contains__, parts)):
                    drawn = generator.person(len(parts))
                    new_parts.update(zip(parts, drawn.split(), strict=False))
                else:
                    drawn = " ".join(new_parts.setdefault(part, generator.person(1)) for part in parts)
                mention = recased(drawn)
            elif kind == ("LOCATION",) and " " not in mention and random.random() < 0.4:
                mention = recased(generator.place())
        swapped += text.text[position : label.start]
        labels.append(label._replace(start=len(swapped), end=len(swapped) + len(mention)))
        swapped, position = swapped + mention, label.end
    return LabelledText(swapped + text.text[position:], labels)


def mingle(sentence: LabelledText, corpus: EntityCorpus, generator: TextGenerator, random: Random) -> LabelledText:
    """Put a name or a thing amid ordinary words, or those in a name's place, so that position alone makes no name."""
    persons = [label for label in sentence.labels if corpus.tags.get(label.tag) == ("PERSON",)]
    untitled = [label for label in persons if not generator.ends_with_title(sentence.text[: label.start])]
    if untitled and random.random() < _IN_PLACE:
        label = random.choice(untitled)
        words = " ".join(generator.word() for _ in sentence.text[label.start : label.end].split()[:2])
        return _spliced(sentence, label.start, label.end, LabelledText(words, []))

    tag = next((tag for tag, kinds in corpus.tags.items() if kinds == ("PERSON",)), None)
    words_at = {
        word.start(): word[0]
        for word in _WORD.finditer(sentence.text)
        if not any(label.start < word.end() and word.start() <= label.end + 2 for label in sentence.labels)
        and not generator.ends_with_title(word[0])
    }
    if not tag or not words_at:
        return sentence
    if random.random() < _THING:
        start = random.choice([*words_at])
        return _spliced(sentence, start, start + len(words_at[start]), LabelledText(generator.thing(), []))
    # A name's end is hardest to find before a word that can be a name too.
    hard = [start for start, word in words_at.items() if generator.is_listed(word)]
    start = random.choice(hard if hard and random.random() < _BEFORE_A_NAME else [*words_at])
    title = generator.title()
    name = generator.person(random.choice((1, 2, 2, 2, 3)))
    label = Label(len(title), len(title + name), tag)
    return _spliced(sentence, start, start, LabelledText(f"{title}{name} ", [label]))


def one_cell(sentence: LabelledText, random: Random) -> LabelledText:
    """Return one of a sentence's lines or cells, since a table's cells are read alone."""
    cells = [cell.span() for cell in _CELL.finditer(sentence.text)]
    return sentence.part(*random.choice(cells)) if cells else sentence


def interleave(sentence: LabelledText, other: LabelledText, random: Random) -> LabelledText:
    """Break a sentence between two words, a name's too, and put in a line of another, as from a second column."""
    own, others = ([space.start() for space in re.finditer(" ", text)] for text, _ in (sentence, other))
    if not own or len(others) < 2:
        return sentence
    cut, first = random.choice(own), random.randrange(len(others) - 1)
    line = other.part(others[first] + 1, others[min(first + random.randint(2, 6), len(others) - 1)])
    return joined([sentence.part(0, cut), line, sentence.part(cut + 1, len(sentence.text))], random.choice(" \n"))


def joined(parts: Iterable[LabelledText], separator: str) -> LabelledText:
    """Return some texts as one."""
    text, labels = "", []
    for part in parts:
        labels += [label._replace(start=label.start + len(text), end=label.end + len(text)) for label in part.labels]
        text += part.text + separator
    return LabelledText(text.removesuffix(separator), labels)


def recase(text: str, settings: Augmentation, random: Random) -> str:
    """Sometimes put a text into lower case, into capitals, or into the case of a heading."""
    roll = random.random()
    if (roll := roll - settings.lower_case) < 0:
        return text.lower()
    if (roll := roll - settings.upper_case) < 0:
        return text.upper()
    return _FIRST_LETTER.sub(lambda letter: letter[0].upper(), text) if roll < settings.title_case else text


def _spliced(sentence: LabelledText, start: int, end: int, new: LabelledText) -> LabelledText:
    return joined([sentence.part(0, start), new, sentence.part(end, len(sentence.text))], "")


def distort(text: str, settings: Augmentation, random: Random) -> str:
    """Sometimes change the letter case, damage the font or wrap the lines. No character changes its offset."""
    if len(recased := recase(text, settings, random)) == len(text):
        text = recased
    if random.random() < settings.damage:
        text = text.translate(str.maketrans(*settings.damaged_letters))
    if "\n" not in text and random.random() < settings.line_breaks:
        text = "".join("\n" if character == " " and random.random() < 0.1 else character for character in text)
    return text
