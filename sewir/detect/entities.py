"""From the tagger's probabilities to runs of tokens, and to mentions of what is no person."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from sewir.packs.pack import Pack
from sewir.text.doc import Doc
from sewir.text.layers import TokenScores
from sewir.text.spans import Mention
from sewir.values import LOCATION, PERSON

_STEM_RANKS = 10  # a stem this many times further down the vocabulary than its word is no stem: የካቲት, ካቲት


class TaggedRun(NamedTuple):
    tokens: range
    type: str
    score: float
    source: str = "tagger"


def tagged_runs(doc: Doc, readings: TokenScores, threshold: Callable[[str], float]) -> list[TaggedRun]:
    if not readings.types:
        return []
    belongs, least = readings.belongs, np.array([threshold(kind) for kind in readings.types])
    by_type = np.ascontiguousarray(belongs.T)  # sums over a short last axis are slow
    best = belongs.argmax(axis=1)
    chances, likeliest, needed = by_type.sum(axis=0), by_type.max(axis=0), least[best]
    # Where a token is probably something but the types split the odds, the likeliest is weighed against none alone.
    outweighs = (chances >= 0.5) & (likeliest * (1 - needed) >= needed * (1 - chances))
    found = ((likeliest >= needed) | outweighs) & (chances > 0)
    if PERSON in readings.types:
        person = readings.types.index(PERSON)
        doubtful = ~found & (belongs[:, person] >= max(least[person], 1e-9))
        best[doubtful], found = person, found | doubtful
    tokens = np.flatnonzero(found)
    columns = best[tokens]
    scores = np.minimum(chances[tokens], 1)
    begins = 2 * readings.begins[tokens, columns] > belongs[tokens, columns]
    begins[1:] |= (np.diff(tokens) > 1) | (np.diff(columns) != 0)
    opens_a_sentence = np.zeros(len(belongs), dtype=bool)
    opens_a_sentence[[sentence.start for sentence in doc.sentences]] = True
    begins |= opens_a_sentence[tokens]
    begins[:1] = True
    firsts = np.flatnonzero(begins).tolist()
    indexes, values, kinds = tokens.tolist(), scores.tolist(), columns.tolist()
    runs = (
        TaggedRun(range(indexes[a], indexes[b - 1] + 1), readings.types[kinds[a]], sum(values[a:b]) / (b - a))
        for a, b in zip(firsts, [*firsts[1:], len(indexes)], strict=False)
    )
    return [run for run in runs if not all(_names_nothing(doc, index) for index in run.tokens)]


def _names_nothing(doc: Doc, index: int) -> bool:
    pack, form = doc.owners[index], doc.forms[index]
    if pack is None:
        return False
    return form in pack.lexicon.never_names or (form in pack.lexicon.acronyms and doc.tokens.words[index].isupper())


def other_mentions(doc: Doc, runs: Iterable[TaggedRun]) -> list[Mention]:
    """Places, organisations and the like, without the marks and clitics at their ends."""
    mentions = []
    for run in runs:
        words = [index for index in run.tokens if doc.forms[index][0].isalnum()]
        if len(words) > 1 and (pack := doc.owners[words[0]]):
            words = words[doc.forms[words[0]] in pack.lexicon.bare_prefixes :]
            while run.type == LOCATION and len(words) > 1 and _is_designator(doc.tokens.words[words[-1]], pack):
                del words[-1]
        if words:
            start, end = doc.span(range(words[0], words[-1] + 1))
            start += _clitics(doc, words[0])[0]
            end -= _clitics(doc, words[-1])[1]
            mentions.append(Mention(start, end, run.type, run.score, run.source))
    return mentions


def full_end(doc: Doc, readings: TokenScores, mention: Mention) -> int:
    """Where a finding ends: a place's ከተማ or ክልል belongs to it, though only the name is replaced."""
    if mention.type != LOCATION or LOCATION not in readings.types:
        return mention.end
    end, index = mention.end, doc.tokens.touching(mention.start, mention.end).stop
    column = readings.types.index(LOCATION)
    while index < len(doc.forms) and readings.belongs[index, column] - readings.begins[index, column] > 0.5:
        if not ((pack := doc.owners[index]) and _is_designator(doc.tokens.words[index], pack)):
            break
        end, index = doc.tokens.ends[index] - _clitics(doc, index)[1], index + 1
    return end


def _is_designator(word: str, pack: Pack) -> bool:
    """As the word is written, since with a capital it is part of the name: Kansas City."""
    return any(not split.prefix and split.stem in pack.lexicon.designators for split in pack.lexicon.splits(word))


def _clitics(doc: Doc, index: int) -> tuple[int, int]:
    pack, word = doc.owners[index], doc.forms[index]
    if pack is None or len(splits := doc.splits[word]) == 1:
        return 0, 0
    if listed := next((split for split in splits if split.stem in pack.lexicon.places), None):
        return listed.prefix, listed.suffix
    ranks = pack.networks.encoder.vectors.ranks
    own = ranks.get(word, len(ranks))
    for split in reversed(splits):
        # An ending is more often a part of the word than a beginning is, so its stem must be the commoner word.
        if len(split.stem) > 2 - (not split.suffix) and ranks.get(split.stem, np.inf) < own * (
            0.5 if split.suffix else _STEM_RANKS
        ):
            return split.prefix, split.suffix
    return 0, 0
