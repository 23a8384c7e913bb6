# What the languages of all packs share. A document may mix these marks with any pack's words.

# Punctuation beyond ASCII.
full_stops: "።"
question_marks: "፧"
colons: "፦"
commas: "፣"
semicolons: "፤"
word_dividers: "፡"

# Numerals other than the digits 0 to 9.
numerals: "፩፪፫፬፭፮፯፰፱፲፳፴፵፶፷፸፹፺፻፼"
# The word for a thousand, which stands among numerals as a sign does: ፪ሺ፲.
thousand_words: [ሺ, ሺህ]
# What follows a number to make it an ordinal in a numbered list.
ordinal_marks: "ኛ"

# The calendar that is used beside the Gregorian. It has twelve months of 30 days and a thirteenth of five, or of six in
# each year before one that is divisible by four. Each pack lists its months in words.yaml or terms.yaml.
calendar:
  name: ethiopian  # as packs and indexes call it
  first_day: 2796  # 1 Meskerem of the year 1, where 1 January of the Gregorian year 1 is day 1
  first_month: 9  # the Gregorian month in which its year begins

# The kind of area, in the packs' lists/areas.tsv, that lies between a zone and a town.
district: woreda

# The script of codes, addresses and keyboards, whatever the language around them.
code_script: Latin
# The script whose single letters serve as symbols in any language, and so are no foreign words.
symbol_script: Greek
# The language of a text that has no letters.
default_language: en

# Replacements that make the romanized spellings of a name alike, in this order. Vaults store their results.
sounds:
  '(\w)\1': '\1'
  ph: f
  q|ck|c(?!h): k
  ch(?=ael|r): k
  th: t
  (?<![sc])he: ha
  ts: s
  ny|gn: 'n'
  '^y?[eio]': e
  '(?<=.)[yw]': i

# The country code that a national telephone number leaves out.
calling_code: "251"
# The countries in whose numbering plans a number without a country code is looked up.
phone_countries: [ET, GB, KE, DE, FR, IT, SE, NL, ZA, NG, AE, SA, IN, AU, TR]

# Words by which the best tier recognizes an encoder's tokenizer. Adapters store the result, so never change them.
encoder_probe: [Sewir, reads, ስውር, ያነባል, "2012"]
# How a name in the code script is pronounced, as replacements in order. Training transliterates lists of names by them.
foreign_name_sounds:
  - ['[^a-z ]', '']
  - ['ee|ie|(?<=[^aeiou ])y(?![aeiou])', i]
  - ['oo|ou', u]
  - ['(\w)\1', '\1']
  - [ph, f]
  - [th, t]
  - [sch, sh]
  - [x, ks]
  - ['c(?=[eiy])', s]
  - ['ck|q|c(?!h)', k]
  - ['(?<=i)(?=[aeou])', 'y']
  - ['(?<=[aeo])i', 'y']
  - ['(?<=[ae])u', w]
  - ['(?<=[aeiou][^aeiou ])e\b', '']
