import itertools
import json
import random

import pytest

from sewir import Anonymizer
from sewir.corpora import read_entities
from sewir.errors import InputError
from sewir.policy.styles import STYLES
from sewir.review.corrections import Accept, BlackOut, Dismiss, Hide, History, Merge, Reject, Retype, Split
from sewir.review.draft import ReviewDraft, read_draft
from sewir.review.exports import listed_values, training_lines
from sewir.review.preview import preview_of
from sewir.review.review import Review

LETTER = "ወ/ሮ አልማዝ ከበደ ከአቶ ታደሰ በቀለ ጋር በጎንደር ተገናኙ። ለአልማዝ ደብዳቤ ተላከ። ውሻው ቡቺ ጮኸ። ለቡቺ ምግብ ተሰጠ።"
NOTE = "Mrs Almaz Kebede met Mr Tom Ashby in Gondar. Almaz Kebede left. The parrot stayed with Mr Ashby."


@pytest.mark.parametrize("policy", ["default", "court", "strict"])
@pytest.mark.parametrize("style", ["substitute", "numbered", "pseudonym", "generalize"])
def test_an_uncorrected_review_gives_what_anonymize_gives(root, policy, style):
    anonymizer = Anonymizer(policy, style, key="a key")
    for name in ("letter-am.txt", "letter-en.txt"):
        text = (root / "examples" / name).read_text(encoding="utf-8")
        assert (
            Review(anonymizer, read_draft(anonymizer, text.encode(), "")).result.text == anonymizer.anonymize(text).text
        )


def test_every_mention_follows_a_rejection_and_an_acceptance(reviewer):
    review = reviewer.open(LETTER)
    review = review.corrected(Reject(entity=reviewer.entity(review, "አልማዝ ከበደ")))
    review = review.corrected(Accept(entity=reviewer.entity(review, "ጎንደር")))
    released = reviewer.released(review).decode()
    assert released == review.result.text
    assert released.count("አልማዝ") == 2 and "ታደሰ" not in released and "ጎንደር" not in released
    assert "ጎንደር" in review.undone().result.text


def test_a_k_is_claimed_only_while_all_that_was_hidden_for_it_is(root, reviewer):
    anonymizer = Anonymizer("k-anonymity", knowledge=root / "tests/fixtures/knowledge-1.index", k=2)
    reviewer.data = b"Mrs Almaz Kebede is a midwife in Gondar. The parrot left."
    review = Review(anonymizer, ReviewDraft.load(read_draft(anonymizer, reviewer.data, "").dump()))
    expected = anonymizer.anonymize(reviewer.data.decode())
    assert "midwife" not in expected.text and expected.anonymity.k >= 2
    assert reviewer.released(reviewer.hide(review, "parrot")).decode() == expected.text.replace("parrot", "[person]")
    assert reviewer.release.result.anonymity == expected.anonymity
    assert b"midwife" in reviewer.released(review.corrected(Reject(entity=reviewer.entity(review, "midwife"))))
    assert reviewer.release.result.anonymity is None


def test_retype_merge_and_split(reviewer):
    review = reviewer.open(NOTE, style="token")
    almaz, tom = reviewer.entity(review, "Almaz Kebede"), reviewer.entity(review, "Tom Ashby")
    assert review.corrected(Retype(entity=tom, type="ORGANIZATION")).result.text.count("[ORGANIZATION_1]") == 2
    assert review.corrected(Merge(entity=tom, into=almaz)).result.text.count("[PERSON_1]") == 4
    split = review.corrected(Split(entity=almaz, starts=[NOTE.rindex("Almaz")]))
    assert "[PERSON_3] left" in split.result.text


def test_a_merge_with_someone_who_stays_hides_both(reviewer):
    review = reviewer.open(NOTE, keep=["Tom Ashby"])
    merged = review.corrected(
        Merge(entity=reviewer.entity(review, "Almaz Kebede"), into=reviewer.entity(review, "Tom Ashby"))
    )
    assert "Ashby" in review.result.text and "Ashby" not in merged.result.text and "Almaz" not in merged.result.text


def test_the_check_passes_a_namesake_whom_the_reviewer_keeps(reviewer):
    review = reviewer.open(reviewer.docx(*NOTE.split(". ")), "note.docx")
    second = review.draft.layout.text.rindex("Almaz")
    review = review.corrected(Split(entity=reviewer.entity(review, "Almaz Kebede"), starts=[second]))
    review = review.corrected(Reject(entity=max(review.state.entities)))
    assert reviewer.docx_text(reviewer.released(review)).count("Almaz Kebede") == 1


def test_a_selection_goes_with_other_clitics_and_short_forms(reviewer):
    review = reviewer.hide(reviewer.open(LETTER), "ቡቺ", "OTHER")
    assert "ቡቺ" not in review.result.text and review.result.text.count("ለ") >= 2
    text = "we fed little biscuit at noon. later biscuit slept, and LITTLE BISCUIT woke."
    review = reviewer.open(text)
    assert "biscuit" in review.result.text
    assert (
        reviewer.hide(review, "little biscuit").result.text
        == "we fed [person 1] at noon. later [person 1] slept, and [person 1] woke."
    )


def test_a_selection_that_extends_a_name_joins_it(reviewer):
    review = reviewer.open("Mr Tom Ashby junior came. Mr Ashby left.")
    assert reviewer.hide(review, "Ashby junior ").result.text == "Mr [person 1] came. Mr [person 1] left."


def test_a_selection_spares_the_name_of_someone_who_stays(reviewer):
    review = reviewer.open("The rose was red. Mrs Rose Ashby came.", keep=["Rose Ashby"])
    assert reviewer.hide(review, "rose", "OTHER").result.text.endswith("was red. Mrs Rose Ashby came.")


def test_pseudonyms_without_a_key_are_drawn_once(reviewer):
    review = reviewer.open(NOTE, style="pseudonym")
    again = Review(review.anonymizer, ReviewDraft.load(review.draft.dump()))
    assert reviewer.released(again).decode() == review.result.text != NOTE
    assert len({reviewer.open(NOTE, style="pseudonym").result.text for _ in range(4)}) > 1


def test_the_name_of_a_file_is_reviewed_with_it(reviewer):
    review = reviewer.open(reviewer.docx(NOTE), "Almaz_Kebede_parrot.docx")
    reviewer.released(review)
    assert reviewer.release.public_name == "person-1_parrot.docx"
    reviewer.released(reviewer.hide(review, "parrot", "OTHER"))
    assert "parrot" not in reviewer.release.public_name
    reviewer.released(review.corrected(Reject(entity=reviewer.entity(review, "Almaz Kebede"))))
    assert reviewer.release.public_name == "Almaz_Kebede_parrot.docx"


@pytest.mark.parametrize(
    "text",
    [
        "Name,kod\n{},{}\n{},{}\n",
        "<a><p>Ms <Name>{}</Name> has <kod>{}</kod></p><p>Mr <Name>{}</Name> has <kod>{}</kod></p></a>",
    ],
)
def test_a_table_in_text_or_xml_is_reviewed(reviewer, text):
    review = reviewer.open(text.format("Orla Pennick", 325425, "Corwin Haldane", 205875), style="token")
    review = review.corrected(Reject(entity=reviewer.entity(review, "Corwin Haldane")))
    assert reviewer.released(review).decode() == text.format(
        "[PERSON_1]", "[ID_NUMBER_1]", "Corwin Haldane", "[ID_NUMBER_2]"
    )


def test_a_file_that_reads_otherwise_now_is_refused(reviewer):
    review = reviewer.open(NOTE)
    reviewer.data = b"Today " + reviewer.data
    with pytest.raises(InputError, match="no longer reads"):
        reviewer.released(review)


@pytest.mark.parametrize(
    ("correction", "cause"),
    [
        (Accept(entity=99), "no entity 99"),
        (Retype(entity=1, type="PET"), "unknown type"),
        (Merge(entity=1, into=1), "itself"),
        (Split(entity=1, starts=[1]), "starts of some"),
        (Hide(start=0, end=999), "code points"),
        (Hide(start=3, end=4), "no letter"),
        (BlackOut(page=1, left=0, top=0, right=1, bottom=1), "no picture"),
        (Dismiss(doubts=[99]), "no doubt"),
    ],
)
def test_a_wrong_correction_names_its_cause(reviewer, correction, cause):
    with pytest.raises(InputError, match=cause):
        reviewer.open(NOTE).corrected(correction)


@pytest.mark.parametrize("style", [style for style in STYLES if style not in ("hash", "encrypt")])
def test_any_corrections_are_released_as_they_are_shown(reviewer, style):
    chance = random.Random(style)
    text = f"😀 Zoe\u0308 A\u200bshby, +251 911 23 45 67, 12/03/2015.\n\n{LETTER}\n{NOTE}"
    review = reviewer.open(text, style=style)
    for _ in range(25):
        entity, other = (chance.choice(list(review.state.entities)) for _ in range(2))
        start, kind = chance.randrange(len(text) - 12), chance.choice(review.draft.types)
        hide = Hide(start=start, end=start + chance.randint(1, 12), type=kind)
        split = Split(entity=entity, starts=[review.state.entities[entity][0].start])
        rulings = Accept(entity=entity), Reject(entity=entity), Retype(entity=entity, type=kind)
        try:
            review = review.corrected(chance.choice([*rulings, Merge(entity=entity, into=other), split, hide, hide]))
        except InputError:
            continue
        edits = preview_of(review).edits
        assert all(one.end <= following.start for one, following in itertools.pairwise(edits))
        assert reviewer.released(review).decode() == review.result.text


def test_doubts_come_in_order_and_are_settled_by_corrections(reviewer):
    text = "ወ/ሮ አልማዝ ከበደ በኤችአይቪ ታመመች። ሰላም መጣች። ፍቅር ደብዳቤውን ፈረመች። ለተስፋ ገንዘብ ሰጠ። ቡቺ ጮኸ። ጸደይ ገባ። ዝናሽ ደረሰ። ብርቱካን ወደቀች።"
    review = reviewer.open(text)
    order = ["low score", "near miss", "sensitive sentence", "flag", "note"]
    kinds = [doubt.kind for doubt in review.draft.doubts]
    assert kinds == sorted(kinds, key=order.index) and {"near miss", "sensitive sentence"} <= set(kinds)
    number, last = kinds.index("near miss"), len(kinds) - 1
    miss = review.draft.doubts[number]
    assert not review.state.hidden.touches(miss.start, miss.end) and preview_of(review).settled == []
    review = review.corrected(Hide(start=miss.start, end=miss.end)).corrected(Dismiss(doubts=[last]))
    assert {number, last} <= set(preview_of(review).settled)


def test_lists_repeat_the_corrections_in_another_run(reviewer):
    review = reviewer.hide(reviewer.open(LETTER), "ቡቺ")
    review = review.corrected(Reject(entity=reviewer.entity(review, "ታደሰ በቀለ")))
    known, keep = listed_values(review, hidden=True), listed_values(review, hidden=False)
    assert (known, keep) == (["ቡቺ"], ["ታደሰ በቀለ"])
    assert review.anonymizer.anonymize(LETTER, known, keep).text == review.result.text


def test_training_data_is_read_by_the_trainer(reviewer, tmp_path):
    review = reviewer.hide(
        reviewer.open(f"😀 {LETTER}\n\nThis is an English line, which the Amharic pack must not learn."), "ቡቺ"
    )
    review = review.corrected(Reject(entity=reviewer.entity(review, "ታደሰ በቀለ")))
    review = review.corrected(Reject(entity=reviewer.entity(review, "ጎንደር"), is_wrong=True))
    (path := tmp_path / "review.jsonl").write_text("".join(training_lines(review)), encoding="utf-8")
    texts = read_entities(path)
    labels = [(one.text[label.start : label.end], label.tag) for one in texts for label in one.labels]
    assert labels == [(name, "PERSON") for name in ("አልማዝ ከበደ", "ታደሰ በቀለ", "አልማዝ", "ቡቺ", "ቡቺ")]
    assert "English" not in "".join(one.text for one in texts)


def test_a_review_of_a_later_format_is_refused():
    with pytest.raises(InputError, match="later release"):
        History.load(json.dumps({"format": 4, "steps": []}).encode())
