"""Presentations. Every person and number is invented."""

import io
import re
import zipfile
from functools import cache

import openpyxl
import pptx
import pytest
from lxml import etree
from PIL import Image
from pptx.chart import data as chart_data

from sewir import Anonymizer, InputError, Policy, UnsupportedLanguageError

OFFICE, MICROSOFT = "http://schemas.openxmlformats.org", "http://schemas.microsoft.com/office"
RELATED = f"{OFFICE}/officeDocument/2006/relationships"
NAMESPACES = {
    "a": f"{OFFICE}/drawingml/2006/main",
    "dgm": f"{OFFICE}/drawingml/2006/diagram",
    "mc": f"{OFFICE}/markup-compatibility/2006",
    "p": f"{OFFICE}/presentationml/2006/main",
    "p14": f"{MICROSOFT}/powerpoint/2010/main",
    "p188": f"{MICROSOFT}/powerpoint/2018/8/main",
    "r": RELATED,
}
BOX = (900_000, 1_800_000, 6_000_000, 2_000_000)
IN_POWER_GEEZ = "›„ }SeÑ” ²¨<È ewcv¨<” S`}ªM"  # አቶ ተመስገን ዘውዴ ስብሰባውን መርተዋል


@cache
def anonymizer(style=None, **policy):
    return Anonymizer(Policy(**policy) if policy else "default", style, key="a key for the tests of slides")


def element(markup):
    declared = "".join(f' xmlns:{prefix}="{name}"' for prefix, name in NAMESPACES.items())
    return etree.fromstring(re.sub(r"<[\w:]+", rf"\g<0>{declared}", markup, count=1))


def paragraph(text):
    return f"<a:p><a:r><a:t>{text}</a:t></a:r></a:p>"


def picture():
    Image.new("RGB", (40, 30), "red").save(stream := io.BytesIO(), "PNG")
    return stream


class Deck:
    """A presentation with one slide, which a test adds to and releases."""

    def __init__(self, folder):
        self.source, self.target, self.file = folder / "in.pptx", folder / "out.pptx", pptx.Presentation()
        self.slide = self.file.slides.add_slide(self.file.slide_layouts[1])
        self.slide.shapes.title.text = "Quarterly review"
        self.body = self.slide.placeholders[1].text_frame

    def add_part(self, owner, name, kind, markup, content_type="application/xml"):
        uri, data = pptx.opc.packuri.PackURI(f"/ppt/{name}.xml"), etree.tostring(element(markup))
        return owner.part.relate_to(pptx.opc.package.Part(uri, content_type, self.file.part.package, data), kind)

    def add_table(self, *rows):
        table = self.slide.shapes.add_table(len(rows), len(rows[0]), *BOX).table
        for row, texts in zip(table.rows, rows, strict=True):
            for cell, text in zip(row.cells, texts, strict=True):
                cell.text = text

    def add_chart(self, *categories):
        (data := chart_data.CategoryChartData()).categories = categories
        data.add_series("Units sold", range(len(categories)))
        self.slide.shapes.add_chart(pptx.enum.chart.XL_CHART_TYPE.PIE, *BOX, data)

    def release(self, **policy):
        """Returns the output's first slide, as python-pptx opens it."""
        self.file.save(self.source)
        self.notes = {
            (note.what, note.action) for note in anonymizer(**policy).anonymize_file(self.source, self.target).notes
        }
        with zipfile.ZipFile(self.target) as archive:
            self.parts = {name: archive.read(name) for name in archive.namelist()}
        self.everything = "\n".join(f"{name} {data.decode(errors='ignore')}" for name, data in self.parts.items())
        return pptx.Presentation(self.target).slides[0]

    def as_text(self):
        self.file.save(self.source)
        anonymizer().anonymize_file(self.source, target := self.target.with_suffix(".txt"))
        return target.read_text("utf-8")


@pytest.fixture
def deck(tmp_path):
    return Deck(tmp_path)


def test_a_name_over_several_runs_goes_from_slide_notes_and_properties(deck):
    for text in ("Led by Dr Tha", "lia Bren", "nock since May"):
        deck.body.paragraphs[0].add_run().text = text
    deck.slide.notes_slide.notes_text_frame.text = "ለወ/ሮ ፋንቱ ደጀኔ ይደውሉ።\nThank Brennock."
    deck.file.core_properties.author = "Thalia Brennock"
    slide = deck.release()
    assert [shape.text for shape in slide.shapes] == ["Quarterly review", "Led by Dr [person] since May"]
    assert slide.notes_slide.notes_text_frame.text == "ለወ/ሮ ግለሰብ/ቧ ይደውሉ።\nThank [person]."
    assert not re.search("Bren|thumbnail", deck.everything)


def test_the_template_stays_as_it_is(deck):
    deck.release()
    names = [[layout.name for layout in file.slide_layouts] for file in (deck.file, pptx.Presentation(deck.target))]
    assert names[0] == names[1]
    assert "[person]" not in deck.everything


def test_tables_and_forms_are_read_by_their_headers_and_labels(deck):
    deck.add_table(("Name", "Role", "ID number"), ("Hope Mills", "Driver", "5582013"))
    deck.add_table(("Full name", "Linus Oakhurst"), ("Department", "Radiology"), ("Date of birth", "14/03/1979"))
    lines = deck.as_text().splitlines()
    assert lines[2:4] == ["Name\tRole\tID number", "[person]\tDriver\t[ID number]"]
    assert lines[4:] == ["Full name\t[person]", "Department\tRadiology", "Date of birth\t[date of birth]"]


def test_a_chart_and_its_workbook(deck):
    deck.add_chart("Marguerite Okonjo", "Felix Hartigan")
    chart = deck.release().shapes[2].chart
    assert list(chart.plots[0].categories) == ["[person]", "[person]"]
    rows = openpyxl.load_workbook(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob)).active.values
    assert list(rows) == [(None, "Units sold"), ("[person]", 0), ("[person]", 1)]


def test_old_and_modern_comments_and_their_authors(deck):
    old = '<p:cmLst><p:cm authorId="1" dt="2023-05-02T10:11:12"><p:text>Birtukan wants more</p:text></p:cm></p:cmLst>'
    body = f"<p188:txBody>{paragraph('Call Ms Edith Marlin first')}</p188:txBody>"
    modern = f'<p188:cmLst><p188:cm created="2023-05-02T10:11:12">{body}</p188:cm></p188:cmLst>'
    authors = '<p:cmAuthorLst><p:cmAuthor id="1" name="Birtukan Hailu" initials="BH"/></p:cmAuthorLst>'
    accounts = '<p188:authorLst><p188:author name="Yonas Berhane" userId="S::yberhane@example.org"/></p188:authorLst>'
    deck.add_part(deck.slide, "comments/comment1", f"{RELATED}/comments", old)
    deck.add_part(deck.slide, "comments/modernComment_1", f"{MICROSOFT}/2018/10/relationships/comments", modern)
    deck.add_part(deck.file, "commentAuthors", f"{RELATED}/commentAuthors", authors)
    deck.add_part(deck.file, "authors", f"{MICROSOFT}/2018/10/relationships/authors", accounts)
    deck.release()
    assert not re.search('(?i)Birtukan|"BH"|berhane|Marlin|2023-05', deck.everything)
    assert "[person] wants more" in deck.everything
    assert "Call Ms [person] first" in deck.everything


def test_diagrams_descriptions_sections_hidden_slides_and_masters(deck):
    data = f"<dgm:dataModel><dgm:t>{paragraph('Director: Ms Meseret Wolde')}</dgm:t></dgm:dataModel>"
    deck.add_part(deck.slide, "diagrams/data1", f"{RELATED}/diagramData", data)
    photo = deck.slide.shapes.add_picture(picture(), 0, 0)
    photo.name = "Tadelech.jpg"
    photo._element.nvPicPr.cNvPr.set("descr", "Mrs Tadelech Bekele at her farm")
    sections = '<p14:sectionLst><p14:section name="Talk by Mrs Hanna Girma"/></p14:sectionLst>'
    deck.file.part._element.append(element(f"<p:extLst><p:ext>{sections}</p:ext></p:extLst>"))
    hidden = deck.file.slides.add_slide(deck.file.slide_layouts[5])
    hidden.shapes.title.text = "Dismissal of Mr Piers Lathom"
    hidden._element.set("show", "0")
    deck.file.slide_master.placeholders[3].text = "Prepared by Mrs Kidist Mulugeta"
    deck.file.slide_layouts[3].name = "Layout for Kidist Mulugeta"
    deck.release()
    assert not re.search("Meseret|Tadelech|Girma|Lathom|Kidist", deck.everything)
    for words in ("Director: Ms", "Talk by Mrs", "Dismissal of Mr", "Prepared by Mrs", 'descr="Mrs', "Layout for"):
        assert f"{words} [person]" in deck.everything
    assert deck.as_text() == "Quarterly review\n\nDirector: Ms [person]\n"


def test_video_ink_tags_and_unreadable_objects_go_with_all_that_refers_to_them(deck):
    shapes = deck.slide.shapes
    shapes.add_movie(io.BytesIO(b"Abel speaks"), *BOX, picture(), "video/mp4")
    shapes.add_ole_object(io.BytesIO(b"\x01\x02Abel"), "Package", 0, 0, icon_file=picture())
    ink = deck.add_part(deck.slide, "ink/ink1", f"{RELATED}/customXml", "<ink>Abel</ink>", "application/inkml+xml")
    choice = f'<mc:Choice Requires="p14"><p:contentPart r:id="{ink}"/></mc:Choice><mc:Fallback><p:pic/></mc:Fallback>'
    shapes._spTree.append(element(f"<mc:AlternateContent>{choice}</mc:AlternateContent>"))
    tags = deck.add_part(deck.slide, "tags/tag1", f"{RELATED}/tags", '<p:tagLst><p:tag val="Abel"/></p:tagLst>')
    deck.slide._element.cSld.append(element(f'<p:custDataLst><p:tags r:id="{tags}"/></p:custDataLst>'))
    assert len(deck.release(pictures="keep").shapes) == 3
    assert not re.search("Abel|p:video|AlternateContent|graphicFrame|custDataLst", deck.everything)
    assert {(what, "removed") for what in ("sound or video", "handwriting", "tags", "embedded object")} <= deck.notes


def test_links_lead_nowhere_but_to_other_slides(deck):
    (run := deck.body.paragraphs[0].add_run()).text = "Write to us"
    run.hyperlink.address = "mailto:i.sandoval@example.org"
    deck.slide.shapes.title.click_action.target_slide = deck.file.slides.add_slide(deck.file.slide_layouts[6])
    deck.slide.placeholders[1]._element.nvSpPr.cNvPr.append(
        element('<a:hlinkClick action="ppaction://macro?name=sandoval"/>')
    )
    slide = deck.release()
    assert "sandoval" not in deck.everything
    assert slide.shapes.title.click_action.target_slide.slide_layout.name == "Blank"


def test_text_under_a_black_highlight_goes(deck):
    deck.body.text = "the secret"
    highlight = element('<a:rPr><a:highlight><a:srgbClr val="000000"/></a:highlight></a:rPr>')
    deck.body.paragraphs[0].runs[0]._r.insert(0, highlight)
    assert deck.release().shapes[1].text == "███"


@pytest.mark.parametrize("owner", ["run", "layout", "master", "theme"])
def test_an_old_font_is_read_wherever_it_is_set(deck, owner):
    deck.body.text = IN_POWER_GEEZ
    if owner == "run":
        deck.body.paragraphs[0].runs[0].font.name = "Ge'ez-1"
    elif owner == "layout":
        level = element("""<a:lvl1pPr><a:defRPr><a:latin typeface="Ge'ez-1"/></a:defRPr></a:lvl1pPr>""")
        deck.slide.slide_layout.placeholders[1]._element.find(".//{*}lstStyle").append(level)
    elif owner == "master":
        deck.file.slide_master._element.find(".//{*}bodyStyle//{*}latin").set("typeface", "Ge'ez-1")
    else:
        deck.add_chart(IN_POWER_GEEZ)
        theme = deck.file.slide_master.part.part_related_by(f"{RELATED}/theme")
        theme._blob = theme.blob.replace(b'latin typeface="Calibri"', b'latin typeface="Ge\'ez-1"')
    title, body, *_ = deck.release().shapes
    assert (title.text, body.text) == ("Quarterly review", "አቶ ግለሰብ/ቧ ስብሰባውን መርተዋል")
    assert body.text_frame.paragraphs[0].runs[0].font.name == "Nyala"
    assert not any(name.endswith(".xlsx") for name in deck.parts)


@pytest.mark.parametrize("font", ["GeezNewA", "Somebody's Fidel"])
def test_an_old_font_without_a_table_is_refused_by_name(deck, font):
    deck.body.text = "¾ôÈ^M ÖpLÃ õ`É u@ƒ Ç™‹ Ñ<Ç¿” ³_ Öªƒ Á¿\x81M"
    deck.body.paragraphs[0].runs[0].font.name = font
    with pytest.raises(UnsupportedLanguageError, match=font):
        deck.release()


def test_a_missing_slide_is_refused(deck):
    deck.file.slides._sldIdLst[0].set(f"{{{RELATED}}}id", "rId1")
    deck.file.part.rename_slide_parts = lambda _: None
    with pytest.raises(InputError, match="a slide is missing"):
        deck.release()


def test_a_vault_restores_the_names(deck, tmp_path):
    deck.body.text = "Led by Dr Thalia Brennock"
    deck.file.save(deck.source)
    anonymizer("numbered").anonymize_file(deck.source, deck.target, vault=tmp_path / "vault")
    anonymizer("numbered").restore_file(deck.target, tmp_path / "back.pptx", vault=tmp_path / "vault")
    assert pptx.Presentation(tmp_path / "back.pptx").slides[0].shapes[1].text == "Led by Dr Thalia Brennock"
