"""Words a second on one core, time to the first result and peak memory: Sewir beside Presidio, in one run.

    python benchmarks/speed.py --peer PYTHON --english FILE --amharic FILE

The files hold documents in the Text Anonymization Benchmark's shape. PYTHON has presidio-analyzer,
presidio-anonymizer and spaCy's en_core_web_lg. Each measurement is a process of its own, and they take turns.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS"), "1")
MIXED = "ለወ/ሮ አልማዝ ከበደ ይደውሉ። Please call Mrs Almaz Kebede."


def load_sewir() -> Callable[[str], str]:
    from sewir import Anonymizer

    anonymizer = Anonymizer()
    return lambda text: anonymizer.anonymize(text).text


def load_presidio() -> Callable[[str], str]:
    import tldextract

    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)  # else it goes online
    from presidio_analyzer import AnalyzerEngine
    from presidio_anonymizer import AnonymizerEngine

    analyzer, anonymizer = AnalyzerEngine(), AnonymizerEngine()
    return lambda text: anonymizer.anonymize(text, analyzer.analyze(text, "en")).text


def measure(system: str, file: Path) -> dict[str, float]:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    texts = [document["text"] for document in json.loads(file.read_text(encoding="utf-8"))]
    started = time.perf_counter()
    anonymize = {"Sewir": load_sewir, "Presidio": load_presidio}[system]()
    anonymize(texts[0])
    start = time.perf_counter() - started
    anonymize(MIXED)  # so that no system loads anything later
    ready = time.perf_counter()
    for text in texts:
        anonymize(text)
    seconds = time.perf_counter() - ready
    return {
        "speed": sum(len(text.split()) for text in texts) / seconds,
        "start": start,
        "memory": peak_megabytes(),
    }


def peak_megabytes() -> float:
    if sys.platform == "win32":
        return float("nan")
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def compare() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for option in ("--peer", "--english", "--amharic"):
        parser.add_argument(option, required=True)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    files = {"English": options.english, "Amharic": options.amharic}
    jobs = {
        (system, language): [python, __file__, "--one", system, file]
        for language, file in files.items()
        for system, python in (("Presidio", options.peer), ("Sewir", sys.executable))
    }
    runs: dict[tuple[str, str], list[dict[str, float]]] = {name: [] for name in jobs}
    for _ in range(options.rounds):
        for name, command in jobs.items():
            runs[name].append(json.loads(subprocess.check_output(command, env=os.environ | ONE_THREAD)))
    medians = {name: {key: statistics.median(run[key] for run in of) for key in of[0]} for name, of in runs.items()}
    print("| | words a second | times Presidio | to the first result | peak memory |\n|---|---|---|---|---|")
    for (system, language), median in medians.items():
        ratio = median["speed"] / medians["Presidio", language]["speed"]
        cells = f"{median['speed']:,.0f} | {ratio:.1f} | {median['start']:.1f} s | {median['memory']:,.0f} MB"
        print(f"| {system}, {language} | {cells} |")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--one"]:
        print(json.dumps(measure(sys.argv[2], Path(sys.argv[3]))))
    else:
        compare()
