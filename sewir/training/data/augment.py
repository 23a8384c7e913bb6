"""Varies a labelled sentence the way real documents vary."""

import re
from random import Random

from sewir.corpora import Label, LabelledText
from sewir.training.data.inventions import Inventor
from sewir.training.recipe import Augmentation, EntityCorpus

_IN_PLACE, _BEFORE_A_NAME = 0.25, 0.6
_WORD = re.compile(r"(?<!\S)[^\W\d]{2,}(?!\S)")


def swap_names(sentence: LabelledText, corpus: EntityCorpus, inventor: Inventor, random: Random) -> LabelledText:
    """Other persons, and some other places, between the same clitics."""
    text, labels, position = "", [], 0
    for label in sentence.labels:
        mention, kind = sentence.text[label.start : label.end], corpus.tags.get(label.tag)
        if label.exact and kind == ("PERSON",):
            mention = inventor.person(min(len(mention.split()), 3))
        elif label.exact and kind == ("LOCATION",) and " " not in mention and random.random() < 0.4:
            mention = inventor.place()
        text += sentence.text[position : label.start]
        labels.append(label._replace(start=len(text), end=len(text) + len(mention)))
        text, position = text + mention, label.end
    return LabelledText(text + sentence.text[position:], labels)


def mingle(sentence: LabelledText, corpus: EntityCorpus, inventor: Inventor, random: Random) -> LabelledText:
    """A name amid ordinary words, or ordinary words in a name's place: a likely place alone makes no word a name."""
    persons = [label for label in sentence.labels if corpus.tags.get(label.tag) == ("PERSON",)]
    untitled = [label for label in persons if not inventor.ends_with_title(sentence.text[: label.start])]
    if untitled and random.random() < _IN_PLACE:
        label = random.choice(untitled)
        words = " ".join(inventor.word() for _ in sentence.text[label.start : label.end].split()[:2])
        return _spliced(sentence, label.start, label.end, words, [])

    tag = next((tag for tag, kinds in corpus.tags.items() if kinds == ("PERSON",)), None)
    words_at = {
        word.start(): word[0]
        for word in _WORD.finditer(sentence.text)
        if not any(label.start < word.end() and word.start() <= label.end + 2 for label in sentence.labels)
        and not inventor.ends_with_title(word[0])
    }
    if not tag or not words_at:
        return sentence
    # The hard end of a name is the one before a word that is a name too: አልማዝ ከበደ ካሳ ተከፈላት.
    hard = [start for start, word in words_at.items() if inventor.is_listed(word)]
    start = random.choice(hard if hard and random.random() < _BEFORE_A_NAME else [*words_at])
    title = inventor.title()
    name = inventor.person(random.choice((1, 2, 2, 2, 3)))
    label = Label(start + len(title), start + len(title + name), tag)
    return _spliced(sentence, start, start, f"{title}{name} ", [label])


def _spliced(sentence: LabelledText, start: int, end: int, text: str, labels: list[Label]) -> LabelledText:
    shift = len(text) - end + start
    before = [label for label in sentence.labels if label.end <= start]
    after = [one._replace(start=one.start + shift, end=one.end + shift) for one in sentence.labels if one.start >= end]
    return LabelledText(sentence.text[:start] + text + sentence.text[end:], before + labels + after)


def distort(text: str, settings: Augmentation, random: Random) -> str:
    """One letter case, a damaged font or wrapped lines. Every character stays in its place."""
    chance = random.random()
    recased = (
        text.lower() if chance < settings.lower_case else text.upper() if chance > 1 - settings.upper_case else text
    )
    if len(recased) == len(text):
        text = recased
    if random.random() < settings.damage:
        text = text.translate(str.maketrans(*settings.damaged_letters))
    if "\n" not in text and random.random() < settings.line_breaks:
        text = "".join("\n" if character == " " and random.random() < 0.1 else character for character in text)
    return text
