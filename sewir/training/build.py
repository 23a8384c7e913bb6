"""From a recipe and a corpus folder to a whole pack."""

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
from sewir.training.data.sources import Sources
from sewir.training.data.training_data import Course
from sewir.training.recipe import Fitting, Pretrained, Recipe
from sewir.training.trainer import Reporter, Workshop

PARTS = VECTORS, TAGGER, SENSITIVITY, BEST, IDENTIFIERS = "vectors", "tagger", "sensitivity", "best", "identifiers"


def train_pack(
    recipe: Recipe, source: Path, corpora: Path, target: Path, parts: Collection[str], reporter: Reporter
) -> Mapping[str, Scores]:
    """Writes the pack `source` with new models to `target`, which changes only once all has succeeded.

    The parts that are not named are taken over from `source`. New vectors need all networks anew.
    """
    if strange := {*parts} - {*PARTS}:
        raise ConfigurationError(f"unknown part {min(strange)}; choose among {', '.join(PARTS)}")
    if IDENTIFIERS in parts and not recipe.identifiers:
        raise ConfigurationError(f"the recipe has no section `{IDENTIFIERS}`")
    parts = PARTS if VECTORS in parts or not parts else parts
    check_target(source, target)
    if not (source / PACK_FILE).exists():
        raise ConfigurationError(f"{source} has no {PACK_FILE}: a recipe lies in its pack's folder")
    before = None if VECTORS in parts else read_manifest(source / MODELS)
    if before:
        _check_kept_parts(recipe, before, parts)
    networks = _networks(recipe, parts)
    settings = recipe.lessons if any(network.lesson_share for network in networks) else None
    sources = Sources(Pack(source), corpora)
    sources.check(recipe, [*(recipe.vectors.texts if TAGGER in parts else ()), *(settings.texts if settings else ())])
    identifiers = recipe.identifiers if IDENTIFIERS in parts else None
    marked = {corpus.file: sources.marked_texts(corpus) for corpus in identifiers.corpora} if identifiers else {}
    for network in (*networks, settings and settings.teacher):
        if isinstance(network, Pretrained):
            check_extra()
            base_folder(network.base)

    with draft_of(source, target, with_models=VECTORS not in parts) as draft:
        workshop = Workshop(recipe, sources, draft / MODELS, reporter, kept={*PARTS} - {*parts})
        lessons = workshop.lessons(settings) if settings else []
        if VECTORS in parts:
            workshop.vectors()
        if TAGGER in parts:
            workshop.tagger(Course(recipe, sources, recipe.seed, lessons))
            workshop.everyday()
        if SENSITIVITY in parts:
            workshop.detector(Course(recipe, sources, recipe.seed, lessons))
        if BEST in parts:
            workshop.best(lessons)
        if identifiers:
            workshop.identifiers(identifiers, marked)
        anonymizer = workshop.anonymizer()
        scores = {name: evaluate(anonymizer, sources.path(name)) for name in recipe.dev}
        workshop.write_manifest(scores)
    return scores


def _networks(recipe: Recipe, parts: Collection[str]) -> list[Fitting]:
    of_parts: dict[str, Sequence[Fitting]] = {
        TAGGER: [recipe.tagger],
        SENSITIVITY: [recipe.sensitivity],
        BEST: recipe.best.voters,
    }
    return [network for part in parts for network in of_parts.get(part, ())]


def _check_kept_parts(recipe: Recipe, manifest: Manifest, parts: Collection[str]) -> None:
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
    in_place = target.resolve() == source.resolve()
    if not in_place and target.exists() and (target.is_file() or any(target.iterdir())):
        raise ConfigurationError(f"{target} is in the way: name a new or empty folder")
    if not in_place and source.resolve() in target.resolve().parents:
        raise ConfigurationError(f"{target} lies inside the pack that it is to be a copy of")


@contextmanager
def draft_of(source: Path, target: Path, *, with_models: bool) -> Iterator[Path]:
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
