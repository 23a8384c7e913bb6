"""What the policy `court` hides and keeps in ten held-out, font-damaged decisions, as they are and with more damage.

    python benchmarks/damaged_decisions.py CORPORA [--tier best] [--pack FOLDER] [--seed N] [--draws N]
                                           [--dev FILE [--errors]]

`direct` is the share of persons and identifying numbers of which every mention goes. `judges_kept` is the share of
judges' names of which nothing goes. The labels, data/damaged-decisions.tsv, are offsets into the cassation volumes.

The damage is simulated after real PDFs of the corpora. Each row mixes another column into the heading in one way, and
in every row half of the heading's cue words are garbled. Tune with --dev: the held-out decisions give totals only.
"""

import argparse
import hashlib
import json
import lzma
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, zip_longest
from pathlib import Path
from typing import NamedTuple

from sewir import Anonymizer, SewirError

LABELS = Path(__file__).parent / "data" / "damaged-decisions.tsv"
VOLUMES, NOISE = "amharic/legal/cassation-volumes.jsonl.xz", "amharic/legal/garbled-decisions.jsonl"
HEADING_LINES, SHORTEST_COLUMN_LINE = 12, 30
CUE = re.compile(r"(?<!\w)([ዳዲ]ኞች|[አA]መ[ልሌ]ካ[ችቾቶ]ች?|ተጠሪ(?:ዎች)?)(?!\w)( ?[፡፦:፣–-](?: ?-)?)?")
# How the font of ET-FSC-10797 shows the cues' letters, and what other decisions have in their place.
GLYPHS = dict(zip("ዳዲኞችአAመልሌካቾቶተጠሪዎ", "ªªƒu„„MGG‰sqm¸W“", strict=True))
MISREAD = dict(zip("ዳዲኞችአAመልሌካቾቶተጠሪዎ", "ዲዳኝቸAአምሌልከቶቾትጥረወ", strict=True))
MARKS = ("", "፣", " -", "፡", ":-", " ፡ -")

Line = list[tuple[str, int | None]]
"""Characters, each with the number of the label that it belongs to."""


class Label(NamedTuple):
    """A judge's name, or a mention of a direct identifier."""

    entity: str
    is_judge: bool


class Decision(NamedTuple):
    """A decision's lines. Label `n + len(labels)` is a second printing of label `n`."""

    lines: list[Line]
    labels: list[Label]

    @property
    def text(self) -> str:
        """The text that Sewir gets."""
        return "\n".join(map(text_of, self.lines))


def text_of(line: Line) -> str:
    """Return a line's characters."""
    return "".join(character for character, _ in line)


def unlabelled(text: str) -> Line:
    """Return a line with no label in it."""
    return [(character, None) for character in text]


def labelled(text: str, spans: Sequence[tuple[int, int, Label]]) -> Decision:
    """Return a decision from its text and its stand-off labels."""
    numbers = {offset: number for number, (start, end, _) in enumerate(spans) for offset in range(start, end)}
    lines = re.finditer(r"(?m)^.*", text)
    return Decision(
        [[(text[offset], numbers.get(offset)) for offset in range(*line.span())] for line in lines],
        [label for _, _, label in spans],
    )


def read_held_out(corpora: Path) -> Iterator[Decision]:
    """Yield the held-out decisions. Mentions with the same letters and digits are one entity."""
    with lzma.open(corpora / VOLUMES, "rt", encoding="utf-8") as file:
        texts = [json.loads(line)["text"] for line in file]
    volumes = {hashlib.sha256(text.encode()).hexdigest()[:16]: text for text in texts}
    for row in LABELS.read_text(encoding="utf-8").splitlines():
        if row.startswith("#"):
            continue
        digest, first, last, labels = row.split("\t")
        if digest not in volumes:
            raise ValueError(f"{corpora / VOLUMES} lacks the volume {digest}, which the labels are for")
        text = volumes[digest][int(first) : int(last)]
        spans = [
            (int(start), int(end), Label(re.sub(r"\W", "", text[int(start) : int(end)]), level != "DIRECT"))
            for start, end, kind, level in re.findall(r"(\d+)-(\d+):(\w+)/(\w+)", labels)
            if level == "DIRECT" or kind == "PERSON"
        ]
        yield labelled(text, spans)


def read_dev(path: Path) -> Iterator[Decision]:
    """Yield the decisions of a file in the Text Anonymization Benchmark's shape, by their first annotator."""
    for document in json.loads(path.read_bytes()):
        spans = [
            (mention["start_offset"], mention["end_offset"], Label(mention["entity_id"], is_judge))
            for mention in next(iter(document["annotations"].values()))["entity_mentions"]
            if (is_judge := mention.get("role") == "judge") or mention["identifier_type"] == "DIRECT"
        ]
        yield labelled(document["text"], spans)


def read_noise(corpora: Path) -> list[Line]:
    """Return long lines of the decisions whose font is all lost."""
    rows = map(json.loads, (corpora / NOISE).read_bytes().splitlines())
    lines = (line for row in rows if row["defect"] == "no-ethiopic" for line in row["text"].splitlines())
    return [unlabelled(line) for line in lines if len(line) >= SHORTEST_COLUMN_LINE]


def garble_word(word: str, mark: str, draw: random.Random) -> str:
    """Return a cue word and the mark after it, damaged in one of the ways that the corpora show."""
    at = draw.randrange(len(word))
    before, letter, after = word[:at], word[at], word[at + 1 :]
    return draw.choice(
        [
            " ".join(word) + mark,  # ው ሳ ኔ፡-
            before + after + mark,  # የIዮጵያ
            before + GLYPHS[letter] + after + mark,  # የIƒዮጵያ
            before + MISREAD[letter] + after + mark,  # አመሌካቶች
            before + letter + "ሇ" + after + mark,  # አሇመሌካች
            "".join(map(GLYPHS.__getitem__, word)) + ":-",  # ªƒu:-
            word + (draw.choice(MARKS) or " "),  # ዲኞች፣
        ]
    )


def garble(line: Line, draw: random.Random) -> Line:
    """Garble each cue word of a line, with a chance of one half."""
    for cue in reversed(list(CUE.finditer(text_of(line)))):
        if draw.random() < 0.5:
            line = line[: cue.start()] + unlabelled(garble_word(cue[1], cue[2] or "", draw)) + line[cue.end() :]
    return line


def joined(left: Line, right: Line) -> Line:
    """Return two columns' lines as one."""
    return left + unlabelled(" " if left and right else "") + right


def between(heading: list[Line], column: Iterator[Line], draw: random.Random) -> Iterator[Line]:
    """Put up to two lines of the other column after each line, as in ET-FSC-14605 and ET-FSC-15410."""
    for line in heading:
        yield line
        yield from (next(column) for _ in range(draw.choice((0, 1, 1, 2))))


def beside(heading: list[Line], column: Iterator[Line], draw: random.Random) -> Iterator[Line]:
    """Join the other column's lines to most lines, all on one side, as in ET-FSC-15270 and ET-FSC-14605."""
    is_left = draw.random() < 0.5
    for line in heading:
        other = next(column) if draw.random() < 0.6 else []
        yield joined(other, line) if is_left else joined(line, other)
        if draw.random() < 0.2:
            yield next(column)


def doubled(heading: list[Line], column: Iterator[Line], draw: random.Random) -> Iterator[Line]:
    """Mix in a second printing that starts up to three lines lower, as in ET-FSC-14184 and ET-FSC-15551."""
    late: list[Line] = [[]] * draw.randint(0, 3)
    for line, other in zip_longest(heading, [*late, *column], fillvalue=unlabelled("")):
        yield from filter(None, [joined(other, line)] if draw.random() < 0.5 else [other, line])


Mixer = Callable[[list[Line], Iterator[Line], random.Random], Iterator[Line]]
ROWS: dict[str, tuple[Mixer, str]] = {
    "text between the lines": (between, "text"),
    "text beside the lines": (beside, "text"),
    "noise between the lines": (between, "noise"),
    "noise beside the lines": (beside, "noise"),
    "the heading printed twice": (doubled, "heading"),
}


def damage(decision: Decision, row: str, noise: list[Line], draw: random.Random) -> Decision:
    """Return a decision with the damage of one row. Another column's text is the decision's own, without labels."""
    (lines, labels), (mix, source) = decision, ROWS[row]
    heading, body = [garble(line, draw) for line in lines[:HEADING_LINES]], lines[HEADING_LINES:]
    if source == "heading":
        column = [[(one, None if number is None else number + len(labels)) for one, number in line] for line in heading]
    else:
        plain = [line for line in body if len(line) >= SHORTEST_COLUMN_LINE and all(n is None for _, n in line)]
        pool = plain if source == "text" and plain else noise
        first = draw.randrange(len(pool))
        column = [pool[(first + step) % len(pool)] for step in range(2 * HEADING_LINES)]
    return Decision([*mix(heading, iter(column), draw), *body], labels)


def count(decision: Decision, hidden: set[int], errors: list[str]) -> Counter[str]:
    """Count a decision's entities and judges, given the hidden offsets, and add what is wrong to `errors`."""
    text, counts, gone = decision.text, Counter[str](), dict[str, bool]()
    numbers = [number for line in decision.lines for _, number in [*line, ("\n", None)]]
    letters = sorted((n, offset) for offset, n in enumerate(numbers) if n is not None and text[offset].isalnum())
    for number, group in groupby(letters, key=lambda letter: letter[0]):
        offsets = [offset for _, offset in group]
        entity, is_judge = decision.labels[number % len(decision.labels)]
        is_right = hidden.isdisjoint(offsets) if is_judge else hidden.issuperset(offsets)
        if is_judge:
            counts.update({"judges": 1, "kept": is_right})
        else:
            gone[entity] = gone.get(entity, True) and is_right
        if not is_right:
            start, end = offsets[0], offsets[-1] + 1
            context = f"{text[max(start - 40, 0) : start]}[{text[start:end]}]{text[end : end + 20]}"
            errors.append(f"- {'hidden' if is_judge else 'left'}: {context!r}")
    counts.update({"entities": len(gone), "gone": sum(gone.values())})
    return counts


def measure(anonymizer: Anonymizer, decisions: list[Decision], errors: list[str]) -> Counter[str]:
    """Return the counts of some decisions."""
    counts = Counter[str]()
    for decision, result in zip(decisions, anonymizer.anonymize_many(one.text for one in decisions), strict=True):
        counts += count(decision, {offset for edit in result.edits for offset in range(edit.start, edit.end)}, errors)
    return counts


def table_row(heading: str, counts: Counter[str]) -> str:
    """Format one row."""
    pairs = (counts["gone"], counts["entities"]), (counts["kept"], counts["judges"])
    return " | ".join([f"| {heading}", *(f"{part / max(whole, 1):.3f} of {whole}" for part, whole in pairs)]) + " |"


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--tier", default="fast")
    parser.add_argument(
        "--pack", type=Path, action="append", default=[], help="a pack's folder, in place of the shipped pack"
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--draws", type=int, default=3, help="copies of each decision in a row (default: 3)")
    parser.add_argument("--dev", type=Path, help="labelled decisions to score instead, such as court/train.json")
    parser.add_argument("--errors", action="store_true", help="with --dev, also print each error in its context")
    options = parser.parse_args()
    if options.draws < 1:
        parser.error("--draws must be 1 or more")
    if options.errors and not options.dev:
        parser.error("--errors needs --dev, because the held-out decisions give totals only")
    try:
        decisions = list(read_dev(options.dev) if options.dev else read_held_out(options.corpora))
        noise = read_noise(options.corpora)
        anonymizer = Anonymizer("court", tier=options.tier, packs=options.pack)
    except (OSError, ValueError, SewirError) as error:
        parser.error(str(error))
    errors: list[str] = []
    total = Counter[str]()
    print("| damage | direct | judges_kept |\n|---|---|---|")
    print(table_row("as the text is", measure(anonymizer, decisions, errors)))
    for row in ROWS:
        draw = random.Random(f"{options.seed} {row}")
        counts = measure(anonymizer, [damage(one, row, noise, draw) for one in decisions * options.draws], errors)
        total += counts
        print(table_row(row, counts))
    print(table_row("all simulated damage", total))
    if options.errors:
        print("", *errors, sep="\n")


if __name__ == "__main__":
    main()
