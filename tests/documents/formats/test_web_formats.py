"""HTML, Markdown, JSON and e-mail. Every person and number is invented."""

import base64
import email
import email.policy
import html
import io
import json
import random
import re
from email.message import EmailMessage
from functools import cache

import docx
import pytest
import yaml
from markdown_it import MarkdownIt
from PIL import Image, ImageDraw, ImageFont

from sewir import Anonymizer, Policy
from sewir.documents.formats.jsonl import read_block
from sewir.documents.formats.registry import open_inner
from sewir.documents.formats.scans import ocr
from sewir.documents.formats.scans.tesseract import Tesseract
from sewir.documents.formats.source import ReadOptions
from sewir.documents.formats.text import TextFile
from sewir.errors import InputError, SewirError

PAGE = """<!DOCTYPE html>
<html xmlns="http://www.w3.org/1999/xhtml"><head><meta charset="utf-8"><meta name="author" content="Tigist Lemma">
<link rel="stylesheet" href="https://example.org/site.css"><script src="https://example.org/app.js"></script>
<style>#dawit-ayalew::after { content: "Mrs Hanna \\47 irma"; color: white; font-family: "Times New Roman" }</style>
<script>var user = {name: 'Mr Yonas Tafesse', phone: "0911365023"};
/* by Mr Elias Negash */ go("click", /['"]/);</script>
<script type="application/ld+json">{"@context": "https://schema.org", "@type": "Person", "name": "Meron Beyene"}
</script>
</head><body class="MsoNormal"><!-- checked by Mr Biruk Wolde -->
<p id="dawit-ayalew" data-owner="Mr Henok Zewde">Mr <b>Daw</b>it&#32;<i>Ayalew</i> opened the
 clinic with Mr John White.</p><a href="#dawit-ayalew">top</a>
<img src="staff/dawit_ayalew.jpg" alt=Dawit>
<a href="mailto:aster%40example.org?subject=For%20Mr%20Girum%20Kassahun">Write</a>
<iframe srcdoc="&lt;p&gt;Mr Mesfin &amp;#87;orku&lt;/p&gt;"></iframe><svg><text>Mrs Lidia Debebe</text></svg>
<table><tr><th>Phone<th>Fee<tr><td>917760343<td>4250</table></body></html>
"""
NOTES = """---
title: A talk with Mrs Hanna Girma
author: Tigist Lemma
tags: [water, Dawit Ayalew]
---
# Report

Mr Dawit **Ayalew opened** the clinic, and Mr *Yonas* Tafesse(a nurse) came.
> Write to [Mrs Meron
> Beyene](mailto:meron@example.org "Mr Elias Negash") or <aster@example.org>, or see [Mr Biruk Wolde].

[Mr Biruk Wolde]: https://example.org/biruk

| Phone | Fee |
|---|---|
| 917760343 | 4250 |

Run `call 0911365023` <span title="Mr Henok Zewde">now</span>.

```
Mr Girum Kassahun
```
"""
RECORD = (
    '{"name": "\\u12a0\\u1260\\u1260 \\u12a8\\u1260\\u12f0", "phone": 917760343, "total": 1.50e+3,\r\n'
    '\t"big": 123456789012345678901234567890, "note": "Mr Dawit\\nAyalew", "note": "<b>Mr Yonas</b> Tafesse",\r\n'
    '\t"calls": {"aster@example.org": 1, "meron@example.org": 2}}\r\n'
)
NAMES = re.compile(
    "(?i)tigist|lemma|dawit|ayalew|hanna|irma|yonas|tafesse|elias|negash|meron|beyene|biruk|wolde|henok|zewde|aster"
    "|girum|kassahun|mesfin|orku|lidia|debebe|john|911365023|917760343|አበበ|ከበደ"
)


@cache
def _anonymizer(style=None, **settings):
    return Anonymizer(Policy.load("default").model_copy(update=settings), style)


@pytest.fixture
def release(tmp_path):
    """The output's bytes, and the notes."""

    def run(name, content, style=None, **settings):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        result = _anonymizer(style, **settings).anonymize_file(tmp_path / name, tmp_path / f"out-{name}")
        return (tmp_path / f"out-{name}").read_bytes(), [(note.what, note.action) for note in result.notes]

    return run


def _picture():
    Image.new("RGB", (8, 8), "red").save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()


def _parsed(data):
    return email.message_from_bytes(data, policy=email.policy.default)


def _all_text(message):
    texts = [str(value) for part in message.walk() for value in part.values()]
    return "\n".join(texts + [part.get_content() for part in message.walk() if part.get_content_maintype() == "text"])


def _mail():
    message, inner = EmailMessage(), EmailMessage()
    message["Received"] = "from tigist-pc ([10.1.2.3]) by mail.example.org"
    message["From"] = "አበበ ከበደ <abebe@example.org>"
    message["To"] = '"Lemma, Tigist" <t@example.org>, Support Team <help@example.org>'
    message["Subject"] = "Leave for Mr Dawit Ayalew"
    message["Message-ID"] = "<1.tigist@example.org>"
    message["Date"] = "Tue, 04 Mar 2025 09:30:00 +0000"
    message.set_content(
        "Thank you.\n> The key is with Mr Yo \n> nas Tafesse now.\n", params={"format": "flowed", "delsp": "yes"}
    )
    message.add_alternative(
        '<p>Mr Elias Negash paid £5.<img src="cid:elias@pc"></p>', "html", "latin-1", "quoted-printable"
    )
    message.get_payload()[1].add_related(_picture(), "image", "png", cid="<elias@pc>")
    message.add_attachment("Phone,Fee\n917760343,4250\n", "csv", filename="Dawit_Ayalew.csv")
    message.add_attachment(b"\x78\x9f\x3e\x22\x01\x00Mr Henok", "application", "ms-tnef", filename="winmail.dat")
    card = "BEGIN:VCARD\nN:Beyene;Meron;;;\nFN:Meron Be\n yene\nTEL;TYPE=CELL:0911365023\nX-SKYPE:meron\nEND:VCARD\n"
    message.add_attachment(card, "vcard", filename="card.vcf")
    event = "BEGIN:VEVENT\nUID:biruk@pc\nORGANIZER;CN=Biruk Wolde:mailto:b@example.org\nSUMMARY:Budget\nEND:VEVENT\n"
    message.add_attachment(event, "calendar")
    inner["From"] = "Girum Kassahun <g@example.org>"
    inner.set_content("Mrs Lidia Debebe agrees.", charset="iso-2022-jp", cte="base64")
    message.add_attachment(inner)
    for number, part in enumerate(part for part in message.walk() if part.get_content_maintype() == "multipart"):
        part.set_boundary(f"boundary-{number}")
    return message.as_bytes(policy=email.policy.SMTP)


@pytest.mark.parametrize("style", [None, "label"])
def test_a_page_loses_its_names_and_keeps_its_structure(release, style):
    page = release("page.html", PAGE, style)[0].decode()
    assert not NAMES.findall(html.unescape(page))
    assert re.findall(r"</?\w+", page) == re.findall(r"</?\w+", PAGE)
    for kept in ("org/site.css", "org/app.js", "1999/xhtml", "color: white", "New Roman", "MsoNormal", "<td>4250"):
        assert kept in page
    assert page.count(re.search(r'<p id="(\w+)"', page)[1]) == 3
    assert json.loads(re.search(r'json">([^<]*)</script', page)[1])["@context"] == "https://schema.org"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1252"])
def test_a_page_keeps_its_encoding(release, encoding):
    page = f"<META CHARSET={encoding}>\r\n<P>25°&nbsp; NAME<BR>"
    written = page.replace("NAME", "አቶ አበበ ከበደ መጡ።").encode(encoding, "xmlcharrefreplace")
    expected = page.replace("NAME", "አቶ ግለሰብ/ቧ መጡ።").encode(encoding, "xmlcharrefreplace")
    assert release("page.html", written)[0] == expected


def test_only_classes_that_spell_a_name_are_renamed(release):
    page = '<p class="jumbotron clearfix author-abebe-kebede"><img src="elementor/1.png">አቶ አበበ ከበደ መጡ።'
    page = release("page.html", page)[0].decode()
    assert re.match(r'<p class="jumbotron clearfix author-person_\d"><img src="elementor/1.png">', page)


def test_a_value_is_found_in_code_but_not_across_two_attributes(release):
    page = "<p>Mr John White, 0911365023</p><script>johnWhite(n0911_365023)</script><hr color=john size=white>"
    page = release("page.html", page)[0].decode()
    assert re.search(r"<script>person_1\(nphone\w+\)</script><hr color=john size=white>", page)


def test_a_declared_charset_wins_in_an_inner_file(release):
    text = "አቶ አበበ ከበደ መጡ።".encode("utf-7")
    page = release("page.html", f'<a href="data:text/plain;charset=utf-7;base64,{base64.b64encode(text).decode()}">')
    written = base64.b64decode(re.search(rb'charset=utf-8;base64,([^"]+)', page[0])[1])
    assert written.decode("utf-8-sig") == "አቶ ግለሰብ/ቧ መጡ።"
    mail = b"Subject: Notes\nContent-Type: text/markdown; charset=utf-7; name=notes.md\n\n" + text
    assert _parsed(release("mail.eml", mail)[0]).get_content().endswith("አቶ ግለሰብ/ቧ መጡ።")


def test_a_page_from_word_loses_its_properties(release):
    page, notes = release(
        "page.htm",
        "<html><head><!--[if gte mso 9]><xml><o:Author>Tigist Lemma</o:Author></xml><![endif]-->"
        '<link rel=File-List href="file:///C:/Users/tigist/a.xml"></head><body><p class=MsoNormal>Mr <span\n'
        "class=SpellE>Dawit</span> <span class=SpellE>Ayalew</span> came.<o:p></o:p></p>"
        '<!--[if gte vml 1]><v:shape o:gfxdata="UEsDBBQ" alt="Mr Elias Negash"/><![endif]--></body></html>',
    )
    assert not NAMES.findall(page.decode())
    assert b"UEsDBBQ" not in page
    assert page.count(b"<![endif]-->") == 2
    assert ("Office properties", "removed") in notes


def test_a_page_from_libreoffice(release, root):
    page = release("page.html", (root / "tests/fixtures/documents/libreoffice.html").read_bytes())[0].decode()
    assert not NAMES.findall(page)
    assert "opened the clinic" in " ".join(page.split())


@pytest.mark.parametrize(("pictures", "action"), [("remove", "removed"), ("keep", "kept")])
def test_embedded_files_follow_the_policy(release, pictures, action):
    picture, text = base64.b64encode(_picture()).decode(), base64.b64encode(b"Mr Dawit Ayalew").decode()
    page = f'<img src="data:image/png;base64,{picture}"><a href="data:text/plain;base64,{text}">Notes</a>'
    page, notes = release("page.html", page, pictures=pictures)
    assert (picture.encode() in page) == (pictures == "keep")
    assert base64.b64encode(b"Mr [person]") in page
    assert notes[:2] == [("picture", action), ("embedded file", "anonymized")]


@pytest.mark.parametrize("style", [None, "label"])
def test_markdown_renders_with_the_same_structure(release, style):
    text = release("notes.md", NOTES, style)[0].decode()
    assert not NAMES.findall(text)
    (_, front, body), original = text.split("---\n", 2), NOTES.split("---\n", 2)[2]
    assert isinstance(yaml.safe_load(front)["author"], str)
    assert yaml.safe_load(front)["tags"][0] == "water"
    before, after = (re.findall(r"<(\w+)", MarkdownIt().enable("table").render(one)) for one in (original, body))
    before.remove("a")  # the address in angle brackets
    assert after == before


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_markdown_keeps_its_line_ends(release, line_end):
    expected = release("notes.md", NOTES)[0].replace(b"\n", line_end.encode())
    assert release("notes.md", NOTES.replace("\n", line_end))[0] == expected


def test_json_changes_only_in_its_values_and_keys(release):
    text = release("record.json", RECORD)[0].decode()
    record = json.loads(text)
    assert not NAMES.findall(text + record["name"])
    assert text.isascii()
    assert '"phone": "[phone]", "total": 1.50e+3,\r\n\t"big": 123456789012345678901234567890, "note"' in text
    assert list(record["calls"].values()) == [1, 2]


def test_json_fields_can_be_chosen(release):
    line = '{"a": {"text": "Mr Dawit Ayalew"}, "text": "Mr Elias Negash", "b": [{"c": "Mr Biruk Wolde"}]}\n'
    text, notes = release("rows.jsonl", line, json_fields=("a.text", "b"))
    assert text.decode() == line.replace("Dawit Ayalew", "[person]").replace("Biruk Wolde", "[person]")
    assert ("fields that were not chosen", "not read") in notes
    with pytest.raises(InputError, match="no field 'txet'"):
        release("rows.jsonl", line, json_fields=("text", "txet"))


def test_a_block_of_lines_is_read_on_its_own():
    reading = ReadOptions("rows", open_inner, bool, json_fields=["a", "b"])
    source, missing = read_block(TextFile('\n{"a": "x"}\n', "utf-8"), reading, first_line=100)
    assert [(one.text, one.place, one.column.header) for one in source.segments] == [("x", "line 101", "a")]
    assert missing == {"b"}


@pytest.mark.parametrize("style", [None, "label"])
def test_a_mail_loses_its_names_in_every_part(release, style):
    data, notes = release("mail.eml", _mail(), style)
    message = _parsed(data)
    text = _all_text(message)
    assert not NAMES.findall(text)
    assert not [
        defect for part in message.walk() for defect in (*part.defects, *(d for v in part.values() for d in v.defects))
    ]
    for kept in (
        "Leave for Mr",
        "Support Team",
        "04 Mar 2025",
        "paid £5",
        "4250",
        "SUMMARY:Budget",
        "agrees",
        "Thank you.",
    ):
        assert kept in text
    assert len({address.addr_spec for address in message["To"].addresses}) == 2
    assert {("picture", "removed"), ("unreadable attachment", "removed"), ("attachment", "anonymized")} <= set(notes)
    assert data.count(b"\n") == data.count(b"\r\n")


def test_an_attached_document_shares_the_numbers_of_its_mail(release):
    document, message = docx.Document(), EmailMessage()
    document.add_paragraph("Mr Elias Negash met Mr Dawit Ayalew.")
    document.save(stream := io.BytesIO())
    message["Subject"] = "About Mr Dawit Ayalew"
    message.add_attachment(stream.getvalue(), "application", "octet-stream", filename="ለአቶ አበበ ከበደ.docx")
    message = _parsed(release("mail.eml", message.as_bytes(), "numbered")[0])
    attachment = next(message.iter_attachments())
    assert message["Subject"] == "About Mr [person 1]"
    assert re.fullmatch(r"ለአቶ ግለሰብ-\d\.docx", attachment.get_filename())
    assert docx.Document(io.BytesIO(attachment.get_content())).paragraphs[0].text.endswith("met Mr [person 1].")


def test_a_kept_picture_is_still_shown(release):
    message = _parsed(release("mail.eml", _mail(), pictures="keep")[0])
    picture = next(part for part in message.walk() if part.get_content_maintype() == "image")
    assert picture.get_content() == _picture()
    assert f'"cid:{picture["Content-ID"].strip("<>")}"' in message.get_body(["html"]).get_content()


def test_a_signed_mail_loses_its_signature(release):
    data, notes = release(
        "mail.eml",
        "Subject: Hello\nContent-Type: multipart/signed; boundary=b\n\nMr Dawit Ayalew\n--b\n\nIt is done.\n"
        "--b\nContent-Type: application/pkcs7-signature\n\nCERTIFICATE\n--b--\nMr Elias Negash\n",
    )
    assert [part.get_content() for part in _parsed(data).iter_parts()] == ["It is done."]
    assert not NAMES.findall(data.decode())
    assert ("digital signature", "removed") in notes


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", '{"a": 1}\n\n{"a": "Dawit\n{"a": 2}\n', "line 3: this is not valid JSON"),
        ("a.json", '{\n"a": Dawit}', "line 2: this is not valid JSON"),
        ("a.jsonl", '[\n"Dawit"]', "rename it to .json"),
        ("a.json", "[" * 300 + "]" * 300, "nested more than 200 deep"),
        ("a.json", "[" * 100_000, "nested more than 200 deep"),
        ("a.html", "<script type=x>" * 20, "more than 12 deep"),
        ("a.eml", "Dawit came.", "headers"),
        ("a.eml", "Content-Type: application/pkcs7-mime\n\nDawit", "encrypted"),
        ("a.eml", "Subject: a\n\n-----BEGIN PGP MESSAGE-----\nDawit", "encrypted"),
        ("a.eml", "Content-Type: multipart/mixed; boundary=b\n\n--b\n\nDawit", "cut short"),
        ("a.eml", "Content-Type: message/rfc822\n\n" * 100, "more than 40 deep"),
    ],
    ids=range(11),
)
def test_bad_input_is_refused_with_its_cause(release, name, content, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        release(name, content)
    assert "Dawit" not in str(refusal.value)


@pytest.mark.parametrize("name", ["a.html", "a.md", "a.json", "a.jsonl", "a.eml"])
def test_a_mutated_file_gives_a_clean_output_or_a_clear_error(release, name):
    samples = {"a.html": PAGE, "a.md": NOTES, "a.json": RECORD, "a.jsonl": RECORD.replace(",\r\n", ",") * 2}
    sample, chance = samples[name].encode() if name in samples else _mail(), random.Random(6)
    for _ in range(12):
        start = chance.randrange(len(sample))
        mutant = (
            sample[:start] + bytes(chance.choices(b"<>\"'\\&=*[]\n\xff", k=2)) + sample[start + chance.randrange(9) :]
        )
        try:
            output = release(name, mutant)[0]
        except SewirError as error:
            output = str(error).encode()
        assert b"Dawit Ayalew" not in output


@pytest.mark.skipif(not Tesseract().is_installed(), reason="Tesseract is not installed with amh and eng")
def test_pictures_in_a_mail_and_in_its_html_can_be_read(release):
    picture, font = Image.new("L", (900, 100), "white"), ImageFont.load_default(44)
    ImageDraw.Draw(picture).text((20, 20), "The witness Mrs Hanna Girma signed.", font=font)
    picture.save(stream := io.BytesIO(), "PNG")
    message = EmailMessage()
    message["From"] = "aster@example.org"
    message.set_content(f'<img src="data:image/png;base64,{base64.b64encode(stream.getvalue()).decode()}">', "html")
    message.add_attachment(stream.getvalue(), "image", "png", filename="scan.png")
    page, attachment = _parsed(release("mail.eml", message.as_bytes(), pictures="read")[0]).iter_parts()
    for data in base64.b64decode(re.search('base64,([^"]+)', page.get_content())[1]), attachment.get_content():
        assert ocr.text_of(Image.open(io.BytesIO(data))).split() == ["The", "witness", "Mrs", "[person]", "signed."]


def test_a_kept_picture_loses_its_metadata(release):
    Image.new("RGB", (8, 8), "red").save(stream := io.BytesIO(), "JPEG", comment="Taken by Hanna Girma")
    page = f'<img src="data:image/jpeg;base64,{base64.b64encode(stream.getvalue()).decode()}">'
    kept = base64.b64decode(re.search(b'base64,([^"]+)', release("page.html", page, pictures="keep")[0])[1])
    assert b"Hanna" not in kept
    assert Image.open(io.BytesIO(kept)).tobytes() == Image.open(stream).tobytes()
