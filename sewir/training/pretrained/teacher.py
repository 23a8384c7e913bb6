"""Trains the teacher: a whole encoder, on tags and sensitivity at once."""

from collections.abc import Callable, Sequence

import numpy as np
import torch

from sewir.models.bases import base_folder
from sewir.models.features import Line
from sewir.models.pretrained import PretrainedTagger, load_base
from sewir.models.runtime import Reading
from sewir.training.data.course import Course
from sewir.training.data.examples import Report
from sewir.training.pretrained.adaptation import adapted_encoder
from sewir.training.pretrained.tuning import tune
from sewir.training.recipe import Teacher


def train_teacher(
    settings: Teacher, course: Course, raw_lines: Sequence[Line], reporter: Callable[[str], Report]
) -> Callable[[Sequence[Line]], Reading]:
    torch.manual_seed(course.seed)
    folder, recipe, random = base_folder(settings.base), course.recipe, course.random
    if settings.adaptation:
        encoder = adapted_encoder(folder, raw_lines, settings.adaptation, random, reporter("teacher's language"))
    else:
        encoder = load_base(folder)
    teacher = PretrainedTagger(
        encoder, folder, 1 + 2 * len(recipe.tagger.types), 1 + len(recipe.sensitivity.categories)
    )
    entities, sentences = course.entities, course.sentences
    kinds = entities.kinds | sentences.kinds
    tune(
        teacher,
        entities.columns,
        kinds,
        lambda: entities.draw() + sentences.draw(),
        settings,
        random,
        reporter("teacher"),
    )

    def read(lines: Sequence[Line]) -> Reading:
        scores, verdicts = teacher.run(lines)
        return Reading(*scores.tagging(np.array([len(line.words) for line in lines], dtype=np.int32)), verdicts)

    return read
