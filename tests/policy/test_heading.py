"""Headings with garbled labels and another column mixed in. All people are invented."""

from itertools import product

import pytest

from sewir import Anonymizer

JUDGES = ["ተክሉ ደምሴ", "ሙስጠፋ አብዱራህማን", "ሂሩት ዘለቀ", "ዳዊት መንግስቱ", "ሰለሞን ታደሰ"]
PARTIES = ["ትርሲት ዋቅጅራ", "ግርማ በቀለ"]
PROSE = "የሥር ፍርድ ቤት ተጠሪ ያቀረቡትን ክርክር መርምሮ ውሳኔ የሰጠ ሲሆን"
RESPONDENT = "ተጠሪ፡- አቶ ሓጎስ ገብረመድኅን - አልቀረቡም"
LAYOUTS = {
    "plain": "{}",
    "between": f"{{}}\n{PROSE}",
    "left": f"{PROSE} {{}}",
    "right": f"{{}} {PROSE}",
    "twice": "{0}\n{0}",
}
BENCH_LABELS = ["ዳኞች፡-", "ዳኞች", "ዳ ኞ ች፡-", "ዳኝች፡-", "ዳƒች፡-", "ዳች፡-", "ªƒu:-"]
PARTY_LABELS = ["አመልካች፡-", "አመልካች", "አ መ ል ካ ች", "መልካች -", "አምልካች", "አለመልካች፣", "አመGካች፡-", "„MG‰u:-"]


def heading(layout, *lines):
    return "\n".join(["የሰ/መ/ቁ 58214", *map(LAYOUTS[layout].format, lines), "መዝገቡ ተመርምሮ ፍርድ ተሰጥቷል፡፡"])


def bench(label, size=5):
    return [f"{label} {JUDGES[0]}", *JUDGES[1:size]]


def left_in(result, names):
    return [name for name in names if any(word in result for word in name.split())]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("opening", "closing"), [*product(BENCH_LABELS, PARTY_LABELS[:1]), *product(BENCH_LABELS[:1], PARTY_LABELS[3:])]
)
def test_a_full_bench_stays(rewritten, layout, opening, closing):
    result = rewritten(heading(layout, *bench(opening), f"{closing} ወ/ሮ {PARTIES[0]}", RESPONDENT), "court")
    assert [name for name in (*JUDGES, *PARTIES) if name in result] == JUDGES


@pytest.mark.parametrize("layout", LAYOUTS)
def test_parties_do_not_fill_a_bench(layout):
    forms = ("{} {}|{}", "{}|{}|{}", "{} የኢትዮጵያ መንገዶች ባለሥልጣን የደቡብ ዲስትሪክት|{}|{}")
    frames = ("ዳኞች፡-", RESPONDENT), ("ዳኝች፡-", "m¸W:- አቶ ሓጎስ ገብረመድኅን"), ("ªƒu:-", RESPONDENT)
    texts = [
        heading(layout, *bench(opening, size), *form.format(label, *PARTIES).split("|"), last)
        for size, (opening, last), label, form in product((3, 4), frames, PARTY_LABELS, forms)
    ]
    texts = list(dict.fromkeys([*texts, *(text.replace("ቤት ተጠሪ", "ቤት አመልካች") for text in texts)]))
    results = Anonymizer("court").anonymize_many(texts)
    assert [result.text for result in results if left_in(result.text, PARTIES)] == []


@pytest.mark.parametrize(
    "lines",
    [
        # Five parties under a label that can't be read, or that is not a bench's.
        [*bench("„MG‰su:-"), RESPONDENT],
        [*bench("„MG‰su:-"), "m¸W:- አቶ ሓጎስ ገብረመድኅን"],
        [*bench("ወራሾች፡-"), "አመልካች፡- አቶ ሓጎስ ገብረመድኅን"],
        [*bench("ሠ ራ ተ ኞ ች፡-"), "አመልካች፡- አቶ ሓጎስ ገብረመድኅን"],
        ["ከሳሽ፡- የኢትዮጵያ ልማት ባንክ", *bench("m¸W“u:-"), "አመልካች፡- አቶ ሓጎስ ገብረመድኅን"],
        [*JUDGES, "አመልካቾች፡-"],
    ],
)
def test_five_names_are_not_yet_a_bench(rewritten, lines):
    assert left_in(rewritten(heading("plain", *lines), "court"), JUDGES) == []


@pytest.mark.parametrize(
    "lines",
    [
        # The first party's label is lost.
        [*bench("ዳኞች፡-", 4), PROSE, PARTIES[0], RESPONDENT],
        [*bench("ዳኞች፡-"), f"{PARTIES[0]} - ቀረቡ", RESPONDENT],
        # The other column names someone at the edge of its line.
        [*bench("ዳኞች፡-"), f"{PROSE} {PARTIES[0]}", "አመልካች፡- የኢትዮጵያ ልማት ባንክ"],
        [*bench("ዳኞች፡-", 3), f"{PROSE} {PARTIES[0]}", "አመልካች፡- የኢትዮጵያ ልማት ባንክ"],
        [*bench("ዳኞች፡-", 4), f"{PROSE} ወ/ሮ {PARTIES[0]}", "አመልካች፡- የኢትዮጵያ ልማት ባንክ"],
        [*bench("ዳኞች፡-", 4), f"{PROSE} ሟች {PARTIES[0]}", "አመልካች፡- የኢትዮጵያ ልማት ባንክ"],
        [*bench("ዳኞች፡-", 4), f"{PROSE} {PARTIES[0]}", f"አመልካች፡- ወ/ሮ {PARTIES[0]}"],
        [*bench("ዳኞች፡-", 4), f"{PROSE} {PARTIES[0]}", "አመልካች፡- ባንኩ", *[PROSE] * 12, f"{PARTIES[0]} ተከራክረዋል።"],
        [*bench("ዳኞች፡-", 4), PROSE, "", PARTIES[0], "አመልካች፡- የኢትዮጵያ ልማት ባንክ"],
        [*bench("ዳኞች፡-", 4), "ተጎጂ፡-", PARTIES[0], "አመልካች፡- የኢትዮጵያ ልማት ባንክ"],
    ],
)
def test_someone_else_among_the_judges_goes(rewritten, lines):
    assert left_in(rewritten(heading("plain", *lines), "court"), PARTIES) == []


def test_a_small_bench_stays_between_legible_labels(rewritten):
    result = rewritten(heading("between", *bench("ዳኞች፡-", 3), f"ከሳሽ፡- {PARTIES[0]}"), "court")
    assert [name for name in (*JUDGES, *PARTIES) if name in result] == JUDGES[:3]
