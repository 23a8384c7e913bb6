"""Weak labels: what titles, verbs of saying and the list of names tell about raw text."""

from collections.abc import Container, Iterator, Sequence

from sewir.packs.lexicon import Lexicon


def likely_names(words: Sequence[str], lexicon: Lexicon, verbs_of_saying: Container[str]) -> Iterator[int]:
    """The word after a man's or a woman's title, and a listed name before a verb of saying or after another name."""
    forms, last = [word.lower() for word in words], None
    for index, form in enumerate(forms):
        if not form.isalpha() or form in lexicon.titles_and_ranks or words[index].islower():
            continue
        is_titled = index > 0 and lexicon.genders.get(forms[index - 1], "any") != "any"
        speaks = any(following in verbs_of_saying for following in forms[index + 1 : index + 2])
        if is_titled or (form in lexicon.names and (speaks or last == index - 1)):
            yield (last := index)
