import html

import pytest

from sewir.documents.formats.legacy_fonts import legacy_font
from sewir.errors import UnsupportedLanguageError

BEFORE, NAME, AFTER = "ማመልከቻውን ያቀረቡት አቶ ", "ታምራት ሙሉጌታ", " ናቸው።"


def typed(text, font):
    entries = (entry.split("=") for entry in reversed(legacy_font(font).codes))
    codes = {letter: "".join(chr(int(code, 16)) for code in codes.split("+")) for codes, letter in entries}
    return "".join(codes.get(letter, letter) for letter in text)


def fonts(name):
    return f'<w:rFonts w:ascii="{name}" w:hAnsi="{name}"/>'


def test_a_line_of_a_gazette_is_read():
    letters = legacy_font("VG2000 Main").letters("yÞZB twµ×C MKR b¤T 18 39")
    assert "".join(letter for _, letter in letters) == "የሕዝብ ተወካዮች ምክር ቤት 18 39"


@pytest.mark.parametrize("font", ["Ge'ez-1", "VG2 Main", "VG2000 Main"])
def test_the_old_text_stays_round_a_replacement_in_unicode(word, font):
    out = word.release(word.paragraph(typed(BEFORE + NAME + AFTER, font), fonts(font) + "<w:b/>"))
    assert out.find("//w:t/text()") == [typed(BEFORE, font), "ግለሰብ/ቧ", typed(AFTER, font)]
    assert out.find("//w:r[w:rPr/w:b]//@w:ascii") == [font, "Nyala", font]


def test_letters_may_be_split_over_runs_and_stored_as_symbols(word):
    font = "Ge'ez-1"
    runs = (
        f'<w:r><w:sym w:font="{font}" w:char="F0{ord(code):X}"/></w:r>'
        if code.isascii() and code != " "
        else word.run(code, fonts(font))
        for code in typed(BEFORE + NAME + AFTER, font)
    )
    out = word.release(f"<w:p>{''.join(runs)}</w:p>")
    assert out.result.text == f"{BEFORE}ግለሰብ/ቧ{AFTER}"
    assert len(out.find("//w:sym | //w:t[text()]")) == len(typed(BEFORE + AFTER, font)) + 1


@pytest.mark.parametrize(
    "styles",
    [
        "<w:docDefaults><w:rPrDefault><w:rPr>{}</w:rPr></w:rPrDefault></w:docDefaults>",
        '<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:rPr>{}</w:rPr></w:style>',
        '<w:style w:styleId="A"><w:basedOn w:val="B"/></w:style>'
        '<w:style w:styleId="B"><w:basedOn w:val="A"/><w:rPr>{}</w:rPr></w:style>',
    ],
)
def test_a_font_comes_through_styles_and_defaults(word, styles):
    body = word.paragraph(typed(BEFORE + NAME + AFTER, "VG2 Main"), '<w:rStyle w:val="A"/>')
    out = word.release(body, [("styles", "word/styles.xml", word.part("w:styles", styles.format(fonts("VG2 Main"))))])
    assert out.find("//w:r[.//@w:ascii='Nyala']/w:t/text()") == ["ግለሰብ/ቧ"]


@pytest.mark.parametrize("font", ["GeezNewA", "Brana I", "Unheard Of"])
def test_an_old_font_without_a_table_is_refused_by_name(word, font):
    with pytest.raises(UnsupportedLanguageError, match=f'font "{font}"'):
        word.release(word.paragraph(typed((BEFORE + NAME + AFTER) * 4, "Ge'ez-1"), fonts(font)))


@pytest.mark.parametrize("font", ["GeezNewA", "Ge'ez-1", "Power Geez Unicode1", "Visual Geez Unicode"])
def test_unicode_text_is_read_whatever_its_font(word, font):
    out = word.release(word.paragraph(BEFORE + NAME + AFTER, fonts(font)))
    assert out.paragraphs == [f"{BEFORE}ግለሰብ/ቧ{AFTER}"]


@pytest.mark.parametrize("text", ["Write to Mr Tamrat Gudeta about it.", "tamrat@example.org"])
def test_english_under_an_old_font_is_not_mistaken_for_its_codes(word, text):
    assert "amrat" not in word.release(word.paragraph(text, fonts("VG2 Main"))).everything


@pytest.mark.parametrize(
    "markup",
    [
        """<v:textpath style='font-family:"{font}";v-text-kern:t' string="{text}"/>""",
        '<a:p><a:r><a:rPr><a:latin typeface="{font}"/></a:rPr><a:t>{text}</a:t></a:r></a:p>',
    ],
)
def test_word_art_and_shapes_are_converted_or_refused(word, markup):
    text = html.escape(typed(BEFORE + NAME + AFTER, "VG2 Main"))
    out = word.release(markup.format(font="VG2 Main", text=text))
    assert f"{BEFORE}ግለሰብ/ቧ{AFTER}" in out.everything
    assert "Nyala" in out.everything and "VG2" not in out.everything
    with pytest.raises(UnsupportedLanguageError, match="GeezNewB"):
        word.release(markup.format(font="GeezNewB", text=text))


@pytest.mark.parametrize(("font", "codes"), [("Ge'ez-1 Numbers, etc", "#1"), ("VG Geez Numbers", "$1")])
def test_a_numeral_font_is_read(word, font, codes):
    article = word.run(typed("አንቀጽ ", "VG2 Main"), fonts("VG2 Main")) + word.run(codes, fonts(font))
    out = word.release(f"<w:p>{article}</w:p>" + word.paragraph("0911223344", fonts(font)))
    assert out.result.text == "አንቀጽ ፵፩\n\n[ስልክ]"


@pytest.mark.parametrize("font", ["Ge'ez-1", "GeezNewA"])
def test_quotation_marks_do_not_make_unicode_text_old(word, font):
    out = word.release(word.paragraph("“ውሉን” ፈረሙ – Mr Tamrat Gudeta", fonts(font)))
    assert "Tamrat" not in out.everything
    assert out.paragraphs[0].startswith("“ውሉን” ፈረሙ – Mr ")
