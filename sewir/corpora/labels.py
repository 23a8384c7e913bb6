"""Labelled texts, and conversion between their spans and a tag for each token.

The tag schemes IO, IOB1, IOB2, BIOES and BILOU are read, and IOB2 is written.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from sewir.text.spans import Span
from sewir.tokenize.tokenizer import Tokenizer

OUTSIDE = "O"

_PREFIXED = re.compile(r"([BIMELSU])-(\S.*)")


class Label(NamedTuple):
    """A span of a text with the corpus's own tag."""

    start: int
    end: int
    tag: str
    exact: bool = True
    """Whether the span leaves clitics out. A label that comes from token tags can't."""


class LabelledText(NamedTuple):
    """A text with its entity labels."""

    text: str
    labels: list[Label]

    def part(self, start: int, end: int) -> "LabelledText":
        """Return a stretch of the text, with what lies in it of the labels."""
        labels = [
            label._replace(start=max(label.start, start) - start, end=min(label.end, end) - start)
            for label in self.labels
            if start < label.end and label.start < end
        ]
        return LabelledText(self.text[start:end], labels)


class LabelledSentence(NamedTuple):
    """A sentence that is labelled as sensitive or not, with the categories of what it reveals."""

    text: str
    sensitive: bool
    categories: tuple[str, ...]
    source: str = ""

    @classmethod
    def from_codes(cls, text: str, categories: str) -> "LabelledSentence":
        """Build a sentence from comma-separated categories, or from `-` if it is not sensitive."""
        return cls(text, False, ()) if categories == "-" else cls(text, True, tuple(categories.split(",")))


@dataclass(frozen=True, slots=True)
class CorpusEntry:
    """A labelled text with its position and its tokens in the corpus."""

    text: str = field(repr=False)
    labels: list[Label]
    place: str
    """Where the entry is in its file or folder, such as `line 12`."""
    document: int
    """A number that the sentences of one document share."""
    tokens: Sequence[Span] = ()
    """The corpus's own tokens, if it has any."""


def is_tag(text: str) -> bool:
    """Tell whether a string is a token's tag, such as `O` or `B-PER`."""
    return text == OUTSIDE or bool(_PREFIXED.fullmatch(text))


def entry_from_tags(words: Iterable[str], tags: Iterable[str], place: str, document: int) -> CorpusEntry:
    """Join tagged words into a text with labelled spans. Some corpora cut ዶ/ር in two, so no space follows a slash."""
    pieces, tokens, length = [], [], 0
    for word in words:
        tokens.append((length, length + len(word)))
        pieces.append(word if len(word) > 1 and word.endswith("/") else f"{word} ")
        length += len(pieces[-1])
    return CorpusEntry("".join(pieces).rstrip(), labels_from_tags(tokens, tags), place, document, tokens)


def labels_from_tags(tokens: Iterable[Span], tags: Iterable[str]) -> list[Label]:
    """Return the spans that the tokens' tags describe."""
    labels: list[Label] = []
    open_type = None
    for (start, end), tag in zip(tokens, tags, strict=True):
        prefix, name = match.groups() if (match := _PREFIXED.fullmatch(tag)) else ("I", tag)
        if tag != OUTSIDE:
            joins = name == open_type and prefix in "IMEL"
            labels.append(Label(labels.pop().start if joins else start, end, name, exact=False))
        open_type = name if tag != OUTSIDE and prefix in "BIM" else None
    return labels


def iob_tags(entry: CorpusEntry) -> list[str]:
    """Return the IOB2 tag of each token of an entry whose labels don't overlap."""
    tags = [OUTSIDE] * len(entry.tokens)
    for label in entry.labels:
        for step, index in enumerate(tokens_touching(entry.tokens, label.start, label.end)):
            tags[index] = f"{'I' if step else 'B'}-{'_'.join(label.tag.split())}"
    return tags


def tokens_touching(tokens: Sequence[Span], start: int, end: int) -> range:
    """Return the indexes of the tokens that overlap a span."""
    return range(bisect_left(tokens, start + 1, key=itemgetter(1)), bisect_left(tokens, end, key=itemgetter(0)))


def split_text(text: str, tokenizer: Tokenizer) -> tuple[list[Span], list[int]]:
    """Return the spans of a text's tokens, and the index of the first token of each sentence."""
    view = tokenizer.normalizer.view(text)
    tokens = tokenizer.tokens(view.text)
    spans = list(map(view.original_span, tokens.starts, tokens.ends))
    return spans, [sentence.start for sentence in tokenizer.sentences(view.text, tokens)]


def tokenized_sentences(entry: CorpusEntry, tokenizer: Tokenizer) -> Iterator[CorpusEntry]:
    """Split an entry that has no tokens of its own into tokenized sentences.

    Labels grow to whole tokens, and no sentence ends inside a label. Of two labels that overlap, the earlier or
    longer is kept.
    """
    if entry.tokens:
        yield entry
        return
    tokens, sentence_starts = split_text(entry.text, tokenizer)
    tags = [OUTSIDE] * len(tokens)
    free = 0
    for label in sorted(entry.labels, key=lambda label: (label.start, -label.end)):
        if (inside := tokens_touching(tokens, label.start, label.end)) and inside.start >= free:
            tags[inside.start : inside.stop] = [f"B-{label.tag}", *[f"I-{label.tag}"] * (len(inside) - 1)]
            free = inside.stop
    bounds = {len(tokens), *(first for first in sentence_starts if not tags[first].startswith("I-"))}
    for first, last in pairwise(sorted(bounds)):
        offset = tokens[first][0]
        own = [(start - offset, end - offset) for start, end in tokens[first:last]]
        text = entry.text[offset : tokens[last - 1][1]]
        yield CorpusEntry(text, labels_from_tags(own, tags[first:last]), entry.place, entry.document, own)
