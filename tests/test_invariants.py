"""Seeded property tests over texts that mix scripts, identifiers, odd spacing and invisible characters."""

import logging
import socket
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from random import Random

import pytest

from sewir import Anonymizer, Policy, Vault
from sewir.policy.styles import STYLES as ALL_STYLES

PIECES = [
    *("አቶ አበበ ግርማ", "ለወ/ሮ አልማዝ ተሾመን", "ገ/ማርያም", "ገብረ ሥላሴ", "ሰላም", "በኩላሊት ሕመም ሞተዋል", "የቤት ቁጥር 418", "አዲስ አበባ"),
    *("Mrs Almaz Kebede", "Mr. O'Rourke's", "was arrested in Leeds", "on 5 May 2012", "the", "ﬁ", "İ", "ß", "e\u0301"),
    *(
        "0911234567",
        "+251 91 123 4567",
        "a.b@example.org",
        "1000362958147",
        "፲፱፻፹፯",
        "12",
        "أحمد",
        "[PERSON_1]",
        "ግለሰብ/ቧ",
    ),
    *("።", "፡፡", "፡", "::", ".", ",", "/", "-", "(", "👩🏾\u200d🎓", "\ud83d", "\x00", "\u0301"),
]
GAPS = [" "] * 8 + ["", "\n", "\r\n", "\t", "\u200b", "\u00a0", "\ufeff", "\n\n", "\r", "\u00ad"]
STYLES = ["substitute", "numbered", "token", "label", "placeholder"]
NAMES = {
    "am": (["ዘርይሁን", "ጫልቱ", "ሙስጠፋ", "ሓጎስ", "ትርሲት"], ["ዋቅጅራ", "ገ/መድኅን", "አብዱራህማን", "ድንበሩ"]),
    "en": (["Zerihun", "Chaltu", "Mustefa", "Rosalind"], ["Wakjira", "Featherby", "Abdurahman"]),
}


def texts(count, seed):
    random = Random(seed)
    return [
        "".join(random.choice(PIECES) + random.choice(GAPS) for _ in range(random.randrange(25))) for _ in range(count)
    ]


@pytest.mark.parametrize("policy", ["default", "sensitive", "strict", "identity", "court"])
@pytest.mark.parametrize("style", STYLES)
def test_outside_the_edits_the_output_is_the_input(policy, style):
    anonymizer = Anonymizer(policy, style)
    for text in texts(40, policy + style):
        result = anonymizer.anonymize(text)
        restored = result.text
        for edit in reversed(result.edits):
            assert edit.start < edit.end
            assert result.text[edit.output_start : edit.output_end] == edit.replacement
            restored = restored[: edit.output_start] + text[edit.start : edit.end] + restored[edit.output_end :]
        assert restored == text
        assert all(one.end <= other.start for one, other in pairwise(result.edits))


@pytest.mark.parametrize("policy", ["strict", "court"])
@pytest.mark.parametrize("style", ALL_STYLES)
def test_restoring_gives_the_input_back(policy, style):
    anonymizer = Anonymizer(Policy(extends=policy, agreement=True), style, key="key")
    for text in texts(30, policy + style):
        result = anonymizer.anonymize(text, vault=(vault := Vault()))
        assert all(one.end <= other.start for one, other in pairwise(result.edits))
        assert anonymizer.restore(result.text, vault.seal("key")).text == text
        assert anonymizer.restore(f"{result.text} More.", vault).text.endswith(" More.")


BITS = r"""
የ በ ለ ከ እነ ን ም ና አቶ ወ/ሮ ገ ማርያም አበበ ፍ ቤት ቁ ዓ.ም ጥር ቀን ስልክ ሇ ዐ ፡ ። ፲፱፻ ፭ ኣብ ናይ
Mr A G/ Samuel O' 's de May 5th no. PIN kan fi é İ ŉ / / / . . . - ' , : ( ) @ + _ = & % \
0 5 31 1998 0911234567 ½ ٣ 9.01234 a@b.org 05/11/2012 %40 %E1%8A%A0 \n &#64; =?utf-8?B?4Yqg4Ymg4Ymg?=
"""
FRAGMENTS = [*BITS.split(), "\x1b[0m", "አቶ አበበ ከበደ", "Mr Samuel Teka", "በኩላሊት ሕመም ሞተዋል", "Maqaan koo Tolaa jedhama"]
OPENING = "Mr Samuel Teka wrote to አቶ አበበ ከበደ።\n" + "The file was read again, and nothing new was found in it. " * 8


@pytest.mark.parametrize("policy", ["default", "sensitive", "strict", "identity", "court"])
@pytest.mark.parametrize("style", ALL_STYLES)
def test_no_mix_of_scripts_clitics_marks_and_digits_crashes(policy, style):
    random, anonymizer = Random(policy + style), Anonymizer(policy, style, key="key")

    def mix(size):
        return "".join(random.choice(FRAGMENTS) + random.choice(["", "", " ", "\n"]) for _ in range(size))

    for _ in range(4):
        text = OPENING + mix(120)
        result = anonymizer.anonymize(text, known=[mix(2)], keep=[mix(2)], vault=(vault := Vault()))
        assert anonymizer.restore(result.text, vault).text == text


@pytest.mark.parametrize("style", ALL_STYLES)
@pytest.mark.parametrize("language", NAMES)
def test_no_original_survives(style, language):
    random, anonymizer = Random(style), Anonymizer("strict", style, key="key")
    frame, towns = {
        "am": ("አቶ {} {} በ{} ከተማ {} ቀን 2009 ዓ.ም. በ{} ደወሉ።", ["ጎንደር", "አዳማ", "ሐዋሳ"]),
        "en": ("Mr {} {} of {} rang on {} 2009 from {}.", ["Gondar", "Adama", "Leeds"]),
    }[language]
    for _ in range(15):
        day = f"ሐምሌ {random.randint(10, 30)}" if language == "am" else f"{random.randint(10, 30)} July"
        values = [*map(random.choice, NAMES[language]), random.choice(towns), day, f"0911{random.randrange(10**6):06}"]
        result = anonymizer.anonymize(frame.format(*values)).text
        assert [value for value in values if value in result] == []


def test_sentences_are_in_order_and_hold_every_letter():
    anonymizer = Anonymizer()
    for text in texts(100, 1):
        sentences = anonymizer.analyze(text).sentences
        assert all(one.end <= other.start for one, other in pairwise(sentences))
        inside = "".join(text[sentence.start : sentence.end] for sentence in sentences)
        assert list(filter(str.isalnum, inside)) == list(filter(str.isalnum, text))


@pytest.mark.parametrize("policy", ["default", "sensitive"])
def test_an_entity_is_hidden_at_all_its_mentions_or_none(policy):
    anonymizer = Anonymizer(policy)
    for text in texts(100, 2):
        edits = anonymizer.anonymize(text).edits
        entities, spans = {edit.entity for edit in edits}, {(edit.start, edit.end) for edit in edits}
        assert all((f.start, f.end) in spans for f in anonymizer.analyze(text).findings if f.entity in entities)


@pytest.mark.parametrize("policy", ["default", "sensitive", "identity", "court"])
def test_analysis_tells_what_anonymizing_does(policy):
    anonymizer = Anonymizer(policy)
    for text in texts(60, 5):
        result, analysis = anonymizer.anonymize(text), anonymizer.analyze(text)
        gone = {offset for edit in result.edits for offset in range(edit.start, edit.end)}
        assert all(one.reason and one.hidden != gone.isdisjoint(range(one.start, one.end)) for one in analysis.findings)
        doubts = [flag for flag in result.flags if not flag.reason.startswith(("unread", "hidden"))]
        assert all(gone.isdisjoint(range(flag.start, flag.end)) for flag in doubts)
        assert result.flags == analysis.flags


@pytest.mark.parametrize("language", NAMES)
def test_a_name_found_once_is_gone_everywhere(language):
    random, anonymizer = Random(3), Anonymizer()
    frames = {
        "am": ("አቶ {} ቀርበዋል።", ["ለ{} ተሰጠ።", "12 {} 34", "({}ን)", "የ{}ም", "{}፡ነው"]),
        "en": ("Mr {} came in.", ["re: {}'s file", "12 {} 34", "({})", "{}_notes.txt"]),
    }
    opening, later = frames[language]
    for _ in range(40):
        given, father = map(random.choice, NAMES[language])
        lines = [random.choice(later).format(random.choice((given, f"{given} {father}"))) for _ in range(3)]
        lines.insert(random.randrange(4), opening.format(f"{given} {father}"))
        result = anonymizer.anonymize("\n\n".join(lines)).text
        assert given not in result
        assert father not in result


@pytest.mark.parametrize("policy", ["strict", "identity"])
@pytest.mark.parametrize("style", STYLES)
def test_placeholders_are_never_rewritten(policy, style):
    anonymizer = Anonymizer(policy, style)
    for text in texts(40, style):
        first = anonymizer.anonymize(text)
        placed = {offset for edit in first.edits for offset in range(edit.output_start, edit.output_end)}
        assert all(placed.isdisjoint(range(edit.start, edit.end)) for edit in anonymizer.anonymize(first.text).edits)


def test_a_result_depends_on_its_own_text_alone():
    anonymizer, many = Anonymizer("strict", "numbered"), texts(40, 4)
    alone = [Anonymizer("strict", "numbered").anonymize(text) for text in many[:10]]
    together = list(anonymizer.anonymize_many(reversed(many)))[::-1]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(anonymizer.anonymize, many)) == together
    assert together[:10] == alone


@pytest.mark.parametrize("filler", ["ጉዳዩ በዝርዝር ታይቶ ", "and the file was read again "])
@pytest.mark.parametrize("repeats", [*range(19, 45, 3), 3000])
def test_nothing_is_truncated(hidden, filler, repeats):
    name = "Philippa Garroway" if filler.isascii() else "ዘርይሁን ዋቅጅራ"
    assert name in hidden(f"{filler * repeats}{'by' if filler.isascii() else 'ለወ/ሮ'} {name} {filler * 3}")


def test_no_text_in_logs_or_repr_and_no_network(caplog, monkeypatch):
    monkeypatch.delattr(socket, "socket")
    caplog.set_level(logging.DEBUG)
    anonymizer, text = Anonymizer(), "Zebulon wrote to Mrs Almaz Kebede at almaz@example.org."
    result, analysis = anonymizer.anonymize(text, keep=["Zebulon"]), anonymizer.analyze(text)
    assert result.text == "Zebulon wrote to Mrs [person] at [email]."
    assert not any(
        word in f"{result!r}{analysis!r}{anonymizer!r}{caplog.text}" for word in ("Zebulon", "lmaz", "wrote")
    )
