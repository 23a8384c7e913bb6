"""What fuzzing found. Each long input was read in quadratic time, which at these sizes stalls the test run."""

import io
import zipfile

import openpyxl
import pytest

from sewir import ConfigurationError, Policy
from sewir.documents.formats.registry import open_inner, open_source
from sewir.documents.formats.source import ReadOptions
from sewir.documents.verify.reader.files import extracts_of

MANY = 500_000
NAME = "Almaz Kebede"


def texts_of(data, name):
    source = open_source(io.BytesIO(data), name, ReadOptions(name, open_inner, lambda text: True))
    return [segment.text for segment in source.segments]


def test_a_header_cell_of_digits_that_ends_in_a_letter():
    assert NAME in texts_of(f"name,{'-1' * 60_000}x\n{NAME},2\n".encode(), "a.csv")


def test_short_rows_under_a_wide_header():
    data = "name," + "note," * 50_000 + "\n" + "a,b\n" * 50_000 + f"{NAME},b\n"
    assert NAME in texts_of(data.encode(), "a.csv")


def test_a_data_address_with_no_comma():
    assert NAME in texts_of(f'<p>{NAME}</p><img src="data:{"a" * MANY}">'.encode(), "a.html")


def test_a_formula_with_a_long_round_number():
    (book := openpyxl.Workbook()).active.append([NAME, "=1" + "0" * 8000])
    book.save(data := io.BytesIO())
    with zipfile.ZipFile(data) as old, zipfile.ZipFile(longer := io.BytesIO(), "w") as new:
        for member in old.namelist():
            new.writestr(member, old.read(member).replace(b"0" * 8000, b"0" * MANY))
    assert NAME in texts_of(longer.getvalue(), "a.xlsx")


@pytest.mark.parametrize(
    ("suffix", "start", "unit", "end"),
    [
        (".json", '["', '\\"', NAME),
        (".html", "<p>", '<img src="a" ', NAME),
        (".html", "<p>", "<!-- >", "Alm<b>az</b> Kebede"),
        (".html", "<p>&#", "9", f";{NAME}</p>"),
        (".txt", "&#", "0", "65;lmaz Kebede"),
    ],
)
def test_the_verifier_reads_on_after_what_is_never_closed_or_too_long(suffix, start, unit, end):
    data = (start + unit * (MANY // len(unit)) + end).encode()
    assert any(NAME in extract.text for extract in extracts_of(io.BytesIO(data), suffix, "the file"))


def test_the_verifier_reads_a_mail_whose_charset_is_no_name():
    data = f"Subject: =?ü?q?a?= {NAME}\n\nHello".encode()
    assert any(NAME in extract.text for extract in extracts_of(io.BytesIO(data), ".eml", "the file"))


ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ALIASES, "line 1: a0: unknown key"),
        (f"{ALIASES}? *a60\n: x\n", "a key can't be a list"),
        ("".join(f"k{n}: x\n" for n in range(30_020)), "line 20: k19: unknown key\nand 30,000 more$"),
    ],
    ids=["aliases", "an alias as a key", "many faults"],
)
def test_a_costly_policy_is_refused(tmp_path, text, cause):
    (tmp_path / "policy.yaml").write_text(text, "utf-8")
    with pytest.raises(ConfigurationError, match=cause):
        Policy.load(tmp_path / "policy.yaml")
