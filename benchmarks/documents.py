"""CPU time and peak memory for each format, at N and at 10 N pages.

    python benchmarks/documents.py [--pages 100] [--scan-pages 3] [--formats docx pdf ...] [--files FILE ...]
                                   [--baseline PYTHON]

The files are generated, with invented people: 24 lines of Amharic and English a page, and a name or a number in half
of them; a table has 24 rows a page. Each is released, with its check, by a process of its own, whose models are
loaded before the clock starts. CPU seconds include those of child processes such as Tesseract. `--baseline` names the
Python of another installation of Sewir, which releases the DOCX, PDF and scans too. Needs python-docx, python-pptx,
LibreOffice and Tesseract.
"""

import argparse
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

FORMATS = ("docx", "doc", "pptx", "xml", "pdf", "scan")
LINES = 24
SCAN_DPI = 200
NAMES = {
    "am": "አበበ ከበደ ታደሰ ግርማ መስፍን ዮናስ ዳዊት ሰለሞን ብሩክ ኤልያስ ተሾመ ነጋሽ ወርቁ ዘውዴ በየነ አያሌው".split(),  # noqa: SIM905
    "en": "Abebe Kebede Tadesse Girma Mesfin Yonas Dawit Solomon Biruk Elias Teshome Negash".split(),  # noqa: SIM905
}
SENTENCES = (
    "አመልካች አቶ {am} ያበደሩት ገንዘብ እንዲመለስላቸው ጠይቀዋል።",
    "ፍርድ ቤቱ የግራ ቀኙን ክርክር እና የቀረቡትን ማስረጃዎች መርምሯል።",
    "ምስክሩ አቶ {am} በስልክ ቁጥር {phone} ተጠርተው ቀርበዋል።",
    "ተጠሪ ብር {amount} ከነወለዱ እንዲከፍሉ ተወስኗል።",
    "Mr {en} told the court that the loan had been repaid in full.",
    "The court examined the record and found no error of law in it.",
)


def lines(pages: int, templates: Sequence[str] = SENTENCES) -> Iterator[str]:
    """Yield the lines of some pages, with invented names and numbers."""
    draw = random.Random(0)
    for number in range(pages * LINES):
        names = {language: " ".join(draw.sample(listed, 2)) for language, listed in NAMES.items()}
        numbers = {"phone": f"09{draw.randrange(10**7, 3 * 10**7)}", "amount": f"{draw.randrange(10**5):,}.00"}
        yield templates[number % len(templates)].format(**names, **numbers)


def write_docx(path: Path, pages: int) -> None:
    """Write a Word file."""
    import docx

    document = docx.Document()
    document.styles["Normal"].paragraph_format.space_after = 0
    for number, line in enumerate(lines(pages)):
        document.add_paragraph(line).paragraph_format.page_break_before = number > 0 and number % LINES == 0
    document.save(path)


def write_pptx(path: Path, pages: int) -> None:
    """Write a presentation."""
    import pptx

    deck, texts = pptx.Presentation(), lines(pages)
    for _ in range(pages):
        deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1].text = "\n".join(islice(texts, LINES))
    deck.save(path)


def write_xml(path: Path, pages: int) -> None:
    """Write a staff list in XML."""
    rows = lines(pages, ["<row><name>{am}</name><phone>{phone}</phone><salary>{amount}</salary></row>\n"])
    path.write_text(f"<staff>\n{''.join(rows)}</staff>\n", "utf-8")


def converted(source: Path, suffix: str) -> Path:
    """Convert a file with LibreOffice, and return the new file's path."""
    profile = f"-env:UserInstallation={(source.parent / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", suffix, "--outdir", source.parent, source]
    subprocess.run(command, check=True, capture_output=True)
    return source.with_suffix(f".{suffix}")


def write_scan(source: Path) -> Path:
    """Write a PDF whose pages are pictures of those of another, and return its path."""
    import pypdfium2

    path = source.with_name(f"scan-{source.name}")
    images = [page.render(SCAN_DPI / 72, grayscale=True).to_pil().copy() for page in pypdfium2.PdfDocument(source)]
    images[0].save(path, save_all=True, append_images=images[1:], resolution=SCAN_DPI)
    return path


def generate(kind: str, pages: int, folder: Path) -> Path:
    """Write a file of one of the `FORMATS`, and return its path."""
    if write := {"docx": write_docx, "pptx": write_pptx, "xml": write_xml}.get(kind):
        write(path := folder / f"{kind}-{pages}.{kind}", pages)
        return path
    path = generate("docx", pages, folder)
    return write_scan(converted(path, "pdf")) if kind == "scan" else converted(path, kind)


def peak_megabytes() -> float:
    """Return this process's peak memory. On Linux, `getrusage` would count the parent's too."""
    status = Path("/proc/self/status")
    if status.exists():
        return int(status.read_text("utf-8").partition("VmHWM:")[2].split()[0]) / 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def measure(path: Path) -> dict[str, float]:
    """Release a file with the Sewir that this Python has installed."""
    from sewir import Anonymizer

    anonymizer = Anonymizer()
    anonymizer.anonymize("ለወ/ሮ አልማዝ ከበደ ይደውሉ። Please call Mrs Almaz Kebede.")
    with tempfile.TemporaryDirectory() as folder:
        start, used = time.perf_counter(), sum(os.times()[:4])
        result = anonymizer.anonymize_file(path, Path(folder, "out" + {".doc": ".docx"}.get(path.suffix, path.suffix)))
        seconds, cpu = time.perf_counter() - start, sum(os.times()[:4]) - used
    return {"seconds": seconds, "cpu": cpu, "megabytes": peak_megabytes(), "hidden": len(result.edits)}


def measure_with(python: str, path: Path) -> dict[str, float]:
    """Run `measure` in a new process of some Python."""
    command = [python, __file__, "--measure", str(path)]
    environment = {**os.environ, "ORT_DISABLE_TELEMETRY": "1"}  # older versions leave it on
    return dict(json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE, env=environment).stdout))


def inputs(args: argparse.Namespace, folder: Path) -> Iterator[tuple[str, Path]]:
    """Yield each file to release, with the name of its row."""
    for kind in args.formats:
        fewest = args.scan_pages if kind == "scan" else args.pages
        for pages in (fewest, 10 * fewest):
            yield f"{kind}, {pages:,} pages", generate(kind, pages, folder)
    yield from ((path.name, path) for path in args.files)


def main() -> None:
    """Print a table with a row for each file."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pages", type=int, default=100, help="N, for all but scans")
    parser.add_argument("--scan-pages", type=int, default=3, help="N, for scans")
    parser.add_argument("--formats", nargs="*", choices=FORMATS, default=FORMATS)
    parser.add_argument("--files", nargs="+", type=Path, default=[], help="your own files, to release as well")
    parser.add_argument("--baseline", metavar="PYTHON", help="the Python of another installation, to compare with")
    parser.add_argument("--measure", type=Path, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.measure:
        print(json.dumps(measure(args.measure)))
        return
    headers = ["file", "hidden", "seconds", "CPU seconds", "peak MB"]
    headers += ["baseline's CPU seconds", "baseline's peak MB", "share of its CPU time"] if args.baseline else []
    print(f"| {' | '.join(headers)} |\n{'|---' * len(headers)}|")
    with tempfile.TemporaryDirectory() as folder:
        for name, path in inputs(args, Path(folder)):
            own = measure_with(sys.executable, path)
            row = f"| {name} | {own['hidden']:,} | {own['seconds']:.1f} | {own['cpu']:.1f} | {own['megabytes']:.0f} |"
            if args.baseline and path.suffix not in (".doc", ".pptx", ".xml"):
                other = measure_with(args.baseline, path)
                row += f" {other['cpu']:.1f} | {other['megabytes']:.0f} | {own['cpu'] / other['cpu']:.2f} |"
            print(row, flush=True)


if __name__ == "__main__":
    main()
