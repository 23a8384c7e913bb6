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
# What follows a number to make it an ordinal in a numbered list.
ordinal_marks: "ኛ"

# The script of codes, addresses and keyboards, whatever the language around them.
code_script: Latin
# The language of a text that has no letters.
default_language: en

# The country code that a national telephone number leaves out.
calling_code: "251"
