"""What each step after the tagger earns: persons' words found and wrongly taken, with one step switched off at a time.

    python benchmarks/name_rules.py LABELLED... [--nameless FILE...]

The labelled files are in any format that `sewir evaluate` reads. A nameless file is a JSON list of objects with a
`text` that names nobody. A word counts as found if a PERSON finding touches it.
"""

import argparse
import json
import re
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

from sewir import Anonymizer
from sewir.corpora import LabelledText, read_entities
from sewir.text.spans import SpanSet

WORD = re.compile(r"[^\W\d]+")
NAMES = "sewir.detect.names.NameFinder"
WITHOUT = {
    "nothing": None,
    "the decision": ("sewir.detect.name_decision._correct", lambda *arguments: None),
    "taking out titles, values and marks": (f"{NAMES}.cleaned", lambda self, runs: list(runs)),
    "dividing at cells and lines": (f"{NAMES}._parts", lambda self, name: [name]),
    "the word after a title": (f"{NAMES}._after_titles", lambda self: []),
    "completing a name": (f"{NAMES}._completed", lambda self, name, named: name),
    "better odds for a lone everyday word": (f"{NAMES}._passes", lambda self, name, threshold: True),
    "the search for further mentions": ("sewir.link.linker.spread_names", lambda *arguments: []),
}


def counts(anonymizer: Anonymizer, texts: list[LabelledText]) -> tuple[int, int, int]:
    """Count the words of names that are missed, the other words that are taken, and the names with exact ends."""
    missed = taken = exact = 0
    for (text, labels), analysis in zip(texts, anonymizer.analyze_many(text for text, _ in texts), strict=True):
        names = [label for label in labels if label.tag in ("PER", "PERSON")]
        found = [(finding.start, finding.end) for finding in analysis.findings if finding.type == "PERSON"]
        is_name, is_found = SpanSet(name[:2] for name in names).touches, SpanSet(found).touches
        words = [word.span() for word in WORD.finditer(text)]
        missed += sum(is_name(*word) and not is_found(*word) for word in words)
        taken += sum(is_found(*word) and not is_name(*word) for word in words)
        exact += len({name[:2] for name in names} & {*found})
    return missed, taken, exact


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("labelled", nargs="+", type=Path)
    parser.add_argument("--nameless", nargs="+", type=Path, default=[])
    arguments = parser.parse_args()
    texts = [text for path in arguments.labelled for text in read_entities(path)]
    texts += [LabelledText(row["text"], []) for path in arguments.nameless for row in json.loads(path.read_bytes())]
    anonymizer = Anonymizer()
    print("| without | words of names missed | other words taken | names with exact ends |\n|---|---|---|---|")
    for step, replacement in WITHOUT.items():
        with patch(*replacement) if replacement else nullcontext():
            print("| {} | {} | {} | {} |".format(step, *counts(anonymizer, texts)))


if __name__ == "__main__":
    main()
