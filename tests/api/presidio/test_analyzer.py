import random

import pytest

from sewir.api import patterns
from sewir.api.presidio import recognizers
from sewir.api.presidio.recognizers import RecognizerResult, ResultOrigin, without_repeats

AMHARIC = "😀 ለወ/ሮ ጫልቱ ዋቅጅራ በ0911234567 ይደውሉ።"
NAME, PHONE = ("ጫልቱ ዋቅጅራ", "PERSON"), ("0911234567", "PHONE_NUMBER")
FRENCH = "Le patient est arrivé dans la ville avec sa femme et les enfants, mais il ne veut pas que nous le disions."
MARKER = "Zerihun"


def recognizer(source=r"\b\d{4}\b", score=0.1, **keys):
    return {"supported_entity": "BADGE", "patterns": [{"name": "four", "regex": source, "score": score}], **keys}


@pytest.mark.parametrize("language", ["en", "am"])
def test_routing_is_by_script(analyze, language):
    text = AMHARIC + "\nMrs Rosalind Ashby agreed."
    assert analyze(text, language=language) == [NAME, PHONE, ("Rosalind Ashby", "PERSON")]


def test_a_gateways_round(post):
    results = post("/analyze", {"text": AMHARIC, "language": "en", "correlation_id": "1", "trace": False}).json()
    assert [set(one) for one in results] == 2 * [{"entity_type", "start", "end", "score", "analysis_explanation"}]
    reply = post("/anonymize", {"text": AMHARIC, "analyzer_results": results})
    assert reply.json()["text"] == "😀 ለወ/ሮ <PERSON> በ<PHONE_NUMBER> ይደውሉ።"


def test_a_batch_has_a_list_for_each_text(post):
    reply = post("/analyze", {"text": ["", "call 0911234567", "\ud83d"], "language": "en"}).json()
    assert [[one["start"] for one in results] for results in reply] == [[], [5], []]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"entities": ["PERSON", "AU_ABN"]}, [NAME]),
        ({"entities": []}, [NAME, PHONE]),
        ({"score_threshold": 1.1}, []),
        ({"allow_list": ["0911234567", "ጫልቱ"]}, [NAME]),
        ({"allow_list": ["^ጫልቱ", ""], "allow_list_match": "regex"}, [PHONE]),
        ({"allow_list": [""], "allow_list_match": "regex"}, [NAME, PHONE]),
    ],
)
def test_options(analyze, options, expected):
    assert analyze(AMHARIC, **options) == expected


@pytest.mark.parametrize(
    ("text", "value", "own", "presidios"),
    [
        ("She was born on 5 March 1990.", "5 March 1990", "DATE_OF_BIRTH", "DATE_TIME"),
        ("She lives at 12 Elm Street now.", "12 Elm Street", "STREET_ADDRESS", "LOCATION"),
        ("passport number AB1234567", "AB1234567", "ID_NUMBER", "US_PASSPORT"),
        ("account number 1000123456789", "1000123456789", "BANK_ACCOUNT", "US_BANK_NUMBER"),
        ("her friend محمد علي came", "محمد علي", "UNKNOWN_SCRIPT", "PERSON"),
    ],
)
def test_asking_for_presidios_type_loses_nothing(analyze, text, value, own, presidios):
    assert analyze(text) == analyze(text, entities=[presidios, own]) == [(value, own)]
    assert analyze(text, entities=[presidios]) == [(value, presidios)]


@pytest.mark.parametrize(
    ("value", "kind", "lookalike"),
    [
        ("00:1A:2B:3C:4D:5E", "MAC_ADDRESS", "00:1A:2B:3C:4D"),
        ("1Rk7pQw2ZsX9mTb4VcN8dHy3GfJ6aLeUo", "CRYPTO", "1" * 30),
        ("912-70-1234", "US_ITIN", "912-12-1234"),
        ("7b0e4f52-91c3-4d7a-8e55-0c1d2e3f4a5b", "UUID", "7b0e4f52-91c3-4d7a-8e55"),
    ],
)
def test_the_types_that_only_presidio_has(analyze, value, kind, lookalike):
    assert analyze(f"see {value} and {lookalike} here", entities=[kind]) == [(value, kind)]


@pytest.mark.parametrize(
    ("text", "value", "kind"),
    [
        ("account number 4111111111111111", "4111111111111111", "CREDIT_CARD"),
        ("see http://192.168.14.7/admin now", "192.168.14.7", "IP_ADDRESS"),
        ("see https://example.org/?to=tom@example.org now", "tom@example.org", "EMAIL_ADDRESS"),
        ("😀\u200b see https://wa.me/251911234567", "251911234567", "PHONE_NUMBER"),
        ("የሂሳብ ቁጥር 0911234567 ነው።", "0911234567", "PHONE_NUMBER"),
        ("passport number 536-22-1847", "536-22-1847", "US_SSN"),
        ("see https://example.org/00:1A:2B:3C:4D:5E/x", "00:1A:2B:3C:4D:5E", "MAC_ADDRESS"),
    ],
)
def test_a_type_is_reported_wherever_its_pattern_matches(analyze, text, value, kind):
    assert analyze(text, entities=[kind]) == [(value, kind)]


def test_a_match_inside_a_finding_of_another_type_is_reported_beside_it(analyze):
    text, url = "see http://192.168.14.7/admin now", ("http://192.168.14.7/admin", "URL")
    assert analyze(text, entities=["URL", "IP_ADDRESS"]) == [url, ("192.168.14.7", "IP_ADDRESS")]
    assert analyze(text) == [url]


@pytest.mark.parametrize(
    ("options", "kind"),
    [
        ({}, "UNKNOWN_SCRIPT"),
        ({"entities": ["PERSON"]}, "PERSON"),
        ({"entities": ["ORGANIZATION"]}, "UNKNOWN_SCRIPT"),
        ({"score_threshold": 1}, "UNKNOWN_SCRIPT"),
        ({"allow_list": ["patient"], "allow_list_match": "regex"}, "UNKNOWN_SCRIPT"),
        ({"language": "fr"}, "UNKNOWN_SCRIPT"),
    ],
)
def test_a_text_in_an_uncovered_language_is_a_finding(analyze, options, kind):
    assert analyze(FRENCH, **options) == [(FRENCH, kind)]


def test_the_request_may_name_a_language_that_a_short_text_does_not_show(analyze, post):
    assert analyze("Caaltuun dhufte", language="om") == [("Caaltuun dhufte", "UNKNOWN_SCRIPT")]
    assert analyze(" ", language="om") == []
    assert analyze(AMHARIC, language="en-US") == [NAME, PHONE]
    own = recognizer(supported_language="de")
    assert analyze("Ausweis 4471", language="de", entities=["BADGE"], ad_hoc_recognizers=[own]) == [("4471", "BADGE")]


def test_an_unread_text_still_shows_its_card_and_spoils_no_other(analyze, post):
    text = f"{FRENCH} 4111 1111 1111 1111"
    assert analyze(text, entities=["CREDIT_CARD"]) == [(text, "UNKNOWN_SCRIPT"), (text[-19:], "CREDIT_CARD")]
    reply = post("/analyze", {"text": ["hello", FRENCH], "language": "en"}).json()
    assert reply[0] == []
    assert post("/anonymize", {"text": FRENCH, "analyzer_results": reply[1]}).json()["text"] == "<UNKNOWN_SCRIPT>"


def test_all_mentions_of_a_person_have_one_score(post):
    body = {"text": "Mrs Rosalind Ashby left. We asked ashby.", "language": "en", "return_decision_process": True}
    first, second = post("/analyze", body).json()
    assert first["score"] == second["score"]
    assert first["analysis_explanation"]["original_score"] != second["analysis_explanation"]["original_score"]


def test_the_decision_process(post):
    own = recognizer(name="badges", context=["ሠራተኛ"])
    body = {"text": "የሰራተኛው ቁጥር 4471", "language": "en", "entities": ["BADGE"], "ad_hoc_recognizers": [own]}
    [result] = post("/analyze", body | {"return_decision_process": True}).json()
    assert result["analysis_explanation"] == {
        "recognizer": "badges",
        "pattern_name": "four",
        "pattern": r"\b\d{4}\b",
        "regex_flags": 26,
        "original_score": 0.1,
        "score": pytest.approx(0.45),
        "score_context_improvement": pytest.approx(0.35),
        "supportive_context_word": "ሠራተኛ",
        "textual_explanation": "matches the request's patterns.0",
        "validation_result": None,
    }


def test_a_deny_list_knows_clitics_and_spellings(analyze):
    own = {"supported_entity": "PROJECT", "deny_list": ["ፀሐይ", "blue", "blue nile", ""], "supported_language": "am"}
    found = analyze("ለጸሃይ ተሰጠ። Blue Nile, bluer", entities=["PROJECT"], ad_hoc_recognizers=[own])
    assert found == [("ጸሃይ", "PROJECT"), ("Blue Nile", "PROJECT")]


def test_other_spellings_count_towards_the_most_matches(post, monkeypatch):
    monkeypatch.setattr(recognizers, "MOST_MATCHES", 2)
    own = {"supported_entity": "PROJECT", "deny_list": ["ፀሐይ"]}
    assert post("/analyze", {"text": "ጸሃይ " * 3, "language": "en", "ad_hoc_recognizers": [own]}).status_code == 400


def test_a_recognizer_for_a_language_without_a_pack_is_left_out(analyze):
    assert analyze("badge 4471", entities=["BADGE", "URL"], ad_hoc_recognizers=[recognizer()]) == [("4471", "BADGE")]
    own = recognizer(supported_language="de")
    assert analyze("badge 4471", entities=["BADGE", "URL"], ad_hoc_recognizers=[own]) == []


def test_repeats_go_as_the_plain_rule_says():
    chance = random.Random(1)
    for _ in range(300):
        drawn = {(*sorted(chance.sample(range(7), 2)), chance.choice("AB"), chance.randint(1, 4)) for _ in range(9)}
        hits = [RecognizerResult(*one, 0, ResultOrigin("", "")) for one in drawn]
        repeats = {
            a
            for a in hits
            for b in hits
            if a != b and a.type == b.type and b.start <= a.start and a.end <= b.end and a.score <= b.score
        }
        assert set(without_repeats(hits)) == set(hits) - repeats


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"text": None}, "text:"),
        ({"entities": [MARKER]}, "entities: no recognizer"),
        ({"score_threshold": float("nan")}, "score_threshold"),
        ({"allow_list_match": MARKER}, "allow_list_match"),
        ({"allow_list": [f"({MARKER}"], "allow_list_match": "regex"}, "allow_list: not a regular"),
        ({"ad_hoc_recognizers": [recognizer(), recognizer(f"(?P={MARKER})")]}, "ad_hoc_recognizers.1.patterns.0: not"),
        ({"ad_hoc_recognizers": [recognizer("(" * 5000 + ")" * 5000)]}, "not a regular"),
        ({"ad_hoc_recognizers": [recognizer(**{MARKER: 1})]}, "unknown key"),
        ({"ad_hoc_recognizers": [recognizer(global_regex_flags=512)]}, "flag"),
        ({"ad_hoc_recognizers": [{"supported_entity": MARKER}]}, "patterns or a deny_list"),
        ({"text": "a" * 100_001, "ad_hoc_recognizers": [recognizer("a")]}, "100,000 matches"),
    ],
)
def test_errors_name_the_cause_and_quote_nothing(post, options, cause):
    reply = post("/analyze", {"text": f"Mr {MARKER}", "language": "en", **options})
    assert (reply.status_code, reply.headers["content-type"], list(reply.json())) == (
        400,
        "application/json",
        ["error"],
    )
    assert cause in reply.json()["error"]
    assert MARKER not in reply.text
    assert "--lang" not in reply.text


@pytest.mark.parametrize(
    "options",
    [
        {"ad_hoc_recognizers": [recognizer(r"(?:a|aa|a?a)+(?:\1|())\d")]},
        {"ad_hoc_recognizers": [recognizer("(?:(?:a{9999}){9999}){9999}")]},
        {"allow_list": ["(?:(?:a{9999}){9999}){9999}"], "allow_list_match": "regex"},
    ],
)
def test_a_costly_pattern_fails_alone(post, analyze, monkeypatch, options):
    with monkeypatch.context() as patch:
        patch.setattr(patterns, "_SECONDS", 0.5)
        reply = post("/analyze", {"text": "a" * 80, "language": "en", **options})
    assert reply.status_code == 400
    assert "too much memory" in reply.json()["error"]
    assert analyze("badge 4471", entities=["BADGE"], ad_hoc_recognizers=[recognizer()]) == [("4471", "BADGE")]


def test_the_lists(gateway):
    assert {"PERSON", "ET_FAYDA", "UK_NHS", "CRYPTO"} < set(gateway.get("/supportedentities?language=am").json())
    assert "SewirNameRecognizer" in gateway.get("/recognizers").json()
    for route in ("/supportedentities", "/recognizers"):
        assert gateway.get(route, params={"language": "de"}).status_code == 400
