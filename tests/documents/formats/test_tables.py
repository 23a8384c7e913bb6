"""A table gives the same in every form, and what only looks like one stays prose."""

import json
from html import escape

import pytest

from sewir import Anonymizer, Policy
from sewir.documents.formats import kinds
from sewir.documents.release import parts

HEADER = ["No", "Name", "kod", "Date of birth", "Ward", "Fee"]
ROWS = [
    [1, "Orla Pennick", 325425, "1990-07-19", "Surgical", 48213],
    [2, "Hope Stone", 205875, "1966-08-13", "Medical", 51877],
    [3, "ኡጁሉ ኦቶው", 527934, "1984-07-13", "Surgical", 46092],
]
RELEASED = [[n, f"[PERSON_{n}]", f"[ID_NUMBER_{n}]", f"[DATE_OF_BIRTH_{n}]", *ROWS[n - 1][4:]] for n in (1, 2, 3)]
WRITTEN = [list(map(str, row)) for row in ROWS]


def dumped(value):
    return json.dumps(value, ensure_ascii=False)


def lines(rows, separator, start="", end="\n"):
    return "".join(start + separator.join(map(str, row)) + end for row in rows)


def records(rows):
    return [dict(zip(HEADER, row, strict=True)) for row in rows]


def elements(rows, cell, start="<row>", end="</row>"):
    cells = (
        [cell.format(key.replace(" ", "_"), escape(str(one))) for key, one in row.items()] for row in records(rows)
    )
    return f"<rows>{lines(cells, '', start, end)}</rows>"


def by_column(rows):
    return {key: {str(n): row[at] for n, row in enumerate(rows)} for at, key in enumerate(HEADER)}


FORMS = {
    "a.csv": lambda rows: lines([HEADER, *rows], ","),
    "tabs.txt": lambda rows: lines([HEADER, *rows], "\t", end="\r\n"),
    "commas": lambda rows: lines([HEADER, *rows], ","),
    "quoted.txt": lambda rows: lines([HEADER, *rows], '";"', '"', '"\n'),
    "typed.txt": lambda rows: lines([HEADER, *rows], ", "),
    "letter.txt": lambda rows: (
        f"Here it is, as agreed.\n{lines([HEADER, ['---'] * 6, *rows], ' | ', '| ', ' |' + chr(10))}Thanks."
    ),
    "a.md": lambda rows: lines([HEADER, ["---"] * 6, *rows], " | "),
    "a.html": lambda rows: f"<table>{lines([HEADER, *rows], '<td>', '<tr><td>')}</table>",
    "records.json": lambda rows: dumped(records(rows)),
    "columns.json": lambda rows: dumped(by_column(rows)),
    "index.json": lambda rows: dumped(dict(enumerate(records(rows)))),
    "split.json": lambda rows: dumped({"columns": HEADER, "index": [0, 1, 2], "data": rows}),
    "table.json": lambda rows: dumped({"schema": {"fields": [{"name": key} for key in HEADER]}, "data": records(rows)}),
    "lists.json": lambda rows: dumped({key: list(column.values()) for key, column in by_column(rows).items()}),
    "rows.json": lambda rows: dumped([HEADER, *rows]),
    "records.jsonl": lambda rows: lines(([dumped(one)] for one in records(rows)), ""),
    "rows.jsonl": lambda rows: lines(([dumped(one)] for one in (HEADER, *rows)), ""),
    "json.txt": lambda rows: dumped(by_column([list(map(str, row)) for row in rows])),
    "elements.xml": lambda rows: elements(rows, "<{0}>{1}</{0}>"),
    "attributes.xml": lambda rows: elements(rows, ' {0}="{1}"', "<row", "/>"),
    "fields.xml": lambda rows: elements(rows, '<field name="{0}">{1}</field>'),
    "cells.xml": lambda rows: f"<t>{lines([HEADER, *rows], '</c><c>', '<r><c>', '</c></r>')}</t>",
    "xml": lambda rows: elements(rows, "<{0}>{1}</{0}>"),
    "xml.txt": lambda rows: elements(rows, "<{0}><![CDATA[{1}]]></{0}>"),
}


@pytest.fixture(scope="module")
def anonymizer():
    return Anonymizer(style="token")


@pytest.fixture
def release(anonymizer, tmp_path):
    def run(name, text, encoding="utf-8", **policy):
        (tmp_path / name).write_bytes(text.encode(encoding))
        chosen = Anonymizer(Policy(**policy), style="token") if policy else anonymizer
        chosen.anonymize_file(tmp_path / name, tmp_path / "out" / name)
        return (tmp_path / "out" / name).read_bytes().decode(encoding)

    return run


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_what_the_csv_gives(release, name):
    assert release(name, FORMS[name](ROWS)) == FORMS[name](RELEASED)


def test_excels_unicode_text(release):
    assert release("a.txt", FORMS["tabs.txt"](ROWS), "utf-16") == FORMS["tabs.txt"](RELEASED)


def test_a_table_in_a_string_has_the_strings_offsets_and_is_restored(tmp_path):
    anonymizer, text = Anonymizer(style="token", key="a key for this test only, of some length"), FORMS["commas"](ROWS)
    result = anonymizer.anonymize(text, vault=tmp_path / "vault")
    assert result.text == FORMS["commas"](RELEASED)
    assert [text[edit.start : edit.end] for edit in result.edits] == [str(one) for row in ROWS for one in row[1:4]]
    assert [one.start for one in anonymizer.analyze(text).findings if one.hidden] == [one.start for one in result.edits]
    assert anonymizer.restore(result.text, tmp_path / "vault").text == text


def test_rows_without_a_header(release):
    released = json.loads(release("a.json", dumped([row[:3] for row in ROWS])))
    assert released == [row[:3] for row in RELEASED]


@pytest.mark.parametrize("at", [1, 2])
@pytest.mark.parametrize("is_by_column", [False, True])
def test_names_or_ids_as_the_index(release, at, is_by_column):
    def indexed(rows):
        table = {str(row[at]): {HEADER[n]: row[n] for n in (3 - at, 4, 5)} for row in rows}
        keys = next(iter(table.values()))
        return {key: {index: row[key] for index, row in table.items()} for key in keys} if is_by_column else table

    assert json.loads(release("a.json", dumped(indexed(ROWS)))) == indexed(RELEASED)


@pytest.mark.parametrize(("name", "kind"), [("commas", kinds.TEXT), ("rows.jsonl", kinds.JSONL)])
def test_each_part_of_a_huge_table_has_the_header(release, monkeypatch, name, kind):
    monkeypatch.setitem(parts.HUGE, kind, 100)
    monkeypatch.setitem(parts.HUGE, kinds.CSV, 100)
    monkeypatch.setattr(parts, "_SIZE", 800)
    rows = [[n, "Orla Pennick", "-", f"{1950 + n}-07-19", "Surgical", 48213 + n] for n in range(1, 50)]
    released = [[row[0], "[PERSON_1]", "-", f"[DATE_OF_BIRTH_{row[0]}]", *row[4:]] for row in rows]
    assert release(name, FORMS[name](rows)) == FORMS[name](released)


@pytest.mark.parametrize(
    ("record", "hidden"),
    [
        ({"name": [{"use": "official", "family": "Stone", "given": ["Hope"]}]}, ["Stone", "Hope"]),
        ({"name.family": "Stone", "name.use": "official"}, ["Stone"]),
        ({"birth": {"date": "1990-07-19"}, "visit": {"date": "2025-07-19"}}, ["1990-07-19"]),
        (
            {"birth_datetime": "1990-07-19", "patient": {"id": "4471"}, "product": {"id": "5582"}},
            ["1990-07-19", "4471"],
        ),
        ({"telecom": [{"system": "phone", "value": "912008877"}], "total": {"value": "912008"}}, ["912008877"]),
        ({"answers": [{"label": "Surname", "value": "Long"}, {"label": "Crop", "value": "Teff"}]}, ["Long"]),
        ({"name": "Orla Pennick", "code": {"system": "http://example.org/codes", "code": "29463-7"}}, ["Orla Pennick"]),
    ],
)
def test_a_fields_path_or_label_tells_what_it_holds(release, record, hidden):
    text = dumped(record)
    pairs = zip(text.split('"'), release("a.json", text).split('"'), strict=True)
    assert [before for before, after in pairs if before != after] == hidden


def test_a_policy_names_a_path(release):
    text = '{"visit": {"note": "asthma"}, "note": "closed"}'
    assert release("a.json", text, columns={"visit.note": "OTHER"}) == text.replace("asthma", "[OTHER_1]")


@pytest.mark.parametrize(
    ("header", "cells", "goes"),
    [
        ("x", ["UGR/9870/15", "UGR/1150/15", "UGR/7245/15"], True),
        ("Booking", ["HX7Q2M", "KD93ZP", "RW48LT"], True),
        ("x", ["0412", "0977", "0135"], True),
        ("Receipt no", ["4417", "4502", "633"], True),
        ("x", ["4.88213 38.08341", "4.89077 38.10256", "4.90142 38.07719"], True),
        ("ቁጥር", ["3254257", "2058756", "5279348"], True),
        ("No", ["808", "809", "810"], False),
        ("School", ["Edget Primary School", "Tesfa Secondary School", "Andinet Primary School"], False),
        ("x", ["1", "2", "3"], False),
        ("x", ["7342", "812", "65217"], False),
        ("x", ["45000", "52500", "38000"], False),
        ("Feb", ["48213", "51877", "46092"], False),
        ("x", ["2025-03-04", "2025-03-05", "2025-04-11"], False),
        ("x", ["1740787200000", "1740873600000", "1741046400000"], False),
        ("Course", ["CS-1011", "MA-2042", "PH-1107"], False),
        ("Analyte", ["Creatinine", "Ferritin", "Troponin"], False),
    ],
)
def test_distinct_codes_beside_persons_go_and_figures_stay(release, header, cells, goes):
    text = release("a.csv", lines([["Name", header], *zip([row[1] for row in ROWS], cells, strict=True)], ","))
    assert [cell in text for cell in cells] == [not goes] * 3
    assert text.startswith(f"Name,{header}\n")


@pytest.mark.parametrize(
    "text",
    [
        "SKU,Description,Stock\n8841377,Cordless Screwdriver,32\n7730544,Mortise Lock,27\n6619080,Teflon Tape,14\n",
        "Name,Price\nStapler,12\nGasket,25\nWidget A,9\nSpanner,14\n",
    ],
)
def test_a_list_of_goods_stays(release, text):
    assert release("a.csv", text) == text


@pytest.mark.parametrize(
    "text",
    [
        "Name,Price\nOrla Pennick,12\nHope Stone,25\nAlmaz Kebede,9\n",
        "Name,Item,Qty\nHope Stone,Teff,2\nDaisy Brook,Oil,3\nOrla Pennick,Rice,4\n",
        "Name,Hours\nGrace Long,9\nWill Baker,8\nAmanuel Kidane,9\nJoy Summers,7\n",
    ],
)
def test_people_with_everyday_names_are_no_goods(release, text):
    assert [line[:8] for line in release("a.csv", text).splitlines()[1:]] == ["[PERSON_"] * (text.count("\n") - 1)


@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        ("Her file, kept by Ms Orla Pennick, is lost.\nHis file, found by a clerk, is here.\n", ["Orla Pennick"]),
        ("Mr Tarr paid 1,200 birr\nMs Pennick paid 3,400 birr\nNobody paid 5,600 birr\n", ["Tarr", "Pennick"]),
        ("Name:\tOrla Pennick\nBooking ref:\tKX4417\nNights:\t3\n", ["Orla Pennick", "KX4417"]),
    ],
)
def test_prose_and_forms_are_no_tables(anonymizer, text, hidden):
    result = anonymizer.analyze(text)
    assert [(text[one.start : one.end], one.source == "column") for one in result.findings if one.hidden] == [
        (value, False) for value in hidden
    ]


def test_figures_in_neighbouring_cells_spell_no_id(release):
    text = "No,Name,kod,Fee\n808,{},{},1022\n809,{},{},64\n"
    expected = text.format("[PERSON_1]", "[ID_NUMBER_1]", "[PERSON_2]", "[ID_NUMBER_2]")
    assert release("a.csv", text.format("Orla Pennick", 1022809, "Almaz Kebede", 1005659)) == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "Narration,Sum\nATM withdrawal,500\nCorwin Haldane rent,90\nService charge,5\nInterest,3\n"),
        ("a.csv", "Item,Qty\nCement,4\nLaptop for Mr Haldane,1\nSand,5\n"),
        ("a.json", '{"term": 2, "year": 2025, "scores": {"Haldane": 4, "Marlowe": 5}}'),
    ],
)
def test_a_person_among_things_or_keys_still_goes(release, name, text):
    assert "Haldane" not in release(name, text)


@pytest.mark.parametrize("name", ["columns.json", "split.json", "fields.xml", "attributes.xml"])
def test_a_released_file_is_restored(tmp_path, name):
    anonymizer, text = Anonymizer(key="a key for this test only, of some length"), FORMS[name](WRITTEN)
    (tmp_path / name).write_text(text, "utf-8")
    anonymizer.anonymize_file(tmp_path / name, tmp_path / f"out-{name}", vault=tmp_path / "vault")
    anonymizer.restore_file(tmp_path / f"out-{name}", tmp_path / f"back-{name}", tmp_path / "vault")
    restored = (tmp_path / f"back-{name}").read_text("utf-8")
    assert (dumped(json.loads(restored)) if name.endswith(".json") else restored) == text


def test_row_numbers_stay_in_a_later_part_of_a_list(release):
    def numbered(name):
        return lines(([dumped({"No": number, "Name": name})] for number in range(20001, 20061)), "")

    assert release("a.jsonl", numbered("Orla Pennick")) == numbered("[PERSON_1]")


@pytest.mark.parametrize("name", ["a.csv", "a.txt", "a.json"])
@pytest.mark.parametrize(
    "codes",
    [
        ["7c9e6679-7425-40de-944b-e07fc1f90ae7", "16fd2706-8baf-433b-82eb-8c7fada847da"],
        ["{7C9E6679-7425-40DE-944B-E07FC1F90AE7}", "{16FD2706-8BAF-433B-82EB-8C7FADA847DA}"],
        ["clx9kqwerty0001abcdzmnop", "clx9kasdfgh0002efghqrstu"],
        ["cus_OadlkeYtB4mnQs", "cus_PqkzmwTrXa81Lc"],
        ["kXqfjdLq2aZpwmnBrT7yUvEoHs13", "PmzkeoQhd8sLwtyuVb4NcRaXj0Ge"],
    ],
)
def test_codes_that_were_drawn_by_chance_go(release, name, codes):
    def written(codes, names):
        rows = list(zip(codes, names, (4, 7), strict=True))
        if name == "a.json":
            return dumped({"users": {code: {"name": person, "visits": count} for code, person, count in rows}})
        return lines([("kod", "name", "visits"), *rows], ",")

    released = release(name, written(codes, ["Orla Pennick", "Almaz Kebede"]))
    assert released == written(["[ID_NUMBER_1]", "[ID_NUMBER_2]"], ["[PERSON_1]", "[PERSON_2]"])


@pytest.mark.parametrize("key", ["created", "updated_at", "lastLogin", "date_unixtime"])
def test_times_in_seconds_since_1970_stay(release, key):
    def written(*names):
        return dumped([{"name": name, key: 1714576931 + 91733 * n} for n, name in enumerate(names)])

    assert release("a.json", written("Orla Pennick", "Almaz Kebede")) == written("[PERSON_1]", "[PERSON_2]")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.xml", '<suite><case name="addsItem"/><case name="removesItem"/><case name="rejectsOldCard"/></suite>'),
        ("a.txt", "enum Color {Red,Green,Blue};\nimport os,sys,json\nx,y,z = 10234,20871,30992\n"),
    ],
)
def test_a_programs_words_are_no_column_of_persons(release, name, text):
    assert release(name, text) == text


def test_a_link_in_a_row_does_not_part_a_code_from_its_person(release):
    row = '<tr><td>{0}<td><a href="/p/{1}/edit">{2}</a>'.format
    page = "<table><tr><th>ref<th>name{}<tr><td>{}<td>{}</table>".format
    first, second = "3f2b8c1e-9a4d-4e7b-b1c2-5d6e7f8a9b0c", "7c9e6679-7425-40de-944b-e07fc1f90ae7"
    released = release("a.html", page(row(first, first, "Orla Pennick"), second, "Almaz Kebede"))
    assert released == page(row("[ID_NUMBER_1]", "id_number_1", "[PERSON_1]"), "[ID_NUMBER_2]", "[PERSON_2]")


@pytest.mark.parametrize(
    ("names", "kind"), [(["Orla Pennick", "Hope Stone"], "PERSON"), (["opennick", "hstone7"], "USERNAME")]
)
def test_a_users_name_is_a_person_or_an_account_by_its_cells(release, names, kind):
    def written(names):
        return dumped({"users": [{"name": name} for name in names]})

    assert release("a.json", written(names)) == written([f"[{kind}_1]", f"[{kind}_2]"])
