"""Between a tag for each token and labelled spans. IO, IOB1, IOB2, BIOES and BILOU are read, and IOB2 is written."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from operator import itemgetter

from sewir.corpora.labels import Entry, Label, Span

OUTSIDE = "O"

_PREFIXED = re.compile(r"([BIMELSU])-(\S.*)")


def is_tag(text: str) -> bool:
    return text == OUTSIDE or bool(_PREFIXED.fullmatch(text))


def entry_of(words: Iterable[str], tags: Iterable[str], place: str, document: int) -> Entry:
    pieces, tokens, length = [], [], 0
    for word in words:
        tokens.append((length, length + len(word)))
        pieces.append(word if len(word) > 1 and word.endswith("/") else f"{word} ")  # some corpora cut ዶ/ር in two
        length += len(pieces[-1])
    return Entry("".join(pieces).rstrip(), labels_of(tokens, tags), place, document, tokens)


def labels_of(tokens: Iterable[Span], tags: Iterable[str]) -> list[Label]:
    labels: list[Label] = []
    going_on = None
    for (start, end), tag in zip(tokens, tags, strict=True):
        prefix, name = match.groups() if (match := _PREFIXED.fullmatch(tag)) else ("I", tag)
        if tag != OUTSIDE:
            joins = name == going_on and prefix in "IMEL"
            labels.append(Label(labels.pop().start if joins else start, end, name, exact=False))
        going_on = name if tag != OUTSIDE and prefix in "BIM" else None
    return labels


def tags_of(entry: Entry) -> list[str]:
    """For an entry whose labels don't overlap."""
    tags = [OUTSIDE] * len(entry.tokens)
    for label in entry.labels:
        for step, index in enumerate(touched(entry.tokens, label.start, label.end)):
            tags[index] = f"{'I' if step else 'B'}-{'_'.join(label.tag.split())}"
    return tags


def touched(tokens: Sequence[Span], start: int, end: int) -> range:
    return range(bisect_left(tokens, start + 1, key=itemgetter(1)), bisect_left(tokens, end, key=itemgetter(0)))
