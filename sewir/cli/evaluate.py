"""sewir evaluate"""

import json
from pathlib import Path
from typing import Annotated

import typer

from sewir import evaluation
from sewir.anonymizer import Anonymizer
from sewir.cli.options import LanguageOption, PacksOption, PolicyOption, TierOption


def evaluate(
    files: Annotated[
        list[Path], typer.Argument(help="Entities (.conll), sensitive sentences (.jsonl) or masked documents (.json).")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON object for each file.")] = False,
    policy: PolicyOption = "default",
    language: LanguageOption = "auto",
    tier: TierOption = "fast",
    packs: PacksOption = None,
) -> None:
    """Score the models and a policy on labelled data."""
    anonymizer = Anonymizer(policy, None, language, tier, packs=packs or ())
    for file in files:
        scores = evaluation.evaluate(anonymizer, file)
        print(json.dumps({"file": str(file), **scores}) if as_json else describe(str(file), scores))


def describe(name: str, scores: evaluation.Scores) -> str:
    return f"{name}: {', '.join(f'{measure} {score:.3f}' for measure, score in scores.items())}"
