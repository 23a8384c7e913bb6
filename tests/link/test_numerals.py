import pytest

from sewir import Anonymizer

KEY = "a long phrase that only these tests use"


@pytest.mark.parametrize(
    ("text", "digest", "pseudonym"),
    [
        ("ጥር 5 ቀን 1998 ተወሰነ።", "565bbcbc6088", "መጋቢት 17 ቀን 1996 ተወሰነ።"),
        ("ጥር ፭ ቀን ፲፱፻፺፰ ተወሰነ።", "264c98b70389", "ግንቦት ፰ ቀን ፲፱፻፺፭ ተወሰነ።"),
        ("ጥር ፭ ቀን ፪ሺ፲፩ ተወሰነ።", "1dd84c178198", "መጋቢት ፳፭ ቀን ፪ሺ፰ ተወሰነ።"),
        ("በ፲፱፻፺፰ ዓ.ም. ተወሰነ።", "d21e23fab1ad", "በ፲፱፻፺፯ ዓ.ም. ተወሰነ።"),
        ("ዕድሜ 34 ነው።", "316c9940bd59", "ዕድሜ 31 ነው።"),
        ("ዕድሜ ፴፬ ነው።", "174eb3fa6758", "ዕድሜ ፴፩ ነው።"),
        ("በመዝገብ ቁጥር 4512 ተወሰነ።", "4ce907a140b1", "በመዝገብ ቁጥር 1890 ተወሰነ።"),
        ("በመዝገብ ቁጥር ፵፭፻፲፪ ተወሰነ።", "5987079df897", "በመዝገብ ቁጥር ፺፭፱፩፹ ተወሰነ።"),
        ("በቀበሌ 12 ይኖራሉ።", "fdcb557b8c8d", "በቀበሌ 94 ይኖራሉ።"),
        ("በቀበሌ ፲፪ ይኖራሉ።", "6aba89573091", "በቀበሌ ፫፹ ይኖራሉ።"),
    ],
)
def test_a_value_alone_keeps_the_keyed_outputs_of_the_first_release(text, digest, pseudonym):
    [edit] = Anonymizer("strict", "hash", key=KEY).anonymize(text).edits
    assert edit.replacement.startswith(digest)
    assert Anonymizer("strict", "pseudonym", key=KEY).anonymize(text).text == pseudonym
