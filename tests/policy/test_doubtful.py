"""Which words are in doubt depends on the weights, so these tests take them from the analysis."""

import pytest

from sewir import Anonymizer, Policy

TEXT = (
    "ወ/ሮ ጫልቱ ዋቅጅራ ፈረሙ። ሰላም መጣች። ለተስፋ ገንዘብ ሰጠ። ቡቺ ጮኸ። ፍቅር ይበልጣል። ጸሐይ ወጣች። ብርሃኑ ጠፋ። አበባው ደረቀ።\n\n"
    "Ask Summer about it. Rose is late. Olive, Hazel and Sage are in stock. Tested by Quill. Send Bramble to the yard."
)
EAGER = Policy(thresholds={"PERSON": 0.1})


def flagged(result, reason):
    return [(flag.start, flag.end) for flag in result.flags if flag.reason == reason]


@pytest.fixture(scope="module")
def scores():
    """The score of each name that the models find at a low threshold, by its span."""
    findings = Anonymizer(EAGER).analyze(TEXT).findings
    return {(one.start, one.end): one.score for one in findings if (one.type, one.source) == ("PERSON", "tagger")}


def test_a_hidden_name_is_flagged_if_its_score_is_low(scores):
    doubtful = [span for span, score in scores.items() if score < 0.7]
    assert 0 < len(doubtful) < len(scores)
    assert flagged(Anonymizer(EAGER).anonymize(TEXT), "hidden, but perhaps no name") == doubtful


def test_a_word_that_stays_just_below_the_threshold_is_flagged(scores):
    result = Anonymizer(Policy(thresholds={"PERSON": 0.8})).anonymize(TEXT)
    near = [span for span, score in scores.items() if score < 0.7]
    flags = flagged(result, "kept, but perhaps a name")
    assert near and all(any(start < stop and first < end for first, stop in flags) for start, end in near)


def test_a_doubtful_name_gets_the_substitute_and_no_invented_name(scores):
    edits = {(edit.start, edit.end): edit.replacement for edit in Anonymizer(EAGER, "pseudonym").anonymize(TEXT).edits}
    substituted = {span for span in scores if edits[span] in ("ግለሰብ/ቧ", "[person]")}
    assert substituted == {span for span, score in scores.items() if score < 0.7} != set()


def test_a_known_name_is_never_in_doubt(scores):
    start, end = min(scores, key=scores.get)
    result = Anonymizer(EAGER, "pseudonym").anonymize(TEXT, known=[TEXT[start:end]])
    assert (start, end) not in flagged(result, "hidden, but perhaps no name")
    assert next(edit for edit in result.edits if edit.start == start).replacement not in ("ግለሰብ/ቧ", "[person]")


def test_a_plain_letter_has_no_flags():
    assert Anonymizer().anonymize("Please ask Mrs Almaz Kebede to call the office before noon.").flags == ()
