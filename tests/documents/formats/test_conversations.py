"""Subtitles and Telegram's exports, as files and as strings."""

import io
import json
import re
import shutil
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from sewir import Anonymizer, Policy, Vault
from sewir.api.app import create_app
from sewir.documents.release.outcome import InputFile
from sewir.documents.release.releaser import Releaser
from sewir.documents.release.targets import MemoryTarget
from sewir.review.draft import ReviewDraft, read_draft
from sewir.review.review import Review

STORED = Path(__file__).parents[2] / "fixtures/chats-1"
INPUTS = STORED / "input"
NAMES = sorted(path.name for path in INPUTS.iterdir())
SRT, VTT = ((INPUTS / name).read_text("utf-8") for name in ("film.srt", "interview.vtt"))
DEFAULT = Anonymizer(key="a key")
NOBODY = Anonymizer(Policy(hide=[], hide_in_sensitive_sentences=[]))
"""It hides only the people who are `known`."""
MARKUP = re.compile(r"^[0-9a-f/-]+$|^.*-->.*$|</?(?!v[ .])[^>]*>|\{.an8\}|^Kind.*|^Language.*", re.MULTILINE)
SECRETS = (
    "Rahel",
    "Mamo",
    "583920174",
    "911234567",
    "91 123 4567",
    "9.012345",
    "Kaldis",
    "Bole Road",
    "\nRM\n",
    ">RM<",
)


def doc_of(name, data=None):
    stream = io.BytesIO(data or (INPUTS / name).read_bytes())
    layout = Releaser(DEFAULT.pipeline).read(InputFile(stream, name, name)).layout
    return DEFAULT.pipeline.run([layout], DEFAULT.pipeline.given())[0]


def turns(name, data=None):
    doc = doc_of(name, data)
    said = ((turn.speaker, doc.text[turn.start : turn.end].split("\n")[0]) for turn in doc.turns)
    return [(doc.text[slice(*speaker)], " ".join(words.split())) for speaker, words in said]


def sentences(text):
    return [" ".join(text[one.start : one.end].split()) for one in DEFAULT.analyze(text).sentences]


def cues(*texts, apart=3):
    timing = "00:{:02}:{:02},000 --> 00:{:02}:{:02},500".format
    return "".join(
        f"{n + 1}\n{timing(*divmod(n * apart, 60), *divmod(n * apart + 2, 60))}\n{text}\n\n"
        for n, text in enumerate(texts)
    )


@pytest.fixture
def released(tmp_path):
    def release(name, anonymizer=DEFAULT, **options):
        anonymizer.anonymize_file(INPUTS / name, tmp_path / name, **options)
        return (tmp_path / name).read_text("utf-8")

    return release


def test_a_sentence_is_read_across_cues(rewritten):
    text = cues("ልጄ ኪሩቤል", "የኩላሊት ታማሚ ነው።")
    assert len(sentences(text)) == 1
    assert rewritten(text, "sensitive") == text.replace("ኪሩቤል", "ግለሰብ/ቧ")


def test_a_sentence_ends_at_a_long_pause_and_at_another_speaker():
    assert len(sentences(cues("we went home", "and slept"))) == 1
    assert len(sentences(cues("we went home", "and slept", apart=30))) == 2
    assert len(sentences(cues("we went home", "- and slept"))) == 2
    assert len(sentences(cues("<v Hana>we went home", "<v Hana>and slept", "<v Dawit>all day"))) == 2


def test_captions_without_punctuation_are_not_one_sentence():
    assert len(sentences(cues(*["and then we walked on along the river"] * 100))) > 3


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_values_that_cues_and_lines_part_are_hidden_in_each(rewritten, line_end):
    text = cues("<i>Ask Mrs Almaz</i>", "Kebede on 0911\n234 567.").replace("\n", line_end)
    expected = cues("<i>Ask Mrs [person]</i>", "[person] on [phone]\n[phone].").replace("\n", line_end)
    assert rewritten(text) == expected


@pytest.mark.parametrize("style", ["substitute", "numbered", "pseudonym", "generalize", "random", "mask", "redact"])
@pytest.mark.parametrize(
    "text", [SRT, VTT, cues("We saw Mr", "Dawit Alemu on", "5 May 2020 in the", "<b>Gondar</b> town.")]
)
def test_no_style_touches_numbers_timings_or_tags(rewritten, text, style):
    result = rewritten(text, "strict", style)
    assert MARKUP.findall(result) == MARKUP.findall(text)
    assert result.count("\n") == text.count("\n")
    assert not re.search("Almaz|Kebede|ኪሩቤል|TIKUR|Rahel|Eyob|Tarekegn|0911|kuku|Dawit|Gondar", result)


def test_a_number_or_a_remark_beside_a_timing_is_read(rewritten):
    text = "00:00:01,000 --> 00:00:02,000 ask Mrs Almaz Kebede\nCall\n0911234567\n00:00:03,000 --> 00:00:04,000\nnow."
    assert rewritten(text) == text.replace("Almaz Kebede", "[person]").replace("0911234567", "[phone]")


def test_subtitles_have_turns():
    assert turns("film.srt") == [("TIKUR", "It is me, from the clinic."), ("Hana", "I was raped last year. አበበን ጠይቁ።")]
    assert [speaker for speaker, _ in turns("interview.vtt")] == ["Reporter", "Rahel Mamo", "Rahel Mamo", "kuku"]
    assert turns("sounds.srt", cues("[Music] la la la la", "(laughs) That was a good one.").encode()) == []


def test_a_review_can_hide_a_kept_name_that_two_cues_share():
    text = cues("Ask Mrs Almaz", "Kebede today.")
    findings = read_draft(NOBODY, text.encode(), "film.srt").findings
    assert [text[one.start : one.end] for one in findings if one.type == "PERSON"] == ["Almaz", "Kebede"]


def test_each_message_of_an_export_is_its_senders():
    assert [(speaker, words[:28]) for speaker, words in turns("result.json")[1:]] == [
        ("sunshine 🌸", "My son Kirubel has leukaemia"),
        ("Daily Market News", "Prices rose again this week."),
        ("99887766", "lab result"),  # a deleted account
        ("11223344", "ok"),  # "Mom"
    ]
    assert [speaker for speaker, _ in turns("account.json")] == ["Daily Market News", "Rahel Mamo"]
    assert [(speaker, words[:13]) for speaker, words in turns("messages.html")] == [
        ("Rahel Mamo", "Good morning"),
        ("Rahel Mamo", "I was told on"),  # joined
        ("Rahel Mamo", "See you there"),  # forwarded
        ("sunshine 🌸", "her number"),
    ]


@pytest.mark.parametrize("name", ["result.json", "account.json", "messages.html"])
@pytest.mark.parametrize(("anonymizer", "known"), [(DEFAULT, []), (NOBODY, ["Rahel Mamo"])])
def test_an_export_as_a_string_gives_what_the_file_does(released, name, anonymizer, known):
    result = anonymizer.anonymize((INPUTS / name).read_text("utf-8"), known=known).text
    assert result == released(name, anonymizer, known=known).replace("%5Blink%5D", "[link]")


@pytest.mark.parametrize("name", ["result.json", "account.json", "messages.html"])
def test_all_that_is_a_hidden_members_goes_and_nobody_elses(released, name):
    original, result = (INPUTS / name).read_text("utf-8"), released(name, NOBODY, known=["Rahel Mamo"])
    assert [secret for secret in SECRETS if secret in result] == []
    for other in "sunshine", "77120345", "\nET\n", ">s<", "00251922000111":
        assert result.count(other) == original.count(other)


@pytest.mark.parametrize("name", ["result.json", "account.json", "messages.html"])
def test_default_hides_every_member(released, name):
    result = released(name)
    assert [
        secret for secret in (*SECRETS, "sunshine", "🌸", "big bro", "77120345", "\nET\n") if secret in result
    ] == []


@pytest.mark.parametrize("policy", ["default", "sensitive"])
def test_an_export_keeps_its_times_and_its_structure(released, policy):
    anonymizer = Anonymizer(policy)
    before, after = json.loads((INPUTS / "result.json").read_bytes()), json.loads(released("result.json", anonymizer))
    for old, new in zip(before["messages"], after["messages"], strict=True):
        assert old.keys() == new.keys()
        for key in old.keys() & {"id", "type", "date", "date_unixtime", "action", "reply_to_message_id", "file_size"}:
            assert new[key] == old[key]
        pieces = [piece if isinstance(piece, str) else piece["text"] for piece in new["text"]]
        assert "".join(pieces) == "".join(entity["text"] for entity in new["text_entities"])
    page = released("messages.html", anonymizer)
    assert page.count(" UTC+03:00") == 6 and "\n2 May 2024\n" in page and "told on 2 May" not in page


def test_an_export_with_sorted_keys_is_read_alike():
    text = json.dumps(json.loads((INPUTS / "result.json").read_bytes()), sort_keys=True)
    for (speaker, words), expected in zip(turns("sorted.json", text.encode()), turns("result.json"), strict=True):
        assert (speaker, set(words.split())) == (expected[0], set(expected[1].split()))  # a link comes before its text
    result = NOBODY.anonymize(text, known=["Rahel Mamo"]).text
    assert [secret for secret in SECRETS if secret in result] == []


def test_strict_hides_a_messages_time_in_both_of_its_forms(released):
    assert not re.search("2024|17146", released("result.json", Anonymizer("strict")))


def test_a_policys_columns_still_count(released):
    anonymizer = Anonymizer(Policy(columns={"from_id": "keep", "action": "OTHER"}))
    result = released("result.json", anonymizer)
    assert '"from_id": "user77120345"' in result and "invite_members" not in result


def test_initials_become_those_of_the_pseudonym(released):
    page = released("messages.html", Anonymizer(style="pseudonym", key="a key"))
    initials, name = (re.search(rf'class="{part}"[^>]*>\s*([^<\n]+)', page)[1] for part in ("initials", "from_name"))
    assert initials == "".join(word[0] for word in name.split()) != "RM"


@pytest.mark.parametrize("style", ["substitute", "pseudonym"])
@pytest.mark.parametrize("name", NAMES)
def test_a_vault_restores_the_words(released, tmp_path, name, style):
    anonymizer = Anonymizer(style=style, key="a key")
    vault, back = Vault(), tmp_path / f"back-{name}"
    released(name, anonymizer, vault=vault)
    assert anonymizer.restore_file(tmp_path / name, back, vault).exact
    original, restored = (INPUTS / name).read_text("utf-8"), back.read_text("utf-8")
    if name.endswith((".json", ".html")):  # numbers have become strings, and links are not restored
        shown = re.compile(r'href="[^"]*"|title="[^"]*"|"file": .*|"')
        original, restored = shown.sub("", original), shown.sub("", restored)
    assert restored == original


@pytest.mark.parametrize("name", ["film.srt", "result.json", "messages.html"])
def test_a_vault_and_a_review_from_before_conversations_were_read_still_open(tmp_path, name):
    shutil.copy(STORED / "vault", tmp_path)
    assert DEFAULT.restore_file(STORED / "output" / name, tmp_path / name, tmp_path / "vault").exact
    review = Review(DEFAULT, ReviewDraft.load((STORED / "review" / f"{name}.json").read_bytes()))
    review.release((INPUTS / name).read_bytes(), memory := MemoryTarget())
    assert memory.data == (STORED / "output" / name).read_bytes()


def test_the_command_releases_a_folder_that_passes_verify(sewir, tmp_path):
    shutil.copytree(INPUTS, tmp_path / "in")
    assert sewir("anonymize", "in", "-o", "out", "--jobs", 1).returncode == 0
    assert sorted(path.name for path in (tmp_path / "out").glob("[!.]*")) == NAMES
    for name in "interview.vtt", "result.json", "messages.html":
        assert sewir("verify", f"out/{name}", "--original", f"in/{name}").returncode == 0
    assert sewir("verify", "in/chat.txt").returncode == 1


def test_a_job_gives_what_python_does(released):
    with TestClient(create_app(None, {}, []), base_url="http://127.0.0.1:8000") as client:
        for name in "film.srt", "result.json":
            place = client.post("/v1/jobs", files={"file": (name, (INPUTS / name).read_bytes())}).headers["Location"]
            while (job := client.get(place, params={"wait": 25}).json())["state"] in ("queued", "running"):
                pass
            assert job["result"]["name"] == name
            assert client.get(f"{place}/result").content.decode() == released(name)


@pytest.mark.parametrize("style", ["pseudonym", "hash"])
def test_a_name_on_two_lines_of_a_cue_is_replaced_as_in_prose(style):
    anonymizer, words = Anonymizer(style=style, key="a key"), "We met Marla\nDenholm at noon."
    in_cue = anonymizer.anonymize(f"1\n00:00:01,000 --> 00:00:03,000\n{words}").text
    assert set(anonymizer.anonymize(words).text.split()) <= set(in_cue.split())


def test_a_value_that_two_cues_share_is_restored_whole_in_other_text():
    anonymizer, vault = Anonymizer(style="numbered"), Vault()
    text = "1\n00:00:01,000 --> 00:00:03,000\nCall Marla\nDenholm on 0911\n\n2\n00:00:03,000 --> 00:00:05,000\n234567."
    anonymizer.anonymize(text, vault=vault)
    assert anonymizer.restore("[person 1] has [phone 1].", vault).text == "Marla Denholm has 0911 234567."


def test_the_space_between_the_pieces_of_a_name_stays():
    message = {
        "id": 1,
        "from": "kuku",
        "from_id": "user1234567",
        "text": [{"type": "bold", "text": "Greg"}, " Tull came"],
    }
    result = json.loads(DEFAULT.anonymize(json.dumps({"messages": [message]})).text)
    assert result["messages"][0]["text"][1] == " [person] came"
