import pytest

from sewir import Anonymizer, ConfigurationError, InputError, Vault

BIRKE = ["Birke Wakjira"]
POLICIES = ["default", "sensitive", "strict", "identity", "court"]


@pytest.mark.parametrize("policy", POLICIES)
def test_the_named_go_in_all_forms_and_everyone_else_stays(hidden, policy):
    text = "ወ/ሮ ብርቄ ዋቅጅራ መጡ። አቶ ዳዊት ዋቅጅራ ታመዋል። ዶ/ር ሰላም ታደሰ ለብርቄ ደወሉ።\nMr Tom Ashby thanked Birke."
    assert hidden(text, policy, only=BIRKE) == ["ብርቄ ዋቅጅራ", "ብርቄ", "Birke"]


@pytest.mark.parametrize(
    ("text", "only", "expected"),
    [
        ("Abebe Kebede met Abebe Tesfaye. Abebe left.", "Abebe Kebede", ["Abebe Kebede", "Abebe"]),
        ("አበበ ከበደ ከዳዊት አበበ ጋር መጣ። አልማዝ ከበደ ለአበበ ደወለች።", "አበበ ከበደ", ["አበበ ከበደ", "አበበ"]),
        ("አቶ አበበ ከበደ ከልጃቸው ከአቶ ዳዊት አበበ ጋር መጡ።", "አበበ", ["አበበ ከበደ"]),
        ("Tom Ashby met Lydia Ashby and Ruth Lockyer.", "Ashby, Tom; ruth lockyer", ["Tom Ashby", "Ruth Lockyer"]),
        ("Judge Tom Ashby heard Ruth Lockyer.", "Tom Ashby", ["Tom Ashby"]),
    ],
)
def test_namesakes(hidden, text, only, expected):
    assert hidden(text, {"keep_judges": True}, only=only) == expected


@pytest.mark.parametrize("policy", ["default", "sensitive"])
def test_addresses_go_by_the_name_that_they_spell(hidden, policy):
    own = ["bwakjira@post.org", "birke92@post.org", "birkew@post.org", "@birke_wakjira"]
    text = f"Birke Wakjira is away. Dawit Wakjira wrote from dawit.wakjira@post.org to {' and '.join(own)} today."
    assert hidden(text, policy, only=BIRKE) == [*BIRKE, *own]


@pytest.mark.parametrize("policy", ["default", "sensitive"])
@pytest.mark.parametrize(
    "text",
    [
        "Birke Wakjira has the number 0911234567. Dawit Alemu has the number 0922345678.",
        "Dawit Alemu (0922345678) and Birke Wakjira (0911234567) agreed.",
        "Birke Wakjira is away. Her phone is 0911234567. Dawit Alemu is here. His phone is 0922345678.",
        "Dawit Alemu has 0922345678. Birke Wakjira is away.\n\nDr Tom Ashby said that her phone is 0911234567.",
        "ብርቄ ዋቅጅራ የለችም። አቶ ዳዊት አለሙ በ0922345678 ይገኛሉ።\n\nዶ/ር ሰላም ታደሰ ስልኳ 0911234567 መሆኑን ተናገሩ።",
        "Birke Wakjira gave Dawit Alemu the number 0911234567.",
        "The Ministry of Health can be called on 0922345678. Birke Wakjira is away. Call 0911234567.",
        "Name: Birke Wakjira\nPhone: 0911234567\nName: Dawit Alemu\nPhone: 0922345678\n",
        "name,phone,note\nDawit Alemu,0922345678,paid\nBirke Wakjira,0911234567,paid\nTom Ashby,,paid\n",
        "phone,name,note\n0922345678,Dawit Alemu,paid\n0911234567,Birke Wakjira,paid\n,Tom Ashby,paid\n",
    ],
)
def test_a_number_goes_if_it_may_be_a_protected_persons(hidden, policy, text):
    assert [value for value in hidden(text, policy, only=BIRKE) if value.isdigit()] == ["0911234567"]


def test_descriptions_go_as_the_policy_says_and_only_for_the_named(rewritten):
    table = "name,born,town,age\nBirke Wakjira,1990-02-03,Sululta,34\nDawit Alemu,1985-04-05,Adama,40\n"
    assert rewritten(table, "strict", "placeholder", only=BIRKE).splitlines()[1:] == [
        "XXX,BBB,YYY,AAA",
        table.splitlines()[2],
    ]
    assert rewritten(table, "default", "placeholder", only=BIRKE).splitlines()[1] == "XXX,BBB,Sululta,34"
    pairs = "town,name\nGondar,Birke Wakjira\nAdama,Dawit Alemu\nHawassa,Tom Ashby\n"
    assert rewritten(pairs, "strict", "placeholder", only=BIRKE) == pairs.replace("Gondar,Birke Wakjira", "YYY,XXX")
    text = "Birke Wakjira is a weaver. She lives in Gondar. Her brother Dawit Wakjira lives in Adama."
    assert rewritten(text, "strict", "placeholder", only=BIRKE) == text.replace(*BIRKE, "XXX").replace("Gondar", "YYY")


def test_the_other_lists_and_unreadable_text_still_go(hidden):
    text = "Birke Wakjira met Tom Ashby and Ruth Lockyer about Blue Heron, and signed as Иванова at the end."
    policy = {"lists": {"PROJECT": ["Blue Heron"]}}
    assert hidden(text, policy, only=BIRKE, known=["Tom Ashby"]) == [*BIRKE, "Tom Ashby", "Blue Heron", "Иванова"]


def test_the_reasons_and_details():
    text = "Call 0933456789 today.\n\nBirke Wakjira has 0911234567. Dawit Alemu has 0922345678."
    findings = [one for one in Anonymizer().analyze(text, only=BIRKE).findings if one.type != "DATE_TIME"]
    assert [(finding.reason, finding.detail) for finding in findings] == [
        ("type", "may be a protected person's"),
        ("only", ""),
        ("type", "a protected person's"),
        *[("not protected", "")] * 2,
    ]


@pytest.mark.parametrize("only", [["Birke Wakgira"], [*BIRKE, "Ruth Lockyer"], ["Birke Wakjira, Ruth Lockyer"]])
def test_a_name_that_is_nowhere_is_an_error_that_quotes_nothing(only, tmp_path):
    anonymizer, text = Anonymizer(key="key"), "Birke Wakjira is ill."
    (source := tmp_path / "in.txt").write_text(text, "utf-8")
    for run in (
        lambda: anonymizer.anonymize(text, only=only, vault=Vault()),
        lambda: anonymizer.analyze(text, only=only),
        lambda: anonymizer.anonymize_together([text, text], only=only),
        lambda: next(anonymizer.anonymize_many([text, text], only=only)),
        lambda: anonymizer.anonymize_file(source, tmp_path / "out.txt", only=only),
    ):
        with pytest.raises(InputError, match="`only` is nowhere") as error:
            run()
        assert "Birke" not in str(error.value) and "Ruth" not in str(error.value)
    assert list(tmp_path.iterdir()) == [source]


def test_among_many_texts_one_may_lack_the_name():
    texts = ["Mr Tom Ashby rang.", "Mrs Birke Wakjira rang.", "Mrs Ruth Lockyer rang."]
    results = Anonymizer().anonymize_many(iter(texts), only=BIRKE)
    assert [result.text for result in results] == [texts[0], "Mrs [person] rang.", texts[2]]
    assert list(Anonymizer().anonymize_many([], only=BIRKE)) == []


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        *(({"only": [*BIRKE, name]}, "empty name") for name in ("", " ", "...", "ወ/ሮ")),
        *(({"only": BIRKE, "keep": [name]}, "also in `keep`") for name in ("birke wakjira", "ብርቄ ዋቅጅራ")),
    ],
)
def test_wrong_names(rewritten, given, cause):
    with pytest.raises(ConfigurationError, match=cause):
        rewritten("Birke Wakjira is ill.", **given)


def test_a_number_that_another_speaker_repeats_may_be_a_protected_persons(hidden):
    chat = "5/2/24, 8:10 PM - Mimi: send the money today\n5/2/24, 8:11 PM - Tariq: so I send it to 0933456789, right?"
    assert hidden(chat, only=["Mimi"]) == ["Mimi", "0933456789"]
