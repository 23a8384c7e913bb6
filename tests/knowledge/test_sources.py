import gzip
import json
import shutil
import stat
import sys

import pytest

from sewir import Anonymizer

TEXT = "A midwife came from Debre Tabor in 1961."
TABLE = """Name,Town,Occupation,Born
Almaz Kebede,Debre Tabor,midwife,25/03/1961
Hirut Lemma,Debre Tabor,teacher,01/02/1975
Dawit Wako,Debre Tabor,teacher,02/02/1975
"""
TRIPLES = """almaz_kebede\ttown\tdebre_tabor
almaz_kebede\toccupation\tmidwife
hirut_lemma\ttown\tdebre_tabor
dawit_wako\ttown\tdebre_tabor
almaz_kebede\tborn\t1961-03-25
"""
NTRIPLES = r"""# A place with facts of its own is no person.
<http://example.org/p1> <http://example.org/birthPlace> <http://example.org/t1> .
<http://example.org/p1> <http://xmlns.com/foaf/0.1/name> "Almaz \"Mimi\" Keb\u0065de"@en-GB .
<http://example.org/p1> <http://xmlns.com/foaf/0.1/name> "Almaz Kebede" .
<http://example.org/p1> <http://example.org/job> "mid\u0077ife"@en . # her trade
<http://example.org/p1> <http://example.org/job> "came"@fr .
<http://example.org/p1> <http://example.org/born> "1961-03-25T00:00:00Z"^^<http://www.w3.org/2001/XMLSchema#dateTime> .
<http://example.org/Hirut_Lemma> <http://example.org/birthPlace> <http://example.org/Debre%20Tabor> .
_:b1 <http://example.org/birthPlace> <http://example.org/t1>.
<http://example.org/t1> <http://www.w3.org/2000/01/rdf-schema#label> "Debre Tabor" .
<http://example.org/t1> <http://example.org/founded> "1961" .
""" + "".join(
    f"{node} <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <http://schema.org/Person> .\n"
    for node in ("<http://example.org/p1>", "<http://example.org/Hirut_Lemma>", "_:b1")
)


@pytest.mark.parametrize(
    "sources",
    [
        {"a.csv": TABLE},
        {"a.csv": TABLE.replace("\n", "\r\n").encode("utf-8-sig")},
        {"a.txt": TABLE.replace(",", "\t").encode("utf-16")},
        {"a.csv": "sep=;\nStaff list;;;\n\n" + TABLE.replace(",", ";").replace("\n", "\n;;;\n")},
        {"a.csv": TABLE.replace("Debre Tabor", '"Debre Tabor,\nAmhara"').replace("25/03/1961", "25-Mar-61")},
        {"a.csv": TABLE.replace("Name", "Employee name") + TABLE.partition("\n")[2]},
        {
            "a.csv": TABLE.replace("Name", "First name,Father's name")
            .replace(" K", ",K")
            .replace(" L", ",L")
            .replace(" W", ",W")
        },
        {"a.csv": TABLE + "Total,,3,\nChecked by the registrar\n"},
        {"a.tsv": TRIPLES.replace("almaz_kebede\tborn", "Almaz Kebede\tborn")},
        {"a.csv.gz": gzip.compress(TABLE.encode())},
        {"a.tsv": TRIPLES},
        {"a.tsv": "subject\tpredicate\tobject\n" + TRIPLES},
        {"a.tsv": "person\tkey\tvalue\n" + TRIPLES},
        {"a.tsv": TRIPLES.replace("occupation", "type")},
        {"a.csv": TABLE + "ALMAZ  KEBEDE,Debre Tabor,Midwife,25/03/1961\n"},
        {"a.nt": NTRIPLES},
        {"a.csv": TABLE, "b.tsv": TRIPLES},
    ],
)
def test_a_source_as_it_was_saved(build, sources):
    result = Anonymizer("k-anonymity", knowledge=build(sources), k=2).anonymize(TEXT, subject="Almaz Kebede")
    assert result.text == "A [hidden] came from Debre Tabor in [date]."
    assert (result.anonymity.k, result.anonymity.persons) == (3, 3)


def test_an_amharic_register(build, masked):
    register = """የሠራተኞች ዝርዝር;;;;;
ተ.ቁ;ስም;የአባት ስም;የትውልድ ዘመን;የትውልድ ቦታ;ሥራ
10;አልማዝ;ከበደ;03/13/1980;ደብረ ታቦር;ነርስ
11;ሂሩት;ለማ;ጥር 2 ቀን 1980 ዓ.ም;ደብረ ታቦር;ሾፌር
12;ዳዊት;ዋቆ;፲፱፻፸፭;ደብረ ታቦር;ሾፌር
13;ዮናስ;ዘሪሁን;1975;ሰቆጣ;ነርስ
"""
    index = build({"a.csv": register.encode("utf-16")})
    assert masked(index, "ከደብረ ታቦር የመጡት ነርስ 12 ቀን ቆዩ።") == {"ነርስ": "with the የትውልድ ቦታ, fits 1 person"}
    assert list(masked(index, "It was on 8 September 1988.")) == ["8 September"]


def test_namesakes_in_a_table_are_two_persons_unless_their_id_is_one(build):
    rows = "Almaz Kebede,A1,nurse\nAlmaz Kebede,A2,pilot\nAlmaz Kebede,A1,driver\n"
    anonymizer = Anonymizer("k-anonymity", knowledge=build({"a.csv": "Name,ID,Job\n" + rows}), k=2)
    assert anonymizer.anonymize("Nothing.").anonymity.persons == 2


def test_texts_give_their_entities(build, masked):
    texts = json.dumps({"name": "Hirut Lemma", "text": "She studied in Nairobi and likes the rain."})
    index = build({"a.csv": TABLE, "b.jsonl": texts})
    assert masked(index, "It is the rain in Nairobi.") == {"Nairobi": "fits 1 person"}


@pytest.mark.parametrize("amount", ["31000.5", "31,000.50", "31.000,5", "31 000,50"])
def test_an_amount_as_a_spreadsheet_writes_it(build, masked, amount):
    index = build({"a.csv": f"Name;Pay\nAlmaz Kebede;{amount}\nHirut Lemma;900\n"})
    assert list(masked(index, "She is paid 31,000.50 birr.")) == ["31,000.50"]


def test_options_for_a_table(build, masked):
    table = TABLE.replace("Name", "Who").replace("25/03", "03/25")
    index = build({"a.csv": table}, "--name-column", "Who", "--month-first")
    assert list(masked(index, "It was on 25 March.")) == ["25 March"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_only_its_owner_can_read_an_index(build):
    index = build({"a.csv": TABLE})
    assert stat.S_IMODE(index.stat().st_mode) == 0o600
    assert b"almaz" not in index.read_bytes().lower()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", "Name,Town\n", "holds no persons"),
        ("a.csv", TABLE.replace("Name", "Who"), "--name-column"),
        ("a.tsv", "Who\tTown\tJob\nAlmaz\tGondar\tnurse\nHirut\tGondar\tnurse\n", "--name-column"),
        ("a.csv", TABLE.replace("25/03", "03/25"), "line 2: a date has its month first"),
        ("a.csv", TABLE.replace("midwife", "midwife,Almaz"), "line 2: more cells"),
        ("a.csv", TABLE.replace("Hirut", '"Almaz'), "line 3: a quoted cell"),
        ("a.csv", TABLE.replace("Hirut Lemma", "??? ??"), "line 3: a name's letters were lost"),
        ("a.csv", TABLE.replace("25/03/1961", "22365"), "line 2: a date is a spreadsheet's count of days"),
        *(
            ("a.csv", TABLE.replace("01/02/1975", number), "line 3: a number in column 4 was saved with an exponent")
            for number in ("9.11E+08", '"2,51911E+11"', "1e+15")
        ),
        ("a.xlsx", "PK\x03\x04", "Excel"),
        ("a.csv.gz", TABLE, "not compressed"),
        ("a.tsv", TRIPLES + "Almaz\n", "line 6: expected"),
        ("a.nt", '<a:b> <a:c> "Almaz .', "line 1: not N-Triples"),
        ("a.nt", r'<a:b> <a:c> "Almaz\x" .', "line 1: a backslash"),
        ("a.jsonl", '{"name": "Almaz"}', "line 1: expected"),
    ],
)
def test_a_bad_source_leaves_the_old_index(command, tmp_path, name, content, cause):
    (tmp_path / name).write_text(content, encoding="utf-8")
    (tmp_path / "people.index").write_bytes(b"old")
    status, said = command("knowledge", "build", name, "-o", "people.index")
    assert status == 1
    assert cause in said
    assert "Almaz" not in said
    assert {path.name for path in tmp_path.iterdir()} == {name, "people.index"}
    assert (tmp_path / "people.index").read_bytes() == b"old"


def test_a_source_is_never_overwritten(command, tmp_path):
    (tmp_path / "a.csv").write_text(TABLE, encoding="utf-8")
    assert command("knowledge", "build", "a.csv", "-o", "a.csv")[0] == 1


def triples_in(order):
    rows = [(f"person_{n}", fact, f"{fact}_{n % 4}") for n in range(6) for fact in ("town", "job")]
    return "".join("\t".join(row[column] for column in order) + "\n" for row in rows)


@pytest.mark.parametrize(
    ("content", "note"),
    [
        *((triples_in(order), "check that its columns") for order in ((0, 2, 1), (1, 0, 2), (1, 2, 0), (2, 0, 1))),
        (TABLE + "Almaz Kebede,Dessie,midwife,25/03/1961\n", "or k is too high): 1"),
        (TABLE.replace("midwife", "???? ??").replace("01/02/1975", "########"), "can't be hidden: 2"),
        ("Employee,Unit name\nAlmaz Kebede,Sales\n", "names in column 2"),
        ("Name\tRelation\tTown\nAlmaz Kebede\taunt\tDessie\n", "read as a table"),
    ],
)
def test_what_may_be_misread_is_told(command, tmp_path, content, note):
    (tmp_path / "a.txt").write_text(content, encoding="utf-8")
    said = command("knowledge", "build", "a.txt", "-o", "people.index")[1]
    assert note in said
    assert "Almaz" not in said


@pytest.mark.parametrize("content", [TABLE, TRIPLES, triples_in((0, 1, 2))])
def test_a_sound_source_gets_no_warning(command, tmp_path, content):
    (tmp_path / "a.txt").write_text(content, encoding="utf-8")
    assert len(command("knowledge", "build", "a.txt", "-o", "people.index")[1].splitlines()) == 2


def test_an_earlier_pack_has_its_register_headers_in_terms_yaml(build, root, tmp_path):
    pack = shutil.copytree(root / "langs/english", tmp_path / "pack", ignore=shutil.ignore_patterns("training"))
    (pack / "columns.yaml").unlink()
    (pack / "terms.yaml").write_text("columns:\n  names: [maqaa guutuu, maqaa]\n  totals: waliigala\n", "utf-8")
    index = build({"a.csv": TABLE.replace("Name", "Maqaa") + "Waliigala,,3,\n"}, "--pack", pack)
    assert Anonymizer("k-anonymity", knowledge=index, k=2, packs=[pack]).anonymize("Nothing.").anonymity.persons == 3
