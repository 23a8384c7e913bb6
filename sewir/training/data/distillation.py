"""Distillation: a teacher's probabilities on raw text, as examples for the other networks."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import accumulate, takewhile
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sewir.models.crf import tags_of
from sewir.models.features import CLITIC_LENGTHS, Line
from sewir.models.networks import Networks, Reading
from sewir.packs.lexicon import Lexicon
from sewir.training.data.augmentation import Inventor
from sewir.training.data.examples import Example, Report, sample
from sewir.training.data.sensitivity import verdict_weights
from sewir.training.data.sources import Sources
from sewir.training.recipe import LessonRecipe, Recipe, TaggerRecipe
from sewir.values import PERSON

_LINES_AT_ONCE = 8192
_DULL_SHARE = 0.3  # of the sentences in which the teacher sees nothing
_TRACE, _DOUBT, _SURE = 0.02, 0.1, 0.8
_ONE_HOT = np.eye(CLITIC_LENGTHS, dtype=np.float32)

_LONGEST, _TAGGER_BATCH = 96, 512
# A tagger is also sure where it misses a name, and doubts most where a line is garbled.
_LEAST_DOUBT, _MOST_DOUBT = 0.005, 0.06


class Lesson(NamedTuple):
    line: Line
    tags: NDArray[np.float16]
    clitics: NDArray[np.int8]
    """The likeliest length of each token's prefix and suffix."""
    sensitivity: NDArray[np.float16]


def teach(lines: Sequence[Line], read: Callable[[Sequence[Line]], Reading], report: Report) -> list[Lesson]:
    lessons: list[Lesson] = []
    by_length = sorted(lines, key=lambda line: len(line.words))
    for first in range(0, len(lines), _LINES_AT_ONCE):
        some = by_length[first : first + _LINES_AT_ONCE]
        tags, clitics, sensitivity = read(some)
        ends = np.cumsum([len(line.words) for line in some[:-1]], dtype=int)
        columns = np.split(tags.astype(np.float16), ends), np.split(clitics.argmax(axis=2).astype(np.int8), ends)
        lessons += map(Lesson, some, *columns, sensitivity.astype(np.float16))
        report(len(lessons) / len(lines))
    return lessons


def add_weak_labels(
    lessons: Iterable[Lesson], recipe: Recipe, verbs_of_saying: Iterable[str], sources: Sources
) -> None:
    """Where the teacher doubts a name but doesn't rule it out, a rule has an equal vote."""
    lexicon, person = sources.pack.lexicon, tags_of(PERSON, recipe.tagger.types)
    verbs = lexicon.fold(verbs_of_saying)
    for lesson in lessons:
        chances = lesson.tags[:, person].sum(axis=1)
        if (doubted := (chances > _TRACE) & (chances < _SURE)).any():
            for index in likely_names(lesson.line.words, lexicon, verbs):
                if doubted[index]:
                    lesson.tags[index, person] *= 1 + 1 / chances[index]
                    lesson.tags[index] /= 2


class LessonExamples:
    """Lessons with other names and letter case, so that contexts are learned and not the texts' people."""

    def __init__(
        self, lessons: Sequence[Lesson], recipe: TaggerRecipe, sources: Sources, inventor: Inventor, random: Random
    ) -> None:
        self._lessons, self._augment, self._inventor, self._random = lessons, recipe.augment, inventor, random
        self._person, self._lexicon = tags_of(PERSON, recipe.types), sources.pack.lexicon
        self._have_entities = [lesson.tags[:, 0].min() < 1 - _DOUBT for lesson in lessons]

    def for_tagger(self, share: float) -> list[Example]:
        examples = []
        for lesson in self._draw(self._have_entities, share):
            tags = lesson.tags.astype(np.float32)
            names = tags[:, self._person].sum(axis=1) > _SURE
            targets = {"taught": tags, "clitics": _ONE_HOT[lesson.clitics] * names[:, None, None]}
            examples.append(Example(self._varied(lesson, names), targets))
        return examples

    def for_detector(self, share: float) -> list[Example]:
        drawn = self._draw([lesson.sensitivity[0] > _TRACE for lesson in self._lessons], share)
        weights = verdict_weights(len(drawn[0].sensitivity) - 1) if drawn else {}
        return [Example(self._recased(one.line), weights | {"truths": one.sensitivity}) for one in drawn]

    def _draw(self, are_telling: Sequence[bool], share: float) -> list[Lesson]:
        telling = [lesson for lesson, tells in zip(self._lessons, are_telling, strict=True) if tells]
        dull = [lesson for lesson, tells in zip(self._lessons, are_telling, strict=True) if not tells]
        return sample(telling, share, self._random) + sample(dull, share * _DULL_SHARE, self._random)

    def _varied(self, lesson: Lesson, names: NDArray[np.bool_]) -> Line:
        words = [*lesson.line.words]
        if self._random.random() < self._augment.swap:
            for index in np.flatnonzero(names).tolist():
                word, (prefix, suffix) = words[index], lesson.clitics[index].tolist()
                is_name = word.isalpha() and len(word) > 1 + prefix + suffix and not word.islower()
                if is_name and word.lower() not in self._lexicon.titles_and_ranks:
                    name = self._inventor.person(1).split()[-1]
                    words[index] = word[:prefix] + name + word[len(word) - suffix :]
        return self._recased(lesson.line._replace(words=words))

    def _recased(self, line: Line) -> Line:
        chance = self._random.random()
        if chance < self._augment.lower_case:
            return line._replace(words=[word.lower() for word in line.words])
        if chance > 1 - self._augment.upper_case:
            return line._replace(words=[word.upper() for word in line.words])
        return line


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
    for first in range(0, len(lines), _TAGGER_BATCH):
        some = lines[first : first + _TAGGER_BATCH]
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


def likely_names(words: Sequence[str], lexicon: Lexicon, verbs_of_saying: Container[str]) -> Iterator[int]:
    """The word after a man's or a woman's title, and a listed name before a verb of saying or after another name."""
    forms, last = [word.lower() for word in words], None
    for index, form in enumerate(forms):
        if not form.isalpha() or form in lexicon.titles_and_ranks or words[index].islower():
            continue
        is_titled = index > 0 and lexicon.genders.get(forms[index - 1], "any") != "any"
        speaks = any(following in verbs_of_saying for following in forms[index + 1 : index + 2])
        if is_titled or (form in lexicon.names and (speaks or last == index - 1)):
            yield (last := index)
