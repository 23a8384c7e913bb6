"""How many decisions of the cassation volumes the policy `court` finds.

    python benchmarks/volumes.py CORPORA [--formats txt docx pdf] [--volumes 14] [--errors]

The finder reads a decision's heading. The truth is counted from its other end: the line that says that three or more
judges have signed, which a dissent does not have. A decision is found if one begins after the last such line and before
its own. Every further beginning is a false find, even where it is the signatures' line that the text has lost.

The Word and PDF files are made from the text, a paragraph for each line. A PDF needs LibreOffice and an Ethiopic font.
"""

import argparse
import json
import lzma
import re
import subprocess
from bisect import bisect_right
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from sewir import Anonymizer
from sewir.documents.release.outcome import InputFile
from sewir.documents.release.releaser import Releaser
from sewir.policy.volume import sections_of

VOLUMES = "amharic/legal/cassation-volumes.jsonl.xz"
# In the normalized text, with the letters that damaged fonts and typists give it.
SIGNATURES = re.compile(
    r"ነበብ\s+[የዬ]?(?:[ሶሰ]ስት|አራት|አ?ም?ስ?ት|ሰባት|[3-7])\s*[ዳዲ]ኞች\s+\S?[ርረ]ማ|[ዳዲ]ኞች\s+\Sርማ\s+አለበት(?<!ሁለት.{13})"
)


def saved(text: str, suffix: str, folder: Path) -> Path:
    """Write a volume as a file of a format."""
    path = folder / f"volume.{suffix}"
    if suffix == "txt":
        path.write_text(text, "utf-8")
    elif suffix == "docx":
        import docx

        document = docx.Document()
        document.styles["Normal"].paragraph_format.space_after = 0
        document.styles["Normal"].font.size = docx.shared.Pt(9)
        for line in text.splitlines():
            document.add_paragraph("".join(filter(str.isprintable, line)))
        document.save(str(path))
    else:
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", suffix, saved(text, "docx", folder)]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return path


def count(path: Path, *, show_errors: bool) -> tuple[int, int, int]:
    """Return the numbers of decisions, of those that are found, and of false finds."""
    pipeline = Anonymizer("court").pipeline
    with path.open("rb") as stream:
        layout = Releaser(pipeline, pipeline.given()).read(InputFile(stream, path.name, path.name), None).layout
    [doc] = pipeline.router.route_batch([layout])
    sections = sections_of(doc)
    shown = min((section.start for section in sections if section.number < 0), default=len(doc.text))
    ends = [found.end() for found in SIGNATURES.finditer(doc.text, 0, shown)]
    starts = [section.start for section in sections if section.heading]
    finds = Counter(bisect_right(ends, start) for start in starts)
    found = sum(index in finds for index in range(len(ends)))
    for index, end in enumerate(ends) if show_errors else ():
        if finds[index] != 1:
            start = ends[index - 1] if index else 0
            print(f"{finds[index]} finds in {start}-{end}: {doc.text[start : start + 150]!r}")
    return len(ends), found, len(starts) - found


def main() -> None:
    """Print a row for each volume and format."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--formats", nargs="+", choices=("txt", "docx", "pdf"), default=["txt"])
    parser.add_argument("--volumes", nargs="+", default=["12", "13", "14"])
    parser.add_argument("--errors", action="store_true")
    arguments = parser.parse_args()
    print("| volume | format | decisions | found | false finds |\n|---|---|---|---|---|")
    with lzma.open(arguments.corpora / VOLUMES, "rt", encoding="utf-8") as lines, TemporaryDirectory() as folder:
        for volume in map(json.loads, lines):
            number = volume["title"].split()[-1]
            for suffix in arguments.formats if number in arguments.volumes else ():
                total, found, false = count(saved(volume["text"], suffix, Path(folder)), show_errors=arguments.errors)
                print(f"| {number} | {suffix} | {total} | {found} ({found / total:.0%}) | {false} |")


if __name__ == "__main__":
    main()
