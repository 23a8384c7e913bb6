"""Distillation: choosing raw sentences, labelling them with a teacher, and drawing examples from them."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import accumulate, takewhile
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sewir.models.batch import Batch, Line
from sewir.models.crf import tags_of
from sewir.models.features import CLITIC_LENGTHS
from sewir.models.networks import Networks, Prediction
from sewir.packs.lexicon import Lexicon
from sewir.training.data.augmentation import recase
from sewir.training.data.examples import Example, ProgressCallback, sample
from sewir.training.data.generator import TextGenerator
from sewir.training.data.sensitivity import sensitivity_weights
from sewir.training.data.sources import CorpusLoader
from sewir.training.recipe import RawSample, Recipe, SensitivityRecipe, TaggerRecipe
from sewir.values import PERSON

_BATCH_LINES = 8192
_EMPTY_SHARE = 0.3  # the share that is drawn of the sentences in which the teacher finds nothing
_MIN_PROBABILITY, _ENTITY_FROM, _NAME_FROM = 0.02, 0.1, 0.8
_ONE_HOT = np.eye(CLITIC_LENGTHS, dtype=np.float32)
_MAX_WORDS, _TAGGER_BATCH = 96, 512
# The bounds are needed because a tagger is also certain where it misses a name, and least certain on garbled lines.
_MIN_UNCERTAINTY, _MAX_UNCERTAINTY = 0.005, 0.06


class TeacherLabels(NamedTuple):
    """A raw sentence with the teacher's probabilities."""

    line: Line
    tags: NDArray[np.float16]
    clitics: NDArray[np.int8]
    """The most probable length of each token's prefix and suffix."""
    sensitivity: NDArray[np.float16]


def label_with_teacher(
    lines: Sequence[Line], read: Callable[[Sequence[Line]], Prediction], report: ProgressCallback
) -> list[TeacherLabels]:
    """Label lines with the teacher `read`, in batches of similar length."""
    teacher_labels: list[TeacherLabels] = []
    by_length = sorted(lines, key=lambda line: len(line.words))
    for first in range(0, len(lines), _BATCH_LINES):
        chunk = by_length[first : first + _BATCH_LINES]
        tags, clitics, sensitivity = read(chunk)
        ends = np.cumsum([len(line.words) for line in chunk[:-1]], dtype=int)
        columns = np.split(tags.astype(np.float16), ends), np.split(clitics.argmax(axis=2).astype(np.int8), ends)
        teacher_labels += map(TeacherLabels, chunk, *columns, sensitivity.astype(np.float16))
        report(len(teacher_labels) / len(lines))
    return teacher_labels


def add_weak_labels(
    teacher_labels: Iterable[TeacherLabels], recipe: Recipe, verbs_of_saying: Iterable[str], sources: CorpusLoader
) -> None:
    """Give a rule an equal vote wherever the teacher is unsure of a name but doesn't rule it out."""
    lexicon, person = sources.pack.lexicon, tags_of(PERSON, recipe.tagger.types)
    verbs = lexicon.fold(verbs_of_saying)
    for labels in teacher_labels:
        probabilities = labels.tags[:, person].sum(axis=1)
        if (uncertain := (probabilities > _MIN_PROBABILITY) & (probabilities < _NAME_FROM)).any():
            for index in _likely_names(labels.line.words, lexicon, verbs):
                if uncertain[index]:
                    labels.tags[index, person] *= 1 + 1 / probabilities[index]
                    labels.tags[index] /= 2


class DistillationExamples:
    """The teacher's sentences with other names and letter case, so that contexts are learned and not people."""

    def __init__(
        self,
        teacher_labels: Sequence[TeacherLabels],
        recipe: TaggerRecipe,
        sources: CorpusLoader,
        generator: TextGenerator,
        random: Random,
    ) -> None:
        self._teacher_labels, self._augment = teacher_labels, recipe.augment
        self._generator, self._random = generator, random
        self._person, self._lexicon = tags_of(PERSON, recipe.types), sources.pack.lexicon
        self._have_entities = [labels.tags[:, 0].min() < 1 - _ENTITY_FROM for labels in teacher_labels]

    def for_tagger(self, share: float) -> list[Example]:
        """Draw one epoch for a tagger. A sentence with an entity occurs `share` times."""
        examples = []
        for labels in self._draw(self._have_entities, share):
            tags = labels.tags.astype(np.float32)
            names = tags[:, self._person].sum(axis=1) > _NAME_FROM
            targets = {"teacher_tags": tags, "clitics": _ONE_HOT[labels.clitics] * names[:, None, None]}
            examples.append(Example(self._varied(labels, names), targets))
        return examples

    def for_detector(self, settings: SensitivityRecipe) -> list[Example]:
        """Draw one epoch for the detector. A sentence that may be sensitive occurs `lesson_share` times."""
        may_be_sensitive = [labels.sensitivity[0] > _MIN_PROBABILITY for labels in self._teacher_labels]
        drawn, weights = self._draw(may_be_sensitive, settings.lesson_share), sensitivity_weights(settings)
        return [Example(self._recased(labels.line), weights | {"labels": labels.sensitivity}) for labels in drawn]

    def _draw(self, has_findings: Sequence[bool], share: float) -> list[TeacherLabels]:
        informative = [labels for labels, found in zip(self._teacher_labels, has_findings, strict=True) if found]
        empty = [labels for labels, found in zip(self._teacher_labels, has_findings, strict=True) if not found]
        return sample(informative, share, self._random) + sample(empty, share * _EMPTY_SHARE, self._random)

    def _varied(self, labels: TeacherLabels, names: NDArray[np.bool_]) -> Line:
        words = [*labels.line.words]
        if self._random.random() < self._augment.swap:
            for index in np.flatnonzero(names).tolist():
                word, (prefix, suffix) = words[index], labels.clitics[index].tolist()
                is_name = word.isalpha() and len(word) > 1 + prefix + suffix and not word.islower()
                if is_name and word.lower() not in self._lexicon.titles_and_ranks:
                    name = self._generator.person(1).split()[-1]
                    words[index] = word[:prefix] + name + word[len(word) - suffix :]
        return self._recased(labels.line._replace(words=words))

    def _recased(self, line: Line) -> Line:
        return line._replace(words=recase(" ".join(line.words), self._augment, self._random).split(" "))


def sample_raw_lines(settings: RawSample, held_out: Iterable[str], sources: CorpusLoader, random: Random) -> list[Line]:
    """Draw distinct sentences that are in no `held_out` file. Each text gives its share, or all that it has."""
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


def tagger_uncertainty(networks: Networks, lines: Sequence[Line]) -> Iterable[float]:
    """Return for each line the mean probability that the tagger is wrong about a token."""
    batch = Batch.of(lines)
    return map(np.mean, np.split(1 - networks.tag(batch).tags.max(axis=1), batch.starts[1:]))


def detector_uncertainty(networks: Networks, lines: Sequence[Line]) -> Iterable[float]:
    """Return for each line the variance of the detector's verdict."""
    return (probability * (1 - probability) for probability in networks.predict(lines).sensitivity[:, 0])


def select_uncertain(
    lines: Sequence[Line], words: int, uncertainty_of: Callable[[Sequence[Line]], Iterable[float]], random: Random
) -> list[Line]:
    """Draw about `words` words, preferring the lines on which the pack is uncertain. The teacher is slow."""
    uncertainties: list[float] = []
    for first in range(0, len(lines), _TAGGER_BATCH):
        uncertainties += uncertainty_of(lines[first : first + _TAGGER_BATCH])
    order_keys = [
        random.expovariate(_MIN_UNCERTAINTY + min(uncertainty, _MAX_UNCERTAINTY)) for uncertainty in uncertainties
    ]
    ordered = [lines[index] for index in np.argsort(order_keys)]
    before = accumulate((len(line.words) for line in ordered), initial=0)
    return [line for line, _ in zip(ordered, takewhile(words.__gt__, before), strict=False)]


def _unseen(lines: Iterable[Line], seen: set[tuple[str, ...]]) -> Iterator[Line]:
    for words, breaks in lines:
        if (key := tuple(words)) not in seen:
            seen.add(key)
            yield from (
                Line(key[n : n + _MAX_WORDS], breaks[n : n + _MAX_WORDS]) for n in range(0, len(key), _MAX_WORDS)
            )


def _likely_names(words: Sequence[str], lexicon: Lexicon, verbs_of_saying: Container[str]) -> Iterator[int]:
    """Yield the word after a man's or a woman's title, and a listed name before a verb of saying or after a name."""
    forms, last = [word.lower() for word in words], None
    for index, form in enumerate(forms):
        if not form.isalpha() or form in lexicon.titles_and_ranks or words[index].islower():
            continue
        is_titled = index > 0 and lexicon.genders.get(forms[index - 1], "any") != "any"
        speaks = any(following in verbs_of_saying for following in forms[index + 1 : index + 2])
        if is_titled or (form in lexicon.names and (speaks or last == index - 1)):
            yield (last := index)
