import hashlib
import io
import json
import shutil
import stat
import subprocess
import sys
import zipfile
from functools import cache

import docx
import openpyxl
import pikepdf
import pytest

from sewir import Anonymizer, ConfigurationError, DetectionError, InputError, Policy, SewirError
from sewir.documents.release import targets
from sewir.documents.release.audit import Auditor
from sewir.documents.release.outcome import InputFile
from sewir.documents.release.releaser import Releaser
from sewir.documents.release.targets import FolderTarget
from sewir.vault.contents import VaultContents

LETTER = "Mrs Almaz Kebede asked us to call 0911234567."
RELEASED = "Mrs [person] asked us to call [phone]."
default = cache(Anonymizer)


def write(path, *paragraphs):
    if path.suffix == ".docx":
        document = docx.Document()
        for paragraph in paragraphs:
            document.add_paragraph(paragraph)
        document.save(path)
    else:
        template = "<p>{}</p>" if path.suffix == ".html" else "{}"
        path.write_text("\n\n".join(map(template.format, paragraphs)), "utf-8")
    return path


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("Almaz_Kebede_decision.html", LETTER, "person_decision.html"),
        ("Almaz_Kebede_decision.txt", LETTER, "person_decision.txt"),
        ("AlmazKebede-2016.txt", LETTER, "person-2016.txt"),
        ("kebede 0911234567.html", LETTER, "person phone.html"),
        ("የአልማዝ_ከበደ_ውሳኔ.txt", "ወ/ሮ አልማዝ ከበደ ቀረቡ።", "የግለሰብ-ቧ_ውሳኔ.txt"),
        ("hope wells.txt", "Mrs Hope Wells rang.", "person.txt"),
        ("libreoffice.html", LETTER, "libreoffice.html"),
        ("Annual Report (2).html", LETTER, "Annual Report (2).html"),
    ],
)
def test_in_a_folder_the_name_is_anonymized(tmp_path, name, text, expected):
    result = default().anonymize_file(write(tmp_path / name, text), f"{tmp_path}/out/")
    assert names_in(tmp_path / "out") == [expected]
    assert (result.text, result.edits) == ((plain := default().anonymize(text)).text, plain.edits)
    assert [note.action for note in result.notes] == [f"changed to {expected}"] * (name != expected)


@pytest.mark.parametrize("suffix", [".txt", ".html"])
def test_a_file_is_renamed_only_for_a_person_or_a_hidden_value(tmp_path, suffix):
    court, text = Anonymizer("court"), f"{LETTER} Her passport number is EP4471820."
    plain = ["v13_014", "IMG_2041", "DSC00412", "IMG_20240105_123456", "Scan 2024-03-01 at 10.15.22", "2016"]
    for stem in (*plain, "EP4471820", "0922334455", "Dawit_Tesfaye_v13_014"):
        court.anonymize_file(write(tmp_path / f"{stem}{suffix}", text), f"{tmp_path}/out/")
    renamed = {name.removesuffix(suffix) for name in names_in(tmp_path / "out")}.symmetric_difference(plain)
    assert len(renamed) == 3 and not any(value in str(renamed) for value in ("4471820", "334455", "Dawit"))


@pytest.mark.skipif(sys.platform != "linux", reason="needs extended attributes")
@pytest.mark.parametrize("target", ["out/", "out/in.txt"])
def test_an_output_is_replaced_unless_it_was_corrected(tmp_path, target):
    source, output = write(tmp_path / "in.txt", LETTER), tmp_path / "out/in.txt"
    for anonymizer in (Anonymizer(style="token"), default()):
        anonymizer.anonymize_file(source, f"{tmp_path}/{target}")
    assert output.read_text("utf-8") == RELEASED
    write(output, "Corrected.")
    with pytest.raises(InputError, match="was corrected by hand, so it is kept"):
        default().anonymize_file(source, f"{tmp_path}/{target}")
    assert (names_in(output.parent), output.read_text("utf-8")) == (["in.txt"], "Corrected.")


def test_a_file_of_unknown_origin_is_replaced_only_if_it_is_named(tmp_path):
    (tmp_path / "out").mkdir()
    source, output = write(tmp_path / "in.txt", LETTER), write(tmp_path / "out/in.txt", "Saved by an editor.")
    with pytest.raises(InputError, match="may have been corrected by hand"):
        default().anonymize_file(source, output.parent)
    assert output.read_text("utf-8") == "Saved by an editor."
    default().anonymize_file(source, output)
    assert output.read_text("utf-8") == RELEASED


def write_any(path, text):
    if path.suffix == ".xlsx":
        (book := openpyxl.Workbook()).active.append([text, 1, 2, 3])
        book.save(path)
    elif path.suffix == ".pdf":
        with pikepdf.new() as pdf:
            font = pikepdf.Dictionary(
                Type=pikepdf.Name.Font, Subtype=pikepdf.Name.Type1, BaseFont=pikepdf.Name.Helvetica
            )
            page = pdf.add_blank_page()
            page.add_resource(font, pikepdf.Name.Font, pikepdf.Name.F1)
            page.Contents = pdf.make_stream(f"BT /F1 12 Tf 50 700 Td ({text}) Tj ET".encode())
            pdf.save(path)
    else:
        write(path, text)
    return path


@pytest.mark.parametrize("suffix", [".txt", ".html", ".docx", ".xlsx", ".pdf"])
def test_a_correction_that_was_saved_as_a_new_file_is_kept(tmp_path, suffix):
    source, output = write_any(tmp_path / f"in{suffix}", LETTER), tmp_path / f"out{suffix}"
    corrected = write_any(output, RELEASED.replace("call", "ring")).read_bytes()
    with pytest.raises(InputError, match="may have been corrected by hand, so it is kept"):
        default().anonymize_file(source, output)
    assert output.read_bytes() == corrected
    for other in (write_any(output, "The budget for next year was approved.").read_bytes(), b"", b"PK\3\4 broken"):
        output.unlink()
        output.write_bytes(other)
        default().anonymize_file(source, output)
        assert output.read_bytes() != other


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("sample", [100, 102])
def test_a_long_corrected_text_is_told_by_its_beginning(tmp_path, monkeypatch, encoding, sample):
    monkeypatch.setattr(targets, "_SAMPLE", sample)
    (source := tmp_path / "in.txt").write_text(text := "መዝገቡ ተመርምሮ ውሳኔ ተሰጥቷል።\n" * 9, encoding)
    (output := tmp_path / "out.txt").write_text(f"{text}ታርሟል።", encoding)
    with pytest.raises(InputError, match="so it is kept"):
        default().anonymize_file(source, output)


def test_a_name_in_the_file_name_helps_to_find_its_short_form(tmp_path):
    source = write(tmp_path / "Mrs_Tsehaynesh_Kidane.html", "The key is with tsehaynesh.")
    assert default().anonymize_file(source, tmp_path / "out.html").text == "The key is with [person]."


def test_two_people_s_files_do_not_overwrite_each_other(tmp_path):
    for name in ("Almaz Kebede", "Dawit Tesfaye"):
        default().anonymize_file(write(tmp_path / f"{name}.txt", f"Dr {name} wrote."), f"{tmp_path}/out/")
    assert names_in(tmp_path / "out") == ["person-2.txt", "person.txt"]


def test_a_new_name_is_not_that_of_another_input(tmp_path):
    folder = FolderTarget(tmp_path / "out", [tmp_path / "Almaz.txt", tmp_path / "Person.txt"])
    claims = folder.claim("person.txt", "Almaz.txt"), folder.claim("Person.txt", "Person.txt")
    assert [path.name for path in claims] == ["person-2.txt", "Person.txt"]


def test_a_target_that_holds_a_hidden_name_is_noted_and_not_reported(tmp_path):
    source, report = write(tmp_path / "in.txt", LETTER), tmp_path / "report.json"
    (note,) = default().anonymize_file(source, tmp_path / "for_Kebede.txt", report=report).notes
    assert note.check and (tmp_path / "for_Kebede.txt").exists()
    assert "Kebede" not in report.read_text("utf-8")


def test_to_text(tmp_path):
    source = write(tmp_path / "in.docx", "Notice", LETTER)
    default().anonymize_file(source, tmp_path / "a.txt")
    default().anonymize_file(source, f"{tmp_path}/out/", to="txt")
    assert {(tmp_path / name).read_text("utf-8") for name in ("a.txt", "out/in.txt")} == {f"Notice\n\n{RELEASED}\n"}


def test_a_table_as_text_keeps_its_rows(tmp_path):
    source = write(tmp_path / "in.csv", "Name,Note,Paid\nAlmaz Kebede,,12\n")
    default().anonymize_file(source, tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text("utf-8") == "Name\tNote\tPaid\n[person]\t\t12\n"


@pytest.mark.parametrize(
    ("target", "options", "error", "cause"),
    [
        ("out.pdf", {}, InputError, "end its name in .html"),
        ("out.doc", {}, InputError, "end its name in .html"),
        ("out.html", {"to": "txt"}, InputError, "end its name in .txt"),
        ("out.html", {"to": "pdf"}, ConfigurationError, "or as txt"),
        ("out.html", {"report": "report.pdf"}, ConfigurationError, ".html or .json"),
        ("out.html", {"report": "in.html"}, InputError, "never overwritten"),
        ("out.html", {"report": "out.html"}, ConfigurationError, "both"),
        (".", {}, InputError, "never overwritten"),
    ],
)
def test_a_mistake_writes_nothing(tmp_path, monkeypatch, target, options, error, cause):
    monkeypatch.chdir(tmp_path)
    before = write(tmp_path / "in.html", LETTER).read_bytes()
    with pytest.raises(error, match=cause):
        default().anonymize_file("in.html", target, **options)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def test_the_vault_gets_its_record_after_the_check_and_before_the_name(tmp_path, monkeypatch):
    source, target, seen = write(tmp_path / "in.html", LETTER), tmp_path / "Kebede.html", []
    monkeypatch.setattr(VaultContents, "record", lambda *_: seen.append(target.exists()))
    anonymizer = Anonymizer(style="numbered", key="a long key for the tests")
    anonymizer.anonymize_file(source, target, vault=tmp_path / "a.vault")
    monkeypatch.setattr("sewir.documents.release.releaser.changes_of", lambda layout, _: [[] for _ in layout.segments])
    with pytest.raises(DetectionError):
        anonymizer.anonymize_file(source, target, vault=tmp_path / "a.vault")
    assert seen == [False]


def test_the_report_counts_and_quotes_nothing(tmp_path):
    source, policy = write(tmp_path / "Almaz_Kebede.html", LETTER, "Almaz left."), Policy(known=["Dawit Tesfaye"])
    for name in ("r.json", "r.html"):
        Anonymizer(policy).anonymize_file(source, tmp_path / "out.html", report=tmp_path / name)
        assert not any(word in (tmp_path / name).read_text("utf-8") for word in ("Almaz", "0911234567", "Dawit"))
    report = json.loads((tmp_path / "r.json").read_text("utf-8"))
    (file,) = report["files"]
    assert (report["format"], file["by_type"]["PERSON"]) == (1, {"mentions": 2, "entities": 1})
    digests = [hashlib.sha256(path.read_bytes()).hexdigest() for path in (source, tmp_path / "out.html")]
    assert [file["input"]["sha256"], file["output"]["sha256"]] == digests


def test_a_report_with_values_is_private_and_escaped(tmp_path):
    source, report = write(tmp_path / "in.txt", "The code is a<script>b today."), tmp_path / "r.html"
    default().anonymize_file(source, tmp_path / "out.txt", known=["a<script>b"], report=report, report_values=True)
    assert "a&lt;script&gt;b" in (page := report.read_text("utf-8")) and "<script" not in page
    assert stat.S_IMODE(report.stat().st_mode) == 0o600


def audit(*paths):
    releaser = Releaser(default().pipeline)
    files = [releaser.read(InputFile(io.BytesIO(path.read_bytes()), path.name, "it")) for path in paths]
    result = Auditor(releaser).audit(*files)
    return result.is_clean, [(finding.cause, finding.value or finding.type) for finding in result.findings]


@pytest.mark.parametrize("name", ["letter.docx", "register.xlsx", "register.csv", "page.html", "message.eml"])
def test_an_output_passes_verification_and_its_input_does_not(tmp_path, root, name):
    default().anonymize_file(source := root / "tests" / "cases" / "files" / name, tmp_path / name)
    assert audit(tmp_path / name, source) == (True, [])
    assert not audit(source)[0]


def test_survivors_and_invented_values(tmp_path):
    original = write(tmp_path / "in.txt", "Mrs Tsehaynesh Kidane asked us to call 0911234567.")
    pseudonyms = Anonymizer(style="pseudonym", key="a long key for the tests")
    edits = pseudonyms.anonymize_file(original, invented := tmp_path / "a.txt").edits
    assert audit(invented, original) == (True, [("new", edit.replacement) for edit in edits]) and len(edits) == 2
    assert not audit(invented)[0]
    assert ("survivor", "Kidane") in audit(write(tmp_path / "c.txt", "Mrs T. Kidane asked."), original)[1]
    sloppy = write(tmp_path / "b.html", "Mrs [person] asked.", "<a href='/?q=tsehaynesh'>Call</a> 0911234567.")
    assert set(audit(sloppy, original)[1]) == {("survivor", "tsehaynesh"), ("survivor", "0911234567")}


def test_verification_reads_what_a_release_drops_unread(tmp_path):
    document = docx.Document()
    document.add_paragraph("Nothing personal.")
    document.save(tmp_path / "a.docx")
    assert audit(tmp_path / "a.docx") == (True, [])
    with zipfile.ZipFile(tmp_path / "a.docx", "a") as archive:
        archive.writestr("old/notes.xml", f"<note>{LETTER}</note>")
    assert audit(tmp_path / "a.docx") == (False, [("found", "Almaz Kebede"), ("found", "0911234567")])


def test_black_on_black_is_reported_unless_it_is_a_placeholder(tmp_path):
    source = write(
        tmp_path / "in.html", *(f'<i style="background:black">{text}</i>' for text in ("[person]", "a secret"))
    )
    assert audit(source) == (False, [("covered", "a secret")])
    assert any("black" in note.what for note in default().anonymize_file(source, tmp_path / "out.html").notes)


def test_an_unchosen_field_stays_with_a_note(tmp_path):
    source = write(tmp_path / "in.json", json.dumps({"text": LETTER, "client": "Almaz Kebede"}))
    result = Anonymizer(Policy(json_fields=["text"])).anonymize_file(source, tmp_path / "out.json")
    assert json.loads((tmp_path / "out.json").read_bytes()) == {"text": RELEASED, "client": "Almaz Kebede"}
    assert any(note.what.startswith("hidden PERSON") for note in result.notes)


def test_a_name_beside_placeholders_is_still_found(tmp_path):
    source = write(tmp_path / "in.txt", "ወ/ሮ ግለሰብ/ቧ ከአቶ ዳዊት ተሾመ ጋር ቀረቡ። Mrs [person] met Mr Ormerod.")
    assert audit(source) == (False, [("found", "ዳዊት ተሾመ"), ("found", "Ormerod")])


def test_failed_redactions_in_pdfs(tmp_path, root):
    if not shutil.which("tesseract") or "amh" not in subprocess.getoutput("tesseract --list-langs").split():
        pytest.skip("needs Tesseract with Amharic")
    files = root / "tests" / "cases" / "files"
    assert "covered" in {cause for cause, _ in audit(files / "decision.pdf")[1]}
    with pikepdf.open(files / "scan.pdf") as pdf:
        pdf.pages[0].contents_add(b" 0 g 0 0 5000 5000 re f")
        pdf.save(tmp_path / "a.pdf")
    assert ("found", "ግዛቸው ተሾመ") in audit(tmp_path / "a.pdf")[1]


@pytest.mark.parametrize("role", ["target", "report", "vault"])
def test_the_policy_file_is_not_overwritten(tmp_path, role):
    policy = write(tmp_path / "mine.json", '{"format": 1}')
    paths = {"target": tmp_path / "out.txt", role: policy}
    with pytest.raises(SewirError):
        Anonymizer(policy, key="a key for the tests").anonymize_file(write(tmp_path / "in.txt", LETTER), **paths)
    assert policy.read_text(encoding="utf-8") == '{"format": 1}'
