"""CPU time and peak memory of building an index of invented persons, and of anonymizing against it. Not for Windows.

    python benchmarks/knowledge_scale.py --persons 1000000

The register has a name, an ID, a phone, a birth date and six further columns, whose values are as unevenly spread as
real ones. Each text tells of one person, and mentions other places, employers and dates in every sentence.
"""

import argparse
import csv
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import accumulate, islice
from pathlib import Path

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnrstvz" for vowel in "aeiou"]
MONTHS = ["January", "March", "April", "June", "July", "October"]
SIZES = {"name": 20_000, "birthplace": 5000, "residence": 1000, "occupation": 500, "employer": 20_000, "religion": 6}
WORDS = (300, 3000, 30_000)  # of a text


def people() -> Iterator[dict[str, str]]:
    """Yield invented rows of the register, the same ones each time."""
    draw = random.Random(0)
    values = {key: ["".join(draw.choices(SYLLABLES, k=4)).title() for _ in range(size)] for key, size in SIZES.items()}
    weights = {key: list(accumulate(1 / rank for rank in range(1, size + 1))) for key, size in SIZES.items()}
    for number in range(10**9):
        counts = dict.fromkeys(SIZES, 1) | {"name": 3}
        yield {key: " ".join(draw.choices(values[key], cum_weights=weights[key], k=n)) for key, n in counts.items()} | {
            "id": f"ET-{number:08}",
            "phone": f"09{draw.randrange(10**8):08}",
            "birth date": f"{draw.randint(1, 28)}/{draw.randint(1, 12)}/{draw.randint(1940, 2010)}",
            "sex": draw.choice(["female", "male"]),
        }


def text_of(persons: Iterator[dict[str, str]], words: int) -> str:
    """Return a text of about `words` words on the next person."""
    subject = next(persons)
    text = "{name} is a {sex} {occupation} of the {religion} faith, was born in {birthplace} and lives in {residence}."
    sentences = [text.format_map(subject)]
    for number, other in enumerate(islice(persons, words // 25)):
        date = f"{number % 28 + 1} {MONTHS[number % len(MONTHS)]} {other['birth date'][-4:]}"
        sentences.append(
            f"On {date} the board of {other['employer']} met in {other['residence']}, "
            f"and heard that a {other['occupation']} from {other['birthplace']} had asked for the post."
        )
    return " ".join(sentences)


def time_texts(index: str) -> dict[str, float]:
    """Return the CPU seconds for opening the index and for texts of each length."""
    from sewir import Anonymizer

    plain, persons = Anonymizer(), people()
    plain.anonymize(text_of(persons, WORDS[0]))
    started = time.process_time()
    anonymizer = Anonymizer("k-anonymity", knowledge=index)
    seconds = {"opening the index": time.process_time() - started}
    for words in WORDS:
        texts = [text_of(persons, words) for _ in range(max(1, 9000 // words))]
        for name, timed in (("k-anonymity", anonymizer), ("default", plain)):
            times = []
            for text in texts:
                started = time.process_time()
                timed.anonymize(text)
                times.append(time.process_time() - started)
            seconds[f"{words:,} words, `{name}`, median of {len(texts)}"] = statistics.median(times)
            if timed is anonymizer and len(texts) > 1:
                seconds[f"{words:,} words, `{name}`, slowest"] = max(times)
    return seconds


def run(*arguments: str | Path) -> tuple[bytes, float, float]:
    """Run Python, and return its output, CPU seconds and peak megabytes."""
    with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE, env=os.environ | ONE_THREAD) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("a measured process failed")
    return output, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    """Build the index, time the texts, and print the table."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--persons", type=int, default=1_000_000)
    parser.add_argument("--index", type=Path, help="keep the index in this file")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        register, index = Path(folder, "register.csv"), options.index or Path(folder, "register.index")
        with register.open("w", encoding="utf-8", newline="") as stream:
            writer = csv.DictWriter(stream, list(next(people())))
            writer.writeheader()
            writer.writerows(islice(people(), options.persons))
        _, seconds, memory = run("-m", "sewir", "knowledge", "build", register, "-o", index)
        print(f"| {options.persons:,} persons | CPU time | peak memory |\n|---|---|---|")
        print(f"| building an index of {index.stat().st_size / 2**20:,.0f} MB | {seconds:.0f} s | {memory:,.0f} MB |")
        output, _, memory = run(__file__, "--texts", index)
    for task, seconds in json.loads(output).items():
        print(f"| {task} | {seconds:.2f} s | |")
    print(f"| all the texts | | {memory:,.0f} MB |")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--texts"]:
        print(json.dumps(time_texts(sys.argv[2])))
    else:
        main()
