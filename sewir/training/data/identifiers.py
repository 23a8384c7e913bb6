"""Examples for the identifier network. Its evidence is the pack's own, with the pack's mistakes."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

import numpy as np
from numpy.typing import NDArray

from sewir.anonymizer import Anonymizer
from sewir.corpora.identifiers import DIRECT, EITHER, NO_MASK, MarkedText
from sewir.corpora.labels import LabelledText
from sewir.detect.evidence import gather
from sewir.detect.windows import windows_of
from sewir.models import networks as identifiers
from sewir.models.features import Arrays
from sewir.structure.layout import Layout
from sewir.text.doc import Doc
from sewir.training.data.entities import Convention
from sewir.training.data.examples import Example, sample
from sewir.training.data.sources import Sources
from sewir.training.recipe import IdentifierRecipe

_WITH_SUBJECT = 0.5  # of the documents that name theirs


class IdentifierExamples:
    def __init__(
        self,
        recipe: IdentifierRecipe,
        corpora: Mapping[str, Sequence[MarkedText]],
        sources: Sources,
        anonymizer: Anonymizer,
        seed: int,
    ) -> None:
        """`corpora` are the documents of each of the recipe's files, and `anonymizer` has the pack as it now is."""
        self.random, self.columns = Random(seed), 0
        self._sources, self._anonymizer = sources, anonymizer
        self._corpora: list[tuple[list[Example], float]] = []
        for corpus in recipe.corpora:
            own_tags = {*corpus.tags, *(label.tag for text in corpora[corpus.file] for label in text.labels)}
            convention = Convention(corpus, sorted(own_tags), recipe, self.columns)
            self.columns = convention.columns.stop
            examples = [example for text in corpora[corpus.file] for example in self._examples(text, convention)]
            self._corpora.append((examples, corpus.share))
        self.kinds = next(examples[0].targets for examples, _ in self._corpora if examples)

    def draw(self) -> list[Example]:
        """An epoch's."""
        return [example for examples, share in self._corpora for example in sample(examples, share, self.random)]

    def _examples(self, text: MarkedText, convention: Convention) -> Iterator[Example]:
        [doc] = self._anonymizer.pipeline.detect([Layout.of([text.text])])
        if not doc.passages:
            return
        subject = text.subject.lower() if self.random.random() < _WITH_SUBJECT else ""
        evidence = gather(doc, self._sources.tokenizer.words(subject))
        labelled = self._sources.narrow(self._sources.fold(LabelledText(text.text, text.labels)), convention.corpus)
        targets = convention.targets(labelled.labels, doc.tokens)
        targets |= _marks(text, doc) | {"evidence": evidence.columns}
        for windows in windows_of(doc, doc.packs[0]):
            for line, (_, tokens, _) in zip(evidence.lines(windows), windows.passages, strict=True):
                yield Example(line, {name: rows[tokens.start : tokens.stop] for name, rows in targets.items()})


def _marks(text: MarkedText, doc: Doc) -> Arrays:
    """`marks` is the share of the annotators who say yes, and `marked` whether any was asked."""
    yes, asked = np.zeros((2, len(doc.forms), len(identifiers.MARKS)), dtype=np.float32)
    for marking in text.markings:
        own_yes, own_asked = np.zeros((2, *yes.shape), dtype=bool)
        own_asked[:, identifiers.IDENTIFIES] = True
        own_asked[:, identifiers.CONFIDENTIAL] = any(mark.confidential is not None for mark in marking)
        for start, end, level, is_confidential in marking:
            inside = doc.tokens.touching(doc.view.offset(start), doc.view.offset(end))
            answers: NDArray[np.bool_] = np.array([level != NO_MASK, level == DIRECT, bool(is_confidential)])
            own_yes[inside] |= answers
            own_asked[inside, identifiers.DIRECT] |= level not in (EITHER, NO_MASK)
        yes, asked = yes + own_yes, asked + own_asked
    return {"marks": yes / asked.clip(min=1), "marked": asked.clip(max=1)}
