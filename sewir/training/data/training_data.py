"""All the examples that a recipe gives to the tagger and the sensitivity detector."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from random import Random

from sewir.corpora import LabelledSentence, LabelledText
from sewir.training.data.distillation import DistillationExamples, TeacherLabels
from sewir.training.data.entities import EntityExamples
from sewir.training.data.examples import Example
from sewir.training.data.generator import TextGenerator
from sewir.training.data.sensitivity import SensitivityExamples
from sewir.training.data.sources import CorpusLoader
from sewir.training.recipe import FitSettings, Recipe, SensitivityRecipe


class TrainingData:
    """The examples for one network.

    Each network gets its own instance, so that it comes out the same whether or not others are trained with it.
    """

    def __init__(
        self,
        recipe: Recipe,
        sources: CorpusLoader,
        seed: int,
        teacher_labels: Sequence[TeacherLabels] = (),
        *,
        corpora: Mapping[str, list[LabelledText]] | None = None,
        sensitivity_sentences: Sequence[LabelledSentence] | None = None,
    ) -> None:
        """Read the recipe's files, unless `corpora` and `sensitivity_sentences` replace them."""
        self.recipe, self.seed, self.random = recipe, seed, Random(seed)
        self._sources, self._sensitivity_sentences = sources, sensitivity_sentences
        if corpora is None:
            corpora = {corpus.file: sources.entity_sentences(corpus) for corpus in recipe.tagger.corpora}
        self._generator = generator = TextGenerator(sources, recipe.tagger.augment, self.random)
        for corpus in recipe.tagger.corpora:
            generator.learn_from(corpus, corpora[corpus.file])
        generator.learn_words(sentence for sentences in corpora.values() for sentence in sentences)
        self.entities = EntityExamples(recipe.tagger, corpora, sources, generator, self.random)
        self._distillation = DistillationExamples(teacher_labels, recipe.tagger, sources, generator, self.random)

    @cached_property
    def sentences(self) -> SensitivityExamples:
        """The labelled examples of sensitivity, which are read on first use."""
        if (sentences := self._sensitivity_sentences) is None:
            sentences = self._sources.sensitivity_sentences(self.recipe.sensitivity)
        return SensitivityExamples(self.recipe, sentences, self._sources, self._generator, self.random)

    def for_tagger(self, settings: FitSettings) -> list[Example]:
        """Draw one epoch of labelled and distilled examples for a tagger."""
        return self.entities.draw() + self._distillation.for_tagger(settings.lesson_share)

    def for_detector(self, settings: SensitivityRecipe) -> list[Example]:
        """Draw one epoch of labelled and distilled examples for the sensitivity detector."""
        return self.sentences.draw() + self._distillation.for_detector(settings)
