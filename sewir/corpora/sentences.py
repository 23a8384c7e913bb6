"""Tokens and sentences for the corpora that have none of their own."""

from collections.abc import Iterator
from itertools import pairwise

from sewir.corpora.labels import Entry, Label, Span
from sewir.corpora.tags import OUTSIDE, labels_of, touched
from sewir.tokenize.tokenizer import Tokenizer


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
