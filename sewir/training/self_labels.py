"""Raw text labelled by a first tagger, for the second one to learn from."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, islice
from random import Random

import numpy as np
from numpy.typing import NDArray

from sewir.corpora import Label, LabelledText
from sewir.networks.crf import tags_of
from sewir.networks.features import Line
from sewir.networks.runtime import Networks
from sewir.training.recipe import EntityCorpus, SelfTraining
from sewir.training.sources import Sources
from sewir.values import PERSON

_DOUBTFUL = "?"
_LINES_AT_ONCE = 512
_LENGTHS = range(4, 40)
_HINT, _SURE = 0.01, 0.9
_SELDOM, _OFTEN = 0.12, 0.6
_ENOUGH = 5  # occurrences


def self_labelled(
    settings: SelfTraining, sources: Sources, networks: Networks, random: Random
) -> tuple[EntityCorpus, list[LabelledText]]:
    """What the tagger makes of a word everywhere else settles its doubts in one place."""
    texts = sources.raw_texts(settings.texts)
    sentences = [words for text in texts for words in sources.sentences(text) if len(words) in _LENGTHS]
    sentences = random.sample(sentences, min(settings.sentences, len(sentences)))
    lines = [Line(words, [False] * len(words)) for words in sentences]
    parts = (lines[first : first + _LINES_AT_ONCE] for first in range(0, len(lines), _LINES_AT_ONCE))
    tags = np.concatenate([networks.tag(networks.encoder.encode(part))[0] for part in parts])

    types, words = networks.manifest.types, list(chain.from_iterable(sentences))
    person = tags_of(PERSON, types)
    chances = tags[:, person].sum(axis=1)
    usual = _usual_chances(words, chances.tolist())
    tags[np.ix_((usual < _SELDOM) & (chances < _SURE), person)] = 0
    tags[(usual > _OFTEN) & (chances > _SELDOM), 0] = 0
    tags /= tags.sum(axis=1, keepdims=True)
    is_sure = (tags.max(axis=1) >= _SURE) & ~(np.isnan(usual) & (chances > _HINT) & (chances < _SURE))
    best = iter(np.where(is_sure, tags.argmax(axis=1), -1).tolist())
    corpus = EntityCorpus(file="self_training", tags={kind: (kind,) for kind in types}, share=settings.share)
    labelled = (LabelledText(" ".join(one), [*_labels(one, [*islice(best, len(one))], types)]) for one in sentences)
    return corpus, [sources.narrow(sentence, corpus) for sentence in labelled]


def _usual_chances(words: Sequence[str], chances: Sequence[float]) -> NDArray[np.float64]:
    """The mean over all of each word's occurrences, or NaN for a rare word."""
    counts, totals = Counter(words), defaultdict[str, float](float)
    for word, chance in zip(words, chances, strict=True):
        totals[word] += chance
    return np.array([totals[word] / counts[word] if counts[word] >= _ENOUGH else np.nan for word in words])


def _labels(words: Sequence[str], tags: Sequence[int], types: Sequence[str]) -> Iterator[Label]:
    """A mention that has a doubtful word in or beside it is doubtful as a whole."""
    starts = [0, *accumulate(len(word) + 1 for word in words)]
    first = 0
    for stop in range(1, len(tags) + 1):
        goes_on = stop < len(tags) and tags[stop - 1] != 0 and (tags[stop] < 0 or (tags[stop] and tags[stop] % 2 == 0))
        if not goes_on:
            if tags[first]:
                kind = _DOUBTFUL if min(tags[first:stop]) < 0 else types[(tags[first] - 1) // 2]
                yield Label(starts[first], starts[stop] - 1, kind, exact=False)
            first = stop
