"""Labels biographies with the policy k-anonymity, and trains a tagger on nothing else.

    python benchmarks/distant_supervision.py CORPORA/english OUTPUT

The index holds the knowledge base and the leads' openings. For each choice of terms, OUTPUT gets the labels in the Text
Anonymization Benchmark's shape, and a pack from langs/english/recipes/distant.yaml. That pack has no English patterns,
and is scored with a policy that hides all that it finds.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

from sewir import Anonymizer, Policy
from sewir.corpora.identifiers import read_marked
from sewir.evaluation import evaluate
from sewir.packs.pack import load_pack

GRAPH, LEADS = ("people/fb13.tsv.xz", "people/pantheon.tsv"), "people/leads.jsonl"
DEV = ("wiki-bios/dev.json", "tab/dev.json")
OPENING = 450  # characters, about as long as an annotated biography


def openings(path: Path, held_out: Collection[str]) -> Iterator[dict[str, str]]:
    """Yield the first sentences of each lead whose person is not held out."""
    for lead in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        end = lead["text"].rfind(". ", 0, OPENING) + 1
        if end and lead["name"].lower() not in held_out:
            yield {"name": lead["name"], "text": lead["text"][:end]}


def labelled(leads: Iterable[dict[str, str]], anonymizer: Anonymizer) -> Iterator[dict[str, Any]]:
    """Yield each lead in the benchmark's shape, with the anonymizer's edits as its labels."""
    for lead in leads:
        mentions = [
            {
                "start_offset": edit.start,
                "end_offset": edit.end,
                "entity_type": "PERSON" if edit.type == "PERSON" else "MISC",
                "identifier_type": "MASK",
            }
            for edit in anonymizer.anonymize(lead["text"], subject=lead["name"]).edits
        ]
        task = f"conceal the person: {lead['name']}"
        yield {"text": lead["text"], "task": task, "annotations": {"k-anonymity": {"entity_mentions": mentions}}}


def train(labels: Path, corpora: Path, target: Path) -> None:
    """Train a pack on the labels alone."""
    with tempfile.TemporaryDirectory() as folder:
        source = shutil.copytree(load_pack("en").folder, Path(folder, "english"))
        shutil.copy(labels, source / "training/distant.json")
        (source / "patterns.yaml").write_text("patterns: []\n", encoding="utf-8")
        parts = ("--part=tagger", "--part=sensitivity", "--part=best")
        sewir("train", source / "recipes/distant.yaml", corpora, *parts, "-o", target)


def sewir(*arguments: str | Path) -> None:
    """Run the command."""
    subprocess.run([sys.executable, "-m", "sewir", *arguments], check=True, stdout=sys.stderr)


def scores(anonymizer: Anonymizer, corpora: Path) -> str:
    """Return the table's cells for the dev files."""
    of_files = (evaluate(anonymizer, corpora / name) for name in DEV)
    return " | ".join(f"{row['precision']:.2f} | {row['recall']:.2f} | {row['f1']:.3f}" for row in of_files)


def main() -> None:
    """Label, train and score for each choice of terms."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("output", type=Path, help="a new folder")
    options = parser.parse_args()
    corpora, output = options.corpora, options.output
    output.mkdir(parents=True)
    leads = list(openings(corpora / LEADS, {text.subject.lower() for text in read_marked(corpora / DEV[0])}))
    texts, index = output / "leads.jsonl", output / "people.index"
    texts.write_text("\n".join(map(json.dumps, leads)), encoding="utf-8")
    sewir("knowledge", "build", *(corpora / name for name in GRAPH), texts, "--lang", "en", "-o", index)
    print(f"| {len(leads)} leads | biographies: precision | recall | F1 | TAB: precision | recall | F1 |")
    print("|---" * 7 + "|")
    for choice in ("greedy", "random"):
        labeller = Anonymizer(Policy(extends="k-anonymity", choice=choice), language="en", knowledge=index)
        (labels := output / f"{choice}.json").write_text(json.dumps(list(labelled(leads, labeller))), encoding="utf-8")
        train(labels, corpora, output / choice)
        learner = Anonymizer(Policy(hide=("ALL",)), language="en", packs=[output / choice])
        print(f"| {choice} | {scores(learner, corpora)} |", flush=True)


if __name__ == "__main__":
    main()
