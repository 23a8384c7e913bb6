import io
import json
import random
import re
import shutil
import subprocess
import zipfile
from datetime import datetime

import openpyxl
import pytest
from lxml import etree
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Font
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.table import Table

from sewir import Anonymizer, Policy
from sewir.documents.formats.excel import plain_rows
from sewir.errors import InputError, SewirError

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
SHEET, BOOK = "xl/worksheets/sheet1.xml", "xl/workbook.xml"
SECRETS = (
    "Almaz Kebede Gatluak Deng 911587525 1000706127371 922334455 31118 Dawit Tesfaye Hana Girma Meron Beyene "
    "Yonas Teshome Selam Tadesse Mulugeta Haile Tigist Lemma Henok Zewde Bekele Tola jdoe77 almaz@ 933445566"
)


def payroll():
    """Each hiding place has its own person."""
    book = openpyxl.Workbook()
    sheet, other = book.active, book.create_sheet("Dawit Tesfaye")
    sheet.title = "Payroll"
    sheet.append(["Full name", "Phone", "Account no", "Date of birth", "Pay", "Paid by Hana Girma", "Check"])
    sheet.append(
        ["Almaz Kebede", 911587525, 1000706127371, datetime(1985, 3, 12), 4250, 10, '=IF(A2="Almaz Kebede",1,0)']
    )
    sheet.append([CellRichText(TextBlock(InlineFont(b=True), "Gat"), "luak Deng"), "=922334455", "-", None, 120.5, 20])
    sheet.append(["Total", None, None, None, "=SUM(E2:E3)", "=SUM(Staff[Paid by Hana Girma])", "='Dawit Tesfaye'!A1"])
    sheet.append([None, None, None, None, "=Meron_Beyene*2"])
    sheet["E2"].font, sheet["E2"].number_format = Font(bold=True), "#,##0.00"
    sheet.add_table(Table(displayName="Staff", ref="A1:G3"))
    sheet["E3"].comment = Comment("jdoe77:\nReceived by Mr Yonas Teshome.", "jdoe77")
    sheet["A2"].hyperlink = "mailto:almaz@example.org"
    sheet["E4"].hyperlink = Hyperlink("E4", location="'Dawit Tesfaye'!A1")
    sheet.oddFooter.left.text, sheet.oddFooter.right.text = "Prepared by Mrs &BSelam&B Tadesse", "Page &P"
    sheet.add_data_validation(DataValidation("list", '"Mulugeta Haile,Tigist Lemma"', sqref="H2"))
    sheet.conditional_formatting.add("A2:A3", FormulaRule(['A2="Henok Zewde"'], font=Font(italic=True)))
    chart = BarChart()
    chart.add_data(Reference(other, 1, 1, 1, 2))
    chart.title = "Loans of Mr Bekele Tola"
    sheet.add_chart(chart, "A8")
    other["A1"], other["A2"], other["C5"], other.sheet_state = 7, 8, 933445566, "hidden"
    other["C5"].number_format = "0000000000"
    book.defined_names["Meron_Beyene"] = DefinedName("Meron_Beyene", attr_text="'Dawit Tesfaye'!$A$2")
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def parts_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name).decode("utf-8", "replace") for name in archive.namelist()}


def packed(parts):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return stream.getvalue()


def left_in(data, secrets=SECRETS):
    roots = [etree.fromstring(text.encode()) for text in parts_of(data).values() if text.startswith("<")]
    text = "\n".join(etree.tostring(root, encoding="unicode") + "".join(root.itertext()) for root in roots)
    return [word for word in secrets.split() if word in text]


def with_part(parts, owner, kind, name, text):
    folder, _, file = owner.rpartition("/")
    listing = f"{folder}/_rels/{file}.rels"
    empty = '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"></Relationships>'
    entry = f'<Relationship Id="{kind}" Type="{OFFICE}/{kind}" Target="/{name}"/></Relationships>'
    parts |= {name: text, listing: parts.get(listing, empty).replace("</Relationships>", entry)}


def bare(rows, after=""):
    openpyxl.Workbook().save(stream := io.BytesIO())
    sheet = f'<worksheet xmlns="{MAIN}"><sheetData>{rows}</sheetData>{after}</worksheet>'
    return parts_of(stream.getvalue()) | {SHEET: sheet}


@pytest.fixture(scope="module")
def anonymizer():
    return Anonymizer()


@pytest.fixture
def release(anonymizer, tmp_path):
    def run(data, **policy):
        (tmp_path / "in.xlsx").write_bytes(data)
        run.result = (Anonymizer(Policy(**policy)) if policy else anonymizer).anonymize_file(
            tmp_path / "in.xlsx", tmp_path / "out.xlsx"
        )
        return (tmp_path / "out.xlsx").read_bytes()

    return run


@pytest.fixture(params=["openpyxl", "LibreOffice"])
def written(request, root):
    """LibreOffice's is `payroll()` saved again."""
    fixture = root / "tests" / "fixtures" / "documents" / "libreoffice.xlsx"
    return payroll() if request.param == "openpyxl" else fixture.read_bytes()


def test_nothing_is_left_and_the_rest_survives(release, written):
    assert len(left_in(written)) == len(SECRETS.split())
    released = release(written)
    assert left_in(released) == []
    assert release(written) == released
    book = openpyxl.load_workbook(io.BytesIO(released))
    sheet = book["Payroll"]
    assert [cell.value for cell in sheet[2]][:5] == ["[person]", "[phone]", "[account]", "[date of birth]", 4250]
    assert (sheet["E2"].font.b, sheet["E2"].number_format, sheet["C3"].value) == (True, "#,##0.00", "-")
    assert (sheet["A4"].value, sheet["E4"].value) == ("Total", "=SUM(E2:E3)")
    assert (book.sheetnames[1], book.worksheets[1].sheet_state) == ("(person)", "hidden")
    assert (sheet["G4"].value, sheet["E5"].value) == ("='(person)'!A1", "=Hidden_name*2")
    assert book.defined_names["Hidden_name"].attr_text == "'(person)'!$A$2"
    assert sheet.tables["Staff"].tableColumns[5].name == sheet["F1"].value == "Paid by (person)"
    assert sheet["F4"].value == "=SUM(Staff[Paid by (person)])"
    assert "&P" in sheet.oddFooter.right.text


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_libreoffice_works_out_the_same_sums(release, tmp_path):
    release(payroll())
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "csv", "--outdir", tmp_path, tmp_path / "out.xlsx"]
    subprocess.run(command, check=True, capture_output=True, timeout=240)
    lines = (tmp_path / "out.csv").read_text("utf-8").splitlines()
    assert lines[1].endswith(",10,1")
    assert [line.rstrip(",") for line in lines[3:5]] == ["Total,,,,4370.5,30,7", ",,,,16"]


@pytest.mark.parametrize("name", ["register.xlsx", "pivot.xlsx"])
def test_the_workbooks_of_the_cases(release, root, name):
    folder = root / "tests" / "cases" / "files"
    expected = json.loads((folder / "expected.json").read_text("utf-8"))[name]
    released, keep = release((folder / name).read_bytes()), " ".join(expected["keep"])
    assert left_in(released, " ".join(expected["hide"])) == []
    assert left_in(released, keep) == keep.split()


def test_a_pivots_items_stay_distinct_and_its_numbers_go(release, root):
    parts = parts_of((root / "tests" / "cases" / "files" / "pivot.xlsx").read_bytes())
    cache, records = "xl/pivotCache/pivotCacheDefinition1.xml", "xl/pivotCache/pivotCacheRecords1.xml"
    field = '<cacheField name="Tel"><sharedItems containsNumber="1" minValue="911587525" maxValue="922334455"/>'
    parts[cache] = parts[cache].replace("</cacheFields>", f"{field}</cacheField></cacheFields>")
    parts[records] = parts[records].replace("</r>", '<n v="9.11587525E8"/></r>')
    released = release(packed(parts))
    assert left_in(released, "11587525 922334455 minValue Yonas") == []
    pivot = openpyxl.load_workbook(io.BytesIO(released)).active._pivots[0]
    assert len({item.v for item in pivot.cache.cacheFields[0].sharedItems._fields}) == 3
    assert len(pivot.cache.records.r) == 2


def test_a_pivot_of_a_database_becomes_plain_cells(release, root):
    parts = parts_of((root / "tests" / "cases" / "files" / "pivot.xlsx").read_bytes())
    cache = "xl/pivotCache/pivotCacheDefinition1.xml"
    parts[cache] = parts[cache].replace('type="worksheet"', 'type="external"')
    assert "pivotCache" not in str(parts_of(release(packed(parts))))
    assert "pivot table" in [note.what for note in release.result.notes]


def test_what_only_excel_writes(release):
    parts = bare(
        '<row><c t="s"><v>1</v></c><c t="str"><f t="shared" si="0" ref="B1:C1">[1]Kebede!A1</f><v>ok</v></c>'
        '<c><f t="shared" si="0"/><v>5</v></c></row>'
        '<row><c t="str"><f>"Dawit "&amp;"Tesfaye"</f><v>Dawit Tesfaye</v></c></row>',
        '<autoFilter ref="A1:A2"><filterColumn colId="0"><filters><filter val="Hana Girma"/></filters></filterColumn>'
        '</autoFilter><scenarios><scenario name="x" user="jdoe77"/></scenarios>'
        '<extLst><ext uri="x"><unknown>Zewde</unknown></ext></extLst>',
    )
    strings = '<si><t>Meron Beyene</t></si><si><t>Mr Yonas_x000D_Teshome</t><rPh sb="0" eb="1"><t>Selam</t></rPh></si>'
    with_part(parts, BOOK, "sharedStrings", "xl/sharedStrings.xml", f'<sst xmlns="{MAIN}">{strings}</sst>')
    with_part(parts, BOOK, "externalLink", "xl/externalLinks/externalLink1.xml", "<link>Tadesse</link>")
    with_part(parts, BOOK, "connections", "xl/connections.xml", '<connections user="jdoe77"/>')
    person = '<personList><person id="{1}" displayName="Tigist Lemma" userId="almaz@example.org"/></personList>'
    with_part(parts, BOOK, "person", "xl/persons/person.xml", person)
    thread = '<all><threadedComment personId="{1}"><text>@Tigist Lemma call 0933445566</text></threadedComment></all>'
    with_part(parts, SHEET, "threadedComment", "xl/threadedComments/threadedComment1.xml", thread)
    path = (
        '<fileSharing userName="Bekele Tola"/><AlternateContent><absPath url="C:\\Users\\jdoe77"/></AlternateContent>'
    )
    parts[BOOK] = parts[BOOK].replace("<sheets>", f"{path}<sheets>")
    released = release(packed(parts))
    assert left_in(released) == []
    rows = list(openpyxl.load_workbook(io.BytesIO(released)).active.values)
    assert (rows[0][1:], rows[1][0]) == (("ok", 5), '="[person]"')
    assert {"link to another workbook", "data connection", "scenario"} <= {note.what for note in release.result.notes}


def test_a_merged_header_heads_each_of_its_columns(release):
    book = openpyxl.Workbook()
    for row in (["ተ.ቁ", "ሙሉ ስም", None, "ሰብል"], [1, "ሰላም", "ተስፋ", "ጤፍ"], [2, "ፍቅር", "ዳኛው", "ስንዴ"]):
        book.active.append(row)
    book.active.merge_cells("B1:C1")
    book.save(stream := io.BytesIO())
    assert left_in(release(stream.getvalue()), "ሰላም ተስፋ ፍቅር ዳኛው ጤፍ ስንዴ") == ["ጤፍ", "ስንዴ"]


def inline(reference, text):
    return f'<c r="{reference}" t="inlineStr"><is><t>{text}</t></is></c>'


HEADER_ROW = f'<row r="1">{inline("A1", "Full name")}{inline("B1", "Phone")}</row>'
PLAIN_ROW = f'<row r="2" spans="1:2">{inline("A2", "Almaz Kebede")}<c r="B2" s="0"><v>911587525</v></c></row>'


@pytest.mark.parametrize(
    "rows",
    [
        PLAIN_ROW,
        PLAIN_ROW.replace("spans", 'hidden="1" spans') + '\n<row r="7"><c r="A7"/><c r="B7"><f>B2</f></c></row>',
        PLAIN_ROW.replace('<c r="B2"', f'<c r="A2" s="0"/>{inline("A2", "Hana Girma")}<c r="B2"'),
        f"<!-- {PLAIN_ROW} -->",
        f"<row r='3'>{PLAIN_ROW}</row>",
        f'<x xmlns="urn:other">{PLAIN_ROW}</x>',
        '<row plainRows="0"/>' + PLAIN_ROW,
    ],
)
def test_a_row_that_is_held_as_text_is_released_as_any_other(release, monkeypatch, rows):
    data = packed(bare(f'{HEADER_ROW}{rows}<row r="9">{inline("A9", "Dawit Tesfaye")}</row>'))
    words = {"en": {"PERSON": "<a  &  b>"}}
    as_text = release(data, words=words)
    monkeypatch.setattr(plain_rows, "_ROW", re.compile("(?!)"))
    assert parts_of(as_text) == parts_of(release(data, words=words))
    assert not left_in(as_text)


def test_a_formatted_shared_string_in_a_plain_row_keeps_its_runs(release):
    parts = bare(HEADER_ROW + '<row r="2"><c r="A2" t="s"><v>0</v></c><c r="C2" t="s"><v>1</v></c></row>')
    strings = "<si><r><rPr><b/></rPr><t>Almaz</t></r><r><t> Kebede</t></r></si><si><t>paid</t></si>"
    with_part(parts, BOOK, "sharedStrings", "xl/strings.xml", f'<sst xmlns="{MAIN}">{strings}</sst>')
    sheet = parts_of(data := release(packed(parts)))[SHEET]
    assert '<c r="A2" t="inlineStr"><is><r><rPr><b/></rPr>' in sheet
    assert '<c r="C2" t="s"><v>0</v></c>' in sheet
    assert not left_in(data)


def test_a_slicer_goes_with_its_frame_and_name(release):
    link = f'xmlns:r="{OFFICE}" r:id'
    extension = f'<extLst><ext uri="x"><slicerList><slicer {link}="slicer"/></slicerList></ext></extLst>'
    parts = bare("", f'<drawing {link}="drawing"/>{extension}')
    with_part(parts, SHEET, "slicer", "xl/slicers/slicer1.xml", '<slicers><slicer caption="Hana Girma"/></slicers>')
    frame = '<wsDr><twoCellAnchor><graphicData><slicer name="Hana Girma"/></graphicData></twoCellAnchor></wsDr>'
    with_part(parts, SHEET, "drawing", "xl/drawings/drawing1.xml", frame)
    name = '<definedNames><definedName name="Slicer_Hana">#N/A</definedName></definedNames>'
    parts[BOOK] = re.sub("<definedNames ?/>", name, parts[BOOK])
    assert left_in(release(packed(parts)), "Hana slicer Slicer Anchor") == []
    assert "slicer" in [note.what for note in release.result.notes]


def test_a_replacement_is_never_a_formula(release):
    word = '=1&"<x>"/_x0041_'
    book = openpyxl.load_workbook(io.BytesIO(release(payroll(), words={"en": {"PERSON": word}})))
    assert book.active["A2"].data_type == "s"
    assert book.active["G2"].value == '=IF(A2="=1&""<x>""/_x005F_x0041_",1,0)'
    assert "/" not in book.sheetnames[1]


def test_a_font_older_than_unicode_is_refused_by_name(release):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A1"].font = "›uu ŸuÅ", Font(name="Power Geez Unicode1")
    book.active["A2"], book.active["A2"].font = "›uu ŸuÅ", Font(name="Ge'ez-1")
    book.save(stream := io.BytesIO())
    with pytest.raises(InputError, match="Ge'ez-1"):
        release(stream.getvalue())


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda parts: packed(parts)[:-40], "damaged"),
        (lambda parts: packed({name: text for name, text in parts.items() if name != SHEET}), "sheet is missing"),
        (lambda parts: packed(bare('<row><c t="s"><v>9</v></c></row>')), "text is missing"),
        (lambda parts: packed(parts | {SHEET: f'<!DOCTYPE x [<!ENTITY e "e">]>{parts[SHEET]}'}), "entities"),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause(release, damage, cause):
    with pytest.raises(InputError, match=cause):
        release(damage(bare("")))


def test_a_mutated_file_is_released_or_refused(release, written):
    chance, original, released = random.Random(7), parts_of(written), 0
    names = [name for name in original if name.startswith("xl/") and "theme" not in name]
    for _ in range(15):
        parts = dict(original)
        for name in chance.sample(names, 3):
            spot = chance.choice(list(re.finditer(r'(?<==")[^"]*(?=")|<[^<>]*/>|(?<=<v>)[^<]*', parts[name])))
            new = chance.choice(["", "-1", "9" * 30, "²", spot[0] * 2])
            parts[name] = parts[name][: spot.start()] + new + parts[name][spot.end() :]
        try:
            result = release(packed(parts))
        except SewirError:
            continue
        released += 1
        assert left_in(result, "Almaz Kebede Yonas Teshome 1000706127371") == []
    assert released > 5
