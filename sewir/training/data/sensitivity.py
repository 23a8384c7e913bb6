"""Examples for the sensitivity detector."""

from collections.abc import Iterable
from random import Random

import numpy as np

from sewir.corpora import LabelledSentence
from sewir.errors import InputError
from sewir.models.features import Arrays, Line
from sewir.training.data.augmentation import Inventor, distort, read_templates
from sewir.training.data.examples import Example, sample
from sewir.training.data.sources import Sources
from sewir.training.recipe import Recipe

_CATEGORY_WEIGHT = 0.5
_FRAGMENTS, _LONGEST_FRAGMENT = 0.3, 8


def verdict_weights(categories: int) -> Arrays:
    """How much each of a line's `truths` counts: that it is sensitive, then that it has each category."""
    return {"judged": np.array([1] + [_CATEGORY_WEIGHT] * categories, dtype=np.float32)}


class SentenceExamples:
    def __init__(
        self,
        recipe: Recipe,
        sentences: Iterable[LabelledSentence],
        sources: Sources,
        inventor: Inventor,
        random: Random,
    ) -> None:
        self._recipe, self._sources, self._inventor, self._random = recipe, sources, inventor, random
        settings, view = recipe.sensitivity, sources.tokenizer.normalizer.view
        self._sentences = [sentence._replace(text=view(sentence.text).text) for sentence in sentences]
        rows = filter(inventor.can_fill, read_templates(sources.path(settings.templates))) if settings.templates else []
        self._templates = [
            LabelledSentence.from_codes(text, codes) for codes, _, text in (r.partition("\t") for r in rows)
        ]
        if strange := {c for one in self._sentences + self._templates for c in one.categories} - {*settings.categories}:
            raise InputError(f"the category {min(strange)} is not among the recipe's")
        self._weights = verdict_weights(len(settings.categories))
        self.kinds = self._weights | {"truths": self._weights["judged"]}

    def draw(self) -> list[Example]:
        """An epoch's."""
        drawn = sample(self._templates, self._recipe.sensitivity.template_share, self._random)
        invented = [template._replace(text=self._inventor.fill(template.text).text) for template in drawn]
        examples = [one for one in map(self._example, self._sentences + invented) if one.line.words]
        harmless = [one for one in examples if not one.targets["truths"][0]]
        return examples + [self._fragment(one) for one in sample(harmless, _FRAGMENTS, self._random)]

    def _example(self, sentence: LabelledSentence) -> Example:
        truths = [sentence.sensitive, *(name in sentence.categories for name in self._recipe.sensitivity.categories)]
        _, line = self._sources.tokenize(distort(sentence.text, self._recipe.tagger.augment, self._random))
        return Example(line, self._weights | {"truths": np.array(truths, dtype=np.float32)})

    def _fragment(self, example: Example) -> Example:
        """Headings, labels and greetings are far shorter than the corpora's sentences."""
        words, breaks = example.line
        first = self._random.randrange(len(words))
        part = slice(first, first + self._random.randint(1, _LONGEST_FRAGMENT))
        return example._replace(line=Line(words[part], breaks[part]))
