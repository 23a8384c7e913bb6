"""Turns the tagger's probabilities into runs of tokens, and into mentions of places, organisations and dates."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, pairwise, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sewir.models.batch import Indexes
from sewir.packs.pack import Pack
from sewir.text.doc import Doc
from sewir.text.layers import TokenScores
from sewir.text.spans import Mention
from sewir.values import LOCATION, PERSON

LIKELY_NAME = 0.45
"""From this probability on, a word is a name, though a place may be a little likelier."""

_STEM_RANKS = 10  # a stem this many times further down the vocabulary than its word is no stem


class TaggedRun(NamedTuple):
    """Neighbouring tokens that form one entity."""

    tokens: range
    type: str
    score: float
    source: str = "tagger"

    def over(self, tokens: range) -> "TaggedRun":
        """Return the same finding for other tokens."""
        return self if tokens == self.tokens else TaggedRun(tokens, self.type, self.score, self.source)


def tagged_runs(docs: Sequence[Doc], scores: TokenScores, threshold: Callable[[str], float]) -> list[list[TaggedRun]]:
    """Return the runs of each document, from the scores of all their tokens."""
    runs: list[list[TaggedRun]] = [[] for _ in docs]
    if not scores.types:
        return runs
    tokens, columns, probabilities = _tagged_tokens(scores, np.array([threshold(kind) for kind in scores.types]))
    offsets = list(accumulate((len(doc.ids) for doc in docs), initial=0))
    opens_a_sentence = np.zeros(offsets[-1], dtype=bool)
    sizes = np.frombuffer(b"".join([doc.sentence_sizes for doc in docs]), np.intc)
    opens_a_sentence[sizes.cumsum() - sizes] = True
    begins = opens_a_sentence[tokens] | (2 * scores.begins[tokens, columns] > scores.belongs[tokens, columns])
    begins[1:] |= (tokens[1:] - tokens[:-1] > 1) | (columns[1:] != columns[:-1])
    begins[:1] = True
    indexes, values, kinds = tokens.tolist(), probabilities.tolist(), columns.tolist()
    for first, stop in pairwise([*np.flatnonzero(begins).tolist(), len(indexes)]):
        number = bisect_right(offsets, indexes[first]) - 1
        own = range(start := indexes[first] - offsets[number], start + stop - first)
        if not all(map(_names_nothing, repeat(docs[number]), own)):
            runs[number].append(TaggedRun(own, scores.types[kinds[first]], sum(values[first:stop]) / len(own)))
    return runs


def _tagged_tokens(scores: TokenScores, least: NDArray[np.float64]) -> tuple[Indexes, Indexes, NDArray[np.float32]]:
    """Return the tokens that pass a type's threshold, the columns of their types, and their probabilities."""
    by_type = np.ascontiguousarray(scores.belongs.T)  # sums over a short last axis are slow
    best = scores.belongs.argmax(axis=1)
    total, likeliest, needed = by_type.sum(axis=0), by_type.max(axis=0), least[best]
    # Where a token is probably something but the types split the odds, the likeliest is weighed against none alone.
    outweighs = (total >= 0.5) & (likeliest * (1 - needed) >= needed * (1 - total))
    found = ((likeliest >= needed) | outweighs) & (total > 0)
    if PERSON in scores.types:
        person = scores.types.index(PERSON)
        doubtful = by_type[person] >= np.maximum(least[person], np.where(found, LIKELY_NAME, 1e-9))
        best[doubtful], found = person, found | doubtful
        total = np.where(best == person, by_type[person], total)  # what may as well be a town is no sure person
    tokens = np.flatnonzero(found)
    return tokens, best[tokens], np.minimum(total[tokens], 1)


def _names_nothing(doc: Doc, index: int) -> bool:
    pack, form = doc.owners[index], doc.forms[index]
    if pack is None:
        return False
    return form in pack.lexicon.never_names or (form in pack.lexicon.acronyms and doc.tokens.words[index].isupper())


def other_mentions(doc: Doc, runs: Iterable[TaggedRun]) -> list[Mention]:
    """Make mentions of the runs that are no persons, without the marks and clitics at their ends."""
    mentions, clitics = [], dict[int, tuple[int, int]]()

    def clitics_of(index: int) -> tuple[int, int]:
        word = doc.ids.item(index)
        return clitics.get(word) or clitics.setdefault(word, _clitics(doc, index))

    for run in runs:
        words = [index for index in run.tokens if doc.forms[index][0].isalnum()]
        if len(words) > 1 and (pack := doc.owners[words[0]]):
            words = words[doc.forms[words[0]] in pack.lexicon.bare_prefixes :]
            while run.type == LOCATION and len(words) > 1 and _is_designator(doc.tokens.words[words[-1]], pack):
                del words[-1]
        if words:
            start = doc.tokens.starts[words[0]] + clitics_of(words[0])[0]
            end = doc.tokens.ends[words[-1]] - clitics_of(words[-1])[1]
            mentions.append(Mention(start, end, run.type, run.score, run.source))
    return mentions


def full_end(doc: Doc, mention: Mention) -> int:
    """Return where a finding ends. A place's ከተማ or ክልል belongs to it, though only the name is replaced."""
    scores = doc.scores
    if mention.type != LOCATION or LOCATION not in scores.types:
        return mention.end
    end, index = mention.end, doc.tokens.touching(mention.start, mention.end).stop
    column = scores.types.index(LOCATION)
    while index < len(doc.forms) and scores.belongs[index, column] - scores.begins[index, column] > 0.5:
        if not ((pack := doc.owners[index]) and _is_designator(doc.tokens.words[index], pack)):
            break
        end, index = doc.tokens.ends[index] - _clitics(doc, index)[1], index + 1
    return end


def _is_designator(word: str, pack: Pack) -> bool:
    """Tell whether a word is one such as "town". With a capital, it is part of the name: Kansas City."""
    return any(not split.prefix and split.stem in pack.lexicon.designators for split in pack.lexicon.splits(word))


def _clitics(doc: Doc, index: int) -> tuple[int, int]:
    """Return the lengths of the prefix and the suffix of a word in a place or an organisation. የካቲት has none."""
    pack, word = doc.owners[index], doc.forms[index]
    if pack is None or len(splits := doc.splits(index)) == 1:
        return 0, 0
    if listed := next((split for split in splits if split.stem in pack.lexicon.places), None):
        return listed.prefix, listed.suffix
    ranks = pack.networks.encoder.vectors.ranks
    own = ranks.get(word, len(ranks))
    for split in reversed(splits):
        # An ending is more often a part of the word than a beginning is, so its stem must be the commoner word.
        highest = own * (0.5 if split.suffix else _STEM_RANKS)
        if len(split.stem) > 2 - (not split.suffix) and ranks.get(split.stem, np.inf) < highest:
            return split.prefix, split.suffix
    return 0, 0
