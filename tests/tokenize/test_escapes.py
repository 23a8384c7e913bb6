import base64
import html
import json
import re
from email.header import Header
from random import Random
from urllib.parse import quote, quote_plus

import pytest

from sewir import Anonymizer, Vault


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("GET /find?mail=ida.quennell%40postbox.org&page=2", "GET /find?mail=[email]&page=2"),
        ("GET /index.php/find?tel=%2B251911408276&a=b", "GET /index.php/find?tel=[phone]&a=b"),
        ("GET s3://bucket/find?tel=%2B251911408276&a=b", "GET s3://bucket/find?tel=[phone]&a=b"),
        ("next=ida.quennell%2540postbox.org failed", "next=[email] failed"),
        ("tel=%2B251%20911%20408%20276&ok=1", "tel=[phone]&ok=1"),
        ("to=Mrs+Ida+Quennell&page=2", "to=Mrs+[person]&page=2"),
        ("q=%E1%8A%A0%E1%89%B6%20%E1%8C%8D%E1%88%AD%E1%88%9B", "q=%E1%8A%A0%E1%89%B6%20ግለሰብ/ቧ"),
        (
            r'"Dear all,\r\nMrs Ida Quennell rang.\nRing:\t0911408276"',
            r'"Dear all,\r\nMrs [person] rang.\nRing:\t[phone]"',
        ),
        (r"body: hello\\n0911408276\\nbye", r"body: hello\\n[phone]\\nbye"),
        (r"\u12a0\u1276 \u130d\u122d\u121b \u1240\u1228\u1261", r"\u12a0\u1276 ግለሰብ/ቧ \u1240\u1228\u1261"),
        (r"b'Mr Ren\xc3\xa9 Quennell left'", r"b'Mr [person] left'"),
        (
            "Write to ida&#64;postbox&period;org or Mrs&nbsp;Ida O&#x27;Quennell.",
            "Write to [email] or Mrs&nbsp;[person].",
        ),
        ("Write to ida&amp;#64;postbox.org now.", "Write to [email] now."),
        ("to \x1b[1;32m0911408276\x1b[0m failed", "to \x1b[1;32m[phone]\x1b[0m failed"),
        (r"to \u001b[32m0911408276\033[0m failed", r"to \u001b[32m[phone]\033[0m failed"),
        ("to 0911\x1b[01;31m\x1b[K408\x1b[m\x1b[K276 failed", "to [phone] failed"),
        ("From: =?utf-8?Q?Mrs_Ida_Qu=C3=A9nnell?= today", "From: =?utf-8?Q?Mrs_[person]?= today"),
        ("From: =?ISO-8859-1?q?Mr_Ren=E9?=\n =?ISO-8859-1?q?_Quennell?=", "From: =?ISO-8859-1?q?Mr_[person]?="),
        ("From: Mrs =?UTF-8?B?SWRhIFF1ZW5uZWxs?= today", "From: Mrs =?UTF-8?B?[person]?= today"),
        ("Subject: =?UTF-8?B?UmluZyAwOTExNDA4Mjc2IG5vdw==?= today", "Subject: =?UTF-8?B?[hidden]?= today"),
    ],
)
def test_a_value_goes_with_its_escapes_and_the_rest_stays_encoded(rewritten, text, expected):
    assert rewritten(text) == expected


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (
            "See https://example.org/my%20files/cv.pdf?a=1&amp;b=x+y now.",
            "https://example.org/my%20files/cv.pdf?a=1&amp;b=x+y",
        ),
        (r"See https:\/\/example.org\/a%20b?c=1\u0026d=x%20y now.", r"https:\/\/example.org\/a%20b?c=1\u0026d=x%20y"),
        ("Use mail=ida+news@postbox.org here.", "ida+news@postbox.org"),
        ("ቅናሽ 10%0911408276 ይደውሉ", "0911408276"),
        (r"It is in C:\new\tigist, home\tigist\Desktop or on CORP\tigist.", "tigist"),
    ],
)
def test_what_only_looks_like_an_escape_cuts_no_value(rewritten, text, value):
    assert re.sub(r"\[.*?\]", "", rewritten(text, known=["tigist"])) == text.replace(value, "")


@pytest.mark.parametrize(
    "text",
    [
        "Subject: =?UTF-8?B?VGhlIHdlZWtseSByZXBvcnQ=?=",
        "=?nothing?B?QQ?= =?utf-8?b?Q?= =?hex?q?=41?= %ff%fe &bogus; \\U000fffff \\ud83d",
    ],
)
def test_harmless_or_damaged_escapes_stay(rewritten, text):
    assert rewritten(text) == text


@pytest.mark.parametrize("encode", [quote, json.dumps])
def test_an_escaped_name_gets_the_pseudonym_of_the_plain_one(encode):
    anonymizer, text = Anonymizer(style="pseudonym", key="key"), "ዛሬ አቶ ዘርይሁን ዋቅጅራ ደወሉ።"
    plain, encoded = (anonymizer.anonymize(one).edits[0].replacement for one in (text, encode(text)))
    assert encoded.replace("%20", " ") == plain


def test_a_link_that_spells_a_hidden_name_goes(rewritten):
    text = f"ዝርዝሩ https://example.org/{quote('ዘርይሁን_ዋቅጅራ')} እና https://example.org/{quote('ዜና')} ላይ ነው።"
    result = rewritten(text, {"hide": [], "hide_in_sensitive_sentences": []}, known=["ዘርይሁን ዋቅጅራ"])
    assert result == f"ዝርዝሩ [ድረ ገጽ] እና https://example.org/{quote('ዜና')} ላይ ነው።"


def test_an_encoded_link_keeps_its_keyed_hash():
    result = Anonymizer(style="hash", key="k").anonymize("See https://x.org/Ren%C3%A9 now.")
    assert result.edits[0].replacement.startswith("9d352a9f0f67346b94ef96d95df6941c01deb467")


ENCODINGS = [
    quote,
    lambda text: f"note={quote_plus(text)}&page=2",
    json.dumps,
    lambda text: json.dumps(json.dumps(text)),
    lambda text: str(text.encode()),
    lambda text: html.escape(text).encode("ascii", "xmlcharrefreplace").decode(),
    lambda text: Header(text, "utf-8").encode(),
    lambda text: f"=?utf-16?b?{base64.b64encode(text.encode('utf-16')).decode()}?=",
]


@pytest.mark.parametrize("style", ["numbered", "pseudonym", "random", "mask", "encrypt"])
@pytest.mark.parametrize("encode", ENCODINGS)
def test_an_encoded_text_loses_what_the_plain_one_does(encode, style):
    random, anonymizer = Random(style), Anonymizer(style=style, key="key")
    words = anonymizer.pipeline.router.tokenizer.words
    for frame, name in [("ዛሬ አቶ {} በ {} ደወሉ።", "ዘርይሁን ዋቅጅራ"), ("Then Mrs {} rang from {} again.", "Zoë Featherby")]:
        text = encode(frame.format(name, phone := f"0911{random.randrange(10**6):06}"))
        assert {*words(name), phone} <= {*words(text)}
        result = anonymizer.anonymize(text, vault=(vault := Vault()))
        assert {*words(name), phone}.isdisjoint(words(result.text))
        assert anonymizer.restore(result.text, vault).text == text
