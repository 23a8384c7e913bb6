import json

import pytest
from typer.testing import CliRunner

from sewir import Anonymizer
from sewir.cli.app import app
from sewir.policy.styles import STYLES

LETTER = """Dear {}, your appointment at the clinic is on {}. Please bring your card and arrive early.
If you cannot come, tell the front desk at once, or ring {} before noon."""
FIRST = LETTER.format("Mrs Rosalind Ashby", "Monday", "0911234567")
AMHARIC = "ለ{} የተጻፈ ደብዳቤ። የጠየቁት {} ብር ብድር ተፈቅዷል። በሚቀጥለው ሳምንት ወደ ቢሮ መጥተው ውሉን እንዲፈርሙ እናሳስባለን።"
TEXTS = [
    FIRST,
    AMHARIC.format("ወ/ሮ ጫልቱ ዋቅጅራ", "5,000"),
    "Mrs Rosalind Ashby, r.ashby@mail.org",
    "ወ/ሮ ጫልቱ ዋቅጅራ\n0911234567\nአቶ ዘርይሁን ታምሩ\n0922334455",
]


@pytest.fixture
def verify(tmp_path):
    """The exit status and the JSON object, for two texts or files."""

    def run(release, original, *options):
        paths = [release, original]
        for index, text in enumerate(paths):
            if isinstance(text, str):
                paths[index] = tmp_path / f"{index}.txt"
                paths[index].write_text(text, "utf-8")
        done = CliRunner().invoke(app, ["verify", str(paths[0]), "--original", str(paths[1]), "--json", *options])
        return done.exit_code, json.loads(done.stdout)

    return run


@pytest.mark.parametrize("style", STYLES)
def test_a_release_in_any_style_belongs_to_its_original(verify, style):
    anonymizer = Anonymizer(style=style, key="one")
    for text in TEXTS:
        status, verdict = verify(anonymizer.anonymize(text).text, text)
        assert (status, verdict["mismatch"]) == (0, None), text


@pytest.mark.parametrize("name", ["letter.docx", "register.csv", "page.html", "message.eml"])
@pytest.mark.parametrize("to", [None, "txt"])
def test_so_does_a_file_with_pseudonyms(verify, root, tmp_path, name, to):
    original, release = root / "tests" / "cases" / "files" / name, tmp_path / ("out.txt" if to else name)
    Anonymizer(style="pseudonym", key="one").anonymize_file(original, release, to=to)
    assert verify(release, original)[0] == 0


def test_so_do_an_excerpt_and_a_release_under_a_stricter_policy(verify, rewritten):
    assert verify(Anonymizer(style="pseudonym", key="one").anonymize(FIRST).text.splitlines()[0], FIRST)[0] == 0
    assert verify(rewritten(FIRST, "strict"), FIRST)[0] == 0


@pytest.mark.parametrize(
    ("release", "original", "cause"),
    [
        ("Mr Tom Rhodes has been ill since the harvest, and owes money to his brother.", FIRST, "little text"),
        ("The rain stopped early, so the market opened as usual.", FIRST, "little text"),
        (AMHARIC.format("አቶ ዳዊት ተሾመ", "5,000"), FIRST, "little text"),
        ("Mr Tom Rhodes has cancer.", "Call Rosalind Ashby tomorrow.", "little text"),
        (LETTER.format("Mrs Imogen Threlfall", "Monday", "[phone]"), FIRST, "style invents"),
        (LETTER.format("Mrs Theodora Rhodes", "Monday", "0922334455"), FIRST, "style invents"),
        (LETTER.format("Mrs Theodora Rhodes", "Friday", "[phone]"), FIRST, "differ in words"),
        (AMHARIC.format("ወ/ሮ ተመኙሽ አስምራቸው", "7,500"), TEXTS[1], "differ in words"),
    ],
)
def test_another_document_does_not(verify, release, original, cause):
    status, verdict = verify(release, original)
    assert (status, verdict["clean"]) == (1, False)
    assert cause in verdict["mismatch"]
    assert "new" not in [finding["cause"] for finding in verdict["findings"]]


@pytest.mark.parametrize("text", TEXTS)
def test_an_original_is_not_its_own_release(verify, text):
    status, verdict = verify(text, text)
    assert (status, verdict["findings"][0]["cause"]) == (1, "survivor")


def test_pseudonyms_of_ones_own_pass_when_they_are_kept(verify, tmp_path):
    (tmp_path / "keep.txt").write_text("Imogen Threlfall")
    release = LETTER.format("Mrs Imogen Threlfall", "Monday", "[phone]")
    assert verify(release, FIRST, "--keep", str(tmp_path / "keep.txt"))[0] == 0


def test_the_command_says_that_the_files_do_not_belong_together(sewir, tmp_path):
    (tmp_path / "raw.txt").write_text("Mr Tom Rhodes has been ill since the harvest.")
    (tmp_path / "unrelated.txt").write_text(FIRST)
    done = sewir("verify", "raw.txt", "--original", "unrelated.txt")
    assert done.returncode == 1 and b"don't belong together" in done.stdout and b"PERSON is still there" in done.stdout
    assert b"Rhodes" not in done.stdout + done.stderr


def test_a_number_is_not_taken_for_invented_if_the_original_has_none(verify):
    status, verdict = verify("Card 4111111111111111, passport EP1234567", "Tom Ashby")
    assert (status, bool(verdict["mismatch"])) == (1, True)
