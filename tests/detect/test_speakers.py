"""Turns and speakers in transcripts and in the text of chats."""

import pytest

from sewir import Anonymizer
from sewir.structure.layout import Layout

PIPELINE = Anonymizer().pipeline

ANDROID = (
    "5/2/24, 8:09\u202fPM - Messages and calls are end-to-end encrypted. No one outside of this chat can read them.\n"
    '5/2/24, 8:09\u202fPM - sunshine created group "Savings: 2024"\n'
    "5/2/24, 8:09\u202fPM - sunshine added kuku 🌸, +251 91 123 4567 and big bro\n"
    "5/2/24, 8:10\u202fPM - kuku 🌸: i tested positive\nNote: tell nobody\n"
    "5/2/24, 8:11\u202fPM - +251 91 123 4567: be strong kuku\n"
    "5/2/24, 8:12\u202fPM - Mom: <Media omitted>\n"
)
IPHONE = (
    "[02/05/2024, 20:09:01] Family Savings: \u200eMessages and calls are end-to-end encrypted.\r\n"
    "[02/05/2024, 20:09:05] ~\u202ftutu: \u200eDr Hana added ~\u202ftutu\r\n"
    "[02/05/2024, 20:10:11] Dr Hana: my husband left\r\n"
    "\u200e[02/05/2024, 20:10:15] ~\u202ftutu: \u200eimage omitted\r\n"
)


def turns(text):
    [doc] = PIPELINE.run([Layout.of([text])], PIPELINE.given())
    return [
        (doc.view.original(text, *turn.speaker), doc.view.original(text, turn.start, turn.end)) for turn in doc.turns
    ]


@pytest.mark.parametrize(
    "form",
    [
        "{}: {}\n",
        "{}: {}\r\n\r\n",
        "{}: {}\r",
        "**{}:** {}\n",
        "{} [00:12]: {}\n",
        "[00:00:12] {}: {}\n",
        "{}:\n{}\n",
        "{}  0:12\n{}\n\n",
        "{}\n{}\n\n",
        "{}, [5/2/24 8:10 PM]\n{}\n\n",
        "{}, [May 2, 2024 at 8:10:11 PM]:\n{}\n\n",
        "[02.05.2024 20:10] {}: {}\n",
        "[8:10 PM, 5/2/2024] {}: {}\n",
        "12.03.24, 20:16 - {}: {}\n",
    ],
)
def test_an_interview_has_the_same_turns_in_every_form(form, hidden):
    said = [
        ("Interviewer", "How did it begin for you?"),
        ("Zuzuye", "It began when I was at school."),
        ("Interviewer", "What did you do then?"),
        ("Zuzuye", "I told my mother about it."),
    ]
    text = "".join(form.format(*turn) for turn in said)
    assert turns(text) == said
    assert hidden(text) == ["Zuzuye", "Zuzuye"]


@pytest.mark.parametrize("colon", ["፦", "፡-", ":-", ":", "፡"])
def test_an_amharic_speaker_whose_name_is_a_word_is_a_person(colon, hidden):
    said = [("ጋዜጠኛ", "ለምን ወጣሽ?"), ("ሕይወት", "ቤቱ አልተመቸኝም።"), ("ጋዜጠኛ", "ከዚያስ?"), ("ሕይወት", "ወደ እናቴ ሄድኩ።")]
    text = "".join(f"{speaker}{colon} {words}\n" for speaker, words in said)
    assert turns(text) == said
    assert hidden(text) == ["ሕይወት", "ሕይወት"]


def test_roles_have_turns_and_stay(rewritten):
    text = "Q: Where were you?\nA: At home.\nSpeaker 2: So was I.\nQ: All day?\nShopkeeper: I saw them both leave."
    assert [speaker for speaker, _ in turns(text)] == ["Q", "A", "Speaker 2", "Q", "Shopkeeper"]
    assert rewritten(text) == text


@pytest.mark.parametrize("role", ["ደዋይ", "ተራኪ", "አወያይ", "ዘጋቢ", "Narrator", "Anchor", "Mom"])
def test_a_role_in_a_names_place_stays(role, hidden):
    assert hidden(f"{role}: እንዴት ነህ?\nአበበ: ደህና ነኝ።\n{role}: ጥሩ ነው።\nከበደ: እኔም ደህና ነኝ።") == ["አበበ", "ከበደ"]


def test_a_turn_runs_over_paragraphs_to_the_next_speaker():
    assert turns("HOST: And then?\nZUBEYDA: I fell ill.\n\nIt was hard.\nHOST: I see.")[1][1].endswith("hard.")


def test_a_name_that_nobody_answers_has_its_paragraph():
    assert turns("Almaz: I sell onions at the market.\n\nPrices have risen.") == [
        ("Almaz", "I sell onions at the market.")
    ]


def test_a_heading_tells_who_has_a_role():
    text = "Interviewee: Mrs Tirhas Gidey\n\nInterviewer: Are you well?\nInterviewee: I am not well."
    assert turns(text) == [("Interviewer", "Are you well?"), ("Tirhas Gidey", "I am not well.")]


def test_initials_are_their_bearer(rewritten):
    text = "We met Meseret Wolde at home.\n\nReporter: Are you well?\nMW: I am well.\nReporter: Good.\nMW: Thank you."
    assert rewritten(text, style="numbered").count("[person 1]") == 3
    assert rewritten(text, keep=["Meseret Wolde"]) == text


@pytest.mark.parametrize(
    "text",
    [
        "Name: Almaz Kebede\nDate: 5 May 2020\nPatient: Sara Ali\nDoctor: Dr Hirut\nDiagnosis: a long, bad cough.",
        "From: Almaz <a@example.org>\nTo: Bekele\nSubject: We need to talk about the budget.",
        "ቀን፦ 05/11/2012\nጉዳዩ፦ የሥራ ልምድ እንዲሰጠኝ ስለመጠየቅ ነው።\nግልባጭ፦ ለመዝገብ ቤት ክፍል እንዲደርስ ይሁን።",
        "Pros: it is cheap and works well.\nCons: it is slow and breaks often.\nPros: it is small and light too.",
        "[2024-05-02 20:10:11] INFO: server started\n[2024-05-02 20:10:12] sshd: connection closed by peer",
        "02/05/2024 10:00 - Meeting: budget review with the team\n03/05/2024 11:00 - Site visit: north wing",
        'Jacinta said: "It was a long wait for us."\nDaria said: "Why did nobody call us back?"',
    ],
)
def test_forms_logs_and_prose_are_no_conversation(text):
    assert turns(text) == []


def test_headings_and_names_that_recur_in_an_index_are_no_speakers():
    entry = "Almaz Kebede\non the sale of a house without a deed 27\nZuzuye\non the rent of a shop for a year 31\n"
    assert turns(entry * 3) == []


def test_whatsapp_on_android(rewritten):
    assert turns(ANDROID) == [
        ("kuku 🌸", "i tested positive\nNote: tell nobody"),
        ("+251 91 123 4567", "be strong kuku"),
        ("Mom", "<Media omitted>"),
    ]
    expected = ANDROID.replace("+251 91 123 4567", "[phone]")
    for name in "sunshine", "kuku 🌸", "kuku", "big bro":
        expected = expected.replace(name, "[person]")
    assert rewritten(ANDROID) == expected


def test_whatsapp_on_an_iphone_names_the_group_as_a_sender(hidden):
    assert turns(IPHONE) == [("Dr Hana", "my husband left"), ("tutu", "image omitted")]
    assert hidden(IPHONE) == ["tutu", "Hana", "tutu", "Hana", "tutu"]


def test_a_copied_message_that_was_forwarded_is_its_authors(hidden):
    text = (
        "mimi, [02.05.2024 20:10]\n[In reply to big bro]\nfine\n\nmimi, [02.05.2024 20:11]\n[Forwarded from zizu]\nok"
    )
    assert turns(text) == [("mimi", "fine"), ("zizu", "ok")]
    assert hidden(text) == ["mimi", "big bro", "mimi", "zizu"]


def test_a_messages_time_goes_only_where_every_date_does(rewritten):
    text = "02/05/2024, 20:10 - Hana: I was diagnosed with cancer on 02/05/2024.\n02/05/2024, 20:11 - Dawit: So sorry."
    assert rewritten(text) == text.replace("on 02/05/2024", "on [date]").replace("Hana", "[person]").replace(
        "Dawit", "[person]"
    )
    assert rewritten(text, "sensitive").count("02/05/2024, 20:1") == 2
    assert "2024" not in rewritten(text, "strict")


def test_a_location_goes_with_its_sender(rewritten):
    link = "https://maps.google.com/?q=9.01,38.7{}".format
    text = f"5/2/24, 8:10 PM - kuku: location: {link(1)}\n5/2/24, 8:11 PM - Dawit: location: {link(2)}"
    result = rewritten(text, {"hide": [], "hide_in_sensitive_sentences": []}, known=["kuku"])
    assert link(1) not in result and link(2) in result


def test_a_nicknames_emoji_does_not_stay_beside_its_pseudonym(rewritten):
    assert "🌸" not in rewritten(ANDROID, style="pseudonym")
