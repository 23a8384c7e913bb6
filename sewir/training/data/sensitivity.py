"""Examples for the sensitivity detector."""

from collections.abc import Iterable
from random import Random

import numpy as np

from sewir.corpora import LabelledSentence
from sewir.errors import InputError
from sewir.models.batch import Arrays, Line
from sewir.training.data.augmentation import distort
from sewir.training.data.examples import Example, sample
from sewir.training.data.generator import TextGenerator, read_templates
from sewir.training.data.sources import CorpusLoader
from sewir.training.recipe import Recipe, SensitivityRecipe

_FRAGMENTS, _LONGEST_FRAGMENT = 0.3, 8


def sensitivity_weights(settings: SensitivityRecipe) -> Arrays:
    """Return the weight of each of a line's `labels`: that it is sensitive, then that it has each category."""
    return {"label_weights": np.array([1] + [settings.category_weight] * len(settings.categories), dtype=np.float32)}


class SensitivityExamples:
    """The detector's labelled examples: the corpora, filled templates, and fragments of harmless sentences."""

    def __init__(
        self,
        recipe: Recipe,
        sentences: Iterable[LabelledSentence],
        sources: CorpusLoader,
        generator: TextGenerator,
        random: Random,
    ) -> None:
        self._recipe, self._sources, self._generator, self._random = recipe, sources, generator, random
        settings, view = recipe.sensitivity, sources.tokenizer.normalizer.view
        self._sentences = [sentence._replace(text=view(sentence.text).text) for sentence in sentences]
        rows = (
            filter(generator.can_fill, read_templates(sources.path(settings.templates))) if settings.templates else []
        )
        self._templates = [
            LabelledSentence.from_codes(text, codes) for codes, _, text in (r.partition("\t") for r in rows)
        ]
        categories = {name for sentence in self._sentences + self._templates for name in sentence.categories}
        if unknown := categories - {*settings.categories}:
            raise InputError(f"the category {min(unknown)} is not among the recipe's")
        self._weights = sensitivity_weights(settings)
        self.target_samples = self._weights | {"labels": self._weights["label_weights"]}

    def draw(self) -> list[Example]:
        """Draw one epoch of examples."""
        drawn = sample(self._templates, self._recipe.sensitivity.template_share, self._random)
        invented = [template._replace(text=self._generator.fill(template.text).text) for template in drawn]
        examples = [example for example in map(self._example, self._sentences + invented) if example.line.words]
        harmless = [example for example in examples if not example.targets["labels"][0]]
        return examples + [self._fragment(example) for example in sample(harmless, _FRAGMENTS, self._random)]

    def _example(self, sentence: LabelledSentence) -> Example:
        labels = [sentence.sensitive, *(name in sentence.categories for name in self._recipe.sensitivity.categories)]
        _, line = self._sources.tokenize(distort(sentence.text, self._recipe.tagger.augment, self._random))
        return Example(line, self._weights | {"labels": np.array(labels, dtype=np.float32)})

    def _fragment(self, example: Example) -> Example:
        """Cut out a few words, since headings, labels and greetings are far shorter than the corpora's sentences."""
        words, breaks = example.line
        first = self._random.randrange(len(words))
        part = slice(first, first + self._random.randint(1, _LONGEST_FRAGMENT))
        return example._replace(line=Line(words[part], breaks[part]))
