"""Measures the service under load, on loopback: its answers, its memory, its latency, and its rate beside Presidio's.

    python benchmarks/load.py FILE [--amharic FILE] [--peer PYTHON]

The files hold documents in the Text Anonymization Benchmark's shape. One client anonymizes their paragraphs, and then
many do. For the rate, FILE's whole documents are analyzed. PYTHON has presidio-analyzer and spaCy's en_core_web_lg, and
is of this Python's version: it borrows this one's packages, so that Presidio runs behind the same server, middleware
and queue. The exit status is 1 if a request fails, an answer differs or memory grows.
"""

import argparse
import hashlib
import http.client
import json
import os
import site
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS"), "1")
KEY = "the benchmark's key"
STAGES = 10
MOST_GROWTH = 0.05  # from the end of the first stage


class Server(NamedTuple):
    """A running server's process and port."""

    pid: int
    port: int


class Answer(NamedTuple):
    """A reply's status, checksum and latency."""

    status: int
    digest: bytes
    seconds: float


class Run(NamedTuple):
    """The answers to a series of requests, and the time that all of them took."""

    answers: list[Answer]
    seconds: float

    @property
    def rate(self) -> float:
        """The number of requests a second."""
        return len(self.answers) / self.seconds

    @property
    def errors(self) -> int:
        """The number of requests that failed."""
        return sum(answer.status != 200 for answer in self.answers)

    def row(self, title: str) -> str:
        """Return the run's row of the Markdown table."""
        times = sorted(1000 * answer.seconds for answer in self.answers)
        cells = f"{self.rate:,.1f} | {statistics.median(times):,.0f} ms | {times[len(times) * 99 // 100]:,.0f} ms"
        return f"| {title} | {len(times):,} | {self.errors} | {cells} |"


@contextmanager
def started(command: Sequence[str]) -> Iterator[Server]:
    """Run a server on a free port of loopback, with a data folder of its own."""
    with tempfile.TemporaryDirectory() as data:
        own = {"SEWIR_HOST": "127.0.0.1", "SEWIR_PORT": "0", "SEWIR_DATA": data, "SEWIR_API_KEY": KEY}
        others = {name: value for name, value in os.environ.items() if not name.startswith("SEWIR_")}
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=others | own | ONE_THREAD) as process:
            try:
                for line in process.stderr:
                    if line.startswith("Serving"):
                        break
                    sys.stderr.write(line)
                else:
                    sys.exit("The server did not start.")
                threading.Thread(target=sys.stderr.writelines, args=[process.stderr], daemon=True).start()
                yield Server(process.pid, int(line.split()[2].rpartition(":")[2]))
            finally:
                process.terminate()
                process.wait()


def send(server: Server, route: str, texts: Sequence[str], clients: int) -> Run:
    """Send a request for each text. Each client keeps a connection, and sends again as soon as it has an answer."""
    own = threading.local()
    headers = {"Content-Type": "application/json", "Authorization": f"Bearer {KEY}"}

    def ask(text: str) -> Answer:
        if not hasattr(own, "connection"):
            own.connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=600)
        began = time.perf_counter()
        try:
            own.connection.request("POST", route, json.dumps({"text": text}).encode(), headers)
            reply = own.connection.getresponse()
            return Answer(reply.status, hashlib.sha256(reply.read()).digest(), time.perf_counter() - began)
        except (OSError, http.client.HTTPException):
            own.connection.close()
            return Answer(0, b"", time.perf_counter() - began)

    began = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        return Run(list(pool.map(ask, texts)), time.perf_counter() - began)


def megabytes(server: Server) -> float:
    """Return the resident memory of a server and its children."""
    import psutil

    process = psutil.Process(server.pid)
    return sum(member.memory_info().rss for member in (process, *process.children(recursive=True))) / 1e6


def run_load(server: Server, texts: Sequence[str], requests: int, clients: int) -> tuple[Run, Run, int, list[float]]:
    """Return one client's run, that of many, the number of answers that differ, and the memory after each stage."""
    alone = send(server, "/v1/anonymize", texts, 1)
    upcoming, stages, memory = cycle(texts), [], []
    for _ in range(STAGES):
        stages.append(send(server, "/v1/anonymize", list(islice(upcoming, -(-requests // STAGES))), clients))
        memory.append(megabytes(server))
    together = Run([answer for stage in stages for answer in stage.answers], sum(stage.seconds for stage in stages))
    differing = sum(answer.digest != other.digest for answer, other in zip(cycle(alone.answers), together.answers))
    return alone, together, differing, memory


def analyze(server: Server, route: str, documents: Sequence[str], clients: int) -> Run:
    """Send whole documents to a route, after a warm-up."""
    send(server, route, documents[:2], 1)  # so that nothing is loaded later
    return send(server, route, documents, clients)


def serve_presidio(borrowed: Sequence[str]) -> None:
    """Serve Presidio's analyzer at /peer, behind Sewir's middleware and queue."""
    for folder in borrowed:
        site.addsitedir(folder)  # after its own
    import tldextract

    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)  # else it goes online
    from fastapi import Response
    from presidio_analyzer import AnalyzerEngine

    from sewir.api.app import create_app
    from sewir.api.schemas import AnalyzeRequest, json_reply
    from sewir.api.server import serve_app

    analyzer, app = AnalyzerEngine(), create_app(KEY, {}, [])

    def findings(text: str) -> Response:
        return json_reply([found.to_dict() for found in analyzer.analyze(text, "en")])

    @app.post("/peer")
    async def peer(request: AnalyzeRequest) -> Response:
        return await app.state.service.work(findings, request.text)

    serve_app(app, app.state.service.settings)


def documents_in(file: Path | None, most: int | None) -> list[str]:
    """Return the texts of a file's first documents."""
    return [document["text"] for document in json.loads(file.read_text(encoding="utf-8"))][:most] if file else []


def main(arguments: Sequence[str]) -> bool:
    """Run the benchmark, print its table, and tell whether it passed."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--amharic", type=Path)
    parser.add_argument("--peer")
    parser.add_argument("--documents", type=int, help="only the first so many of each file")
    parser.add_argument("--requests", type=int, default=10_000)
    parser.add_argument("--clients", type=int, default=32)
    options = parser.parse_args(arguments)
    english, amharic = (documents_in(file, options.documents) for file in (options.file, options.amharic))
    lines = {line for document in english + amharic for line in document.splitlines() if len(line.split()) >= 5}
    paragraphs = sorted(lines, key=lambda line: hashlib.sha256(line.encode()).digest())[: options.requests // 2]
    clients = options.clients

    with started([sys.executable, "-m", "sewir", "serve"]) as server:
        alone, together, differing, memory = run_load(server, paragraphs, options.requests, clients)
        runs = {"paragraphs, 1 client": alone, f"paragraphs, {clients} clients": together}
        ours = runs[f"documents, {clients} clients"] = analyze(server, "/v1/analyze", english, clients)
    if options.peer:
        with started([options.peer, __file__, "--presidio", *site.getsitepackages()]) as server:
            theirs = runs[f"documents, {clients} clients, Presidio"] = analyze(server, "/peer", english, clients)

    print("| | requests | errors | requests a second | median | 99th percentile |\n|---|---|---|---|---|---|")
    print("\n".join(run.row(title) for title, run in runs.items()))
    print(f"\nAnswers that differ from the one client's: {differing}")
    print(f"Memory after each tenth of the requests: {', '.join(f'{size:.0f}' for size in memory)} MB")
    if options.peer:
        print(f"Documents a second: {ours.rate / theirs.rate:.1f} times Presidio's")
    is_flat = max(memory) <= memory[0] * (1 + MOST_GROWTH)
    return is_flat and not differing and not any(run.errors for run in runs.values())


if __name__ == "__main__":
    if sys.argv[1:2] == ["--presidio"]:
        serve_presidio(sys.argv[2:])
    else:
        sys.exit(not main(sys.argv[1:]))
