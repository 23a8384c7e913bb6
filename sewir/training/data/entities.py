"""Examples for a tagger, from corpora whose labelling conventions differ.

A corpus trains the shipped tags only as far as the recipe trusts it. It also trains an output head of its own on all
its tags, which is not shipped.
"""

from collections.abc import Iterable, Mapping
from random import Random

import numpy as np

from sewir.corpora import Label, LabelledText
from sewir.errors import ConfigurationError
from sewir.models.batch import Arrays
from sewir.models.features import CLITIC_LENGTHS
from sewir.tokenize.tokenizer import Tokens
from sewir.training.data.augmentation import distort, interleave, mingle, one_cell, swap_names
from sewir.training.data.examples import Example, sample
from sewir.training.data.generator import TextGenerator, read_templates
from sewir.training.data.sources import CorpusLoader
from sewir.training.recipe import EntityCorpus, EntityRecipe, TaggerRecipe

CORPUS_HEAD_WEIGHT = 0.5


class LabelScheme:
    """The mapping from one corpus's labels to training targets."""

    def __init__(self, corpus: EntityCorpus, corpus_tags: list[str], recipe: EntityRecipe, first_column: int) -> None:
        types = recipe.types
        if unknown := {*corpus.untagged, *(kind for kinds in corpus.tags.values() for kind in kinds)} - {*types, "O"}:
            raise ConfigurationError(f"{corpus.file}: {', '.join(sorted(unknown))} is not among the tagger's types")
        self.corpus = corpus
        self.columns = range(first_column, first_column + 1 + 2 * len(corpus_tags))
        self._corpus_columns = {tag: first_column + 1 + 2 * n for n, tag in enumerate(corpus_tags)}
        of_tags = np.array(["O", *np.repeat(types, 2)])
        self._extra_weight = np.array([recipe.class_weights.get(kind, 1) - 1 for kind in of_tags], dtype=np.float32)
        self._outside = ~np.isin(of_tags, ("O", *corpus.untagged))
        self._inside = {tag: ~np.isin(of_tags, kinds) for tag, kinds in corpus.tags.items()}

    def example(self, sentence: LabelledText, sources: CorpusLoader) -> Example:
        """Return the example for a labelled sentence."""
        tokens, line = sources.tokenize(sentence.text)
        return Example(line, self.targets(sentence.labels, tokens))

    def targets(self, labels: Iterable[Label], tokens: Tokens) -> Arrays:
        """Return the targets for each token.

        `forbidden` marks the tags that it can't have, and `extra_weight` is its weight above 1. `corpus_tags` holds its
        column in the corpus's head, then the start and the end of that head. `clitics` has a name's affix lengths.
        """
        count = len(tokens.words)
        forbidden = np.tile(self._outside, (count, 1))
        head = self.columns
        corpus_tags = np.tile(np.array([head.start, head.start, head.stop], dtype=np.int32), (count, 1))
        clitics = np.zeros((count, 2, CLITIC_LENGTHS), dtype=np.float32)
        for label in labels:
            if not (inside := tokens.touching(label.start, label.end)):
                continue
            first, kinds = inside[0], self.corpus.tags.get(label.tag, ())
            forbidden[inside] = self._inside[label.tag] if kinds else False
            if len(kinds) == 1:
                forbidden[first, 2::2] = forbidden[inside[1:], 1::2] = True
            corpus_tags[inside, 0] = self._corpus_columns[label.tag] + 1
            corpus_tags[first, 0] = self._corpus_columns[label.tag]
            if label.exact and kinds == ("PERSON",):
                clitics[first, 0, np.clip(label.start - tokens.starts[first], 0, CLITIC_LENGTHS - 1)] = 1
                clitics[inside[-1], 1, np.clip(tokens.ends[inside[-1]] - label.end, 0, CLITIC_LENGTHS - 1)] = 1
        extra_weight = np.where(forbidden, self._extra_weight.max(), self._extra_weight).min(axis=1, keepdims=True)
        return {"forbidden": forbidden, "extra_weight": extra_weight, "corpus_tags": corpus_tags, "clitics": clitics}


class EntityExamples:
    """A tagger's labelled examples: the corpora and the templates, augmented anew in each epoch."""

    def __init__(
        self,
        recipe: TaggerRecipe,
        corpora: Mapping[str, list[LabelledText]],
        sources: CorpusLoader,
        generator: TextGenerator,
        random: Random,
    ) -> None:
        """`corpora` has the sentences of each of the recipe's files."""
        self._recipe, self._sources, self._generator, self._random = recipe, sources, generator, random
        self.columns = 0
        self._corpora = [
            (
                self._scheme(corpus, {label.tag for text in corpora[corpus.file] for label in text.labels}),
                corpora[corpus.file],
            )
            for corpus in recipe.corpora
        ]
        templates = read_templates(sources.path(recipe.templates.file)) if recipe.templates else []
        self._templates = list(filter(generator.can_fill, templates))
        self._template_scheme = recipe.templates and self._scheme(recipe.templates, {*recipe.types})

    @property
    def target_samples(self) -> Arrays:
        """An empty array for each target, which gives its shape and type."""
        tags = 1 + 2 * len(self._recipe.types)
        blank = self._corpora[0][0].example(LabelledText("", []), self._sources).targets
        return blank | {"teacher_tags": np.zeros((0, tags), dtype=np.float32)}

    def draw(self) -> list[Example]:
        """Draw one epoch of examples."""
        random, augment, examples = self._random, self._recipe.augment, []
        for scheme, sentences in self._corpora:
            swap = augment.swap if scheme.corpus.swap is None else scheme.corpus.swap
            for sentence in sample(sentences, scheme.corpus.share, random):
                if random.random() < swap:
                    sentence = swap_names(sentence, scheme.corpus, self._generator, random)
                if random.random() < augment.interleave:
                    sentence = interleave(sentence, random.choice(sentences), random)
                examples.append(self._example(sentence, scheme))
        if self._template_scheme:
            drawn = sample(self._templates, self._template_scheme.corpus.share, random)
            examples += [self._example(self._generator.fill(template), self._template_scheme) for template in drawn]
        return [example for example in examples if example.line.words]

    def _scheme(self, corpus: EntityCorpus, corpus_tags: set[str]) -> LabelScheme:
        scheme = LabelScheme(corpus, sorted({*corpus_tags, *corpus.tags}), self._recipe, self.columns)
        self.columns = scheme.columns.stop
        return scheme

    def _example(self, sentence: LabelledText, scheme: LabelScheme) -> Example:
        augment, random = self._recipe.augment, self._random
        if random.random() < augment.mingle:
            sentence = mingle(sentence, scheme.corpus, self._generator, random)
        if random.random() < augment.cells:
            sentence = one_cell(sentence, random)
        return scheme.example(sentence._replace(text=distort(sentence.text, augment, random)), self._sources)
