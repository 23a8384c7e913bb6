"""Person recall by kind of name, in Amharic and English: the names of data/names.tsv, swapped into dev sentences.

    python benchmarks/name_kinds.py CORPORA [--tier best] [--pack FOLDER] [--sentences N] [--seed N] [--errors]

Every row has the same sentences. A swap keeps the clitics and the number of parts: the bearer's name, then men's
names, or a surname last if the kind has them. Mr and Mrs, አቶ and ወ/ሮ follow the bearer; verbs and pronouns don't.
A person counts as found if a PERSON finding touches every part. The "unlisted" columns are a second run, with only
the names that no list of the pack and no gazetteer has; in brackets is the number of those for the row's bearer.
A dash means that the bearers or their fathers have fewer than three such names.
"""

import argparse
import csv
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Set
from importlib.resources import files
from itertools import product
from pathlib import Path
from typing import NamedTuple

import yaml

from sewir import Anonymizer, SewirError

NAMES = Path(__file__).parent / "data" / "names.tsv"
SHIPPED = Path(str(files("sewir.langs").joinpath("amharic"))).parent
BEARERS = {"woman": "women", "man": "men"}
MOST_PARTS = 3


class Language(NamedTuple):
    """A language's corpora, titles and clitics."""

    name: str
    code: str
    corpora: tuple[str, ...]
    titles: dict[str, str]
    """For each bearer, with bars between them. The first takes the place of the other bearer's."""
    prefixes: tuple[str, ...] = ()
    suffixes: tuple[str, ...] = ()


AMHARIC = Language(
    "Amharic",
    "am",
    ("amharic/masakhaner/dev.conll", "amharic/anec/dev.conll"),
    {"woman": "ወ/ሮ|ወይዘሮ|ወ/ሪት|ወይዘሪት", "man": "አቶ|ሚስተር"},
    ("የ", "በ", "ለ", "ከ", "እነ", "ስለ", "እንደ", "ወደ"),
    ("ን", "ም", "ና", "ንም", "ንና"),
)
ENGLISH = Language("English", "en", ("english/conll2003/dev.conll",), {"woman": "Mrs|Ms|Miss", "man": "Mr"})

Frame = list[str | list[str]]
"""A sentence: the texts between its persons, clitics included, and each person's parts."""
Pool = dict[str, list[str]]
"""The names of one kind, by bearer."""


class Sample(NamedTuple):
    """A sentence, with the offsets of the parts of each person's name."""

    text: str
    persons: list[list[range]]


def read_table(path: Path) -> list[dict[str, str]]:
    """Read a TSV file without its comments."""
    lines = (line for line in path.read_text(encoding="utf-8-sig").splitlines() if not line.startswith("#"))
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def read_conll(path: Path, titles: Set[str]) -> Iterator[Frame]:
    """Yield the sentences of a CoNLL file as frames."""
    for block in path.read_text(encoding="utf-8-sig").strip().split("\n\n"):
        frame: Frame = [""]
        # Some corpora cut ዶ/ር in two, and some count a title as part of the name.
        for word, tag in (line.split("\t") for line in re.sub(r"(?<=\w/)\t.*\n", "", block).splitlines()):
            last = frame[-1]
            if "PER" not in tag or word in titles:
                frame += [f"{word} " if isinstance(last, str) else f" {word} "]
            elif isinstance(last, str):
                frame += [[word]]
            elif tag.startswith("B"):
                frame += [" ", [word]]
            else:
                last.append(word)
        yield frame


def peel_clitics(frame: Frame, language: Language, given: Set[str], attested: Set[str]) -> Frame:
    """Move clitics out of the names, since the corpora tag whole words.

    An affix is a clitic if the word is no given name, and the rest of it is a name.
    """

    def clitics(word: str, prefixes: tuple[str, ...], suffixes: tuple[str, ...]) -> tuple[str, str]:
        for prefix, suffix in product(("", *prefixes), ("", *suffixes)):
            stem = word[len(prefix) : len(word) - len(suffix)]
            if prefix + stem + suffix == word and stem in (attested if prefix or suffix else given):
                return prefix, suffix
        return "", ""

    peeled: Frame = []
    for piece in frame:
        if isinstance(piece, str):
            peeled.append(piece)
            continue
        parts = list(piece)
        prefix, _ = clitics(parts[0], language.prefixes, language.suffixes)
        parts[0] = parts[0].removeprefix(prefix)
        _, suffix = clitics(parts[-1], (), language.suffixes)
        parts[-1] = parts[-1].removesuffix(suffix)
        peeled += [prefix, parts, suffix]
    return peeled


def persons_of(frame: Frame) -> list[list[str]]:
    """Return the parts of each person's name."""
    return [piece for piece in frame if isinstance(piece, list)]


def read_frames(corpora: Path, language: Language) -> list[Frame]:
    """Return the sentences with persons, less those where a person has initials or too many parts to be swapped."""
    gazetteers = corpora / "amharic" / "gazetteers"
    given = {row["name"] for row in read_table(gazetteers / "given-names.tsv")}
    titles = {row["name"] for row in read_table(gazetteers / "titles.tsv")} - given
    titles.update("|".join(language.titles.values()).split("|"))
    frames = [frame for file in language.corpora for frame in read_conll(corpora / file, titles)]
    attested = given | {part for frame in frames for person in persons_of(frame) for part in person}
    return [
        peel_clitics(frame, language, given, attested)
        for frame in frames
        if (persons := persons_of(frame))
        and all(len(person) <= MOST_PARTS and "." not in "".join(person) for person in persons)
    ]


def swap(frame: Frame, language: Language, pool: Pool, bearer: str, draw: random.Random) -> Frame:
    """Replace each person by names from the pool, and make the title agree."""
    wrong_title = "|".join(titles for other, titles in language.titles.items() if other != bearer)
    swapped: Frame = []
    before = ""
    for piece in frame:
        if isinstance(piece, str):
            before += piece
            continue
        bearers = [bearer] + ["man"] * (len(piece) - 1)
        if "family" in pool and len(piece) > 1:
            bearers = [bearer] * (len(piece) - 1) + ["family"]
        names = [name for role, count in Counter(bearers).items() for name in draw.sample(pool[role], count)]
        before = re.sub(rf"(?:{wrong_title})(?=\.? $)", language.titles[bearer].split("|")[0], before)
        swapped += [before, [new.upper() if old.isupper() else new for old, new in zip(piece, names, strict=True)]]
        before = ""
    return [*swapped, before]


def write_out(frame: Frame) -> Sample:
    """Join a frame into a text."""
    text, persons = "", []
    for piece in frame:
        if isinstance(piece, list):
            parts = re.finditer(r"\S+", piece := " ".join(piece))
            persons.append([range(len(text) + part.start(), len(text) + part.end()) for part in parts])
        text += piece
    return Sample(text.rstrip(), persons)


def read_pools(language: Language) -> dict[str, Pool]:
    """Read the names of each kind."""
    pools: dict[str, Pool] = defaultdict(lambda: defaultdict(list))
    for row in read_table(NAMES):
        pools[row["kind"]][row["bearer"]].append(row[language.code])
    return pools


def only_unlisted(pools: dict[str, Pool], corpora: Path, packs: list[Path]) -> dict[str, Pool]:
    """Drop the names that any list has, compared without case and with the packs' letter folds."""
    listed: list[str] = []
    folds: dict[int, int] = {}
    for folder in [*(file.parent for file in SHIPPED.glob("*/pack.yaml")), *packs]:
        for old, new in yaml.safe_load((folder / "pack.yaml").read_bytes())["script"].get("folds", {}).items():
            folds |= str.maketrans(old, new)
        for file in folder.glob("lists/names.txt"):
            listed += file.read_text(encoding="utf-8-sig").splitlines()
        listed += [row["name"] for file in folder.glob("training/regional-names.tsv") for row in read_table(file)]
    for file in (corpora / "amharic" / "gazetteers").glob("given-names*.tsv"):
        listed += [name for row in read_table(file) for name in (row["name"], *(row.get("latin") or "").split("|"))]
    known = {name.lower().translate(folds) for name in listed}
    return {
        kind: {
            bearer: [name for name in names if name.lower().translate(folds) not in known]
            for bearer, names in pool.items()
        }
        for kind, pool in pools.items()
    }


def recall(anonymizer: Anonymizer, frames: list[Frame], misses: list[str]) -> float:
    """Return the share of persons that are found, and add the others to `misses`."""
    samples = [write_out(frame) for frame in frames]
    found = []
    for (text, persons), analysis in zip(samples, anonymizer.analyze_many(text for text, _ in samples), strict=True):
        named = {i for span in analysis.findings if span.type == "PERSON" for i in range(span.start, span.end)}
        for parts in persons:
            found.append(not any(map(named.isdisjoint, parts)))
            if not found[-1]:
                start, end = parts[0].start, parts[-1].stop
                misses.append(f"- {text[:start]}[{text[start:end]}]{text[end:]}")
    return sum(found) / len(found)


def measure(language: Language, options: argparse.Namespace, misses: list[str]) -> Iterator[tuple[str, str]]:
    """Yield each row's heading and its two cells for one language."""
    frames = read_frames(options.corpora, language)
    frames = random.Random(options.seed).sample(frames, min(options.sentences, len(frames)))
    anonymizer = Anonymizer(language=language.code, tier=options.tier, packs=options.pack)
    pools = read_pools(language)
    unlisted = only_unlisted(pools, options.corpora, options.pack)

    def cell(pool: Pool, bearer: str) -> str:
        if min(map(len, pool.values())) < MOST_PARTS:
            return "-"
        draw = random.Random(options.seed)
        return f"{recall(anonymizer, [swap(frame, language, pool, bearer, draw) for frame in frames], misses):.3f}"

    for kind, bearer in product(pools, BEARERS):
        cells = f"{cell(pools[kind], bearer)} | {cell(unlisted[kind], bearer)} ({len(unlisted[kind][bearer])})"
        yield f"{kind} {BEARERS[bearer]}", cells
    yield "the corpora's own names", f"{recall(anonymizer, frames, []):.3f} |"
    yield "persons in a cell", f"{sum(len(persons_of(frame)) for frame in frames)} |"


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--tier", default="fast")
    parser.add_argument(
        "--pack", type=Path, action="append", default=[], help="a pack's folder, in place of the shipped pack"
    )
    parser.add_argument("--sentences", type=int, default=150, help="at most so many in a cell (default: 150)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--errors", action="store_true", help="also print each missed person in its sentence")
    options = parser.parse_args()
    if options.sentences < 1:
        parser.error("--sentences must be 1 or more")
    misses: list[str] = []
    try:
        amharic, english = (dict(measure(language, options, misses)) for language in (AMHARIC, ENGLISH))
    except (OSError, SewirError) as error:
        parser.error(str(error))
    print(f"| | {AMHARIC.name} | unlisted | {ENGLISH.name} | unlisted |\n|---|---|---|---|---|")
    for heading in amharic:
        print(f"| {heading} | {amharic[heading]} | {english[heading]} |")
    if options.errors:
        print("", *misses, sep="\n")


if __name__ == "__main__":
    main()
