import pytest
from lxml import etree

from sewir import Anonymizer, InputError, Policy

LETTER = """<?xml version="1.0" encoding="{encoding}"?>\r
<!DOCTYPE letter SYSTEM "http://example.org/letter.dtd">
<?editor saved by Ms {0}?>
<l:letter xmlns:l='http://example.org/ns' xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://example.org/ns letter.xsd" to = 'Ms {0}'><!-- ask Ms {0} -->
  <body><![CDATA[Call Ms {0} & say <now>.]]></body> <site>{4}</site>
  <p>The file of Mr {1}<b>{2}</b>, number <caseNo>{3}</caseNo>, is closed &amp; gone.</p><empty />
</l:letter>
"""
WRITTEN = ["Orla Pennick", "Corwin Hal", "d&#97;ne", "41877", "http://example.org"]
RELEASED = ["[PERSON_1]", "[PERSON_2]", "", "[CASE_NUMBER_1]", "[URL_1]"]


@pytest.fixture(scope="module")
def anonymizer():
    return Anonymizer(style="token")


@pytest.fixture
def release(anonymizer, tmp_path):
    def run(text, encoding="utf-8", **policy):
        (tmp_path / "in.xml").write_bytes(text.encode(encoding))
        (Anonymizer(Policy(**policy)) if policy else anonymizer).anonymize_file(
            tmp_path / "in.xml", tmp_path / "out.xml"
        )
        return (tmp_path / "out.xml").read_bytes()

    return run


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16", "ISO-8859-1"])
def test_every_byte_outside_the_edits_stays(release, encoding):
    expected = LETTER.format(*RELEASED, encoding=encoding).encode(encoding)
    assert release(LETTER.format(*WRITTEN, encoding=encoding), encoding) == expected


@pytest.mark.parametrize("word", ["<a & 'b\">", "]]>", "a--b-", "?>", "ግለሰብ"])
def test_any_replacement_leaves_it_well_formed(release, word):
    text = LETTER.format(*WRITTEN, encoding="ISO-8859-1")
    root = etree.fromstring(release(text, "latin-1", words={"en": {"PERSON": word}}))
    assert (root.get("to"), root.findtext("body")) == (f"Ms {word}", f"Call Ms {word} & say <now>.")


def test_tags_in_ethiopic_letters_are_labels(release):
    text = "<ነዋሪ><ስም>{}</ስም><የመታወቂያ_ቁጥር>{}</የመታወቂያ_ቁጥር><ሥራ>አናጺ</ሥራ></ነዋሪ>"
    assert release(text.format("ሰላም", 4471)).decode() == text.format("[PERSON_1]", "[ID_NUMBER_1]")


def test_values_in_attributes_as_fhir_has_them(release):
    text = (
        '<Patient xmlns="http://hl7.org/fhir"><name><use value="official"/><given value="{}"/></name>'
        '<identifier><system value="http://example.org/mrn"/><value value="{}"/></identifier>'
        '<birthDate value="{}"/></Patient>'
    )
    expected = text.format("[PERSON_1]", "[ID_NUMBER_1]", "[DATE_OF_BIRTH_1]")
    assert release(text.format("Dawn", 66502, "1974-12-25")).decode() == expected


def test_a_tag_that_names_a_person_is_renamed(release):
    text = "<scores><{0}>4</{0}><by>Ms {1}</by></scores>"
    assert release(text.format("Almaz_Kebede", "Almaz Kebede")).decode() == text.format("person_1", "[PERSON_1]")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<a>\n<b>Almaz Kebede</a>", r"line 2: this is not well-formed XML \(mismatched tag\)"),
        ("Almaz Kebede", "not well-formed"),
        ('<!DOCTYPE a [<!ENTITY n "Almaz Kebede">]><a>&n;</a>', "never resolved"),
        ('<!DOCTYPE a [<!ENTITY n SYSTEM "other.txt">]><a>&n;</a>', "never resolved"),
        ("<a>" * 300 + "</a>" * 300, "more than 200 deep"),
    ],
)
def test_bad_xml_is_refused_with_its_cause(release, tmp_path, text, cause):
    with pytest.raises(InputError, match=cause) as error:
        release(text)
    assert "Almaz" not in str(error.value)
    assert not (tmp_path / "out.xml").exists()


def test_from_a_pipe_it_is_printed_as_xml(sewir):
    done = sewir("anonymize", "--style", "token", stdin=LETTER.format(*WRITTEN, encoding="UTF-16").encode("utf-16"))
    assert done.stdout.decode() == LETTER.format(*RELEASED, encoding="UTF-8")


@pytest.mark.parametrize(
    "text",
    [
        '<gpx xmlns="urn:x"><name>{}</name><trk><trkseg><ele>1</ele><magvar>1</magvar></trkseg><rtept/></trk></gpx>',
        '<d:Stmt xmlns:d="urn:x"><d:Name>{}</d:Name><d:BookgDt>1</d:BookgDt><d:Price>2</d:Price></d:Stmt>',
        "<Document><GrpHdr><NbOfTxs>1</NbOfTxs></GrpHdr><Cdtr><Name>{}</Name></Cdtr></Document>",
        "<data><mother_name>{}</mother_name><meta><instanceID>1</instanceID></meta></data>",
    ],
)
def test_the_tags_of_a_schema_stay(release, text):
    assert release(text.format("Orla Price")).decode() == text.format("[PERSON_1]")


def test_a_hidden_name_goes_from_a_tag_in_a_namespace(release):
    text = '<scores xmlns="urn:x"><{0}>4</{0}><by>Ms {1}</by></scores>'
    assert release(text.format("AlmazKebede", "Almaz Kebede")).decode() == text.format("person_1", "[PERSON_1]")


def test_a_street_goes_under_the_short_tags_of_banks(release):
    text = "<Cdtr><Name>{}</Name><StrtNm>{}</StrtNm></Cdtr>"
    assert release(text.format("Orla Pennick", "Larch Close")).decode() == text.format(
        "[PERSON_1]", "[STREET_ADDRESS_1]"
    )
