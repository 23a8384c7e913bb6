"""How time and memory go with cores, with a document's length, and with a file's size.

    python benchmarks/scale.py cores|length|stream FILE [FILE ...]

The files hold documents in the Text Anonymization Benchmark's shape. Every measurement is a process of its own.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
TIME_ONE_TEXT = """
import sys, time
from sewir import Anonymizer
anonymizer, text = Anonymizer(), open(sys.argv[1], encoding="utf-8").read()
anonymizer.anonymize(text[:20_000])
began = time.perf_counter()
anonymizer.anonymize(text)
print(time.perf_counter() - began)
"""


def run(*arguments: object) -> tuple[float, float, str]:
    """Run Python, and return the seconds, its peak megabytes and what it printed."""
    began = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(
        command, env=os.environ | ONE_THREAD, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as child:
        printed = child.stdout.read().decode()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = status
    if status:
        sys.exit(f"{' '.join(command)} failed")
    return time.perf_counter() - began, usage.ru_maxrss / 1024, printed


def cores(corpora: dict[str, list[str]], folder: Path, options: argparse.Namespace) -> None:
    """Time a folder with one process and with two."""
    texts = list(islice(cycle(text for texts in corpora.values() for text in texts), options.documents))
    (folder / "in").mkdir()
    for number, text in enumerate(texts):
        (folder / "in" / f"{number}.txt").write_text(text, encoding="utf-8")
    words = sum(len(text.split()) for text in texts)
    seconds = {
        jobs: run("-m", "sewir", "anonymize", folder / "in", "-o", folder / str(jobs), "--jobs", jobs)[0]
        for jobs in (1, 2)
    }
    for jobs, taken in seconds.items():
        print(f"--jobs {jobs}: {taken:.1f} s, {words / taken:,.0f} words a second, {seconds[1] / taken:.2f} times one")


def length(corpora: dict[str, list[str]], folder: Path, options: argparse.Namespace) -> None:
    """Compare the time for a word in a text and in one that is ten times as long."""
    for name, texts in corpora.items():
        whole = "\n\n".join(texts)
        for manner, text in (
            ("as it is", whole),
            ("no sentence end", " ".join(re.sub("[.?!።፡:]", " ", whole).split())),
        ):
            rates, peaks = [], []
            for size in (options.words, 10 * options.words):
                (folder / "text").write_text("".join(islice(cycle(re.findall(r"\S+\s*", f"{text} ")), size)), "utf-8")
                _, peak, printed = run("-c", TIME_ONE_TEXT, folder / "text")
                rates, peaks = [*rates, float(printed) / size], [*peaks, peak]
            print(
                f"{name}, {manner}: {rates[1] / rates[0]:.2f} times as long a word, {peaks[0]:.0f} to {peaks[1]:.0f} MB"
            )


def stream(corpora: dict[str, list[str]], folder: Path, options: argparse.Namespace) -> None:
    """Measure JSON Lines files of several sizes. `--padding` adds a field that is not read, to reach a size sooner."""
    paragraphs = [part for texts in corpora.values() for text in texts for part in text.split("\n\n") if part.strip()]
    (folder / "policy.yaml").write_text("json_fields: text\n" if options.padding else "format: 1\n", encoding="utf-8")
    for megabytes in options.megabytes:
        with (folder / "in.jsonl").open("wb") as file:
            for number, text in enumerate(cycle(paragraphs)):
                record = {"id": number, "text": text} | ({"log": "." * options.padding} if options.padding else {})
                file.write(json.dumps(record, ensure_ascii=False).encode() + b"\n")
                if file.tell() >= megabytes * 10**6:
                    break
        files = folder / "in.jsonl", "-o", folder / "out.jsonl", "--policy", folder / "policy.yaml"
        seconds, peak, _ = run("-m", "sewir", "anonymize", *files)
        print(f"{megabytes:,} MB, {number + 1:,} records: {seconds:.0f} s, peak {peak:.0f} MB")


def main() -> None:
    """Run one of the three measurements."""
    modes = {mode.__name__: mode for mode in (cores, length, stream)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("mode", choices=modes)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--documents", type=int, default=2000)
    parser.add_argument("--words", type=int, default=10_000)
    parser.add_argument("--megabytes", type=int, nargs="+", default=[10, 1000])
    parser.add_argument("--padding", type=int, default=0)
    options = parser.parse_args()
    corpora = {str(file): [row["text"] for row in json.loads(file.read_text("utf-8"))] for file in options.files}
    with TemporaryDirectory() as folder:
        modes[options.mode](corpora, Path(folder), options)


if __name__ == "__main__":
    main()
