"""The `sensitive` policy from end to end: whom it hides, whom it keeps, and which network causes each error.

    python benchmarks/end_to_end.py CORPORA [--tier best] [--pack FOLDER] [--errors]

Each sentence of CORPORA/amharic/sensitivity/dev.jsonl is a document of its own. Its persons are model-labelled, in
data/sensitive-persons.tsv. A person is hidden if no letter of the name is left, and kept if none is touched.
"""

import argparse
import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from sewir import Anonymizer, Edit, Finding, Result, Sentence, SewirError

LABELS = Path(__file__).parent / "data" / "sensitive-persons.tsv"
SENSITIVE = "persons in sensitive sentences, to hide"
OTHER = "persons in other sentences, to keep"
NO_PERSON = "spans hidden as a person that hold none"
RIGHT = "right"
# By whether the detector erred, and whether the tagger did.
CAUSES = {(True, False): "detector", (False, True): "tagger", (True, True): "both", (False, False): "neither"}


class Labelled(NamedTuple):
    """A dev sentence with its labels."""

    text: str
    sensitive: bool
    persons: list[range]


class Outcome(NamedTuple):
    """The verdict on one span: it is right, or an error with its cause."""

    group: str
    verdict: str
    text: str
    span: range


def read_labelled(corpora: Path) -> Iterator[Labelled]:
    """Yield the dev sentences with their persons."""
    rows = (line.split("\t") for line in LABELS.read_text(encoding="utf-8").splitlines() if not line.startswith("#"))
    spans = {digest: [] if listed == "-" else listed.split(",") for digest, listed in rows}
    path = corpora / "amharic" / "sensitivity" / "dev.jsonl"
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1):
        record = json.loads(line)
        digest = hashlib.sha256(record["text"].encode()).hexdigest()[:16]
        if digest not in spans:
            raise SystemExit(f"{path}, line {number}: {LABELS.name} has no labels for this sentence")
        persons = [range(*map(int, span.split("-"))) for span in spans[digest]]
        yield Labelled(record["text"], record["sensitive"], persons)


def covered(spans: Iterable[Edit | Finding | Sentence]) -> set[int]:
    """Return all offsets inside some spans."""
    return {offset for span in spans for offset in range(span.start, span.end)}


def judge(anonymizer: Anonymizer, sentence: Labelled, result: Result) -> Iterator[Outcome]:
    """Yield the outcome for each person of a sentence, and for each span that was wrongly hidden as one."""
    text, sensitive, persons = sentence
    analysis = anonymizer.analyze(text)
    flagged = covered(scored for scored in analysis.sentences if scored.sensitive)
    # The policy hides every type in a sensitive sentence, so a name that is taken for a place has been found.
    found, hidden = covered(analysis.findings), covered(result.edits)
    for person in persons:
        letters = {offset for offset in person if text[offset].isalpha()}
        if sensitive:
            cause = CAUSES[not letters <= flagged, not letters <= found]
            yield Outcome(SENSITIVE, RIGHT if letters <= hidden else cause, text, person)
        else:
            cause = CAUSES[not letters.isdisjoint(flagged), False]
            yield Outcome(OTHER, RIGHT if letters.isdisjoint(hidden) else cause, text, person)
    named = {offset for person in persons for offset in person}
    for edit in result.edits:
        if edit.type == "PERSON" and named.isdisjoint(span := range(edit.start, edit.end)):
            yield Outcome(NO_PERSON, CAUSES[edit.start in flagged and not sensitive, True], text, span)


def is_substituted(text: str, result: Result, word: str) -> bool:
    """Tell whether the output is the input with each edit's replacement in its place, and `word` for every person."""
    for edit in reversed(result.edits):
        replacement = word if edit.type == "PERSON" else edit.replacement
        if result.text[edit.output_start : edit.output_end] != replacement:
            return False
        text = text[: edit.start] + replacement + text[edit.end :]
    return text == result.text


def print_table(outcomes: list[Outcome]) -> None:
    """Print the share that is right and the errors by cause."""
    print(f"| | number | {RIGHT} | {' | '.join(CAUSES.values())} |\n|{'---|' * (len(CAUSES) + 3)}")
    for group in (SENSITIVE, OTHER, NO_PERSON):
        verdicts = Counter(outcome.verdict for outcome in outcomes if outcome.group == group)
        right = "" if group == NO_PERSON else f"{verdicts[RIGHT] / verdicts.total():.3f}"
        errors = " | ".join(str(verdicts[cause]) for cause in CAUSES.values())
        print(f"| {group} | {verdicts.total()} | {right} | {errors} |")


def main() -> None:
    """Run the policy on the dev sentences, and print the table."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--tier", default="fast")
    parser.add_argument("--pack", action="append", default=[], help="a pack's folder, in place of the shipped pack")
    parser.add_argument("--errors", action="store_true", help="also print each error in its sentence")
    options = parser.parse_args()
    try:
        sentences = list(read_labelled(options.corpora))
        anonymizer = Anonymizer("sensitive", language="am", tier=options.tier, packs=options.pack)
    except (OSError, SewirError) as error:
        parser.error(str(error))
    word = anonymizer.anonymize("ጽጌ ማሞ", subject="ጽጌ ማሞ").text
    runs = [(sentence, anonymizer.anonymize(sentence.text)) for sentence in sentences]
    outcomes = [outcome for sentence, result in runs for outcome in judge(anonymizer, sentence, result)]
    print_table(outcomes)
    sound = sum(is_substituted(sentence.text, result, word) for sentence, result in runs)
    print(f"\n{sound} of {len(runs)} outputs are the input with the substitutes in place, {word} for each person.")
    if options.errors:
        for group, verdict, text, span in outcomes:
            if verdict != RIGHT:
                print(f"- {group}; {verdict}: {text[: span.start]}[{text[span.start : span.stop]}]{text[span.stop :]}")
    if sound < len(runs):
        raise SystemExit("some outputs are not what their edits say")


if __name__ == "__main__":
    main()
