"""Which raw sentences a teacher labels. It is slow, so it gets those that can teach the most."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, takewhile
from random import Random

import numpy as np

from sewir.models.features import Line
from sewir.models.runtime import Networks
from sewir.training.data.sources import Sources
from sewir.training.recipe import LessonRecipe

_LONGEST, _LINES_AT_ONCE = 96, 512
# A tagger is also sure where it misses a name, and doubts most where a line is garbled.
_LEAST_DOUBT, _MOST_DOUBT = 0.005, 0.06


def raw_lines(settings: LessonRecipe, held_out: Iterable[str], sources: Sources, random: Random) -> list[Line]:
    """Distinct sentences at random, none of which is in a `held_out` file. Each text gives its share, or all it has."""
    seen = {tuple(line.words) for text in sources.raw_texts(held_out) for line in sources.lines(text)}
    shares = {pattern: settings.shares.get(pattern, 1) for pattern in settings.texts}
    lines = []
    for pattern, share in shares.items():
        texts = list(sources.raw_texts([pattern]))
        random.shuffle(texts)
        wanted = settings.words * settings.choice * share / sum(shares.values())
        for line in _unseen((line for text in texts for line in sources.lines(text)), seen):
            lines.append(line)
            if (wanted := wanted - len(line.words)) <= 0:
                break
    return lines


def doubtful(lines: Sequence[Line], words: int, networks: Networks, random: Random) -> list[Line]:
    """Draws about so many words. The more the pack's own tagger doubts a line, the likelier it is drawn."""
    doubts: list[float] = []
    for first in range(0, len(lines), _LINES_AT_ONCE):
        some = lines[first : first + _LINES_AT_ONCE]
        encoded = networks.encoder.encode(some)
        of_tokens = 1 - networks.tag(some, encoded).tags.max(axis=1)
        doubts += map(np.mean, np.split(of_tokens, np.cumsum(encoded["lengths"])[:-1]))
    turns = [random.expovariate(_LEAST_DOUBT + min(doubt, _MOST_DOUBT)) for doubt in doubts]
    ordered = [lines[index] for index in np.argsort(turns)]
    before = accumulate((len(line.words) for line in ordered), initial=0)
    return [line for line, _ in zip(ordered, takewhile(words.__gt__, before), strict=False)]


def _unseen(lines: Iterable[Line], seen: set[tuple[str, ...]]) -> Iterator[Line]:
    for words, breaks in lines:
        if (key := tuple(words)) not in seen:
            seen.add(key)
            yield from (Line(key[n : n + _LONGEST], breaks[n : n + _LONGEST]) for n in range(0, len(key), _LONGEST))
