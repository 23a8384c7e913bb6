"""sewir train"""

import os
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from sewir.cli.evaluate import describe
from sewir.config import load_yaml
from sewir.errors import ConfigurationError


def train(
    recipe: Annotated[Path, typer.Argument(help="A recipe.yaml, in its pack's folder.")],
    corpora: Annotated[Path, typer.Argument(help="The folder with the corpora that the recipe names.")],
    output: Annotated[
        Path | None,
        typer.Option(
            "-o", "--output", help="A new folder for the pack. Without it, the pack's own models are replaced."
        ),
    ] = None,
    parts: Annotated[
        list[str] | None, typer.Option("--part", help="vectors, tagger, sensitivity or best. Without it, all.")
    ] = None,
) -> None:
    """Build a language pack's models from a recipe."""
    from rich.progress import Progress, TimeElapsedColumn

    from sewir.training.recipe import Recipe

    recipe = recipe / "recipe.yaml" if recipe.is_dir() else recipe
    settings = load_yaml(recipe, Recipe)
    if missing := [name for name in ("tensorflow", "keras", "gensim", "onnx") if not find_spec(name)]:
        raise ConfigurationError(f'training needs {missing[0]}: in Sewir\'s folder, run pip install ".[train]"')
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    from sewir.training.build import train_pack

    with Progress(*Progress.get_default_columns(), TimeElapsedColumn()) as progress:

        def reporter(step: str) -> Callable[[float], None]:
            task = progress.add_task(step, total=1)
            return lambda done: progress.update(task, completed=done)

        scores = train_pack(settings, recipe.parent, corpora, output or recipe.parent, parts or (), reporter)
    for name, of_file in scores.items():
        print(describe(name, of_file))
