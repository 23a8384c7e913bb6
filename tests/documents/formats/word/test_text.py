import io
import shutil
import subprocess

import docx
import pytest

from sewir.documents.formats.source import ReadOptions
from sewir.documents.formats.word import read

SENTENCE = "ማመልከቻውን ያቀረቡት አቶ ታምራት ጉደታ ናቸው።"
CLEAN = "ማመልከቻውን ያቀረቡት አቶ ግለሰብ/ቧ ናቸው።"
TRACKED = 'w:id="1" w:author="Selamawit Berhanu" w:date="2024-05-06T07:08:00Z"'


def field(word, instruction, result="see here"):
    begin, separate, end = (f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end"))
    halves = instruction[: len(instruction) // 2], instruction[len(instruction) // 2 :]
    return f"<w:p>{begin}{''.join(word.run(h, tag='instrText') for h in halves)}{separate}{word.run(result)}{end}</w:p>"


def table(word, rows):
    cells = ("".join(f"<w:tc>{word.paragraph(text)}</w:tc>" for text in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def test_a_name_split_over_runs_goes_and_the_formatting_stays(word):
    runs = word.run("The claim of Mr Tam", "<w:i/>") + word.run("rat Gu", "<w:b/>") + word.run("deta failed.", "<w:u/>")
    out = word.release(f"<w:p>{runs}</w:p>", style="label")
    assert out.find("//w:r[w:rPr/w:i]/w:t/text()") == ["The claim of Mr <person name>"]
    assert out.find("//w:r[w:rPr/w:u]/w:t/text()") == [" failed."]
    assert not out.find("//w:r[w:rPr/w:b]/w:t/text()")


def test_tabs_and_special_hyphens_are_part_of_the_text(word):
    number = "<w:t>Call</w:t><w:tab/><w:t>0911</w:t><w:noBreakHyphen/><w:t>234567 today.</w:t>"
    out = word.release(f"<w:p><w:r>{number}</w:r></w:p>", style="token")
    assert out.paragraphs == ["Call[PHONE_NUMBER_1] today."]
    assert out.find("//w:tab") and not out.find("//w:noBreakHyphen")


@pytest.mark.parametrize(
    ("kind", "root", "wrapper"),
    [
        ("header", "hdr", "sdt"),
        ("footer", "ftr", "sdt"),
        ("footnotes", "footnotes", "footnote"),
        ("endnotes", "endnotes", "endnote"),
        ("comments", "comments", "comment"),
    ],
)
def test_every_story_is_rewritten(word, kind, root, wrapper):
    content = word.part(f"w:{root}", f"<w:{wrapper}>{word.paragraph(SENTENCE)}</w:{wrapper}>")
    out = word.release(word.paragraph("ውሳኔ"), [(kind, f"word/{kind}.xml", content)])
    assert CLEAN in out.parts[f"word/{kind}.xml"].decode()


@pytest.mark.parametrize(
    "markup",
    [
        "<w:del {tracked}><w:r><w:delText>{text}</w:delText></w:r></w:del>",
        "<w:ins {tracked}><w:del {tracked}><w:r><w:delText>{text}</w:delText></w:r></w:del></w:ins>",
        "<w:moveFrom {tracked}><w:r><w:t>{text}</w:t></w:r></w:moveFrom>",
        "<w:ins {tracked}><w:r><w:rPr><w:vanish/></w:rPr><w:t>{text}</w:t></w:r></w:ins>",
        "<w:sdt><w:sdtContent><w:r><w:t>{text}</w:t></w:r></w:sdtContent></w:sdt>",
        "<m:oMath><m:r><m:t>{text}</m:t></m:r></m:oMath>",
        '<w:r><w:pict><v:shape><v:textpath string="{text}"/></v:shape></w:pict></w:r>',
        '<w:r><w:pict><v:shape alt="{text}"/></w:pict></w:r>',
        '<w:r><w:drawing><wp:inline><wp:docPr id="1" name="ታምራት" title="{text}"/></wp:inline></w:drawing></w:r>',
        '<w:hyperlink w:tooltip="{text}" w:anchor="ታምራት_ጉደታ"/>',
        '<w:r><w:fldChar><w:ffData/></w:fldChar></w:r><w:tblCaption w:val="{text}"/>',
    ],
)
def test_text_in_odd_places_is_rewritten(word, markup):
    out = word.release(f"<w:p>{markup.format(text=SENTENCE, tracked=TRACKED)}</w:p>")
    assert CLEAN in out.everything
    assert not [left for left in ("ታምራት", "ጉደታ", "Selamawit", "2024-05") if left in out.everything]


@pytest.mark.parametrize(
    "markup",
    [
        '<w:bookmarkStart w:id="1" w:name="tamrat_file"/>',
        '<w:permStart w:id="1" w:ed="COURT\\tamrat"/>',
        '<w:smartTag w:element="tamrat"><w:smartTagPr><w:attr w:val="tamrat"/></w:smartTagPr></w:smartTag>',
        '<w:sdt><w:sdtPr><w:alias w:val="tamrat"/><w:tag w:val="tamrat"/><w:dataBinding w:xpath="/tamrat"/>'
        '<w:comboBox w:lastValue="tamrat"><w:listItem w:value="tamrat"/></w:comboBox></w:sdtPr></w:sdt>',
        '<w:r><w:pict><v:shape id="tamrat" o:gfxdata="tamrat" href="file:///c:/tamrat"><v:imagedata o:title="tamrat"/>'
        '<o:signatureline o:suggestedsigner="tamrat"/></v:shape></w:pict></w:r>',
        '<w:r><w:drawing><wp:docPr id="1" descr="C:\\Users\\tamrat\\seal.png"/></w:drawing></w:r>',
        '<!-- tamrat --><?note tamrat?><w:r>tamrat<w:br/>tamrat</w:r><x:by xmlns:x="urn:x">tamrat</x:by>',
        '<w:r xmlns:x="urn:x" x:by="tamrat"/>',
        '<w:fldSimple w:instr="INCLUDETEXT c:/tamrat.docx"/>',
        '<w:r><w:rPr><w:highlight w:val="black"/></w:rPr><w:t>tamrat</w:t></w:r>',
    ],
)
def test_what_no_model_would_notice_is_removed(word, markup):
    out = word.release(f"<w:p>{word.run('The appeal is dismissed.')}{markup}</w:p>")
    assert "tamrat" not in out.everything
    assert out.paragraphs[0].startswith("The appeal is dismissed.")


def test_both_readings_of_a_corrected_name_go(word):
    deleted, inserted = word.run("ጉደታ", tag="delText"), word.run("ዋቅጅራ")
    middle = f"<w:del {TRACKED}>{deleted}</w:del><w:ins {TRACKED}>{inserted}</w:ins>"
    out = word.release(f"<w:p>{word.run('ማመልከቻውን ያቀረቡት አቶ ታምራት ')}{middle}{word.run(' ናቸው።')}</w:p>")
    assert out.paragraphs == [CLEAN]
    assert "ጉደታ" not in out.everything
    assert out.find("//@w:author") == ["Author 1", "Author 1"]


def test_a_text_box_and_its_fallback_are_rewritten_alike(word):
    box = f"<w:txbxContent>{word.paragraph(SENTENCE)}</w:txbxContent>"
    both = f'<mc:Choice Requires="wp">{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>'
    out = word.release(f"<w:p><w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r></w:p>")
    assert out.paragraphs[1:] == [CLEAN, CLEAN]


@pytest.mark.parametrize(
    "instruction",
    [
        ' HYPERLINK "mailto:tamrat.gudeta@example.org" ',
        r' HYPERLINK "\\\\server\\tamrat\\notes.docx" ',
        ' XE "Gudeta, tamrat" ',
        ' ADDIN ZOTERO_ITEM {"author": "tamrat"} ',
        ' FILLIN "Who?" \\d "tamrat" ',
    ],
)
def test_a_field_that_tells_of_somebody_becomes_its_result(word, instruction):
    out = word.release(field(word, instruction))
    assert "tamrat" not in out.everything
    assert out.paragraphs == ["see here"]
    assert not out.find("//w:fldChar")


@pytest.mark.parametrize("instruction", [r" PAGE \* MERGEFORMAT ", r' TOC \o "1-3" \h \z \u ', r" PAGEREF _Toc12 \h "])
def test_layout_fields_stay(word, instruction):
    out = word.release(field(word, instruction, "3"))
    assert "".join(out.find("//w:instrText/text()")) == instruction
    assert len(out.find("//w:fldChar")) == 3


def test_a_reference_follows_its_renamed_bookmark(word):
    out = word.release('<w:bookmarkStart w:id="1" w:name="Tamrat"/>' + field(word, r" REF tamrat \h "))
    assert out.find("//w:instrText/text()") == [f" REF {out.find('//@w:name')[0]} \\h "]
    assert "amrat" not in out.everything


def test_a_list_in_a_form_keeps_only_its_choice(word):
    entries = "".join(f'<w:listEntry w:val="{entry}"/>' for entry in ("tamrat", "the registry"))
    data = f'<w:ffData><w:ddList><w:result w:val="1"/>{entries}</w:ddList></w:ffData>'
    out = word.release(field(word, " FORMDROPDOWN ").replace('"begin"/>', f'"begin">{data}</w:fldChar>'))
    assert out.find("//w:ddList/*/@w:val") == ["the registry"]


@pytest.mark.parametrize(
    ("rows", "headers"),
    [
        ([("Parties",), ("No", "Full name", "Role"), ("1", "a", "b")], {"1": "No", "a": "Full name", "b": "Role"}),
        ([("Name", "Tamrat Gudeta"), ("Role", "b")], {"Tamrat Gudeta": "Name", "b": "Role"}),
        ([("Name", "Role"), ("a", "b")], {"a": "Name", "b": "Role"}),
    ],
)
def test_a_cell_knows_its_header_or_its_label(word, rows, headers):
    source = read(io.BytesIO(word.zipped(word.entries(table(word, rows)))), ReadOptions("a table", None, bool))
    assert {one.text: one.column.header for one in source.segments if one.column} == headers


def test_a_header_is_evidence_for_its_cells(word):
    out = word.release(table(word, [("No", "Passport number", "Fee"), ("1", "48213377", "52000")]))
    assert "48213377" not in out.paragraphs and "52000" in out.paragraphs


def test_a_style_named_after_somebody_is_renamed(word):
    style = '<w:style w:customStyle="1" w:styleId="MrTamratGudeta"><w:name w:val="Mr Tamrat Gudeta"/></w:style>'
    body = word.paragraph("The appeal is dismissed.", '<w:rStyle w:val="MrTamratGudeta"/>')
    out = word.release(body, [("styles", "word/styles.xml", word.part("w:styles", style))])
    assert "Gudeta" not in out.everything
    assert f'w:styleId="{out.find("//w:rStyle/@w:val")[0]}"' in out.parts["word/styles.xml"].decode()


def test_a_strict_document_stays_strict(word):
    usual, strict = "schemas.openxmlformats.org/wordprocessingml/2006", "purl.oclc.org/ooxml/wordprocessingml"
    entries = {name: text.replace(usual, strict) for name, text in word.entries(word.paragraph(SENTENCE)).items()}
    out = word.release_bytes(word.zipped(entries))
    assert CLEAN in out.everything
    assert strict in out.root.tag


def test_a_file_that_python_docx_wrote(word):
    document = docx.Document()
    document.add_heading("The python-docx library")
    document.add_comment(document.add_paragraph(SENTENCE).runs, "Ask Mrs Hirut Lemessa.", "Selamawit Berhanu", "SB")
    document.save(path := word.folder / "made.docx")
    out = word.release_bytes(path.read_bytes())
    again = docx.Document(out.path)
    assert [paragraph.text for paragraph in again.paragraphs] == ["The python-docx library", CLEAN]
    assert [(one.text, one.author, one.initials) for one in again.comments] == [("Ask Mrs [person].", "Author 1", None)]


@pytest.fixture
def minutes(word, root):
    return word.release_bytes((root / "tests/fixtures/documents/minutes-libreoffice.docx").read_bytes())


def test_a_file_that_libreoffice_wrote(minutes):
    gone = "ታምራት ጉደታ ሂሩት ለሜሳ ደሳለኝ ሞገስ ፍሬሕይወት Selamawit Berhanu Kassaye Wondimu 0911234567 hirut"
    assert not [left for left in gone.split() if left in minutes.everything]
    assert CLEAN in minutes.paragraphs


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_the_output_opens_in_libreoffice(minutes, tmp_path):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "txt:Text (encoded):UTF8", minutes.path.name]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=300)
    assert CLEAN in (tmp_path / "out.txt").read_text("utf-8")


@pytest.mark.parametrize("name", ["unesco-booklet.docx", "zeinawi-parlama.docx"])
def test_real_books_keep_their_paragraphs(word, corpora, name):
    path = corpora / "amharic/documents" / name
    out = word.release_bytes(path.read_bytes())
    assert len(docx.Document(out.path).paragraphs) == len(docx.Document(path).paragraphs)
    assert out.result.edits and "Daniel" not in out.everything


def test_a_volume_numbers_each_decision(word):
    lines = ["Contents", "Mary Cole, 2", "Case No. 11", "Applicant: Ruth Lockyer", "She sued Owen Tarrant."]
    lines += ["Case No. 12", "Applicant: Mary Cole", "She sued Neil Ormerod."]
    paragraphs = word.release("".join(map(word.paragraph, lines)), extends="court").paragraphs
    assert paragraphs[1].startswith("[person 1],")
    assert paragraphs[3:5] == paragraphs[6:] == ["Applicant: [person 1]", "She sued [person 2]."]
