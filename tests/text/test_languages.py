import csv
import json
import shutil

import pytest

from sewir import Anonymizer, UnsupportedLanguageError

OTHERS = {
    "Tigrinya": "እቲ ሰብኣይ ትማሊ ካብ ገዝኡ ናብ ዕዳጋ ከይዱ ነይሩ። ኣብ መንገዲ ምስ ሓደ ዓርኩ ተራኺቡ ድማ ብዛዕባ ናይ ስራሕ ጉዳይ ተዘራሪቦም እዮም።",
    "Afaan Oromoo": "Namichi kun kaleessa gara gabaa deemee ture. Karaa irratti hiriyaa isaa tokko "
    "waliin wal argee waan hojii fi maatii isaanii haasa'an.",
    "Somali": "Ninka ayaa shalay suuqa u baxay oo uu soo iibsaday bariis iyo sonkor. Waxaa uu jidka ku "
    "arkay saaxiib ay muddo dheer is yaqaaneen.",
    "Cyrillic": "Вчера утром этот человек пошёл на рынок и по дороге встретил старого друга, с которым "
    "долго говорил о работе.",
}


@pytest.mark.parametrize(("language", "text"), OTHERS.items())
def test_another_language_is_refused_with_the_way_to_force_one(language, text):
    with pytest.raises(UnsupportedLanguageError, match=f"{language}.*--lang") as refusal:
        Anonymizer().anonymize(text)
    assert text.split()[1] not in str(refusal.value)
    assert Anonymizer(language="am").anonymize(text).language == "am"


@pytest.mark.parametrize(
    "text",
    [
        "ኣብ ገዛ እዩ ዘሎ።",
        "Gara mana isaa ni deema.",
        "ሓጎስ ኪዳነ\nለተብርሃን ገብረኪዳን\nኣብርሃ ተኽላይ\nትርሓስ ሓድጉ\n" * 10,
        "Caaltuu Dhaabaa, Cabdiraxmaan Xuseen, Gammachuu Tolasaa, Faadumo Warsame, " * 10,
        "caaltuu dhaabaa\ncabdiraxmaan xuseen\ngammachuu tolasaa\n" * 10,
    ],
)
def test_short_texts_and_lists_of_names_are_not_refused(text):
    assert Anonymizer().analyze(text).sentences


def test_each_run_is_read_in_its_own_language(rewritten):
    text = "ደብዳቤው ለBethlehem Assefa ተልኳል። Please tell አቶ ግርማ ወርቁ about it today."
    assert rewritten(text) == "ደብዳቤው ለግለሰብ/ቧ ተልኳል። Please tell አቶ ግለሰብ/ቧ about it today."


@pytest.mark.parametrize("policy", ["default", "sensitive"])
def test_words_in_an_uncovered_script_are_hidden(rewritten, policy):
    assert (
        rewritten("The form was signed أحمد حسن in ink.", policy, "token")
        == "The form was signed [UNKNOWN_SCRIPT_1] in ink."
    )


@pytest.mark.parametrize(("column", "refused"), [("amh", 0), ("eng", 0), ("tir", 50), ("orm", 50), ("som", 50)])
def test_parallel_news(corpora, column, refused):
    with (corpora / "amharic/parallel/hornmt.tsv").open(encoding="utf-8") as file:
        rows = [row[column] for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)]
    anonymizer, refusals = Anonymizer(), 0
    for first in range(0, 2000, 40):
        try:
            anonymizer.analyze("\n".join(rows[first : first + 5]))
        except UnsupportedLanguageError:
            refusals += 1
    assert refusals == refused


@pytest.mark.parametrize(("column", "share"), [("amh", 0), ("eng", 0), ("tir", 1), ("orm", 1), ("som", 1)])
def test_parallel_sentences(corpora, column, share):
    with (corpora / "amharic/parallel/hornmt.tsv").open(encoding="utf-8") as file:
        rows = [row[column] for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)][::10]
    route = Anonymizer().pipeline.router.route
    hidden = [bool(route(f"{STORY * 6}\n\n{row}").foreign) for row in rows]
    assert sum(hidden) / len(rows) == pytest.approx(share, abs=0.02 * share)


def test_font_noise_is_refused():
    with pytest.raises(UnsupportedLanguageError, match="older than Unicode"):
        Anonymizer().anonymize("›„ ²`ÃG<” ¾}vK<ƒ uõ`É u?ƒ k`u¨< " * 3)


OROMO = "Obboleessi koo Tolasaa Fufaa kaleessa mana hidhaatii ba'e"
TIGRINYA = "ሓወይ ተኽላይ በርሀ ትማሊ ካብ ቤት ማእሰርቲ ወጺኡ"
STORY = "The police have said nothing about the case so far, and the family is still waiting for an answer."


@pytest.mark.parametrize("policy", ["default", "sensitive", "court"])
@pytest.mark.parametrize(
    ("text", "foreign", "language"),
    [
        (f"{STORY} {OROMO}. {STORY}", OROMO, "Afaan Oromoo"),
        (f'She told us, "{OROMO}," and went home. {STORY}', OROMO, "Afaan Oromoo"),
        (f"are you coming today\n{OROMO.lower()}\nI will call the lawyer now", OROMO.lower(), "Afaan Oromoo"),
        (f"1\n00:00:01,000 --> 00:00:04,000\n{OROMO}\n\n{STORY}", OROMO, "Afaan Oromoo"),
        (f"The witness said that {OROMO.lower()} and then she asked for a break.", OROMO.lower(), "Afaan Oromoo"),
        (f"ምስክሩ በሰጡት ቃል እንደገለጹት {TIGRINYA} በማለት ለፍርድ ቤቱ አስረድተዋል።", TIGRINYA, "Tigrinya"),
        (f"አንዲት ነዋሪ {OROMO} በማለት ተናግረዋል።", OROMO, "Afaan Oromoo"),
        (f"ፖሊስ እስካሁን ምንም አላለም። {TIGRINYA}። ቤተሰቡ መልስ እየጠበቀ ነው።", TIGRINYA, "Tigrinya"),
        (
            f"{STORY} Walaalkay Cabdi Warsame shalay ayaa la xiray.",
            "Walaalkay Cabdi Warsame shalay ayaa la xiray",
            "Somali",
        ),
        (
            f"{STORY} Mon frère Luc a été arrêté hier devant la maison.",
            "Mon frère Luc a été arrêté hier devant la maison",
            "another language",
        ),
    ],
)
def test_a_sentence_in_another_language_is_hidden_whole_and_flagged(policy, text, foreign, language):
    result = Anonymizer(policy).anonymize(text)
    assert [text[edit.start : edit.end] for edit in result.edits if edit.type == "UNKNOWN_SCRIPT"] == [foreign]
    assert (foreign, f"unread: {language}") in [(text[flag.start : flag.end], flag.reason) for flag in result.flags]


def test_names_numbers_and_short_sentences_go_with_their_foreign_neighbours(rewritten):
    text = "Namoonni hidhaman kanneen armaan gadiiti: Tolasaa Fufaa,\nBontuu Gurmuu, 48213. Galatoomaa."
    assert rewritten(f"{STORY}\n{text}\n{STORY}") == f"{STORY}\n[unread text]\n[unread text]. [unread text].\n{STORY}"


@pytest.mark.parametrize(
    "text",
    [
        "Qananiisaa Baqqalaa Bayyachaa\nXurunash Gurmuu Fufaa\nMaxamed Cabdullaahi Faarax\n" * 5,
        "ሓጎስ ኪዳነ ገብረመድህን ለተብርሃን ገብረኪዳን ኣብርሃ ተኽላይ ትርሓስ ሓድጉ ኣጽብሃ ንጉሰ መብራህቱ ክንፈ",
        "Caaltuu Dhaabaa\tqotee bulaa\tAanaa Dandii\nTolaa Fufaa\tbarsiisaa mana barumsaa\tGodina Shawaa\n" * 5,
        "Caaltuu Dhaabaa,qotee bulaa,Aanaa Dandii,41\nTolaa Fufaa,barsiisaa,Godina Shawaa Lixaa,37\n" * 5,
        'The banner read "Baga nagaan dhuftan", and the tribunal de grande instance applied res ipsa loquitur.',
        "sudo apt-get install libxml2-dev zlib1g-dev ffmpeg tmux htop nginx\nls usr bin sbin etc var tmp opt mnt",
        "kernel: eth0 tx timeout qdisc fq_codel irq 17 dmesg acpi pci ahci sda1 ext4 mnt ro",
        "amoxicillin metronidazole artemether lumefantrine praziquantel albendazole ivermectin",
        "selam endet neh? ene dehna negn. nege sera lay enegenagn, birr yizeh na eshi",
        "mn honeh new slk matanesaw? tnant mata bzu gize dewye neber\nayzosh ehte hulum yalfal",
    ],
)
def test_names_cells_code_phrases_and_amharic_in_latin_letters_are_not_foreign(found, text):
    assert "UNKNOWN_SCRIPT" not in dict(found(text)).values()


def test_a_forced_language_reads_every_sentence():
    result = Anonymizer(language="en").anonymize(f"{STORY} {OROMO}.")
    assert result.text.endswith("mana hidhaatii ba'e.")
    assert not [flag for flag in result.flags if flag.reason.startswith("unread")]


def test_a_packs_lookalikes_mark_a_language_that_the_identifier_lacks(hidden):
    verse = "ወይቤሎ ንጉሥ እስመ ዝንቱ ውእቱ ቃል"
    assert hidden(f"ሰባኪው ስለ ጾም በሰፊው አስተማሩ። {verse}።") == [verse]


@pytest.mark.parametrize(("code", "common_words"), [("om", "zzz"), ("xom", "koo, kan, fi")])
def test_a_users_pack_gets_its_sentences_beside_english(root, tmp_path, code, common_words):
    folder = shutil.copytree(root / "tests/fixtures/pack-1", tmp_path / "pack")
    script = {"name": "Latin", "word": r"\p{Latin}+(?:'\p{Latin}+)*", "sentence_end": r"\.(?=\s|$)"}
    declaration = {"format": 1, "code": code, "name": "Own", "script": script, "common_words": common_words}
    (folder / "pack.yaml").write_text(json.dumps(declaration), encoding="utf-8")
    (folder / "patterns.yaml").write_text("patterns: []", encoding="utf-8")
    (folder / "substitutions.yaml").write_text('{words: {PHONE_NUMBER: "[bilbila]"}, other: "[x]"}', encoding="utf-8")
    text = f"{OROMO} 0911408276. Poolisiin waa'ee dhimma sanaa homaa hin dubbanne 0911408277."
    anonymizer = Anonymizer(packs=[folder])
    result = anonymizer.anonymize(f"{text} Ring her on 0911408278 or write to the office. {TIGRINYA}።")
    assert [edit.replacement for edit in result.edits if edit.type == "PHONE_NUMBER"] == ["[bilbila]"] * 2 + ["[phone]"]
    assert [flag.reason for flag in result.flags if flag.reason.startswith("unread")] == ["unread: Tigrinya"]
    assert anonymizer.analyze(OTHERS["Afaan Oromoo"]).language == code
