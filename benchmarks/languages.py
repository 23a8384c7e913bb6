"""How many sentences are hidden as foreign, in each language.

python benchmarks/languages.py CORPORA
"""

import csv
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from sewir import Anonymizer
from sewir.corpora import read_raw

LONG = 8  # words
TRAINED_AFAR = 1000  # rows
# A sentence alone in another language would be refused, so it stands after more text than it has itself.
OPENING = "The file was read again, and nothing new was found in it. " * 20 + "\n\n"


def dev_texts(folder: Path) -> Iterator[str]:
    """Yield the texts of all dev splits below a folder, but for Tigrinya's."""
    for path in sorted(path for path in folder.rglob("*dev.*") if "tigrinya" not in path.parts):
        yield from (row["text"] for row in json.loads(path.read_bytes())) if path.suffix == ".json" else read_raw(path)


def main(corpora: Path) -> None:
    """Print a line for each set."""
    route = Anonymizer().pipeline.router.route
    with (corpora / "amharic/parallel/hornmt.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    for name in ("amharic", "english", "office"):
        docs = [route(OPENING + text) for text in dev_texts(corpora / name)]
        sentences = sum(len(doc.sentences) for doc in docs) - len(docs) * len(route(OPENING).sentences)
        print(f"{name}, dev splits: {sum(len(doc.foreign) for doc in docs)} of {sentences} sentences hidden")
    sets = {f"HornMT {code}": [row[code] for row in rows] for code in ("tir", "orm", "som")}
    sets["HornMT aar"] = [row["aar"] for row in rows[TRAINED_AFAR:]]
    for name in ("amharic/tigrinya/ner/dev.conll", "oromo/ner/news/dev.conll", "oromo/ner/injongo/dev.conll"):
        sets[name] = list(read_raw(corpora / name))
    first = len(route(OPENING).forms)
    for name, texts in sets.items():
        verdicts = []
        for doc in (route(OPENING + text) for text in texts):
            words = {index for index, form in enumerate(doc.forms) if index >= first and form[0].isalpha()}
            if len(words) >= LONG:
                verdicts.append(words <= {index for sentence in doc.foreign for index in sentence.tokens})
        print(f"{name}: {sum(verdicts)} of {len(verdicts)} of {LONG} words or more hidden whole")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
