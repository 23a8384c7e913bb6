import csv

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


def test_font_noise_is_refused():
    with pytest.raises(UnsupportedLanguageError, match="older than Unicode"):
        Anonymizer().anonymize("›„ ²`ÃG<” ¾}vK<ƒ uõ`É u?ƒ k`u¨< " * 3)
