"""A person's age in digits and in words, beside limits, ranges and durations, which are nobody's age."""

import re

import pytest

from sewir import Anonymizer

TEXTS = """
Jane Roe, ⟦74⟧, said that the roof leaked.
Meron, ⟦9⟧, was found near the well.
Police named the driver as Tobias Marlowe, ⟦52⟧.
Her sons Abel, ⟦7⟧, and Noah, ⟦12⟧, stayed at home.
Zoë O'Neill (⟦31⟧) runs the shop.
A girl aged ⟦9⟧ and a boy aged ⟦eleven⟧ were hurt.
The children, aged ⟦4⟧ and ⟦6⟧, were asleep.
The ⟦14⟧-year-old told her teacher.
She carried her ⟦nine⟧-month-old son and a ⟦three⟧-week-old baby.
He was ⟦seventeen⟧ years old, and she was ⟦fifteen⟧.
The child was ⟦two⟧ years and ⟦three⟧ months old.
She was married at the age of ⟦thirteen⟧.
The victim was ⟦12⟧ at the time.
The accused, who was then ⟦sixteen⟧, denied it.
Whoever is under 18 years of age is a minor.
A person below the age of eighteen years may not marry.
The rule covers workers aged 15 to 17, and those aged 65 or over.
The minimum age is 15.
The duty ends when the child attains the age of 16 years.
He was sentenced to fifteen years, and she was two hours late.
On Monday, 14, and on 3 May, 12, the office is shut.
የ⟦28⟧ ዓመቱ ነጋዴ ታሰረ።
የ⟦አሥራ አምስት⟧ ዓመቷ ተማሪ ተገኘች።
ዕድሜዋ ⟦አሥራ አራት⟧ ነው።
ዕድሜዋ ገና ⟦12⟧ ዓመት ነው።
የተከሳሹ እድሜ ⟦አስራ ሰባት⟧ አመት የነበረ መሆኑ ተረጋግጧል፡፡
በወቅቱ እድሜው ⟦አስራ↵ስድስት⟧ አመት ነበር፡፡
ተጠሪ እዴሜው ⟦አስራ ስዴስት⟧ አመት የነበረ መሆኑ ተረጋግጧሌ፡፡
⟦አስራ ሦስት⟧ ዓመት ከሆናት ሕፃን ጋር ተገኘ።
የ⟦ዘጠኝ⟧ ወር ሕፃን እና የ⟦፲፪⟧ ዓመት ልጃቸውን ይዘው መጡ።
ዕድሜዋ ⟦1⟧ ዓመት ከ⟦8⟧ ወር የሆነችውን ልጅ ወሰደ።
በ⟦ሰባ⟧ ዓመታቸው አረፉ።
ዕድሜው ከ18 ዓመት በታች የሆነ ሰው ሊቀጠር አይችልም።
ከአሥራ ስምንት ዓመት ዕድሜ በታች ያለ ሰው ማግባት አይችልም።
ዕድሜዋ አሥራ ስምንት ዓመት ያልሞላት ልጅ ጥበቃ ይደረግላታል።
ዕድሜያቸው ከ15 እስከ 24 ዓመት የሆኑ ወጣቶች ተመዘገቡ።
በአሥራ አምስት ዓመት ጽኑ እስራት እና በሦስት ወር ደመወዝ ተቀጣ።
ምርጫው በየአምስት ዓመቱ ይካሄዳል።
""".strip().split("\n")


@pytest.mark.parametrize("marked", TEXTS)
def test_an_age_is_found_on_its_number_alone(marked):
    pieces = re.split("[⟦⟧]", marked.replace("↵", "\n"))
    text = "".join(pieces)
    findings = Anonymizer().analyze(text).findings
    assert [text[finding.start : finding.end] for finding in findings if finding.type == "AGE"] == pieces[1::2]
