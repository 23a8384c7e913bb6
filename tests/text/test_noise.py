import json

import pytest

from sewir import Anonymizer, UnsupportedLanguageError

NOISE = "›„ ²`ÃG<” ¾}vK<ƒ uõ`É u?ƒ k`u¨<"
PROSE = "ምስክሮቹ በሰዓቱ ተገኝተው ቃላቸውን ሰጥተዋል። ስብሰባው በሚቀጥለው ሳምንት እንዲቀጥል ተወስኗል።\n" * 3
NO_NOISE = [
    "The committee met twice and approved the budget.",
    "12   3,400.50   17%   ½   £25   (3)",
    "https://example.org/ré/Ünï?q=¾&x=þA  www.example.org/çA",
    "QX-4471/B  ZZ9  3F2504E0-4F89",
    "rows=[f(x) for x in getItems() if x!=0]; y=a??b",
    "x=f(y);",
    "7,José García,Málaga",
    '{"name":"Zoë Müller","city":"Besançon"}',
    "Þórður Guðmundsson, Seán O´Néill, «Émile» and Ødegård†",
    "a×b = c÷d ± 2, at 51 °F (11 °C)",
    "‹‹ሰላም›› አሉ። ‹‹ደህና›› አሉ።",
    "Really???? Why????",
]
BRACKETS = [
    "[PERSON_1] [PERSON_2]s <person name> <location name>",
    "[Almaz\nKebede] <person\nname>",
    '<p>Hi<br/>there</p><a href="x"\nid=b>Hana</a>',
    "{{firstName}}{{lastName}} {name}s ${userId}x {% if a %}b{% endif %}",
    "Hana<hana@example.org> [mailto:hana@example.org]",
    "for(i=0;i<n;i++){\nxs[ys[i]]=p->q;\n}else{\nMap<K,List<V>> m\n}finally",
    "cout<<x<<endl\nif a<b and b<c:",
    "A<B እና B<C ፣ p<0.05 File>Save",
    ">Hi Hana\n>ok",
    "‹‹BBCTV››ን እና ‹‹CNNTV››ን",
]


def unreadable(text, **options):
    edits = Anonymizer(**options).anonymize(text).edits
    return [text[edit.start : edit.end] for edit in edits if edit.type == "UNKNOWN_SCRIPT"]


@pytest.mark.parametrize("policy", ["default", "sensitive"])
@pytest.mark.parametrize(
    "line", [NOISE, f"2. {NOISE} 1998 ::", "(cid:8)(cid:9)(cid:3)(cid:14)(cid:6)", "???? ?? ??????"]
)
def test_a_line_of_noise_is_hidden_whole(policy, line):
    assert unreadable(f"{PROSE}{line}\r\n{PROSE}", policy=policy) == [line]


def test_noise_is_reported_and_does_not_count_as_english():
    analysis = Anonymizer().analyze(f"ቀረቡ።\n{NOISE}")
    assert [(one.type, one.source) for one in analysis.findings] == [("UNKNOWN_SCRIPT", "legacy font")]
    assert analysis.language == "am"


def test_a_line_that_shows_little_goes_with_the_noise_around_it():
    assert unreadable(f"{PROSE}{NOISE}\nSLŸ< Ku\nuTKh\n{PROSE}") == [NOISE, "SLŸ< Ku", "uTKh"]
    assert unreadable(f"{PROSE}uTKh\n{PROSE}") == []


@pytest.mark.parametrize(
    ("caption", "noise"),
    [
        ("ዳኞች፡-\n}ÑM ¢c\n›uu", ["}ÑM ¢c", "›uu"]),
        ("አመልካች፡\n›uu }hK", ["›uu }hK"]),
        ("አመልካች፡ }hK S<K<", ["}hK S<K<"]),
        ("አመልካች፡ }hK S<K", ["}hK S<K"]),
        ("አመልካች፡ ›uu\n\nተጠሪ፡ Ñw[", ["›uu", "Ñw["]),
    ],
)
def test_the_signs_in_the_short_lines_of_a_caption_add_up(caption, noise):
    assert unreadable(f"{caption}\nምስክሮቹ በሰዓቱ ተገኝተው ቃላቸውን ሰጥተዋል።") == noise


def test_signs_add_up_only_near_each_other_and_in_ethiopic_text():
    assert unreadable(f"›uu\n{PROSE * 2}}}hK\n{PROSE}") == []
    assert unreadable(f"ደስ ይላል ????\nእንኳን ደስ አለን ????\n{PROSE}") == []
    assert unreadable("The committee met twice and approved the budget.\n}hK S<K<") == []


@pytest.mark.parametrize("lines", BRACKETS)
def test_placeholders_markup_and_code_in_ethiopic_text_are_no_noise(lines):
    assert unreadable(f"{PROSE * 2}{lines}\n{lines}\n{PROSE * 2}") == []


@pytest.mark.parametrize("gap", [" ", ""])
def test_a_lone_glyph_number_is_noise_and_no_person(gap):
    text = f"{PROSE}(cid:8){gap}{PROSE}"
    findings = [one for one in Anonymizer().analyze(text).findings if "cid" in text[one.start : one.end]]
    assert [(one.type, text[one.start : one.end]) for one in findings] == [("UNKNOWN_SCRIPT", "(cid:8)")]


@pytest.mark.parametrize("column", ["12 ምስክሮች ቀረቡ።", "12 witnesses were heard."])
def test_a_readable_column_beside_noise_stays(column):
    assert unreadable(f"{PROSE}{NOISE} {column}\n{PROSE}") == [NOISE]


@pytest.mark.parametrize("line", NO_NOISE)
def test_what_only_looks_strange_is_no_noise(line):
    assert unreadable(f"{line}\n" * 8) == []


@pytest.mark.parametrize("line", NO_NOISE[:6])
def test_english_numbers_and_code_stay_even_beside_noise(line):
    assert unreadable(f"{PROSE}{NOISE}\n{line}\n{NOISE}\n{PROSE}") == [NOISE, NOISE]


def test_a_document_of_mostly_noise_is_refused_unless_a_language_is_forced():
    text = "ውሳኔ ተሰጥቷል።\n" + f"{NOISE}\n" * 3
    with pytest.raises(UnsupportedLanguageError, match="older than Unicode") as refusal:
        Anonymizer().anonymize(text)
    assert NOISE.split()[1] not in str(refusal.value)
    assert unreadable(text, language="am") == [NOISE] * 3


def test_the_garbled_decisions_are_refused(corpora):
    lines = (corpora / "amharic/legal/garbled-decisions.jsonl").read_text(encoding="utf-8").split("\n")
    for line in filter(None, lines):
        with pytest.raises(UnsupportedLanguageError, match="older than Unicode"):
            Anonymizer().anonymize(json.loads(line)["text"])
