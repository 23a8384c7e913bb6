"""CPU time and peak memory for an Amharic register, as CSV and as XLSX.

    python benchmarks/register.py [--rows 20000] [--seed 0] [--formats csv xlsx] [--baseline PYTHON] [--keep FOLDER]

The register is generated from the seed. A row has a number, a name of three parts drawn from the pack's list, a sex, an
age, a mobile number, a woreda, a kebele, an amount and a remark. Each file is released by `sewir anonymize` under
`default`, so the figures include the start and the check of the written file. `--baseline` names the Python of another
installation of Sewir, which releases the same files. Needs XlsxWriter, and Linux or macOS.
"""

import argparse
import csv
import os
import random
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import xlsxwriter

from sewir.packs.pack import load_pack

Row = tuple[str | int | float, ...]

HEADER = ("ተ.ቁ", "ሙሉ ስም", "ፆታ", "ዕድሜ", "ስልክ ቁጥር", "ወረዳ", "ቀበሌ", "የክፍያ መጠን", "ምርመራ")
SEXES = {"male": "ወንድ", "female": "ሴት"}
REMARKS = {"ተከፍሏል": 50, "አልተከፈለም": 20, "በሂደት ላይ": 15, "": 10, "ማስረጃው ስላልተሟላ ተመልሷል": 3, "በወኪል አቶ {} በኩል ተከፍሏል": 2}
"""Each remark with its share in percent."""
WOREDAS = 40


def read_list(name: str) -> list[list[str]]:
    """Return the rows of one of the Amharic pack's lists."""
    lines = (load_pack("am").folder / "lists" / name).read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


def generate_rows(count: int, seed: int) -> Iterator[Row]:
    """Yield the header, and then a row for each of `count` invented people."""
    draw, people = random.Random(seed), read_list("people.tsv")
    names = {gender: [row[0] for row in people if row[1] == gender] for gender in SEXES}
    woredas = draw.sample(
        [row[1].split("|")[0] for row in read_list("areas.tsv") if row[0] == "woreda" and row[1]], WOREDAS
    )
    yield HEADER
    for number in range(1, count + 1):
        gender = draw.choice(list(SEXES))
        name = " ".join([draw.choice(names[gender]), *draw.sample(names["male"], 2)])
        phone, kebele = f"09{draw.randrange(10**7, 10**8)}", f"{draw.randint(1, 24):02}"
        remark = draw.choices(list(REMARKS), list(REMARKS.values()))[0].format(" ".join(draw.sample(names["male"], 2)))
        age, amount = draw.randint(18, 85), draw.randrange(600, 24_000) / 2
        yield number, name, SEXES[gender], age, phone, draw.choice(woredas), kebele, amount, remark


def write_csv(path: Path, rows: Iterable[Row]) -> None:
    """Write the rows as Excel saves them, with a byte order mark."""
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        csv.writer(stream).writerows(rows)


def write_xlsx(path: Path, rows: Iterable[Row]) -> None:
    """Write the rows to one sheet, with shared strings as Excel saves them."""
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet("ተጠቃሚዎች")
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)


WRITERS = {"csv": write_csv, "xlsx": write_xlsx}


def measure(python: str, path: Path) -> tuple[float, float]:
    """Release a file with the Sewir that some Python has installed. Return the CPU seconds and the peak megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        command = [python, "-P", "-m", "sewir", "anonymize", str(path), "-o", f"{folder}/"]
        environment = {**os.environ, "ORT_DISABLE_TELEMETRY": "1"}  # older versions leave it on
        _, status, usage = os.wait4(os.posix_spawnp(python, command, environment), 0)
    if status:
        sys.exit(f"{python} could not release {path}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2 ** (20 if sys.platform == "darwin" else 10)


def main() -> None:
    """Print a table with a row for each format."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--formats", nargs="+", choices=WRITERS, default=list(WRITERS))
    parser.add_argument("--baseline", metavar="PYTHON", help="the Python of another installation, to compare with")
    parser.add_argument("--keep", metavar="FOLDER", type=Path, help="a folder in which to leave the registers")
    args = parser.parse_args()
    headers = ["file", "CPU seconds", "peak MB"]
    if args.baseline:
        headers += ["baseline: CPU seconds", "peak MB", "share of its time", "share of its memory"]
    print(f"| {' | '.join(headers)} |\n{'|---' * len(headers)}|")
    with tempfile.TemporaryDirectory() as folder:
        for suffix in args.formats:
            path = Path(args.keep or folder, f"register-{args.rows}.{suffix}")
            WRITERS[suffix](path, generate_rows(args.rows, args.seed))
            runs = [measure(python, path) for python in (sys.executable, args.baseline) if python]
            cells = [f"{suffix}, {args.rows:,} rows"]
            cells += [f"{seconds:.1f} | {megabytes:.0f}" for seconds, megabytes in runs]
            cells += [f"{own / other:.2f}" for run in runs[1:] for own, other in zip(runs[0], run, strict=True)]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
