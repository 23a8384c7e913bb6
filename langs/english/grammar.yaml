# How a replacement fits into its sentence. Model-listed. Regular expressions read one word in lower case.

# With `agreement`, these take the place of a name and its title.
persons: {male: the man, female: the woman, plural: the persons}
plural_markers: messrs
# With `mark_pseudonyms`, after the first mention.
changed: {male: (not his real name), female: (not her real name), any: (not their real name)}

# What tells a person's gender, besides the titles of words.yaml and the list of names.
titles:
  male: sir, lord, father, fr, brother, son, husband, uncle, king, prince, imam, abba, abune
  female: miss, dame, lady, madam, sister, mother, daughter, wife, aunt, queen, princess
# Before a name, these are a hint.
nouns:
  female: actress, waitress, widow, girl, girlfriend, niece, grandmother, granddaughter, spokeswoman, businesswoman, chairwoman
pronouns:
  male: he, him, his, himself
  female: she, her, hers, herself
name_endings:
  female: '(?:nesh|ech|awit|ina|ette|elle|een|ia|issa|anna|ella)$'

# The article, and its form before a word that `vowel_sound` matches.
indefinite_article: [a, an]
vowel_sound: '^(?:[aio]|e(?!u|w)|u(?!ni|s[aeu]|k|ga|ti|ra)|hou?r|hono?est|8|1[18](?:[^0-9]|$))'
definite_article: the
# James' car, but Oliver's car.
possessive: "'s"
