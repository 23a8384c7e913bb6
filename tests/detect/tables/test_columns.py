import pytest

from sewir import Anonymizer, Policy
from sewir.detect.tables.headers import HeaderReader
from sewir.packs.pack import load_packs


@pytest.fixture(scope="module")
def anonymizer():
    return Anonymizer(style="placeholder")


@pytest.fixture
def edits(anonymizer, tmp_path):
    """What was hidden of a CSV file's cells, with its type and reason."""

    def run(table, **policy):
        (tmp_path / "in.csv").write_text(table, "utf-8")
        result = (Anonymizer(Policy(**policy)) if policy else anonymizer).anonymize_file(
            tmp_path / "in.csv", tmp_path / "out.csv"
        )
        text = "\n\n".join(cell for line in table.splitlines() for cell in line.split(",") if cell)
        return {text[edit.start : edit.end]: (edit.type, edit.reason) for edit in result.edits}

    return run


@pytest.mark.parametrize(
    ("header", "kind"),
    [
        ("first_name", "PERSON"),
        ("phoneNumber", "PHONE_NUMBER"),
        ("Name of the applicant", "PERSON"),
        ("FATHER'S NAME", "PERSON"),
        ("Date of Birth (E.C.)", "DATE_OF_BIRTH"),
        ("E-mail address", "EMAIL_ADDRESS"),
        ("Mobile No. 2", "PHONE_NUMBER"),
        ("A/C No", "BANK_ACCOUNT"),
        ("Patient ID", "ID_NUMBER"),
        ("School name", "ORGANIZATION"),
        ("የአመልካቹ ሥም / Applicant", "PERSON"),
        ("የተጠቃሚዎች ስም ዝርዝር", "PERSON"),
        ("የባንክ ሂሳብ ቁጥር", "BANK_ACCOUNT"),
        ("የመታወቂያ ቁ.", "ID_NUMBER"),
        ("Product name", None),
        ("Order ID", None),
        ("Number of patients", None),
        ("Phone allowance", None),
        ("የዕቃው ስም", None),
        ("የተማሪዎች ብዛት", None),
    ],
)
def test_a_headers_last_words_give_the_type(header, kind):
    assert HeaderReader(list(load_packs([]).values()), {}).read(header).type == kind


def test_names_that_are_everyday_words_go_from_each_of_their_columns(edits):
    table = "ዝርዝር\n\nተ.ቁ,ስም,የአባት ስም,የአያት ስም,ደመወዝ\n1,ሰላም,ከተማ,ብሩ,4500\n2,ፍቅር,ዳኛው,-,900\n3,ወ/ሮ ዱሬቲ,ጉዮ,የለም,70\n,ድምር,,,5470"
    assert edits(table).keys() == {"ሰላም", "ከተማ", "ብሩ", "ፍቅር", "ዳኛው", "ዱሬቲ", "ጉዮ"}


def test_values_with_no_shape_of_their_own_take_the_headers_type(edits):
    table = "No,Tel,Staff ID,Acct No,DOB,Pay\n1,911223344,4500,77120034,1990,4500\n2,N/A,K-22,1.00071E+12,3/4/85,1990"
    assert {text: kind for text, (kind, _) in edits(table).items()} == {
        "911223344": "PHONE_NUMBER",
        **dict.fromkeys(("4500", "K-22"), "ID_NUMBER"),
        **dict.fromkeys(("77120034", "1.00071E+12"), "BANK_ACCOUNT"),
        **dict.fromkeys(("1990", "3/4/85"), "DATE_OF_BIRTH"),
    }


def test_an_amount_is_no_mention_of_an_equal_id(anonymizer, tmp_path):
    (tmp_path / "in.csv").write_text("Staff ID,Salary\n4500,4500\n", "utf-8")
    result = anonymizer.anonymize_file(tmp_path / "in.csv", tmp_path / "out.csv")
    assert len(result.edits) == 1
    assert result.text.endswith("4500")


def test_with_no_header_the_other_cells_speak(edits):
    table = "አበበ ከበደ,አዳማ,0911223344\nአልማዝ ተሰማ,ደሴ,0911223355\nኦኬሎ ኡጁሉ,ጋምቤላ,911223366\nሰላም ተስፋዬ,ጎንደር,\nዱሬቲ,ሐረር,"
    hidden = edits(table).keys()
    assert hidden >= {"ኦኬሎ ኡጁሉ", "ዱሬቲ", "911223366"}
    assert not hidden & {"አዳማ", "ደሴ", "ጋምቤላ", "ጎንደር", "ሐረር"}


def test_a_label_speaks_of_the_cell_beside_it(edits):
    table = "ሙሉ ስም,ዱሬቲ ጉዮ\nጾታ,ሴት\nየአባት ስም,ዋቆ\nስልክ,911223344\nመታወቂያ ቁጥር,7734/12\nክፍያ,4500"
    assert edits(table).keys() == {"ዱሬቲ ጉዮ", "ዋቆ", "911223344", "7734/12"}


def test_a_second_table_and_a_second_header_row_begin_anew(edits):
    table = "Person,Details,Marks\nSurname,Mobile,Score\nUjulu,911223344,4\nTotal,,4\n\nItem,Cost,Qty\nTeff,55000000,1"
    assert edits(table).keys() == {"Ujulu", "911223344"}


def test_parties_go_and_public_bodies_stay(edits):
    table = "ከሳሽ,ተከሳሽ\nዐቃቤ ሕግ,ኦኬሎ ኡጁሉ\nየኢትዮጵያ ንግድ ባንክ,አቶ በቀለ ቶላ (3 ሰዎች)\nወ/ሮ ዓለም ደስታ,ጋትሉዋክ እና ሰላም ታደሰ"
    assert edits(table).keys() == {"ኦኬሎ ኡጁሉ", "በቀለ ቶላ", "ዓለም ደስታ", "ጋትሉዋክ", "ሰላም ታደሰ"}


@pytest.mark.parametrize(
    "table",
    [
        "id,Product name,City,Price\n1,Teff,Adama,5\n2,Rose,Dessie,6\n3,Paracetamol,Debre Berhan,7",
        "Name,Qty\nSugar,4\nOil,5\nTeff,6\nWheat flour,7\nRice,1\nBerbere,3",
        "Zone,Woreda,Number of patients\nArsi,Tiyo,120334\nSouth Wollo,Kalu,12\nHawassa,Dale,7",
        "code,a,b,c,d,ref\n" + "".join(f"AB-{n},251,9123,{45678 + n},{n / 7:.4f},x{n * 977:x}\n" for n in range(40)),
    ],
)
def test_things_places_numbers_and_codes_stay(edits, table):
    assert edits(table) == {}


def test_a_json_fields_name_counts_in_any_language(anonymizer, tmp_path):
    (tmp_path / "in.json").write_text('[{"first_name": "ሰላም", "phoneNumber": 911223344, "crop": "ጤፍ"}]', "utf-8")
    result = anonymizer.anonymize_file(tmp_path / "in.json", tmp_path / "out.json")
    assert [edit.type for edit in result.edits] == ["PERSON", "PHONE_NUMBER"]


def test_a_policy_names_columns(edits):
    table = "Presiding Judge,Diagnosis,Note\nAlmaz Kebede,asthma,with Mr Dawit Tesfaye\nHana Girma,-,none\nNaN,yes,"
    assert edits(table, columns={"presiding_judge": "keep", "DIAGNOSIS": "OTHER"}) == {
        "asthma": ("OTHER", "column"),
        "yes": ("OTHER", "column"),
        "Dawit Tesfaye": ("PERSON", "type"),
    }


def released(table, tmp_path):
    (tmp_path / "in.csv").write_text(table, "utf-8")
    Anonymizer(style="token").anonymize_file(tmp_path / "in.csv", tmp_path / "out.csv")
    return (tmp_path / "out.csv").read_text("utf-8").splitlines()


@pytest.mark.parametrize("header", ["ስም,የአባት ስም,የእናት ስም", "First name,Father's name,Mother's name"])
def test_the_parts_of_a_name_are_one_person(header, tmp_path):
    rows = released(f"{header}\nዳዊት,ከበደ,አልማዝ\nዳዊት,ጉዮ,ዱሬቲ\n", tmp_path)[1:]
    assert rows == ["[PERSON_1],[PERSON_1],[PERSON_2]", "[PERSON_3],[PERSON_3],[PERSON_4]"]


def test_a_header_stays_though_somebody_is_called_like_its_word(tmp_path):
    assert released("ሙሉ ስም,ክፍያ\nፍቅር ሙሉ,40\nሙሉ ታደሰ,50\n", tmp_path) == ["ሙሉ ስም,ክፍያ", "[PERSON_1],40", "[PERSON_2],50"]


def test_a_full_name_of_everyday_words_goes_from_under_a_bare_header(edits):
    assert edits("Name,Phone\nHope Price,-").keys() == {"Hope Price"}
    assert edits("Name\nAlmaz Kebede\nHope Price\nMain Office").keys() == {"Almaz Kebede", "Hope Price"}
    assert not edits("Name,Unit\nOffice Chair,pc\nPrinter Paper,ream\nWater Pump,pc")
