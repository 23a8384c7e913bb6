import pytest


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("የተረከቡት አቶ አበባ ታደለ በላይ ናቸው።", "አበባ ታደለ በላይ"),
        ("የተቀበሉት ወ/ሮ እመቤት ደስታ ናቸው።", "እመቤት ደስታ"),
        ("ከወ/ሮ ጫልቱ ሀብታሙ ሰላም ጋር ተነጋገሩ።", "ጫልቱ ሀብታሙ ሰላም"),
        ("አቶ ሙስጠፋ ድንበሩ ገበሬ ናቸው።", "ሙስጠፋ ድንበሩ"),
        ("Mr Will Page signed it, and he will come.", "Will Page"),
    ],
)
def test_an_everyday_word_in_a_titled_name_goes_with_it(hidden, text, name):
    assert hidden(text) == [name]


def test_a_files_address_is_a_link(hidden):
    assert hidden("Printed from file:///C:/Users/x/Dawit_Tesfaye.html today") == [
        "file:///C:/Users/x/Dawit_Tesfaye.html"
    ]
