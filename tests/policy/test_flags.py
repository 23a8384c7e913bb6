import pytest

from sewir import Anonymizer


@pytest.mark.parametrize(
    ("text", "subject", "values"),
    [
        ("Tom Ashby, a teacher of history, has Parkinson's disease.", "Tom Ashby", "teacher;history;Parkinson;disease"),
        ("አቶ ዘነበ ሞላ የልብና የኩላሊት ሐኪም ሲሆኑ የጉበትና የሳንባ በሽታ አለባቸው።", "ዘነበ ሞላ", "ልብ;ኩላሊት;ሐኪም;ጉበት;ሳንባ;በሽታ"),
    ],
)
@pytest.mark.parametrize("given", ["known", "keep"])
def test_no_flag_is_on_the_clitics_and_small_words_that_a_phrase_leaves(text, subject, values, given):
    assert Anonymizer("sensitive").anonymize(text, subject=subject).flags
    assert Anonymizer("sensitive").anonymize(text, subject=subject, **{given: values.split(";")}).flags == ()
