"""Varies a labelled sentence the way real documents vary."""

from random import Random

from sewir.corpora import LabelledText
from sewir.training.inventions import Inventor
from sewir.training.recipe import Augmentation, EntityCorpus

_IN_PLACE, _BESIDE = 0.1, 0.5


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
    """Ordinary words beside names and in their place, so that a likely place alone makes no word a name."""
    text, labels, position = "", [], 0
    for label in sentence.labels:
        before, mention = sentence.text[position : label.start], sentence.text[label.start : label.end]
        position, after = label.end, ""
        if corpus.tags.get(label.tag) == ("PERSON",):
            is_titled = inventor.ends_with_title(text + before)
            if not is_titled and random.random() < _IN_PLACE:
                text += before + " ".join(inventor.word() for _ in mention.split()[:2])
                continue
            if not is_titled and random.random() < _BESIDE:
                head, space, clitic = before.rpartition(" ")
                before = f"{head}{space}{inventor.word()} {clitic}" if space or not text else before
            if sentence.text[position : position + 1] in ("", " ") and random.random() < _BESIDE:
                after = f" {inventor.word()}"
        text += before
        labels.append(label._replace(start=len(text), end=len(text) + len(mention)))
        text += mention + after
    return LabelledText(text + sentence.text[position:], labels)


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
