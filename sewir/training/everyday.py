"""The words that are mostly no names, by which linking tells ሰላም the word from ሰላም the person."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain
from math import sqrt
from random import Random

from sewir.models.crf import tags_of
from sewir.models.features import Line
from sewir.models.networks import Networks
from sewir.models.vectors import normalise
from sewir.training.data.examples import Report
from sewir.training.data.sources import Sources
from sewir.values import DATE_TIME

_SAMPLES = 4
_PLAIN = 0.75
_LINES_AT_ONCE = 512
_LONGEST_SENTENCE = 60


def everyday_words(
    texts: Iterable[str], sources: Sources, networks: Networks, random: Random, report: Report
) -> list[str]:
    """Tags a few sentences for each shipped word, in each letter case that it has."""
    ranks = networks.encoder.vectors.ranks
    shuffled = list(texts)
    random.shuffle(shuffled)
    seen: Counter[str] = Counter()
    lines = []
    sentences = (line.words for text in shuffled for line in sources.lines(text))
    for words in (words for words in sentences if len(words) <= _LONGEST_SENTENCE):
        if any(seen[word] < _SAMPLES and form in ranks for word, form in zip(words, normalise(words), strict=True)):
            seen.update(words)
            lines.append(Line(words, [False] * len(words)))
    plain_tags = [0, *tags_of(DATE_TIME, networks.manifest.types)]
    plain: Counter[str] = Counter()
    for first in range(0, len(lines), _LINES_AT_ONCE):
        some = lines[first : first + _LINES_AT_ONCE]
        chances = networks.tag(some, networks.encoder.encode(some)).tags[:, plain_tags].sum(axis=1)
        words_read = chain.from_iterable(line.words for line in some)
        plain.update(word for word, chance in zip(words_read, chances, strict=True) if chance > _PLAIN)
        report((first + len(some)) / len(lines))
    return sorted(
        word
        for word, count in seen.items()
        if word[0].isalpha() and word.lower() in ranks and _is_surely_most(plain[word], count)
    )


def _is_surely_most(part: int, whole: int) -> bool:
    """By a standard deviation more than half: 3 of 4, or 55 of 100."""
    return whole >= 2 and 2 * part >= whole + sqrt(whole)
