"""Whether an entity is confidential: four ways to give the entities to a second model, against one joint model.

    python benchmarks/confidentiality.py CORPORA/english [--folds 3] [--epochs 4]

The judgments of tab/train.json and tab/dev.json that have `confidential_status` are cut into folds. For each fold, the
pack's identifier network is trained anew without it; that is the joint model, and it predicts the fold's entities. The
second model is a logistic regression on word pairs in and around an entity, and on the entity's word vectors.
"""

import argparse
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, compress, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from sewir import Anonymizer
from sewir.corpora.identifiers import MarkedText, read_marked
from sewir.evaluation.masking import confidential_scores, is_judged
from sewir.models.batch import Line
from sewir.models.networks import CONFIDENTIAL
from sewir.packs.pack import MODELS, load_pack
from sewir.policy.assessment import Assessment
from sewir.structure.layout import Layout
from sewir.text.spans import Span
from sewir.training.data.sources import CorpusLoader
from sewir.training.recipe import RECIPE_FILE, load_recipe
from sewir.training.trainer import Trainer

TRAIN, DEV = "tab/train.json", "tab/dev.json"
CONTEXT, RECALL = 5, 0.4

Form = Callable[[str, list[str]], list[str]]
FORMS: dict[str, Form] = {
    "`token`": lambda kind, words: words,
    "`[TYPE] token`": lambda kind, words: [f"[{kind}]", *words],
    "`[TYPE] token [/TYPE]`": lambda kind, words: [f"[{kind}]", *words, f"[/{kind}]"],
    "`[TYPE]`": lambda kind, words: [f"[{kind}]"],
}


class Entity(NamedTuple):
    """An entity, with the joint model's probability that it is confidential."""

    span: Span
    type: str
    joint: float = 0


class Case(NamedTuple):
    """A judgment with its fold, its labelled entities and its predicted ones."""

    text: MarkedText
    fold: int
    gold: list[Entity]
    predicted: list[Entity]
    shipped: list[Span]
    """What a policy would flag: the joint model at its threshold, with the word list."""


def read_cases(corpora: Path, folds: int, epochs: int) -> Iterator[Case]:
    """Train a network for each fold, and yield the fold's judgments with its predictions."""
    pack = load_pack("en")
    recipe, sources = load_recipe(pack.folder / RECIPE_FILE), CorpusLoader(pack, corpora)
    settings = recipe.identifiers.model_copy(update={"epochs": epochs})
    marked = {corpus.file: sources.marked_texts(corpus) for corpus in settings.corpora}
    judged = list(filter(is_judged, marked[TRAIN] + read_marked(corpora / DEV)))
    for fold in range(folds):
        with tempfile.TemporaryDirectory() as folder:
            copy = shutil.copytree(pack.folder, Path(folder, "pack"))
            trainer = Trainer(recipe, sources, copy / MODELS, lambda step: lambda done: None)
            trainer.train_identifiers(
                settings, marked | {TRAIN: [text for n, text in enumerate(judged) if n % folds != fold]}
            )
            trainer.write_manifest({})
            anonymizer = Anonymizer("identity", language="en", packs=[copy])
            yield from (read_case(text, fold, anonymizer, settings.corpora[0].tags) for text in judged[fold::folds])


def read_case(text: MarkedText, fold: int, anonymizer: Anonymizer, types: dict[str, Sequence[str]]) -> Case:
    """Predict the entities of one judgment."""
    pipeline = anonymizer.pipeline
    [doc] = pipeline.run([Layout.of([text.text])], pipeline.given())
    assert doc.profile, "the policy `identity` runs the identifier network"
    original, touching = doc.view.original_span, doc.tokens.touching
    predicted = [
        Entity(original(start, end), kind, doc.profile.marks[touching(start, end), CONFIDENTIAL].mean())
        for start, end, kind, *_ in doc.profile.mentions
    ]
    gold = [Entity((start, end), types[tag][0]) for start, end, tag, _ in text.labels]
    confidential = Assessment(doc, pipeline.policy.sensitive_from).confidential
    return Case(text, fold, gold, predicted, [original(*span[:2]) for span in confidential])


class Features:
    """Makes the second model's features, from a text in which entities are written in one of the `FORMS`."""

    def __init__(self, form: Form) -> None:
        pack = load_pack("en")
        self._form, self._words, self._encoder = form, CorpusLoader(pack, Path()).tokenizer.words, pack.networks.encoder

    def of(self, text: str, entities: Sequence[Entity]) -> list[dict[str, float]]:
        """Return the features of each entity."""
        written: list[str] = []
        places, done = [], 0
        for (start, end), kind, _ in entities:
            written += self._words(text[done:start])
            own = self._form(kind, list(self._words(text[start:end])))
            places.append(slice(len(written), len(written) + len(own)))
            written, done = written + own, end
        written += self._words(text[done:])
        return [self._at(written, place) for place in places]

    def _at(self, written: list[str], place: slice) -> dict[str, float]:
        own, around = written[place], written[max(place.start - CONTEXT, 0) : place.stop + CONTEXT]
        features = {f"in {word}": 1.0 for word in own} | {f"near {word}": 0.5 for word in around}
        features |= {f"pair {first} {second}": 0.5 for first, second in pairwise(around)}
        if words := [word for word in own if word.isalpha()]:
            vector = self._encoder.encode([Line(words, [False] * len(words))])["vectors"][1:].mean(axis=0)
            features |= {f"vector {n}": value for n, value in enumerate(2 * vector / np.linalg.norm(vector))}
        return features


def is_confidential(case: Case, entity: Entity) -> bool:
    """Tell whether an annotator marked any of an entity as confidential."""
    start, end = entity.span
    marks = chain.from_iterable(case.text.markings)
    return any(mark.confidential and mark.start < end and start < mark.end for mark in marks)


def second_model(cases: Sequence[Case], rows: dict[str, list[Any]], learns: str, meets: str) -> list[np.ndarray]:
    """Return the scores of each case's entities, from a model that has not seen its fold."""
    scores = [np.zeros(0)] * len(cases)
    for fold in {case.fold for case in cases}:
        others = [n for n, case in enumerate(cases) if case.fold != fold]
        truths = [is_confidential(cases[n], entity) for n in others for entity in getattr(cases[n], learns)]
        model = make_pipeline(DictVectorizer(), LogisticRegression(C=3, max_iter=300))
        model.fit([row for n in others for row in rows[learns][n]], truths)
        for n, case in enumerate(cases):
            if case.fold == fold and rows[meets][n]:
                scores[n] = model.predict_proba(rows[meets][n])[:, 1]
    return scores


def precision_at_recall(cases: Sequence[Case], meets: str, scores: Sequence[Sequence[float]]) -> float:
    """Return the precision at the highest threshold that reaches `RECALL`, or 0 if none does."""
    for threshold in np.sort(np.concatenate(scores))[::-1][:4000:10]:
        precision, recall = confidential_scores(
            (case.text, [entity.span for entity in compress(getattr(case, meets), np.greater_equal(own, threshold))])
            for case, own in zip(cases, scores, strict=True)
        )
        if recall >= RECALL:
            return precision
    return 0


def report(cases: Sequence[Case]) -> None:
    """Print the table."""
    pairs = [("gold", "gold"), ("gold", "predicted"), ("predicted", "predicted")]
    print(f"| precision at recall {RECALL} |", *(f"learns from {learns}, meets {meets} |" for learns, meets in pairs))
    print("|---" * 4 + "|")
    for name, form in FORMS.items():
        features = Features(form)
        rows = {kind: [features.of(case.text.text, getattr(case, kind)) for case in cases] for kind in pairs[1]}
        cells = (precision_at_recall(cases, meets, second_model(cases, rows, learns, meets)) for learns, meets in pairs)
        print(f"| {name} |", *(f"{cell:.2f} |" for cell in cells), flush=True)
    joint = precision_at_recall(cases, "predicted", [[entity.joint for entity in case.predicted] for case in cases])
    print(f"| joint | | | {joint:.2f} |")
    precision, recall = confidential_scores((case.text, case.shipped) for case in cases)
    print(f"\nAs the policies use it, with the word list: precision {precision:.2f} at recall {recall:.2f}")


def main() -> None:
    """Run the comparison."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--folds", type=int, default=3)
    parser.add_argument("--epochs", type=int, default=4, help="of each fold's network")
    options = parser.parse_args()
    report(list(read_cases(options.corpora, options.folds, options.epochs)))


if __name__ == "__main__":
    main()
