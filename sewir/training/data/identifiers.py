"""Examples for the identifier network. Its evidence comes from the pack's other networks, with their mistakes."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

import numpy as np
from numpy.typing import NDArray

from sewir.anonymizer import Anonymizer
from sewir.corpora.identifiers import DIRECT, EITHER, NO_MASK, MarkedText
from sewir.corpora.labels import LabelledText
from sewir.detect.evidence import gather_evidence
from sewir.detect.tagging import windows_of
from sewir.models import networks as identifiers
from sewir.models.batch import Arrays
from sewir.structure.layout import Layout
from sewir.text.doc import Doc
from sewir.training.data.entities import LabelScheme
from sewir.training.data.examples import Example, sample
from sewir.training.data.sources import CorpusLoader
from sewir.training.recipe import IdentifierRecipe

_WITH_SUBJECT = 0.5  # the share of the documents with a subject in which the network is told who it is


class IdentifierExamples:
    """The windows of marked documents, with their entities, marks and evidence as targets."""

    def __init__(
        self,
        recipe: IdentifierRecipe,
        corpora: Mapping[str, Sequence[MarkedText]],
        sources: CorpusLoader,
        anonymizer: Anonymizer,
        seed: int,
    ) -> None:
        """`corpora` has the documents of each of the recipe's files, and `anonymizer` runs the pack as it now is."""
        self.random, self.columns = Random(seed), 0
        self._sources, self._anonymizer = sources, anonymizer
        self._corpora: list[tuple[list[Example], float]] = []
        for corpus in recipe.corpora:
            corpus_tags = {*corpus.tags, *(label.tag for text in corpora[corpus.file] for label in text.labels)}
            scheme = LabelScheme(corpus, sorted(corpus_tags), recipe, self.columns)
            self.columns = scheme.columns.stop
            examples = [example for text in corpora[corpus.file] for example in self._examples(text, scheme)]
            self._corpora.append((examples, corpus.share))
        self.target_samples = next(examples[0].targets for examples, _ in self._corpora if examples)

    def draw(self) -> list[Example]:
        """Draw one epoch of examples."""
        return [example for examples, share in self._corpora for example in sample(examples, share, self.random)]

    def _examples(self, text: MarkedText, scheme: LabelScheme) -> Iterator[Example]:
        [doc] = self._anonymizer.pipeline.detect([Layout.of([text.text])])
        if not doc.sentences:
            return
        subject = text.subject.lower() if self.random.random() < _WITH_SUBJECT else ""
        evidence = gather_evidence(doc, self._sources.tokenizer.words(subject))
        labelled = self._sources.narrow(self._sources.fold(LabelledText(text.text, text.labels)), scheme.corpus)
        targets = scheme.targets(labelled.labels, doc.tokens)
        targets |= _marks(text, doc) | {"evidence": evidence.columns}
        for windows in windows_of([doc], doc.packs[0]):
            batch = evidence.batch(windows)
            for line, tokens in zip(batch.lines(), np.split(windows.tokens, batch.starts[1:]), strict=True):
                yield Example(line, {name: rows[tokens] for name, rows in targets.items()})


def _marks(text: MarkedText, doc: Doc) -> Arrays:
    """Return `marks`, the share of annotators who gave each token each mark, and `marked`, whether any judged it."""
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
