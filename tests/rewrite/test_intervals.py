import pytest

from sewir import Anonymizer, ConfigurationError, Policy, Vault

POLICY = {"extends": "court", "keep_intervals": True, "also_hide": ["DATE_TIME"]}


@pytest.mark.parametrize("style", ["numbered", "role", "substitute", "pseudonym"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "It was signed on 5 May 2002, broken on 8 May 2012, and drafted on 4 May 2002. 8 May 2012 was too late.",
            "It was signed on [date 1], broken on [date 2] (10 years and 3 days after [date 1]), and drafted on "
            "[date 3] (1 day before [date 1]). [date 2] was too late.",
        ),
        (
            "ውሉ ነሐሴ 25 ቀን 1998 ዓ.ም ተፈርሞ በ05/01/2001 ፈርሷል።",
            "ውሉ [ቀን-1] ተፈርሞ በ[ቀን-2] (ከ[ቀን-1] 2 ዓመት ከ15 ቀን በኋላ) ፈርሷል።",
        ),
        (
            "It began on 29 February 2008 and ended on 1 March 2009.",
            "It began on [date 1] and ended on [date 2] (1 year and 1 day after [date 1]).",
        ),
        (
            "It began on 12 March 2008 and ended in June 2010.",
            "It began on [date 1] and ended in [date 2] (about 2 years and 3 months after [date 1]).",
        ),
    ],
)
def test_a_hidden_date_says_how_far_it_is_from_the_first(rewritten, style, text, expected):
    assert rewritten(text, POLICY, style) == expected


def test_no_interval_starts_at_a_birth_a_heading_or_another_decision(rewritten):
    decision = "Case No. {}\n3 June 2015\nApplicant: Tom Ashby\n\nHe was born on 2 April 1999 and hurt on {}.\n\n"
    result = rewritten(decision.format(11, "5 May 2012") + decision.format(12, "9 May 2013"), POLICY)
    assert result.count("born on [date of birth 1] and hurt on [date 2].") == 2


def test_an_output_with_intervals_is_restored():
    anonymizer = Anonymizer(Policy(**POLICY), key="a key that is long enough for a vault of tests")
    text, vault = "It was signed on 5 May 2002 and broken on 8 May 2012.", Vault()
    assert anonymizer.restore(anonymizer.anonymize(text, vault=vault).text, vault).text == text


def test_intervals_and_years_together_are_refused(tmp_path):
    (path := tmp_path / "policy.yaml").write_text("extends: court\nkeep_years: true\nkeep_intervals: true\n")
    with pytest.raises(ConfigurationError, match="keep_intervals and keep_years"):
        Anonymizer(path)
