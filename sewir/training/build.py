"""From a recipe and a corpus folder to a whole pack."""

import shutil
import tempfile
from collections.abc import Callable, Collection, Mapping
from itertools import count
from pathlib import Path
from random import Random

import keras

from sewir.anonymizer import Anonymizer
from sewir.embeddings.build import build_embeddings
from sewir.errors import ConfigurationError
from sewir.evaluation import Scores, evaluate
from sewir.networks.features import Encoder
from sewir.networks.manifest import MANIFEST_FILE, Manifest, checksum, read_manifest
from sewir.networks.runtime import EVERYDAY_FILE, SENSITIVITY_FILE, TAGGER_FILE, Networks
from sewir.packs.pack import MODELS, PACK_FILE, Pack
from sewir.training.everyday import everyday_words
from sewir.training.export import export_detector, export_tagger
from sewir.training.fit import Report
from sewir.training.inventions import Inventor
from sewir.training.recipe import Recipe
from sewir.training.sensitivity import train_detector
from sewir.training.sources import Sources
from sewir.training.tagger import train_tagger

PARTS = VECTORS, TAGGER, SENSITIVITY = "vectors", "tagger", "sensitivity"

Reporter = Callable[[str], Report]
"""Gives the progress report for a step."""


def train_pack(
    recipe: Recipe, source: Path, corpora: Path, target: Path, parts: Collection[str], reporter: Reporter
) -> Mapping[str, Scores]:
    """Writes the pack `source` with new models to `target`, which changes only once all has succeeded.

    The parts that are not named are taken over from `source`. New vectors need both networks anew.
    """
    if strange := {*parts} - {*PARTS}:
        raise ConfigurationError(f"unknown part {min(strange)}; choose among {', '.join(PARTS)}")
    parts = PARTS if VECTORS in parts or not parts else parts
    in_place = target.resolve() == source.resolve()
    if not in_place and target.exists() and (target.is_file() or any(target.iterdir())):
        raise ConfigurationError(f"{target} is in the way: name a new or empty folder")
    if not in_place and source.resolve() in target.resolve().parents:
        raise ConfigurationError(f"{target} lies inside the pack that it is to be a copy of")
    if not (source / PACK_FILE).exists():
        raise ConfigurationError(f"{source} has no {PACK_FILE}: a recipe lies in its pack's folder")
    if VECTORS not in parts:
        _check_kept_parts(recipe, read_manifest(source / MODELS), parts)
    sources = Sources(Pack(source), corpora)
    sources.check(recipe, with_raw_text=VECTORS in parts or TAGGER in parts)

    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(
        prefix=".sewir-", dir=target.resolve().parent, ignore_cleanup_errors=True
    ) as scratch:
        draft = Path(scratch, "pack")
        shutil.copytree(source, draft, ignore=shutil.ignore_patterns("__pycache__", *[MODELS] * (VECTORS in parts)))
        (draft / MODELS).mkdir(exist_ok=True)
        _train(recipe, sources, draft / MODELS, parts, reporter)
        anonymizer = Anonymizer(language=sources.pack.code, packs=[draft])
        scores = {name: evaluate(anonymizer, sources.path(name)) for name in recipe.dev}
        _write_manifest(recipe, draft / MODELS, scores)
        new, place = (draft / MODELS, target / MODELS) if in_place else (draft, target)
        finished = shutil.copytree(new, Path(scratch, "finished"))  # Windows can't move the draft's mapped files
        if place.exists():
            place.rename(Path(scratch, "old"))
        finished.rename(place)
    return scores


def _check_kept_parts(recipe: Recipe, manifest: Manifest, parts: Collection[str]) -> None:
    for part, is_same in (
        (VECTORS, recipe.vectors.subwords == manifest.subwords),
        (TAGGER, recipe.tagger.types == manifest.types),
        (SENSITIVITY, recipe.sensitivity.categories == manifest.categories),
    ):
        if part not in parts and not is_same:
            raise ConfigurationError(f"the recipe's {part} no longer fits the pack's: train that part too")


def _train(recipe: Recipe, sources: Sources, models: Path, parts: Collection[str], reporter: Reporter) -> None:
    listed = sources.pack.lexicon.listed
    if VECTORS in parts:
        report, epochs = reporter("word vectors"), count(1)
        sentences = (words for text in sources.raw_texts(recipe.vectors.texts) for words in sources.sentences(text))
        build_embeddings(
            sentences, recipe.vectors, models, recipe.seed, lambda: report(next(epochs) / recipe.vectors.epochs)
        )
    if TAGGER in parts:
        encoder = Encoder(models, recipe.vectors.subwords, listed)
        tagger = train_tagger(recipe.tagger, sources, encoder, *_fresh_start(recipe, sources), reporter("tagger"))
        tagger.save_weights(models / "tagger.weights.h5")
        export_tagger(tagger, models / TAGGER_FILE)
    _write_manifest(recipe, models, {})
    networks = Networks(models, listed)
    if TAGGER in parts:
        texts = sources.raw_texts(recipe.vectors.texts)
        words = everyday_words(texts, sources, networks, Random(recipe.seed), reporter("everyday words"))
        (models / EVERYDAY_FILE).write_text("\n".join(words), encoding="utf-8", newline="\n")
    if SENSITIVITY in parts:
        detector = train_detector(recipe, sources, networks, *_fresh_start(recipe, sources), reporter("sensitivity"))
        detector.save_weights(models / "sensitivity.weights.h5")
        export_detector(detector, models / SENSITIVITY_FILE)
    _write_manifest(recipe, models, {})


def _fresh_start(recipe: Recipe, sources: Sources) -> tuple[Inventor, Random]:
    """So that a part comes out the same whether or not the others are trained with it."""
    keras.utils.set_random_seed(recipe.seed)
    random = Random(recipe.seed)
    inventor = Inventor(sources, recipe.tagger.augment, random)
    for corpus in recipe.tagger.corpora:
        inventor.learn_from(corpus, sources.entity_sentences(corpus))
    return inventor, random


def _write_manifest(recipe: Recipe, models: Path, scores: Mapping[str, Scores]) -> None:
    manifest = Manifest(
        format=1,
        subwords=recipe.vectors.subwords,
        types=recipe.tagger.types,
        categories=recipe.sensitivity.categories,
        sensitive_from=recipe.sensitivity.sensitive_from,
        checksums={path.name: checksum(path) for path in sorted(models.iterdir()) if path.name != MANIFEST_FILE},
        corpora=recipe.credits,
        recipe=recipe.model_dump(mode="json", exclude={"credits"}),
        dev_scores=dict(scores),
    )
    (models / MANIFEST_FILE).write_text(manifest.model_dump_json(indent=1) + "\n", encoding="utf-8", newline="\n")
