"""Runs each pack's tagger over its passages in a batch of documents, and gives every `Doc` its `scores`."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, pairwise, repeat
from operator import is_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sewir.detect.sensitivity import SensitivityScorer
from sewir.models.batch import NAME, Batch, Indexes, ranges
from sewir.models.features import CLITIC_LENGTHS
from sewir.packs.pack import Pack
from sewir.text.doc import Doc
from sewir.text.layers import TokenScores
from sewir.values import CATEGORIES, TYPES

_WINDOW, _OVERLAP = 128, 32  # tokens
_TOKENS_AT_ONCE = 1 << 15
_CLAUSE = 5  # tokens; a shorter run says nothing of its sentence's sensitivity


class Windows(NamedTuple):
    """Passages as the lines of a batch. Tokens and sentences are numbered through all documents."""

    batch: Batch
    tokens: Indexes
    """The number of each token of the lines."""
    is_counted: NDArray[np.bool_]
    """Words count for their own pack alone. Numbers and marks count for the pack that has their sentence."""
    sentences: Indexes
    """The sentence that each line speaks for, or -1 for a short run inside one."""


def tag(docs: Sequence[Doc], tier: str) -> TokenScores:
    """Set the `scores` of documents that were routed together. Return them all, one document after another."""
    packs = readers_of(docs)
    manifests = [pack.networks.manifest for pack in packs]
    types = in_fixed_order((manifest.types for manifest in manifests), TYPES)
    scorer = SensitivityScorer(docs, in_fixed_order((manifest.categories for manifest in manifests), CATEGORIES))
    scores = empty_scores(docs, types)
    for pack in packs:
        networks = pack.networks_for(tier)
        for windows in windows_of(docs, pack):
            batch, places = networks.with_states(windows.batch).distinct()
            tags, clitics = networks.tag(batch)
            positions = batch.positions(places)
            rows, tokens = positions[windows.is_counted], windows.tokens[windows.is_counted]
            add_tags(scores, tokens, networks.manifest.types, tags.take(rows, axis=0))
            scores.clitics[tokens] = clitics.take(rows, axis=0)
            if len(packs) > 1:
                is_guest = ~windows.is_counted
                scores.hosted[windows.tokens[is_guest]] = networks.of_persons(tags.take(positions[is_guest], axis=0))
            scorer.add(networks, networks.for_detector(batch, tags), places, windows.sentences)
    for doc, tokens_of_doc, sensitivity in zip(docs, token_slices(docs), scorer.of_docs(), strict=True):
        doc.scores, doc.sensitivity = scores.part(tokens_of_doc), sensitivity
    return scores


def readers_of(docs: Iterable[Doc]) -> list[Pack]:
    """Return the packs that have a sentence or a passage to read, in the order of their codes."""
    packs = set[Pack]()
    for doc in docs:
        packs.update(doc.sentence_packs, [passage.pack for passage in doc.passages])
    return sorted(packs, key=lambda pack: pack.code)


def in_fixed_order(lists: Iterable[Iterable[str]], usual: Sequence[str]) -> list[str]:
    """Return the names in some lists, in an order that does not depend on which packs a batch happens to have."""
    names = set(chain.from_iterable(lists))
    return [*filter(names.__contains__, usual), *sorted(names.difference(usual))]


def token_slices(docs: Iterable[Doc]) -> list[slice]:
    """Return where each document's tokens lie among those of all."""
    return [slice(*bounds) for bounds in pairwise(accumulate((len(doc.ids) for doc in docs), initial=0))]


def empty_scores(docs: Iterable[Doc], types: list[str]) -> TokenScores:
    """Return scores of zero for the tokens of all documents."""
    size = sum(len(doc.ids) for doc in docs)
    belongs, begins = np.zeros((2, size, len(types)), np.float32)
    return TokenScores(
        types, belongs, begins, np.zeros((size, 2, CLITIC_LENGTHS), np.float32), np.zeros(size, np.float32)
    )


def add_tags(scores: TokenScores, tokens: Indexes, types: Sequence[str], tags: NDArray[np.float64]) -> None:
    """Enter the tag probabilities of some tokens. Where windows overlap, the higher probability counts."""
    columns = np.array([scores.types.index(kind) for kind in types], dtype=np.intp)
    cells = (tokens[:, None] * len(scores.types) + columns).ravel()
    rounded = tags.astype(np.float32)
    np.maximum.at(scores.belongs.ravel(), cells, (rounded[:, 1::2] + rounded[:, 2::2]).ravel())
    np.maximum.at(scores.begins.ravel(), cells, rounded[:, 1::2].ravel())


def windows_of(docs: Sequence[Doc], pack: Pack) -> Iterator[Windows]:
    """Yield a pack's sentences and passages in pieces for its networks. Long ones become overlapping windows."""
    vocabulary, ids = docs[0].vocabulary, np.concatenate([doc.ids for doc in docs])
    breaks = np.frombuffer(b"".join(bytes(doc.breaks) for doc in docs), bool)
    is_own = vocabulary.pack_numbers == (
        vocabulary.distinct_packs.index(pack) if pack in vocabulary.distinct_packs else -1
    )
    table = _windows(docs, pack)
    rounds = table[:, 1].cumsum() // _TOKENS_AT_ONCE
    for some in np.split(table, np.flatnonzero(np.diff(rounds)) + 1) if rounds[-1] else [table]:
        starts, lengths, sentences, has_sentence = some.T
        tokens = ranges(starts, lengths)
        words = ids[tokens]
        is_used = np.bincount(words) > 0
        used = map(vocabulary.words.__getitem__, np.flatnonzero(is_used).tolist())
        is_counted = is_own[words] | ((vocabulary.pack_numbers[words] == 0) & (has_sentence > 0).repeat(lengths))
        yield Windows(
            Batch([NAME, *used], is_used.cumsum()[words], breaks[tokens], lengths), tokens, is_counted, sentences
        )


def _windows(docs: Sequence[Doc], pack: Pack) -> Indexes:
    """Return each window's first token, its length, the sentence that it speaks for, and whether the pack has that."""
    sizes = np.frombuffer(b"".join([doc.sentence_sizes for doc in docs]), np.intc)
    is_own = np.fromiter(map(is_, chain.from_iterable(doc.sentence_packs for doc in docs), repeat(pack)), bool)
    table: Indexes = np.stack([sizes.cumsum() - sizes, sizes, np.arange(len(sizes)), is_own], axis=1)[is_own]
    if passages := list(_passages(docs, pack)):
        table = np.concatenate([table, passages])
        table = table[table[:, 0].argsort(kind="stable")]
    if table[:, 1].max() > _WINDOW:
        step = _WINDOW - _OVERLAP
        counts = np.maximum(-(-(table[:, 1] - _OVERLAP) // step), 1)
        table, skipped = table.repeat(counts, axis=0), step * ranges(np.zeros_like(counts), counts)
        table[:, 0] += skipped
        table[:, 1] = np.minimum(table[:, 1] - skipped, _WINDOW)
    return table


def _passages(docs: Iterable[Doc], pack: Pack) -> Iterator[tuple[int, int, int, bool]]:
    first_token = first_sentence = 0
    for doc in docs:
        for reader, tokens, number in doc.passages:
            if reader is pack:
                sentence = first_sentence + number if len(tokens) >= _CLAUSE else -1
                yield first_token + tokens.start, len(tokens), sentence, doc.sentence_packs[number] is pack
        first_token, first_sentence = first_token + len(doc.ids), first_sentence + len(doc.sentences)
