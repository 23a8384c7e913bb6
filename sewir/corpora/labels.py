"""What the readers give back."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from sewir.tokenize.tokenizer import Tokenizer

Span = tuple[int, int]

OUTSIDE = "O"

_PREFIXED = re.compile(r"([BIMELSU])-(\S.*)")


class Label(NamedTuple):
    start: int
    end: int
    tag: str
    exact: bool = True
    """Whether it leaves clitics out, which a label for whole tokens can't."""


class LabelledText(NamedTuple):
    text: str
    labels: list[Label]


class LabelledSentence(NamedTuple):
    text: str
    sensitive: bool
    categories: tuple[str, ...]
    source: str = ""

    @classmethod
    def of(cls, text: str, categories: str) -> "LabelledSentence":
        """From categories with commas between them, or `-` for none."""
        return cls(text, False, ()) if categories == "-" else cls(text, True, tuple(categories.split(",")))


@dataclass(frozen=True, slots=True)
class Entry:
    """A labelled text with all else that its corpus says of it."""

    text: str = field(repr=False)
    labels: list[Label]
    place: str
    """Where it stands in its file or folder, such as `line 12`."""
    document: int
    """The same for the sentences of one document."""
    tokens: Sequence[Span] = ()
    """The corpus's own, if it has any."""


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


def cut(text: str, tokenizer: Tokenizer) -> tuple[list[Span], list[int]]:
    """The tokens, and the index of each sentence's first."""
    view = tokenizer.normalizer.view(text)
    tokens = tokenizer.tokens(view.text)
    spans = list(map(view.original_span, tokens.starts, tokens.ends))
    return spans, [sentence.start for sentence in tokenizer.sentences(view.text, tokens)]


def tokenized_sentences(entry: Entry, tokenizer: Tokenizer) -> Iterator[Entry]:
    """Labels grow to whole tokens, and no sentence ends inside one. Of two that overlap, the first or longer stays."""
    if entry.tokens:
        yield entry
        return
    tokens, firsts = cut(entry.text, tokenizer)
    tags = [OUTSIDE] * len(tokens)
    free = 0
    for label in sorted(entry.labels, key=_first_and_longest):
        if (inside := touched(tokens, label.start, label.end)) and inside.start >= free:
            tags[inside.start : inside.stop] = [f"B-{label.tag}", *[f"I-{label.tag}"] * (len(inside) - 1)]
            free = inside.stop
    bounds = {len(tokens), *(first for first in firsts if not tags[first].startswith("I-"))}
    for first, last in pairwise(sorted(bounds)):
        offset = tokens[first][0]
        own = [(start - offset, end - offset) for start, end in tokens[first:last]]
        text = entry.text[offset : tokens[last - 1][1]]
        yield Entry(text, labels_of(own, tags[first:last]), entry.place, entry.document, own)


def _first_and_longest(label: Label) -> tuple[int, int]:
    return label.start, -label.end
