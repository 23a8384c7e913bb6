"""The command `sewir train`."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from sewir.cli.evaluate import score_line
from sewir.extras import require
from sewir.packs.pack import load_pack

_OUTPUT_HELP = "A new folder for the pack. Without it, a recipe replaces its own pack's models."


def train(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="RECIPE CORPORA | FILE...",
            help="A recipe and the folder with the corpora that it names; or with --from, labelled files.",
        ),
    ],
    output: Annotated[Path | None, typer.Option("-o", "--output", help=_OUTPUT_HELP)] = None,
    parts: Annotated[
        list[str] | None,
        typer.Option("--part", help="vectors, tagger, sensitivity, best, identifiers or stories. Without it, all."),
    ] = None,
    start: Annotated[
        str | None,
        typer.Option("--from", metavar="PACK", help="Go on training this pack: a language code or a folder."),
    ] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="With --from: passes over the files; 6 without it.")] = None,
    blend: Annotated[
        float | None,
        typer.Option(min=0.01, max=1, help="With --from: the share of what is learned that is kept; 0.4 without it."),
    ] = None,
) -> None:
    """Build a language pack's models from a recipe, or go on training a pack on your own files."""
    if start is None:
        if len(paths) != 2 or epochs or blend:
            raise typer.BadParameter("give a recipe and a corpus folder, or --from with labelled files")
        _build(paths[0], paths[1], output, parts or [])
        return
    if output is None or parts:
        raise typer.BadParameter("--from needs -o, a new folder for the pack, and takes no --part")
    pack = load_pack(start)
    with _training() as reporter:
        from sewir.training.resume import resume_pack

        resume_pack(pack, paths, target=output, epochs=epochs or 6, blend=blend or 0.4, reporter=reporter)
    print(f"Use it with --pack {output}, and score it with sewir evaluate on files that it has not seen.")


def _build(recipe: Path, corpora: Path, output: Path | None, parts: list[str]) -> None:
    from sewir.training.recipe import RECIPE_FILE, load_recipe, pack_folder_of

    recipe = recipe / RECIPE_FILE if recipe.is_dir() else recipe
    settings, pack = load_recipe(recipe), pack_folder_of(recipe)
    if output is None and pack != recipe.parent:
        raise typer.BadParameter("a recipe below its pack's folder needs -o, so that the pack's own models stay")
    with _training() as reporter:
        from sewir.training.build import train_pack

        scores = train_pack(settings, pack, corpora=corpora, target=output or pack, parts=parts, reporter=reporter)
    for name, file_scores in scores.items():
        print(score_line(name, file_scores))


@contextmanager
def _training() -> Iterator[Callable[[str], Callable[[float], None]]]:
    """Check that the `train` extra is installed, and yield a function that adds a progress bar for a step."""
    from rich.progress import Progress, TimeElapsedColumn

    require("train", "training", os.environ.get("KERAS_BACKEND", "tensorflow"), "keras", "gensim", "onnx")
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    with Progress(*Progress.get_default_columns(), TimeElapsedColumn()) as progress:

        def reporter(step: str) -> Callable[[float], None]:
            task = progress.add_task(step, total=1)
            return lambda done: progress.update(task, completed=done)

        yield reporter
