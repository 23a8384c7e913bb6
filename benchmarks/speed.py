"""Words a second on one core, time to the first result and peak memory: Sewir beside Presidio, in one run.

    python benchmarks/speed.py --peer PYTHON --english FILE OTHERS --amharic FILE OTHERS

The files hold documents in the Text Anonymization Benchmark's shape. PYTHON has presidio-analyzer,
presidio-anonymizer and spaCy's en_core_web_lg. Each measurement is a process of its own, and they take turns.
Both systems first read 25,000 words of the OTHERS, as in a long run, and then each document of FILE once.

Sewir also reads FILE cut into paragraphs, in one call of `anonymize_many`, with and without 10,000 `known` names that
are drawn from the pack's list. The time to read that list counts.
"""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS"), "1")
MIXED = "ለወ/ሮ አልማዝ ከበደ ይደውሉ። Please call Mrs Almaz Kebede."
WARM_UP = 25_000  # words
KNOWN = 10_000  # names
PARAGRAPH_END = re.compile(r"\n\s*\n|(?<=[.:።፡])[^\S\n]*\n")
WORKLOADS = DOCUMENTS, PARAGRAPHS, WITH_KNOWN = "documents", "paragraphs", f"paragraphs, {KNOWN:,} known names"


@cache
def sewir():
    from sewir import Anonymizer

    return Anonymizer()


def load_sewir() -> Callable[[str], str]:
    return lambda text: sewir().anonymize(text).text


def load_presidio() -> Callable[[str], str]:
    import tldextract

    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)  # else it goes online
    from presidio_analyzer import AnalyzerEngine
    from presidio_anonymizer import AnonymizerEngine

    analyzer, anonymizer = AnalyzerEngine(), AnonymizerEngine()
    return lambda text: anonymizer.anonymize(text, analyzer.analyze(text, "en")).text


def texts_of(file: str) -> list[str]:
    return [document["text"] for document in json.loads(Path(file).read_text(encoding="utf-8"))]


def paragraphs_of(texts: list[str]) -> list[str]:
    return [paragraph for text in texts for paragraph in PARAGRAPH_END.split(text) if paragraph.strip()]


def known_names(language: str) -> list[str]:
    from sewir.packs.pack import load_packs
    from sewir.packs.rewriting import read_people

    pack = next(pack for pack in load_packs().values() if pack.declaration.name == language)
    parts, draw = [row.name for row in read_people(pack.folder / "lists/people.tsv")], random.Random(0)
    return [" ".join(draw.sample(parts, 2 + number % 2)) for number in range(KNOWN)]


def measure(system: str, language: str, workload: str, file: str, others: str, began: str) -> dict[str, float]:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    first = sys.stdin.buffer.read().decode()
    anonymize = {"Sewir": load_sewir, "Presidio": load_presidio}[system]()
    anonymize(first)
    start, words = time.time() - float(began), 0
    for text in [MIXED, *texts_of(others)]:
        anonymize(text)
        if (words := words + len(text.split())) >= WARM_UP:
            break
    texts, inside = texts_of(file), time_inside_onnx() if system == "Sewir" else []
    paragraphs, known = paragraphs_of(texts), known_names(language) if workload == WITH_KNOWN else []
    ready = time.perf_counter()
    for _ in map(anonymize, texts) if workload == DOCUMENTS else sewir().anonymize_many(paragraphs, known):
        pass
    seconds = time.perf_counter() - ready
    speed = sum(len(text.split()) for text in texts) / seconds
    return {"speed": speed, "start": start, "memory": peak_megabytes(), "onnx": sum(inside) / seconds}


def time_inside_onnx() -> list[float]:
    """Grows by the seconds of each call from now on."""
    from onnxruntime import InferenceSession

    run, seconds = InferenceSession.run, []

    def timed(*arguments):
        began = time.perf_counter()
        outputs = run(*arguments)
        seconds.append(time.perf_counter() - began)
        return outputs

    InferenceSession.run = timed
    return seconds


def peak_megabytes() -> float:
    if sys.platform == "win32":
        return float("nan")
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def compare() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peer", required=True)
    for option in ("--english", "--amharic"):
        parser.add_argument(option, required=True, nargs=2, metavar=("FILE", "OTHERS"))
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    files = {"English": options.english, "Amharic": options.amharic}
    jobs = {
        (system, language, workload): [python, __file__, "--one", system, language, workload, *both]
        for language, both in files.items()
        for system, python in (("Presidio", options.peer), ("Sewir", sys.executable))
        for workload in (WORKLOADS if system == "Sewir" else [DOCUMENTS])
    }
    runs: dict[tuple[str, str, str], list[dict[str, float]]] = {name: [] for name in jobs}
    for _ in range(options.rounds):
        for name, command in jobs.items():
            first = texts_of(command[-2])[0].encode()
            output = subprocess.check_output([*command, str(time.time())], input=first, env=os.environ | ONE_THREAD)
            runs[name].append(json.loads(output))
    medians = {name: {key: statistics.median(run[key] for run in of) for key in of[0]} for name, of in runs.items()}
    print("| | words a second | times Presidio's English | to the first result | peak memory | inside ONNX Runtime |")
    print("|---" * 6 + "|")
    for name, median in medians.items():
        ratio, share = median["speed"] / medians["Presidio", "English", DOCUMENTS]["speed"], median["onnx"]
        cells = f"{median['speed']:,.0f} | {ratio:.1f} | {median['start']:.2f} s | {median['memory']:,.0f} MB"
        print(f"| {', '.join(name)} | {cells} | {f'{share:.0%}' if share else ''} |")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--one"]:
        print(json.dumps(measure(*sys.argv[2:])))
    else:
        compare()
