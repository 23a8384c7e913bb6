# For the style `pseudonym`. Persons and places come from lists/people.tsv and lists/areas.tsv. Model-listed.

# An organisation gets one of these in place of its name, and keeps the word that tells its kind.
organizations: >-
  ንጋት ኮከብ, አደይ ፍካት, ቀስተ ደመና, ዋርካ ጥላ, ጮራ ብርሃን, ወይራ ዛፍ, ጽድ ተራራ, ሰንደል, ማለዳ ጤዛ, ኮሶ ምንጭ, ግራር ሜዳ, ዝግባ, ሾላ ፍሬ, ብሳና,
  ቀርከሃ, ሰሌን, ዘንባባ, ጨረቃ ምንጭ, ወጋገን ጮራ, ፏፏቴ, ጅረት ዳር, ዋልያ ተራራ, ቀበና ዳር, እንጆሪ, ትርንጎ, ከርቤ, ጠጅ ሣር, አሪቲ, ደማከሴ, ጤና አዳም
organization: ድርጅት
# Words that tell the kind of a value and nothing more, besides the `institutions` and `designators` of words.yaml.
generic_words: ቤት, ፍርድ, ምክር, ትምህርት, ጽሕፈት, ማረሚያ, ችሎት, ፖሊስ, ኢንሹራንስ, አክሲዮን, መንገድ, ጎዳና, ሕንፃ, ብሎክ, ቁጥር, ፎቅ
weekdays: ሰኞ, ማክሰኞ, ረቡዕ, ሐሙስ, ዓርብ, ቅዳሜ, እሑድ, ዕለት
# In Latin letters, a name after one of these is an Ethiopian's.
latin_titles: ato, w/ro, w/rt, w/rit, wro, woizero, weizero, woizerit, weizerit, obbo, aadde
