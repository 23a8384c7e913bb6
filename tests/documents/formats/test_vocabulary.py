"""A format's own addresses, ids and report fields are told from its user's text. Every person is invented."""

import email
import email.policy
import io
import re
import zipfile
from functools import cache

import docx
import openpyxl
import pytest

from sewir import Anonymizer, DetectionError
from sewir.documents.formats.markup.document import MarkupFile

anonymizer = cache(Anonymizer)
RETURNED = """Received: from DESKTOP-SENAIT (10.1.4.22)
 by mx.example.org
From: =?utf-8?b?4Yiw4YqT4Yut4Ym1IOGMiOGJpeGIqOGImOGLteGKheGKlQ==?= <senait@example.org>
Subject: Leave of Mr Corin Thackeray
Message-ID: <123@DESKTOP-SENAIT>
"""
STATUS = """Reporting-MTA: dns; mx.example.org
X-Postfix-Sender: rfc822; senait@example.org

Final-Recipient: rfc822; a.whitlow@example.org
Action: failed
Status: 5.2.2
Diagnostic-Code: smtp; 552 <a.whitlow@example.org>:
    the mailbox is full
"""


@pytest.fixture
def release(tmp_path):
    def run(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        anonymizer().anonymize_file(tmp_path / name, target := tmp_path / f"out-{name}")
        return target.read_text("utf-8") if isinstance(content, str) else target

    return run


def report(report_type, *parts):
    bodies = "".join(f"--b\nContent-Type: {kind}\n\n{body}\n" for kind, body in parts)
    return (
        "From: Mail Delivery System <daemon@example.org>\nSubject: Undelivered Mail Returned to Sender\n"
        f"Content-Type: multipart/report; report-type={report_type}; boundary=b\n\n--b\n\nSorry.\n{bodies}--b--\n"
    )


def test_a_letter_may_mention_the_sites_of_its_own_schemas(release):
    (letter := docx.Document()).add_paragraph("I found it at microsoft.com, openxmlformats.org and www.w3.org today.")
    letter.save(stream := io.BytesIO())
    text = docx.Document(release("letter.docx", stream.getvalue())).paragraphs[0].text
    assert text == "I found it at [link], [link] and [link] today."


def test_excel_s_features_stay_while_a_cell_s_link_goes(release):
    (book := openpyxl.Workbook()).active["A1"] = "Bought at microsoft.com"
    book.save(stream := io.BytesIO())
    features = (
        b'<extLst><ext uri="{B58B0392-4F1F-4190-BB64-5DF3571DCE5F}" '
        b'xmlns:f="http://schemas.microsoft.com/office/spreadsheetml/2018/calcfeatures"><f:calcFeatures>'
        b'<f:feature name="microsoft.com:LET_WF"/></f:calcFeatures></ext></extLst></workbook>'
    )
    with zipfile.ZipFile(stream) as old, zipfile.ZipFile(changed := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</workbook>", features))
    with zipfile.ZipFile(target := release("book.xlsx", changed.getvalue())) as archive:
        assert b'name="microsoft.com:LET_WF"' in archive.read("xl/workbook.xml")
    assert openpyxl.load_workbook(target).active["A1"].value == "Bought at [link]"


def test_a_page_keeps_its_vocabulary_and_resources_and_loses_its_links_to_the_same_sites(release):
    head = (
        '<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Strict//EN" "http://www.w3.org/TR/xhtml1/DTD/xhtml1-strict.dtd">'
        '<link rel="schema.DC" href="http://purl.org/dc/terms/"><script src="https://example.org/tag?v=1"></script>'
        '<style>@import "https://example.org/a.css";</style><p itemtype="https://schema.org/Person">'
    )
    page = release("a.html", f'{head}See w3.org, purl.org, example.org or <a href="https://schema.org/Person">this</a>')
    assert page == f'{head}See [link], [link], [link] or <a href="%5Blink%5D">this</a>'


@pytest.mark.parametrize(
    "left",
    [
        '<a href="https://microsoft.com/people/">',
        '<p itemtype="http://schema.org/thalia-brennock">',
        "<p>At microsoft.com",
    ],
)
def test_the_final_check_still_finds_a_link_or_a_name_at_such_a_site(left, release, monkeypatch):
    monkeypatch.setattr(MarkupFile, "write", lambda self, changes, stream: stream.write(left.encode()))
    with pytest.raises(DetectionError, match="still stands"):
        release("a.html", "<p>Dr Thalia Brennock works for microsoft.com now.</p>")


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ('<a name="Thalia Brennock"><a href="#Thalia%20Brennock">', '<a name="person_1"><a href="#person_1">'),
        ('<b id="thalia-brennock"><a href="a.html#thalia-brennock">', '<b id="person_1"><a href="a.html#person_1">'),
        ('<b id="tbrennock" data-target="#tbrennock">', '<b id="person_1" data-target="#person_1">'),
        ('<b id="drthaliabrennockphoto"><a href="cv/tbrennock.pdf">', '<b id="person_1"><a href="cv/person_1.pdf">'),
        ('<b class="card juergen-mueller">', '<b class="card person_2">'),
        ('<img src="img/Ansel Whitlow/logo@2x.png">', '<img src="img/person_3/logo@2x.png">'),
    ],
)
def test_a_name_goes_from_ids_and_paths_and_links_keep_their_anchors(markup, expected, release):
    page = release("a.html", f"<p>Dr Thalia Brennock and Mr Jürgen Müller head the clinic.</p>{markup}")
    assert page.partition("</p>")[2] == expected


@pytest.mark.parametrize(
    "returned",
    [
        ("text/rfc822-headers", RETURNED),
        ("message/global-headers", f"From senait@example.org Mon Mar  4 10:00:00 2024\n{RETURNED}"),
        ("message/rfc822", f"{RETURNED}Content-Type: multipart/mixed; boundary=c\n\n--c\n\nDear Mr Whit"),
        ("text/plain", f"This is a copy of the message.\n\n{RETURNED}"),
    ],
)
def test_a_bounce_keeps_its_reason_and_loses_its_people(returned, release):
    text = release("a.eml", report("delivery-status", ("message/delivery-status", STATUS), returned))
    assert not re.search("(?i)senait|4Yiw|whit|thackeray", text)
    assert "Subject: Leave of Mr [person]" in text
    message = email.message_from_string(text, policy=email.policy.default)
    assert (message["Subject"], message.get_param("report-type")) == (
        "Undelivered Mail Returned to Sender",
        "delivery-status",
    )
    assert dict(message.get_payload(1).get_payload(1)) == {
        "Final-Recipient": "rfc822; [email]",
        "Action": "failed",
        "Status": "5.2.2",
        "Diagnostic-Code": "smtp; 552 <[email]>: the mailbox is full",
    }


def test_only_the_quoted_headers_lose_their_technical_lines(release):
    text = release("a.eml", f"Subject: Returned\n\n{RETURNED}\nX-ray: no fracture\nReceived: two boxes\n")
    assert text.endswith("Subject: Leave of Mr [person]\n\nX-ray: no fracture\nReceived: two boxes\n")


def test_a_read_receipt(release):
    disposition = "Disposition: automatic-action/MDN-sent-automatically; displayed\n"
    fields = (
        f"Reporting-UA: WHITLOW-PC\nFinal-Recipient: rfc822; a@example.org\n{disposition}X-Display-Name: Ansel Whitlow"
    )
    text = release("a.eml", report("disposition-notification", ("message/disposition-notification", fields)))
    assert f"\n\nFinal-Recipient: rfc822; [email]\n{disposition}X-Display-Name: [person]\n" in text
