"""Examples for a tagger, from corpora whose conventions differ.

Each corpus teaches the shipped tags only what the recipe trusts it for, and a head of its own all that it has.
"""

from collections.abc import Iterable, Mapping
from random import Random

import numpy as np

from sewir.corpora import Label, LabelledText
from sewir.errors import ConfigurationError
from sewir.models.features import CLITIC_LENGTHS, Arrays
from sewir.tokenize.tokenizer import Tokens
from sewir.training.data.augmentation import Inventor, distort, mingle, read_templates, swap_names
from sewir.training.data.examples import Example, sample
from sewir.training.data.sources import Sources
from sewir.training.recipe import EntityCorpus, EntityRecipe, TaggerRecipe

OWN_HEAD_WEIGHT = 0.5


class Convention:
    """Turns one corpus's labels into targets."""

    def __init__(self, corpus: EntityCorpus, own_tags: list[str], recipe: EntityRecipe, first_column: int) -> None:
        types = recipe.types
        if strange := {*corpus.untagged, *(kind for kinds in corpus.tags.values() for kind in kinds)} - {*types, "O"}:
            raise ConfigurationError(f"{corpus.file}: {', '.join(sorted(strange))} is not among the tagger's types")
        self.corpus = corpus
        self.columns = range(first_column, first_column + 1 + 2 * len(own_tags))
        self._own = {tag: first_column + 1 + 2 * n for n, tag in enumerate(own_tags)}
        of_tags = np.array(["O", *np.repeat(types, 2)])
        self._stress = np.array([recipe.class_weights.get(kind, 1) - 1 for kind in of_tags], dtype=np.float32)
        self._outside = ~np.isin(of_tags, ("O", *corpus.untagged))
        self._inside = {tag: ~np.isin(of_tags, kinds) for tag, kinds in corpus.tags.items()}

    def example(self, sentence: LabelledText, sources: Sources) -> Example:
        tokens, line = sources.tokenize(sentence.text)
        return Example(line, self.targets(sentence.labels, tokens))

    def targets(self, labels: Iterable[Label], tokens: Tokens) -> Arrays:
        """`barred` are the tags that a token can't have; `own` is its tag in the corpus's head, and the head's ends.

        `stress` is what the token weighs above 1.
        """
        count = len(tokens.words)
        barred = np.tile(self._outside, (count, 1))
        own = np.tile(np.array([self.columns.start, self.columns.start, self.columns.stop], dtype=np.int32), (count, 1))
        clitics = np.zeros((count, 2, CLITIC_LENGTHS), dtype=np.float32)
        for label in labels:
            if not (inside := tokens.touching(label.start, label.end)):
                continue
            first, kinds = inside[0], self.corpus.tags.get(label.tag, ())
            barred[inside] = self._inside[label.tag] if kinds else False
            if len(kinds) == 1:
                barred[first, 2::2] = barred[inside[1:], 1::2] = True
            own[inside, 0], own[first, 0] = self._own[label.tag] + 1, self._own[label.tag]
            if label.exact and kinds == ("PERSON",):
                clitics[first, 0, np.clip(label.start - tokens.starts[first], 0, CLITIC_LENGTHS - 1)] = 1
                clitics[inside[-1], 1, np.clip(tokens.ends[inside[-1]] - label.end, 0, CLITIC_LENGTHS - 1)] = 1
        stress = np.where(barred, self._stress.max(), self._stress).min(axis=1, keepdims=True)
        return {"barred": barred, "stress": stress, "own": own, "clitics": clitics}


class EntityExamples:
    def __init__(
        self,
        recipe: TaggerRecipe,
        corpora: Mapping[str, list[LabelledText]],
        sources: Sources,
        inventor: Inventor,
        random: Random,
    ) -> None:
        """`corpora` are the sentences of each of the recipe's files."""
        self._recipe, self._sources, self._inventor, self._random = recipe, sources, inventor, random
        self.columns = 0
        self._corpora = [
            (
                self._convention(corpus, {label.tag for one in corpora[corpus.file] for label in one.labels}),
                corpora[corpus.file],
            )
            for corpus in recipe.corpora
        ]
        templates = read_templates(sources.path(recipe.templates.file)) if recipe.templates else []
        self._templates = list(filter(inventor.can_fill, templates))
        self._invented = recipe.templates and self._convention(recipe.templates, {*recipe.types})

    @property
    def kinds(self) -> Arrays:
        tags = 1 + 2 * len(self._recipe.types)
        blank = self._corpora[0][0].example(LabelledText("", []), self._sources).targets
        return blank | {"taught": np.zeros((0, tags), dtype=np.float32)}

    def draw(self) -> list[Example]:
        """An epoch's."""
        random, examples = self._random, []
        for convention, sentences in self._corpora:
            for sentence in sample(sentences, convention.corpus.share, random):
                if random.random() < self._recipe.augment.swap:
                    sentence = swap_names(sentence, convention.corpus, self._inventor, random)
                examples.append(self._example(sentence, convention))
        if self._invented:
            drawn = sample(self._templates, self._invented.corpus.share, random)
            examples += [self._example(self._inventor.fill(template), self._invented) for template in drawn]
        return [example for example in examples if example.line.words]

    def _convention(self, corpus: EntityCorpus, own_tags: set[str]) -> Convention:
        convention = Convention(corpus, sorted({*own_tags, *corpus.tags}), self._recipe, self.columns)
        self.columns = convention.columns.stop
        return convention

    def _example(self, sentence: LabelledText, convention: Convention) -> Example:
        augment, random = self._recipe.augment, self._random
        if random.random() < augment.mingle:
            sentence = mingle(sentence, convention.corpus, self._inventor, random)
        return convention.example(sentence._replace(text=distort(sentence.text, augment, random)), self._sources)
