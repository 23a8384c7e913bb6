"""How often a pseudonym has its person's gender, and whether every text comes back from a vault.

    python benchmarks/pseudonyms.py DECISIONS.json [OTHERS.json ...]

The files have the Text Anonymization Benchmark's shape. The first must be Amharic: a person's title is the truth about
gender. Persons with no title have no such truth, so the titles are also struck out and the same persons tried again.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from sewir import Anonymizer
from sewir.packs.pack import load_pack
from sewir.packs.rewriting import read_people

TITLES = {"አቶ": "male", "ወ/ሮ": "female", "ወ/ሪት": "female", "ወ/ት": "female", "ወይዘሮ": "female"}
TITLE = re.compile(rf"({'|'.join(TITLES)})\s*(?=[ሀ-ፚ])")


def genders(texts: list[str]) -> Counter[str]:
    """Count the titled persons, and those whose pseudonym has their gender."""
    anonymizer = Anonymizer("default", "pseudonym", key="benchmark")
    gender_of = {row.name: row.gender for row in read_people(load_pack("am").folder / "lists" / "people.tsv")}
    counts = Counter[str]()
    for text in texts:
        titled, moved, struck = {}, {}, 0
        for title in TITLE.finditer(text):
            struck += len(title[0])
            titled[title.end()] = moved[title.end() - struck] = TITLES[title[1]]
        for name, version, truth in (("titled", text, titled), ("titles struck out", TITLE.sub("", text), moved)):
            edits = [edit for edit in anonymizer.anonymize(version).edits if edit.type == "PERSON"]
            persons = {(edit.entity, truth[edit.start]): edit for edit in reversed(edits) if edit.start in truth}
            for (_, gender), edit in persons.items():
                is_right = gender_of.get(edit.replacement.split()[0]) == gender
                counts.update([name, f"{name}, {gender}", *[f"{name}: right", f"{name}, {gender}: right"] * is_right])
    return counts


def round_trips(texts: list[str]) -> int:
    """Count the texts that the two commands give back unchanged, with one vault for all."""
    environment = os.environ | {"SEWIR_KEY": "benchmark"}
    with tempfile.TemporaryDirectory() as folder:

        def sewir(*arguments: str) -> None:
            command = [sys.executable, "-m", "sewir", *arguments, "--vault", "vault"]
            subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)

        names = [f"{number}.txt" for number in range(len(texts))]
        for name, text in zip(names, texts, strict=True):
            Path(folder, name).write_bytes(text.encode())
        sewir("anonymize", *names, "-o", "out/", "--style", "pseudonym")
        for name in names:
            sewir("restore", f"out/{name}", "-o", f"back/{name}")
        return sum(Path(folder, "back", name).read_bytes() == Path(folder, name).read_bytes() for name in names)


def main() -> None:
    """Print both counts."""
    corpora = {path: [row["text"] for row in json.loads(Path(path).read_text("utf-8"))] for path in sys.argv[1:]}
    counts = genders(corpora[sys.argv[1]])
    for name in sorted(name for name in counts if not name.endswith("right")):
        print(f"{name}: {counts[f'{name}: right']} of {counts[name]} have their gender")
    for path, texts in corpora.items():
        print(f"{path}: {round_trips(texts)} of {len(texts)} restored byte for byte")


if __name__ == "__main__":
    main()
