import io
import re

import pytest

HEADER = ("No", "Full name", "ID card", "Post")
ROWS = [("1", "Hope Price", "K-40417", "Driver"), ("2", "Will Page", "K-51822", "Guard")]
MORE = [
    ("3", "Sunny Day", "K-77310", "Cook"),
    ("4", "Rich Green", "K-60255", "Clerk"),
    ("5", "Joy Bell", "K-1844", "Cook"),
]
WALLS = (15, 75, 180, 290, 385)


def table(make, rows, edges=WALLS, *, is_ruled=True):
    """A cell's lines are parted by a bar."""
    texts = [
        make.line(line, 170 - 35 * n - 14 * m, x + 5)
        for n, row in enumerate(rows)
        for x, cell in zip(edges, row, strict=False)
        for m, line in enumerate(cell.split("|"))
    ]
    rules = [f"{x} 185 m {x} {185 - 35 * len(rows)} l S\n" for x in edges]
    rules += [f"{edges[0]} {185 - 35 * n} m {edges[-1]} {185 - 35 * n} l S\n" for n in range(len(rows) + 1)]
    return "".join(texts + rules * is_ruled)


@pytest.mark.usefixtures("without_ocr")
@pytest.mark.parametrize("is_ruled", [True, False])
def test_a_header_speaks_of_its_column_on_the_next_page_too(make, release, is_ruled):
    pages = table(make, [HEADER, *ROWS], is_ruled=is_ruled), table(make, MORE, is_ruled=is_ruled)
    rows = [f"{n} [person {n}] [ID number {n}] {row[-1]}" for n, row in enumerate(ROWS + MORE, 1)]
    assert release(make.pdf(*pages)).text == " ".join([*HEADER, *rows])


@pytest.mark.usefixtures("without_ocr")
def test_a_number_that_a_narrow_cell_breaks_is_one(make, release):
    rows = [("Post", "Note", "Paid"), ("Driver", "0911223|344", "120|340"), ("Guard", "none", "75")]
    text = release(make.pdf(table(make, rows, (15, 90, 148, 300)))).result.text
    assert text.split("\n\n")[3:6] == ["Driver", "[phone 1]", "120\n340"]


@pytest.mark.usefixtures("with_ocr")
def test_a_table_on_a_skewed_scan_has_its_columns(make, release):
    page = make.drawn(table(make, [HEADER, *ROWS])).rotate(2, expand=True, fillcolor="white", resample=3)
    page.save(stream := io.BytesIO(), "PNG")
    text = release(stream.getvalue(), ".png").result.text
    assert re.findall(r"\[.*?\]", text) == ["[person 1]", "[ID number 1]", "[person 2]", "[ID number 2]"]


@pytest.mark.usefixtures("without_ocr")
@pytest.mark.parametrize(
    ("tail", "head", "released"),
    [
        ("Mrs Almaz", "Price in the hall", "Mrs [person 1] 1 Record of the hearing [person 1] in the hall"),
        (
            "Mrs Almaz on 0911 22",
            "33 44 in the hall",
            "Mrs [person 1] on [phone 1] 1 Record of the hearing [phone 2] in",
        ),
    ],
)
def test_a_value_that_a_pages_end_cuts_goes_from_both_pages(make, release, tail, head, released):
    header = make.line("Record of the hearing", 185)
    first = header + make.line(f"The clerk said that he had called {tail}", 80) + make.line("1", 10, 200)
    second = header + make.line(f"{head} of the court.", 120) + make.line("2", 10, 200)
    assert released in release(make.pdf(first, second)).text
