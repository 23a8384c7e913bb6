"""The command `sewir evaluate`."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

import typer

from sewir.anonymizer import Anonymizer
from sewir.cli.messages import print_message
from sewir.cli.options import KnowledgeOption, KOption, LanguageOption, PacksOption, PolicyOption, TierOption
from sewir.corpora.convert import convert
from sewir.corpora.meaning_bank import corpus_files
from sewir.errors import ConfigurationError
from sewir.evaluation import Scores
from sewir.evaluation.output import mistakes_file
from sewir.evaluation.scores import EvaluationReport, format_scores
from sewir.evaluation.tasks import evaluate_in_detail
from sewir.extras import require
from sewir.files import refuse_overwriting, write_together
from sewir.models.manifest import HISTORY_FILE
from sewir.packs.pack import Pack, load_packs
from sewir.tokenize.tokenizer import Tokenizer


def evaluate(
    files: Annotated[
        list[Path],
        typer.Argument(
            help="CoNLL, JSONL, the Text Anonymization Benchmark's JSON, or the Groningen Meaning Bank's XML or folder."
        ),
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON object for each file.")] = False,
    policy: PolicyOption = "default",
    knowledge: KnowledgeOption = None,
    k: KOption = None,
    language: LanguageOption = "auto",
    tier: TierOption = "fast",
    packs: PacksOption = None,
    types: Annotated[
        list[str] | None,
        typer.Option("--types", help="The tags or types that count, as in PER,LOC,DEM=NRP. Without it, the file's."),
    ] = None,
    tagger_only: Annotated[
        bool,
        typer.Option(
            "--tagger-only", help="Score the tagger's own tags, or under identity and court the entity model's."
        ),
    ] = False,
    errors: Annotated[Path | None, typer.Option("--errors", help="Write each error to a .csv, .tsv or .jsonl.")] = None,
    plots: Annotated[Path | None, typer.Option("--plots", help="Draw plots into this folder.")] = None,
    target: Annotated[
        Path | None, typer.Option("--convert", help="Score nothing, and write the labels to a .csv or .conll.")
    ] = None,
) -> None:
    """Score the models and a policy on labelled data, or convert that data."""
    from sewir.evaluation.output import as_json_object, print_details

    refuse_overwriting((file for path in files for file in corpus_files(path)), filter(None, (errors, target)))
    if target:
        if as_json or types or tagger_only or errors or plots:
            raise ConfigurationError("--convert takes none of --json, --types, --tagger-only, --errors and --plots")
        _convert(files, target, load_packs(packs or ()).values())
        return
    if plots:
        require("plots", "plotting", "matplotlib")
    anonymizer = Anonymizer(policy, None, language, tier, knowledge=knowledge, k=k, packs=packs or ())
    wanted = [name for names in types or () for name in names.split(",") if name.strip()]
    reports = []
    for file in files:
        report = evaluate_in_detail(anonymizer, file, wanted, tagger_tier=tier if tagger_only else None)
        reports.append((file, report))
        if as_json:
            print(json.dumps({"file": str(file), **as_json_object(report)}))
        else:
            print(score_line(str(file), report.headline))
            print_details(report)
    outputs = {errors: mistakes_file(reports, errors)} if errors else {}
    write_together(outputs | (_plot_files(reports, anonymizer.pipeline.router.packs, plots) if plots else {}))


def score_line(name: str, scores: Scores) -> str:
    """Return a file's name and its scores as one line."""
    return f"{name}: {format_scores(scores)}"


def _convert(files: Sequence[Path], target: Path, packs: Iterable[Pack]) -> None:
    if left_out := convert(files, target, Tokenizer([pack.script for pack in packs])):
        print_message(f"{target} leaves out the labels that overlap another or cover no token: {left_out:,}")


def _plot_files(
    reports: Sequence[tuple[Path, EvaluationReport]], packs: Iterable[Pack], folder: Path
) -> dict[Path, bytes]:
    """Draw the reports, and the training of the packs that they used. Return the images by path."""
    from sewir.evaluation.plots import draw_history, draw_report, read_history

    files: dict[Path, bytes] = {}
    for number, (file, report) in enumerate(reports, 1):
        own = folder / f"{number}-{file.stem}" if len(reports) > 1 else folder
        if not (drawn := draw_report(report)):
            print_message(f"{file} names no types, so it has no plots")
        files |= {own / name: image for name, image in drawn.items()}
    for pack in packs:
        if any(pack.code in report.languages for _, report in reports):
            if history := read_history(pack):
                files[folder / f"epochs-{pack.code}.png"] = draw_history(history, pack.declaration.name)
            else:
                print_message(
                    f"the {pack.declaration.name} pack has no {HISTORY_FILE}, so there are no curves by epoch"
                )
    return files
