"""All that a recipe gives its networks to learn."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from random import Random

from sewir.corpora import LabelledSentence, LabelledText
from sewir.training.data.augmentation import Inventor
from sewir.training.data.distillation import Lesson, LessonExamples
from sewir.training.data.entities import EntityExamples
from sewir.training.data.examples import Example
from sewir.training.data.sensitivity import SentenceExamples
from sewir.training.data.sources import Sources
from sewir.training.recipe import Fitting, Recipe


class Course:
    """Each network gets its own, so that it comes out the same whether or not others are trained with it."""

    def __init__(
        self,
        recipe: Recipe,
        sources: Sources,
        seed: int,
        lessons: Sequence[Lesson] = (),
        corpora: Mapping[str, list[LabelledText]] | None = None,
        judged: Sequence[LabelledSentence] | None = None,
    ) -> None:
        """`corpora` and `judged` stand in for the recipe's files."""
        self.recipe, self.seed, self.random = recipe, seed, Random(seed)
        self._sources, self._judged = sources, judged
        if corpora is None:
            corpora = {corpus.file: sources.entity_sentences(corpus) for corpus in recipe.tagger.corpora}
        self._inventor = inventor = Inventor(sources, recipe.tagger.augment, self.random)
        for corpus in recipe.tagger.corpora:
            inventor.learn_from(corpus, corpora[corpus.file])
        inventor.learn_words(sentence for sentences in corpora.values() for sentence in sentences)
        self.entities = EntityExamples(recipe.tagger, corpora, sources, inventor, self.random)
        self._lessons = LessonExamples(lessons, recipe.tagger, sources, inventor, self.random)

    @cached_property
    def sentences(self) -> SentenceExamples:
        judged = self._sources.judged_sentences(self.recipe.sensitivity) if self._judged is None else self._judged
        return SentenceExamples(self.recipe, judged, self._sources, self._inventor, self.random)

    def for_tagger(self, settings: Fitting) -> list[Example]:
        return self.entities.draw() + self._lessons.for_tagger(settings.lesson_share)

    def for_detector(self, settings: Fitting) -> list[Example]:
        return self.sentences.draw() + self._lessons.for_detector(settings.lesson_share)
