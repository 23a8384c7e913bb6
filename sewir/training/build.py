"""Building a pack from a recipe and a corpus folder. The target changes only once all has succeeded."""

import shutil
import tempfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from sewir.errors import ConfigurationError
from sewir.evaluation import Scores, evaluate
from sewir.files import replace_folder
from sewir.models.bases import base_folder, check_extra
from sewir.models.manifest import Manifest, read_manifest
from sewir.packs.pack import MODELS, PACK_FILE, Pack
from sewir.training.data.examples import ProgressReporter
from sewir.training.data.sources import CorpusLoader
from sewir.training.data.training_data import TrainingData
from sewir.training.recipe import FitSettings, PretrainedSettings, Recipe
from sewir.training.trainer import Trainer

VECTORS, TAGGER, SENSITIVITY, BEST = "vectors", "tagger", "sensitivity", "best"
_OPTIONAL = IDENTIFIERS, STORIES = "identifiers", "stories"
PARTS = VECTORS, TAGGER, SENSITIVITY, BEST, *_OPTIONAL


def train_pack(
    recipe: Recipe, source: Path, *, corpora: Path, target: Path, parts: Collection[str], reporter: ProgressReporter
) -> Mapping[str, Scores]:
    """Write the pack `source` with new models to `target`, and return its scores on the recipe's dev files.

    The parts that are not named are copied from `source`. New vectors need all networks to be trained again.
    """
    if unknown := {*parts} - {*PARTS}:
        raise ConfigurationError(f"unknown part {min(unknown)}; choose among {', '.join(PARTS)}")
    if lacking := [part for part in _OPTIONAL if part in parts and not getattr(recipe, part)]:
        raise ConfigurationError(f"the recipe has no section `{lacking[0]}`")
    parts = PARTS if VECTORS in parts or not parts else parts
    check_target(source, target)
    if not (source / PACK_FILE).exists():
        raise ConfigurationError(f"{source} has no {PACK_FILE}: a recipe lies in its pack's folder")
    if TAGGER in parts and recipe.dictionary.texts:
        read_manifest(source / MODELS)  # its present tagger is to read those texts
    before = None if VECTORS in parts else read_manifest(source / MODELS)
    if before:
        _check_kept_parts(recipe, before, parts)
    networks = _networks(recipe, parts)
    settings = recipe.lessons if any(network.lesson_share for network in networks) else None
    of_detector = recipe.sensitivity.lessons if SENSITIVITY in parts else None
    sources = CorpusLoader(Pack(source), corpora)
    of_tagger = (*recipe.vectors.texts, *recipe.dictionary.texts) if TAGGER in parts else ()
    of_lessons = (text for sample in (settings, of_detector) if sample for text in sample.texts)
    sources.check(recipe, [*of_tagger, *of_lessons])
    identifiers = recipe.identifiers if IDENTIFIERS in parts else None
    marked = {corpus.file: sources.marked_texts(corpus) for corpus in identifiers.corpora} if identifiers else {}
    stories = sources.stories(recipe.stories) if recipe.stories and STORIES in parts else []
    for network in (*networks, settings and settings.teacher, of_detector and of_detector.teacher):
        if isinstance(network, PretrainedSettings):
            check_extra()
            base_folder(network.base)

    with draft_pack(source, target, with_models=VECTORS not in parts) as draft:
        trainer = Trainer(recipe, sources, draft / MODELS, reporter, kept={*PARTS} - {*parts})
        teacher_labels = trainer.label_raw_text(settings) if settings else []
        if VECTORS in parts:
            trainer.train_vectors()
        if TAGGER in parts:
            trainer.build_dictionary()
            trainer.train_tagger(TrainingData(recipe, sources, recipe.seed, teacher_labels))
            trainer.list_everyday_words()
            trainer.train_decision()
        if SENSITIVITY in parts:
            trainer.train_detector(TrainingData(recipe, sources, recipe.seed, () if of_detector else teacher_labels))
        if of_detector:
            soft_labels = trainer.label_raw_sensitivity(of_detector)
            trainer.train_detector(TrainingData(recipe, sources, recipe.seed, soft_labels))
        if BEST in parts:
            trainer.train_voters(teacher_labels)
        if identifiers:
            trainer.train_identifiers(identifiers, marked)
        if recipe.stories and stories:
            trainer.train_stories(recipe.stories, stories)
        anonymizer = trainer.anonymizer()
        scores = {name: evaluate(anonymizer, sources.path(name)) for name in recipe.dev}
        trainer.write_manifest(scores)
    return scores


def _networks(recipe: Recipe, parts: Collection[str]) -> list[FitSettings]:
    of_parts: dict[str, Sequence[FitSettings]] = {
        TAGGER: [recipe.tagger],
        SENSITIVITY: [] if recipe.sensitivity.lessons else [recipe.sensitivity],
        BEST: recipe.best.voters,
    }
    return [network for part in parts for network in of_parts.get(part, ())]


def _check_kept_parts(recipe: Recipe, manifest: Manifest, parts: Collection[str]) -> None:
    """Refuse a recipe that no longer fits a part which is not being trained."""
    has_same_types = recipe.tagger.types == manifest.types
    reads_old_types = manifest.recipe.get(SENSITIVITY, {}).get("reads_entities") and not has_same_types
    for part, is_same in (
        (VECTORS, recipe.vectors.subwords == manifest.subwords),
        (TAGGER, has_same_types),
        (SENSITIVITY, recipe.sensitivity.categories == manifest.categories and not reads_old_types),
        (BEST, has_same_types or not manifest.voters),
    ):
        if part not in parts and not is_same:
            raise ConfigurationError(f"the recipe's {part} no longer fits the pack's: train that part too")


def check_target(source: Path, target: Path) -> None:
    """Refuse a target that is neither the pack itself nor a new or empty folder outside it."""
    in_place = target.resolve() == source.resolve()
    if not in_place and target.exists() and (target.is_file() or any(target.iterdir())):
        raise ConfigurationError(f"{target} is in the way: name a new or empty folder")
    if not in_place and source.resolve() in target.resolve().parents:
        raise ConfigurationError(f"{target} lies inside the pack that it is to be a copy of")


@contextmanager
def draft_pack(source: Path, target: Path, *, with_models: bool) -> Iterator[Path]:
    """Yield a temporary copy of a pack, which becomes `target` if the block succeeds."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        folder = tempfile.TemporaryDirectory(prefix=".sewir-", dir=target.resolve().parent, ignore_cleanup_errors=True)
    except OSError as error:
        raise ConfigurationError(f"{target} can't be written: {error.strerror}") from None
    with folder as scratch:
        draft = Path(scratch, "pack")
        shutil.copytree(source, draft, ignore=shutil.ignore_patterns("__pycache__", *[MODELS] * (not with_models)))
        (draft / MODELS).mkdir(exist_ok=True)
        yield draft
        in_place = target.resolve() == source.resolve()
        new, place = (draft / MODELS, target / MODELS) if in_place else (draft, target)
        finished = shutil.copytree(new, Path(scratch, "finished"))  # Windows can't move the draft's mapped files
        replace_folder(place, finished)
