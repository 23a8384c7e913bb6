import codecs
import io

import pytest

from sewir import InputError
from sewir.encoding import charset_of, decode, decode_beginning

AMHARIC, ACCENTS = "ወ/ሮ አልማዝ ከበደ መጡ።\r\n", "Éloïse Bérénice Müller"
AMOUNTS = "".join(f"£{number};€{number}.00;(+{number});Zoë\r\n" for number in range(300))
MARKED = [
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
]
A_WORD_OR_TWO = [
    *((text, "cp1252") for text in ("Müller", "José\r\n", "Zoë\n", "Peña", "Björk\r\n£5\n")),
    *((text, f"utf-16-{order}") for text in ("አበበ", "ሐሙ", "ለሙሉ", "Tom\x1b[0m") for order in ("le", "be")),
]
UNMARKED = [
    *((text, "utf-8") for text in ("", "Tom", "አበበ", "José", AMHARIC, ACCENTS, AMOUNTS)),
    *((text, "utf-8") for text in ("£5", "€20 is paid.\n", "To José and Müller €20, fine –", "Tom 😀", "$22m (£11m)")),
    *((text, "utf-8") for text in ("%\x0c", "€" + "\x0c" * 9, "\x0c\x0c\x1b[0m")),
    *((text, "cp1252") for text in ("The card ×××× 1234 is hers.", "She wrote “ganó…” and left.")),
    *((text, "cp1252") for text in ("£", "Zoë", "It cost £5.", ACCENTS, ACCENTS * 500, AMOUNTS)),
    *((text, f"utf-16-{order}") for text in (AMHARIC, AMHARIC * 500, ACCENTS, AMOUNTS) for order in ("le", "be")),
]


@pytest.mark.parametrize(("text", "encoding"), UNMARKED, ids=lambda value: value[:12])
def test_the_encoding_is_detected(text, encoding):
    decoded = decode(text.encode(encoding), "it")
    assert (decoded.text, decoded.encoding, decoded.mark) == (text, encoding, b"")


@pytest.mark.parametrize(("mark", "encoding"), MARKED)
@pytest.mark.parametrize("text", ["£", "ለ", AMHARIC])
def test_a_byte_order_mark_overrules_a_charset_and_is_written_back(text, mark, encoding):
    decoded = decode(data := mark + text.encode(encoding), "it", "koi8-r")
    assert (decoded.text, decoded.encode(text)) == (text, data)


@pytest.mark.parametrize(("text", "charset"), [("Иван", "koi8-r"), ("Łukasz", "iso-8859-2"), ("José", "utf-7")])
def test_a_declared_charset_wins(text, charset):
    assert decode(text.encode(charset), "it", charset).text == text


@pytest.mark.parametrize(("text", "encoding"), A_WORD_OR_TWO)
def test_a_word_or_two_that_the_library_misjudges_is_refused_and_never_misread(text, encoding):
    try:
        assert decode(text.encode(encoding), "it").text == text
    except InputError as error:
        assert "save it as UTF-8" in str(error)


def test_utf_8_under_an_old_declaration():
    assert decode(AMHARIC.encode(), "it", "iso-8859-1").text == AMHARIC


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (("A long line. " * 50 + "አበበ ").encode() + b"\xe9", "not valid utf-8"),
        ("Иван Петров пришёл.".encode("cp1251"), "not valid utf-8"),
        (codecs.BOM_UTF8 + b"Zo\xeb!", "not valid utf-8 at byte 2"),
        (bytes(range(256)) * 4, "binary"),
        (bytes(100), "binary"),
    ],
    ids=["damaged", "another code page", "marked", "binary", "zeros"],
)
def test_what_would_be_garbled_is_refused(data, cause):
    with pytest.raises(InputError, match=cause):
        decode(data, "it")


@pytest.mark.parametrize(("mark", "encoding"), [*MARKED, (b"", "utf-8"), (b"", "utf-16-le")])
def test_the_beginning_of_a_file_ends_at_a_whole_character(mark, encoding):
    stream = io.BytesIO(mark + (AMHARIC * 100).encode(encoding))
    for size in range(400, 440, 4):
        decoded = decode_beginning(stream, "it", size=size)
        assert decoded.encoding == encoding and (AMHARIC * 100).startswith(decoded.text) and len(decoded.text) > 90


@pytest.mark.parametrize(("mark", "encoding"), MARKED)
def test_the_beginning_of_a_file_does_not_end_inside_a_surrogate_pair(mark, encoding):
    text = "ok 😀" * 200
    for size in range(400, 440, 4):
        assert text.startswith(decode_beginning(io.BytesIO(mark + text.encode(encoding)), "it", size=size).text)


@pytest.mark.parametrize(
    ("encoding", "label"),
    [("utf-8-sig", "utf-8"), ("utf-16", "utf-16"), ("utf-16-be", "utf-16be"), ("cp1252", "windows-1252")],
)
def test_the_charset_that_labels_a_text(encoding, label):
    assert charset_of(ACCENTS.encode(encoding)) == label
