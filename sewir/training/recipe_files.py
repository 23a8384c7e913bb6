"""Reads a recipe, which may extend another, and finds its pack."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError

from sewir.config import faults_of, load_yaml, place_of, read_yaml
from sewir.errors import ConfigurationError
from sewir.packs.pack import PACK_FILE
from sewir.training.recipe import Recipe

RECIPE_FILE = "recipe.yaml"
_SHAPE = ("family", "cell", "layers", "heads", "piece_units", "word_units", "units")


def load_recipe(path: Path) -> Recipe:
    recipe = _extended(path, ())
    if (identifiers := recipe.identifiers) and identifiers.from_tagger:
        for key in _SHAPE:
            if getattr(identifiers, key) != getattr(recipe.tagger, key):
                raise ConfigurationError(f"{path}: with `from_tagger`, the identifiers' `{key}` must be the tagger's")
    return recipe


def _extended(path: Path, extended_by: tuple[Path, ...]) -> Recipe:
    if path.resolve() in extended_by:
        raise ConfigurationError(f"{path} extends itself")
    changes = read_yaml(path)
    if (name := changes.pop("extends", None)) is None:
        return load_yaml(path, Recipe)
    base = _extended(path.parent / str(name), (*extended_by, path.resolve()))
    try:
        return Recipe.model_validate(merged(base.model_dump(), changes))
    except ValidationError as error:
        faults = (f"{place_of(path, key)}: {message}" for key, message in faults_of(error))
        raise ConfigurationError("\n".join(faults)) from None


def merged(base: Any, changes: Any) -> Any:
    """Sections are merged key by key. Anything else, a list too, is replaced, and `none` takes a key out."""
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    both = base | {key: merged(base.get(key), value) for key, value in changes.items()}
    return {key: value for key, value in both.items() if value != "none"}


def pack_of(recipe: Path) -> Path:
    """A recipe lies in its pack's folder, or one below."""
    above = recipe.resolve().parent.parent
    return above if (above / PACK_FILE).exists() and not (recipe.parent / PACK_FILE).exists() else recipe.parent
