"""What each built-in policy leaves: the share of biographies that can be matched to their person, and of words kept.

    python benchmarks/reidentification.py --graph TRIPLES... --texts FILE.jsonl --plot docs/reidentification.svg

--graph takes the sources of the knowledge base: TSV triples, or a TSV table whose first column is "name". --texts has
one {"name", "text"} a line. Each text about a person of the knowledge base is anonymized, with that person as the
subject, and matched by TF-IDF against the knowledge base's persons and against all the raw texts.
"""

import argparse
import json
import lzma
import math
import random
import re
import subprocess
import sys
import tempfile
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from sewir import Anonymizer, Policy, Result, UnsupportedLanguageError
from sewir.policy.policy import built_in_policies

WORD = re.compile(r"[^\W_]+")
TICKS = (0, 1, 3, 10, 30, 100)


class Row(NamedTuple):
    """A policy's share of words kept, and its shares of persons re-identified."""

    policy: str
    kept: float
    by_graph: float
    by_texts: float


class Matcher:
    """Matches by TF-IDF on sets of words. Plain cosine similarity finds far fewer, since it favours short profiles."""

    def __init__(self, documents: Mapping[str, list[str]], prose: Mapping[str, list[str]]) -> None:
        """Index the documents. A word counts as rare only if it is rare in `prose` too."""
        self._names = list(documents)
        postings = defaultdict(list)
        for number, words in enumerate(documents.values()):
            for word in set(words):
                postings[word].append(number)
        in_prose = Counter(word for words in prose.values() for word in set(words))
        self._weights = {
            word: (np.array(numbers), -math.log(max(len(numbers) / len(documents), in_prose[word] / len(prose))))
            for word, numbers in postings.items()
        }
        self._lengths = np.maximum(self._sums(self._weights), 1) ** 0.25

    def probability(self, words: list[str], name: str) -> float:
        """Return the probability that the best match is the right one, if a tie is broken at random."""
        scores = self._sums(self._weights.keys() & words) / self._lengths
        best = [self._names[number] for number in np.flatnonzero(np.isclose(scores, scores.max()))]
        return (name in best) / len(best)

    def _sums(self, words: Iterable[str]) -> np.ndarray:
        sums = np.zeros(len(self._names))
        for numbers, weight in map(self._weights.__getitem__, words):
            sums[numbers] += weight
        return sums


def words_of(text: str) -> list[str]:
    """Return a text's words in lower case, without accents."""
    return WORD.findall("".join(c for c in unicodedata.normalize("NFKD", text.lower()) if not unicodedata.combining(c)))


def words_left(text: str, result: Result) -> list[str]:
    """Return the words outside the edits. The replacements say nothing of anyone."""
    bounds = [0, *(offset for edit in result.edits for offset in (edit.start, edit.end)), len(text)]
    return words_of(" ".join(text[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True)))


def read_profiles(paths: list[Path]) -> dict[str, list[str]]:
    """Return the words that the knowledge base has on each person."""
    profiles: dict[str, list[str]] = {}
    for path in paths:
        with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as lines:
            rows = [line.rstrip("\n").split("\t") for line in lines]
        is_table = rows[0][0] == "name"
        for row in rows[is_table:]:
            name = words_of(row[0])
            profiles.setdefault(" ".join(name), name).extend(words_of(" ".join(row[1 if is_table else 2 :])))
    return profiles


def anonymizers(index: Path) -> Iterator[tuple[str, Anonymizer]]:
    """Yield an anonymizer for each built-in policy, with the name of its row."""
    for name in built_in_policies():
        if (policy := Policy.load(name)).k is None:
            yield name, Anonymizer(policy)
        else:
            yield name, Anonymizer(policy, knowledge=index)
            yield f"{name}, random", Anonymizer(Policy(extends=name, choice="random"), knowledge=index)


def measure(graph: list[Path], texts: Path, sample: int | None, index_texts: bool) -> tuple[int, list[Row]]:
    """Return the number of biographies, and a row for each policy."""
    profiles = read_profiles(graph)
    entries = [json.loads(line) for line in texts.read_text(encoding="utf-8").splitlines()]
    by_name = {" ".join(words_of(entry["name"])): entry for entry in entries}
    raw = {name: words_of(entry["text"]) for name, entry in by_name.items()}
    matchers = Matcher(profiles, raw), Matcher(raw, raw)
    names = [name for name in by_name if name in profiles]
    names = random.Random(0).sample(names, min(sample or len(names), len(names)))
    whole = {name: raw[name] for name in names}
    left = {"nothing hidden": dict(whole)}
    with tempfile.TemporaryDirectory() as folder:
        index = Path(folder, "people.index")
        command = [sys.executable, "-m", "sewir", "knowledge", "build", *graph, *[texts] * index_texts, "-o", index]
        subprocess.run(command, check=True)
        for policy, anonymizer in anonymizers(index):
            left[policy] = {}
            for name in list(whole):
                text, subject = by_name[name]["text"], by_name[name]["name"]
                try:
                    left[policy][name] = words_left(text, anonymizer.anonymize(text, subject=subject))
                except UnsupportedLanguageError:
                    del whole[name]
    rows = []
    for policy, words in left.items():
        kept = sum(len(words[name]) for name in whole) / sum(map(len, whole.values()))
        shares = [sum(matcher.probability(words[name], name) for name in whole) / len(whole) for matcher in matchers]
        rows.append(Row(policy, kept, *shares))
    return len(whole), rows


@rc_context({"svg.fonttype": "none", "svg.hashsalt": "sewir"})
def plot(rows: list[Row], path: Path) -> None:
    """Plot re-identification against the words kept."""
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    panels = figure.subplots(1, 2, sharex=True)
    for axes, column, title in zip(panels, (2, 3), ("the knowledge base", "the raw texts"), strict=True):
        for number, row in enumerate(rows):
            axes.plot(100 * row.kept, 100 * row[column], "osD^vPX*<>"[number % 10], label=row.policy, alpha=0.85)
        axes.set(title=f"Matched against {title}", xlabel="words kept, %")
        axes.grid(alpha=0.3)
    panels[0].set_yscale("symlog", linthresh=1)
    panels[0].set_yticks(TICKS, map(str, TICKS))
    panels[0].set_ylim(-0.2, 130)
    panels[1].set_ylim(-4, 104)
    panels[0].set_ylabel("re-identified, %")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center", frameon=False)
    figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)


def main() -> None:
    """Print the table, and draw the plot."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--graph", type=Path, nargs="+", required=True)
    parser.add_argument("--texts", type=Path, required=True)
    parser.add_argument("--plot", type=Path)
    parser.add_argument("--sample", type=int, help="anonymize only so many of the texts")
    parser.add_argument("--index-texts", action="store_true", help="put the raw texts into the index too")
    options = parser.parse_args()
    count, rows = measure(options.graph, options.texts, options.sample, options.index_texts)
    print(f"| {count} biographies | words kept | re-identified in the knowledge base | in the raw texts |")
    print("|---|---|---|---|")
    for row in rows:
        print(f"| {row.policy} | {row.kept:.1%} | {row.by_graph:.1%} | {row.by_texts:.1%} |")
    if options.plot:
        plot(rows, options.plot)


if __name__ == "__main__":
    main()
