"""Who asked not to be named."""

from collections import defaultdict
from collections.abc import Iterable

from sewir.policy.cues import any_of
from sewir.text.doc import Doc
from sewir.text.layers import Link
from sewir.values import PERSON


def unnamed_persons(doc: Doc, links: Iterable[Link]) -> set[int]:
    """All persons of a sentence with a cue phrase or, where it says "she", the one named last."""
    persons: dict[int, list[int]] = defaultdict(list)
    for link in links:
        if link.mention.type == PERSON:
            persons[doc.sentence_at(link.mention.start)].append(link.entity)
    unnamed: set[int] = set()
    latest: list[int] = []
    for number, (sentence, pack) in enumerate(zip(doc.sentences, doc.sentence_packs, strict=True)):
        here = persons.get(number, [])
        if here or latest:
            cue, refers_back = any_of(pack, pack.word_lists.unnamed), any_of(pack, pack.word_lists.refers_back)
            text = doc.text[slice(*doc.span(sentence))]
            if (here or refers_back.search(text)) and cue.search(text):
                unnamed.update(here or latest)
        latest = here[-1:] or latest
    return unnamed
