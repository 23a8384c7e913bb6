import datetime
import ipaddress
import re
from random import Random

import phonenumbers
import pytest

from sewir import Anonymizer, Policy, Vault
from sewir.detect.patterns.validators import VALIDATORS
from sewir.packs.pack import load_packs
from sewir.packs.rewriting import read_areas, read_people

PACKS = load_packs()
PEOPLE = [one for pack in PACKS.values() for one in read_people(pack.folder / "lists/people.tsv") if one.is_pseudonym]
GENDER = {spelling: one.gender for one in PEOPLE for spelling in (one.name, one.romanized)}
LATIN = {one.name: one.romanized for one in PEOPLE}
MONTHS = [names[0] for names in PACKS["am"].word_lists.months]
STRICT = Anonymizer("strict", "pseudonym")


def invented(text, anonymizer=STRICT, **options):
    edits = anonymizer.anonymize(text, **options).edits
    return {text[edit.start : edit.end]: edit.replacement for edit in edits}


@pytest.mark.parametrize(
    ("text", "name", "genders"),
    [
        ("ወ/ሮ ሲሳይ ከበደ ታምሩ ቀረቡ።", "ሲሳይ ከበደ ታምሩ", "female male male"),
        ("አቶ ሲሳይ ከበደ ቀረቡ።", "ሲሳይ ከበደ", "male male"),
        ("ወ/ሮ ዶ/ር ብርሃኔ ገብረ ማርያም ቀረቡ።", "ብርሃኔ ገብረ ማርያም", "female male"),
        ("ጉዳዩን ለጫልቱ ዋቅጅራ ነገሩ።", "ጫልቱ ዋቅጅራ", "female male"),
        ("ዶ/ር ብርሃኔ ታምሩ መጣች።", "ብርሃኔ ታምሩ", "female male"),
        ("ጉዳዩን ለጽጌ ዋቅጅራ ነገሩ።", "ጽጌ ዋቅጅራ", "female male"),
        ("ተከሳሿ ብርሃኔ ታምሩ ቀረቡ።", "ብርሃኔ ታምሩ", "female male"),
        ("We met Mrs Rosalind Ashby there.", "Rosalind Ashby", "female family"),
        ("Dr Sasha Ashby said that she was late.", "Sasha Ashby", "female family"),
        ("We met Mr Jordan Lee there.", "Jordan Lee", "male family"),
        ("We met Mr Ashby there.", "Ashby", "family"),
        ("We met Chaltu Wakjira there.", "Chaltu Wakjira", "female male"),
        ("We met Ato Gutema Wakuma there.", "Gutema Wakuma", "male male"),
    ],
)
def test_a_name_keeps_its_gender_script_and_parts(text, name, genders):
    pseudonym = invented(text)[name]
    assert " ".join(GENDER[part] for part in pseudonym.split()) == genders
    assert pseudonym.isascii() == name.isascii()


def test_short_forms_brothers_and_scripts_fit_together():
    names = invented("አቶ ዘርይሁን ዋቅጅራ እና አቶ ሙስጠፋ ዋቅጅራ ቀረቡ። ለዘርይሁን ተነገረ። The letter names Zerihun Wakjira.")
    one, other = names["ዘርይሁን ዋቅጅራ"].split(), names["ሙስጠፋ ዋቅጅራ"].split()
    assert one[1] == other[1]
    assert one[0] != other[0]
    assert names["ዘርይሁን"] == one[0]
    assert names["Zerihun Wakjira"] == " ".join(map(LATIN.get, one))


def test_surnames_initials_and_capitals():
    names = invented("Mrs Rosalind Ashby came. Mrs ASHBY left. It was signed by R. Ashby today.")
    given, family = names["Rosalind Ashby"].split()
    assert (names["ASHBY"], names["R. Ashby"]) == (family.upper(), f"{given[0]}. {family}")


def test_in_a_crowd_nobody_shares_a_name_or_gets_a_real_one():
    women = [one.name for one in PEOPLE if one.gender == "female" and one.romanized][:300]
    text = "\n".join(f"ወ/ሮ {name} ቀረቡ።" for name in women)
    edits = STRICT.anonymize(text, known=women).edits
    pairs = {(edit.entity, edit.replacement) for edit in edits if edit.type == "PERSON"}
    assert len(pairs) == len({name for _, name in pairs}) > 290
    assert {name for _, name in pairs}.isdisjoint([*women, "ግለሰብ/ቧ"])


def test_a_key_gives_the_same_pseudonym_in_every_document_and_process(sewir):
    keyed = Anonymizer(style="pseudonym", key="one key")
    name = invented("ወ/ሮ ፀሐይ ዋቅጅራ ቀረቡ።", keyed)["ፀሐይ ዋቅጅራ"]
    assert name == "ሳህሊቱ ቢሻው"  # a later release must give the same
    assert invented("አቶ ሙስጠፋ ድንበሩ ለወ/ሮ ጸሀይ ደወሉ።", keyed)["ጸሀይ"] == name.split()[0]
    assert invented("We met Ato Wakjira.", keyed)["Wakjira"] == LATIN[name.split()[1]]
    printed = sewir("anonymize", "--style", "pseudonym", stdin="ወ/ሮ ፀሐይ ዋቅጅራ".encode(), SEWIR_KEY="one key").stdout
    assert printed.decode() == f"ወ/ሮ {name}"
    assert invented("ወ/ሮ ፀሐይ ዋቅጅራ ቀረቡ።", Anonymizer(style="pseudonym", key="two"))["ፀሐይ ዋቅጅራ"] != name


@pytest.mark.parametrize("style", ["pseudonym", "random"])
def test_without_a_key_each_call_draws_afresh(style):
    anonymizer = Anonymizer(style=style)
    assert len({anonymizer.anonymize("We met Mrs Rosalind Ashby.").text for _ in range(4)}) > 2


def shape(value):
    return re.sub("[A-Z]", "A", re.sub("[0-9]", "0", value))


@pytest.mark.parametrize(
    ("phone", "region"),
    [("0911234567", "ET"), ("+251 71 123 4567", "ET"), ("011-552-1234", "ET"), ("+44 7911 123456", "GB"),
     ("(202) 456-1111", "US"), ("+49 30 2270 1234", "DE"), ("+254 712 345678", "KE")],
)  # fmt: skip
def test_a_phone_keeps_its_shape_and_reaches_nobody(phone, region):
    for _ in range(10):
        other = invented(f"Please call {phone} today.")[phone]
        assert shape(other) == shape(phone)
        assert not phonenumbers.is_valid_number(phonenumbers.parse(other, region))


def test_one_phone_in_two_forms_stays_one():
    first, second = invented("Call 0911234567 or +251 91 123 4567.").values()
    assert second.replace(" ", "") == f"+251{first[1:]}"


@pytest.mark.parametrize(
    ("label", "value", "check"),
    [
        ("Card", "4111 1111 1111 1111", lambda one: not VALIDATORS["luhn"](one)),
        ("IBAN", "GB82 WEST 1234 5698 7654 32", lambda one: one[:2] == "GB" and not VALIDATORS["iban"](one)),
        ("SSN", "536-22-1457", lambda one: not VALIDATORS["us_ssn"](one)),
        ("Account", "1000362958147", lambda one: one.startswith("1000")),
        ("Passport no.", "EP1234567", lambda one: one.startswith("EP")),
        ("ሰሌዳ ቁጥር", "3-B54321 አ.አ", lambda one: one.endswith(" አ.አ")),
    ],
)
def test_a_number_keeps_its_format(label, value, check):
    for _ in range(25):
        other = invented(f"{label} {value}")[value]
        assert (shape(other), check(other)) == (shape(value), True)
        assert other != value


def test_addresses_are_reserved_ones():
    values = invented("Mr Tom Ashby is tom.ashby@mail.net, at https://ashby.net/tom from 81.2.69.142.")
    mailbox = values["Tom Ashby"].lower().replace(" ", ".")
    assert re.fullmatch(rf"{mailbox}@example\.(com|org|net)", values["tom.ashby@mail.net"])
    assert re.fullmatch(r"https://\w+\.example\.(com|org|net)/\w{3}", values["https://ashby.net/tom"])
    assert not ipaddress.ip_address(values["81.2.69.142"]).is_global


@pytest.mark.parametrize(("text", "town"), [("በጅማ ከተማ ይኖራሉ።", "ጅማ"), ("She moved to Dessie last May.", "Dessie")])
def test_a_town_becomes_a_town(text, town):
    areas = read_areas(PACKS["am"].folder / "lists/areas.tsv")
    towns = {name for area in areas if area.kind == "town" for name in (*area.names, *area.romanized)}
    other = invented(text)[town]
    assert (other in towns - {town}, other.isascii()) == (True, town.isascii())


def ethiopian_day(year, month, day):
    assert 1 <= day <= (30 if month < 13 else 6 if year % 4 == 3 else 5)
    return 365 * year + year // 4 + 30 * month + day


def test_ethiopian_dates_stay_valid_and_keep_their_intervals():
    random = Random(1)
    for _ in range(40):
        dates = [
            (
                random.randint(1960, 2016),
                m := random.choice([*range(1, 14), 13]),
                random.randint(1, 30 if m < 13 else 5),
            )
            for _ in range(4)
        ]
        written = [
            f"{MONTHS[m - 1]} {d} ቀን {y} ዓ.ም" if n % 2 else f"{d:02}/{m:02}/{y} ዓ.ም"
            for n, (y, m, d) in enumerate(dates)
        ]
        result = STRICT.anonymize(" ".join(f"ውሉ በ{one} ተፈረመ።" for one in written)).text
        found = re.findall(r"በ(?:(\d\d)/(\d\d)/|(\w+) (\d+) ቀን )(\d{4})", result)
        shifted = [(int(y), int(m) if m else MONTHS.index(name) + 1, int(d or day)) for d, m, name, day, y in found]
        (offset,) = {ethiopian_day(*new) - ethiopian_day(*old) for old, new in zip(dates, shifted, strict=True)}
        assert offset < -365


def test_gregorian_dates_keep_their_intervals_weekdays_and_wording():
    random, wordings = Random(2), ["%d %B %Y", "%B %d, %Y", "%Y-%m-%d", "%d/%m/%Y", "%d %b %Y"]
    for _ in range(30):
        dates = [datetime.datetime(1960, 1, 1) + datetime.timedelta(random.randrange(22000)) for _ in wordings]
        dates[-1] = dates[-1].replace(day=12, month=random.choice([1, 2, 8, 9]))
        text = " ".join(f"It was signed on {date:{wording}}." for date, wording in zip(dates, wordings, strict=True))
        found = re.findall(r"on (.+?)\.", STRICT.anonymize(text).text)
        (offset,) = {
            datetime.datetime.strptime(new, how) - old for old, new, how in zip(dates, found, wordings, strict=True)
        }
        assert offset.days % 7 == 0


@pytest.mark.parametrize(
    ("text", "pattern"),
    [
        ("ውሉ ጳጉሜ ፫ ቀን ፲፱፻፺፱ ዓ.ም ተፈረመ።", r"ውሉ \w+ [፩-፴]+ ቀን ፲፱፻፺[፮-፰] ዓ\.ም ተፈረመ።"),
        ("ውሉ እ.ኤ.አ. 31/05/2012 ተፈረመ።", r"ውሉ እ\.ኤ\.አ\. \d\d/(0\d|1[0-2])/20(09|10|11) ተፈረመ።"),
        ("It was signed on 03/25/2012.", r"It was signed on (0\d|1[0-2])/\d\d/20(09|10|11)\."),
        (
            "It was signed on 2nd March 2012.",
            r"It was signed on (2?1st|31st|2?2nd|2?3rd|1\dth|[23]?[04-9]th) \w+ 20\d\d\.",
        ),
        ("ውሉ ሐምሌ አምስት ቀን 2012 ዓ.ም ተፈረመ።", r"ውሉ \[ቀን\] ተፈረመ።"),
    ],
)
def test_a_date_keeps_its_calendar_and_numerals_or_goes_whole(text, pattern):
    for _ in range(15):
        assert re.fullmatch(pattern, STRICT.anonymize(text).text)


def test_a_policy_can_turn_the_shift_off(rewritten):
    assert (
        rewritten("It was on 5 May 2012.", {"extends": "strict", "shift_dates": False}, "pseudonym")
        == "It was on [date]."
    )


@pytest.mark.parametrize(
    ("policy", "rest"), [("sensitive", r"Leeds on \[date\]"), ("court", r"\[place 1\] on \[date 1\]")]
)
def test_news_and_courts_invent_only_names_and_say_so(rewritten, policy, rest):
    text = "Mrs Rosalind Ashby was treated for HIV in Leeds on 5 May 2012. Mrs Ashby recovered."
    pattern = rf"Mrs \w+ (\w+) \(not her real name\) was treated for .+ in {rest}\. Mrs \1 recovered\."
    assert re.fullmatch(pattern, rewritten(text, policy, "pseudonym"))


def test_the_mark_follows_the_suffix(rewritten):
    result = rewritten("ወ/ሮ ጫልቱ ዋቅጅራን አየሁ። ወ/ሮ ጫልቱ ሄዱ።", {"mark_pseudonyms": True}, "pseudonym")
    assert re.fullmatch(r"ወ/ሮ (\w+) \w+ን \(ስሟ የተቀየረ\) አየሁ። ወ/ሮ \1 ሄዱ።", result)


def test_a_vault_keeps_two_people_apart_across_documents():
    vault, anonymizer = Vault(), Anonymizer(Policy(), "pseudonym", key="k")
    women = [one.name for one in PEOPLE if one.gender == "female" and one.romanized][:90]
    names = [anonymizer.anonymize(f"ወ/ሮ {name}", known=[name], vault=vault).text for name in women]
    assert len(set(names)) == len(women)
    assert len({anonymizer.anonymize(f"ወ/ሮ {name}", known=[name]).text for name in women}) < len(women)


def test_junior_is_no_part_of_a_name():
    result = STRICT.anonymize("Mr John Ashby Jr. came with Mrs Mary Ashby.", known=["John Ashby Jr."]).text
    assert re.fullmatch(r"Mr \w+ (\w+) Jr\. came with Mrs \w+ \1\.", result)


def test_initials_change_and_tell_people_apart():
    initials = [f"{letter}." for letter in "ABCDEFGH"]
    text = " ".join(f"Then Mr {one} Ashby came in." for one in initials)
    for _ in range(5):
        others = re.findall(r"Mr (\w\.) ", STRICT.anonymize(text).text)
        assert len({*others, *initials}) == 2 * len(initials)


def test_a_register_with_more_people_than_the_list_has_names():
    men = [one.name for one in PEOPLE if one.gender == "male" and one.romanized][:900]
    edits = STRICT.anonymize("\n".join(f"አቶ {name}።" for name in men), known=men).edits
    assert len({edit.replacement for edit in edits}) == len({edit.entity for edit in edits})


@pytest.mark.parametrize(
    ("text", "pattern"),
    [
        ("በአማራ ክልል ደቡብ ወሎ ዞን ይኖራሉ።", r"በ(?!.*(አማራ|ወሎ)).+ ክልል .+ ዞን ይኖራሉ።"),
        ("ጉዳዩ በፌዴራል ከፍተኛ ፍርድ ቤት ታየ።", r"ጉዳዩ በ(?!ፌዴራል).+ ፍርድ ቤት ታየ።"),
        ("She works for the BBC in the UK.", r"She works for the (?!BBC)[A-Z]{3} in [A-Z][a-z].+"),
        ("They are aged 1, aged 2 and aged 3.", r"They are aged [2-4], aged [13-5] and aged [124-6]\."),
    ],
)
def test_a_value_keeps_its_kind(text, pattern):
    assert re.fullmatch(pattern, STRICT.anonymize(text).text)


def test_ethiopia_becomes_a_country():
    areas = [area for pack in PACKS.values() for area in read_areas(pack.folder / "lists/areas.tsv")]
    countries = {name for area in areas if area.kind == "country" for name in (*area.names, *area.romanized)}
    assert invented("She moved to Ethiopia last May.")["Ethiopia"] in countries - {"Ethiopia"}


def test_one_day_in_two_calendars_stays_one_day():
    for _ in range(5):
        result = STRICT.anonymize("ውሉ ሐምሌ 5 ቀን 2012 ዓ.ም (እ.ኤ.አ. 12/07/2020) ተፈረመ።").text
        month, day, year, other = re.search(r"(\w+) (\d+) ቀን (\d+) .+ ([\d/]+)\)", result).groups()
        days = ethiopian_day(int(year), MONTHS.index(month) + 1, int(day)) - ethiopian_day(2012, 11, 5)
        assert days == (datetime.datetime.strptime(other, "%d/%m/%Y") - datetime.datetime(2020, 7, 12)).days


@pytest.mark.parametrize(("first", "last", "days"), [("28 February", "3 March", 4), ("30 December", "2 January", 3)])
def test_a_date_with_no_year_keeps_its_interval(first, last, days):
    for _ in range(10):
        result = STRICT.anonymize(f"He was held from {first} to {last} 2012.").text
        start, end = re.search(r"from (.+) to (.+)\.", result).groups()
        day = datetime.datetime.strptime(end, "%d %B %Y") - datetime.timedelta(days)
        assert start == f"{day.day} {day:%B}"


def test_months_keep_their_intervals():
    months = [datetime.date(2012, month, 1) for month in range(1, 13)]
    for _ in range(20):
        result = STRICT.anonymize(" ".join(f"He came in {month:%B %Y}." for month in months)).text
        shifted = [datetime.datetime.strptime(one, "%B %Y") for one in re.findall(r"in (.+?)\.", result)]
        assert len({12 * new.year + new.month - old.month for old, new in zip(months, shifted, strict=True)}) == 1
