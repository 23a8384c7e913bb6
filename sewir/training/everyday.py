"""Finding the words that are mostly not names, by which linking tells ሰላም the word from ሰላም the person."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain
from math import sqrt
from random import Random

from sewir.models.batch import Batch, Line
from sewir.models.crf import tags_of
from sewir.models.networks import Networks
from sewir.models.vectors import normalise
from sewir.training.data.examples import ProgressCallback
from sewir.training.data.sources import CorpusLoader
from sewir.values import DATE_TIME

_SAMPLES_PER_WORD = 4
_NOT_A_NAME_FROM = 0.75
_BATCH_LINES = 512
_LONGEST_SENTENCE = 60


def everyday_words(
    texts: Iterable[str],
    sources: CorpusLoader,
    networks: Networks,
    random: Random,
    report: ProgressCallback,
    *,
    rare: bool = False,
) -> list[str]:
    """Tag a few sentences for each vocabulary word in each of its letter cases, and return those that are no names.

    With `rare`, do so for the words that the vocabulary lacks.
    """
    ranks = networks.encoder.vectors.ranks
    shuffled = list(texts)
    random.shuffle(shuffled)
    seen: Counter[str] = Counter()
    lines = []
    sentences = (line.words for text in shuffled for line in sources.lines(text))
    for words in (words for words in sentences if len(words) <= _LONGEST_SENTENCE):
        wanted = (word for word, form in zip(words, normalise(words), strict=True) if (form in ranks) != rare)
        if any(seen[word] < _SAMPLES_PER_WORD for word in wanted):
            seen.update(words)
            lines.append(Line(words, [False] * len(words)))
    plain_tags = [0, *tags_of(DATE_TIME, networks.manifest.types)]
    plain: Counter[str] = Counter()
    for first in range(0, len(lines), _BATCH_LINES):
        chunk = lines[first : first + _BATCH_LINES]
        probabilities = networks.tag(Batch.of(chunk)).tags[:, plain_tags].sum(axis=1)
        words_read = chain.from_iterable(line.words for line in chunk)
        plain.update(
            word for word, probability in zip(words_read, probabilities, strict=True) if probability > _NOT_A_NAME_FROM
        )
        report((first + len(chunk)) / len(lines))
    return sorted(
        word
        for word, count in seen.items()
        if word[0].isalpha() and (word.lower() in ranks) != rare and _is_clear_majority(plain[word], count)
    )


def _is_clear_majority(part: int, whole: int) -> bool:
    """Tell whether a part is one standard deviation above half, as 3 of 4 or 55 of 100 are."""
    return whole >= 2 and 2 * part >= whole + sqrt(whole)
