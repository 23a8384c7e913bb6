# How a replacement fits into its sentence. Model-listed. Regular expressions read one folded word.

# With `agreement`, these take the place of a name and its title.
persons: {male: ግለሰቡ, female: ግለሰቧ, plural: ግለሰቦቹ}
# "Ato Abebe and the others". It goes with the name too.
plural_markers: እነ
# With `mark_pseudonyms`, after the first mention.
changed: {male: (ስሙ የተቀየረ), female: (ስሟ የተቀየረ), any: (ስማቸው የተቀየረ)}

# What tells a person's gender, besides the titles of words.yaml and the list of names.
titles:
  male: ቄስ, ዲያቆን, ዲ/ን, አባ, አቡነ, ኢማም, አፄ, ወንድም, አባት, ባል
  female: መምህርት, ሲስተር, ክብርት, እቴጌ, ልዕልት, እህት, እናት, ሚስት
# Before a name, these are a hint: they may also be the subject of a sentence whose object it is.
nouns:
  female: >-
    ሚስቱ, ሚስቴ, ሚስታቸው, እናቱ, እናቷ, እናቴ, እናታቸው, እህቱ, እህቷ, እህቴ, እህታቸው, አክስቱ, አክስቷ, አክስቴ, ልጅቷ, ሴትየዋ, ሕፃኗ, ታዳጊዋ, ወጣቷ, ተማሪዋ,
    ተከሳሿ, ከሳሿ, ሟቿ, ተበዳይዋ, ተበዳይቷ, ተጠርጣሪዋ, ምስክሯ, ታካሚዋ, ነዋሪዋ, ሠራተኛዋ, ነርሷ, መምህሯ, ሐኪሟ, ጋዜጠኛዋ, አትሌቷ, ድምፃዊት, ድምፃዊቷ, ተዋናይት, ኃላፊዋ
verbs:
  female: '(?:[ለሀመረሰሸቀበተቸነኘከወዘየደጀገጠጨጸፈላማራሳሻቃባታቻናኛካዋዛያዳጃጋጣጫጻፋ]ች(?:ው|በት|ለት|ባት|ላት|ኝ)?ን?ም?|^ናት|^ስትሆን|^[የበለከ]?ተባለች|^[የበለከ]?ምትባል)$'
  male: '(?:[ሏሟሯሷሿቋቧቷቿኗኟኳዟዷጇጓጧጯጿፏ]ል|^(?:የተባለ|የተባለው|የሚባል|መጣ|ሄደ|ሞተ|ቀረበ|አለ|ተናገረ|ታሰረ|ታመመ|ገለጸ|ጠየቀ|ተያዘ|ተከሰሰ|ተመለሰ|ደረሰ|ወጣ|ገባ|ሰጠ|ወሰደ|ከፈለ|ጻፈ|ደወለ|አልቀረበም|አልመጣም))$'
name_endings:
  female: '(?:ች|[ነላራሳታዳጋፋናቃማኑሉሩሙቁዩለይያልብ]ሽ|ሪቱ|ሻል|ሽዋል|ሻቸው|ዊት|ወርቅ|ሀረግ|ወንጌል|አንቺ|[ዲፊሪቲሚ]ያ|[ሏሟሯሷቋቧቷኗኳዟዷጓጧጿፏ])$|^(?:ወለተ|ለተ|እህተ|አመተ|የውብ)'

# After a consonant, the article is a vowel of the last letter: የጅማው, but የጎንደሩ.
fused_suffixes: {ው: u, ዋ: wa}
