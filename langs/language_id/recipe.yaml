# The identifier that gives each sentence its language. See docs/training.md.
# Files are named from the corpus folder; gather.sh writes those under other/.
format: 1

classes:
  - code: none
    name: no language
    foreign: false
    name_lists: 90000
    texts:
      - {files: [other/code.txt], examples: 25000}
  - code: am
    name: Amharic
    foreign: false
    texts:
      - {files: [amharic/raw/*.txt.xz], examples: 60000, without: &geez '(?:^| )ወ?(?:ውእቱ|እስመ|ኀበ|ውስተ|ከመ|እንዘ|ይቤሎ?|ኵሉ|ኵሎሙ|ላዕለ|ዲበ|እምነ|ዝንቱ|ምስለ|ሶበ|በእንተ|ይእቲ|ውእቶሙ|ለኪ|ሎሙ|ቦቱ|አልቦ|እለ|ኮነ)[ ።]'}
      - {files: [amharic/more/raw/*.txt.xz], examples: 40000}
      - {files: [amharic/legal/cassation-volumes.jsonl.xz, amharic/legal/gazette.jsonl], examples: 20000}
      - {files: [amharic/more/raw/*.txt.xz, amharic/raw/topic-news.txt.xz], examples: 15000, rare_words: true}
  - code: en
    name: English
    foreign: false
    texts:
      - {files: [english/raw/*.txt.xz], examples: 50000}
      - {files: [english/btc/train.conll, english/wnut17/train.conll, english/uner-ewt/train.conll, english/conll2003/train.conll, other/english.txt], examples: 40000}
      - {files: [english/raw/wikipedia.txt.xz, english/raw/bbc-news.txt.xz, english/uner-ewt/train.conll, other/english.txt], examples: 25000, rare_words: true}
  - code: am-Latn
    name: Amharic in Latin letters
    foreign: false
    texts:
      - {files: [amharic/more/raw/*.txt.xz], examples: 90000, romanize: am, mixed_with: en}
  - code: ti
    name: Tigrinya
    texts:
      - {files: ["tigrinya/raw/*.txt.xz", amharic/tigrinya/raw/*.txt.xz, amharic/tigrinya/ner/train.conll], examples: 90000}
  - code: om
    name: Afaan Oromoo
    texts:
      - {files: [oromo/raw/*.txt.xz, oromo/ner/injongo/train.conll], examples: 70000, has_names: true}
  - code: so
    name: Somali
    texts:
      - {files: [somali/raw/*.txt.xz], examples: 45000, has_names: true}
  - code: other
    name: another language
    texts:
      - {files: [other/frequent.txt], examples: 60000}
      - {files: [other/declarations.txt], examples: 20000}
      - {files: [other/neighbours.txt, other/afar.txt], examples: 18000}
      # Ge'ez, which Amharic books quote.
      - {files: [amharic/raw/ebooks.txt.xz], examples: 12000, having: *geez, without: '(?:^| )(?:የ|እንደ|ስለ|ወደ)|[ችቸሽጅኝ]|(?:ል|ነው|ነበር|ዘንድ|ብሎ|ማለት)[ ።]'}

# These stand in sentences of every language, and alone in lists, so that a name tells nothing.
names:
  - amharic/gazetteers/given-names.tsv
  - amharic/gazetteers/given-names-latin.tsv
  - amharic/gazetteers/places.tsv
  - amharic/gazetteers/places-latin.tsv
  - english/people/pantheon.tsv
  - oromo/gazetteers/*-mined.tsv
  - somali/gazetteers/*-mined.tsv
  - tigrinya/gazetteers/given-names-mined.tsv
  - tigrinya/gazetteers/p*.tsv

# What people type for each consonant and vowel of the pack's `names`, the usual way first. `_` is nothing.
spellings:
  consonants: {k: "k, k, k, q", sh: "sh, sh, sh, sh, x", ch: "ch, ch, ch, c", gn: "gn, gn, gn, ny, n, gh", ts: "ts, ts, s, t, tse", zh: "zh, j, z"}
  orders: ["e, e, e, e, e, e, e, e, a, _", "u, u, u, u, u, u, u, oo", "i, i, i, i, i, i, e, ee", a, "e, e, e, e, ie, a", "_, _, _, _, _, _, e, i", o, "ua, wa, oa"]

credits:
  - {name: Amharic and English text, licence: as in the two packs' manifests, credit: as in the two packs' manifests}
  - {name: "Informal Amharic: tweets, comments, questions", licence: none stated, credit: "Ayele et al. 2023; University of Hamburg, Language Technology"}
  - {name: "BBC news in Amharic, Tigrinya, Afaan Oromoo and Somali", licence: "none stated; the BBC's text", credit: "Adelani et al. 2022 and 2023; AbelXKassahun; cgibson6279"}
  - {name: Tigrinya news and comments, licence: "none stated, or for research and education", credit: "Haddas Ertra; TGHAT; Goytom; canawet; Bereket Abraham; Demozrahwa; Gaim et al. 2022; meselesolomon; tsegaimerhawi"}
  - {name: Tigrinya books and translations, licence: CC BY-SA 4.0, credit: "Ge'ez Frontier Foundation; Travis Foundation"}
  - {name: Tigrinya NER, licence: none stated, credit: Yohannes and Amagasa 2022}
  - {name: Afaan Oromoo news and posts, licence: "CC BY-NC-SA 4.0, or none stated", credit: "Fana Broadcasting; Oromia Broadcasting Network; abdulmunimjemal; firaolkiya; bekykm; Baharudin Sherif 2022"}
  - {name: INJONGO, licence: Apache-2.0, credit: Masakhane}
  - {name: Laws and religious text, licence: for research and education, credit: "Addis Ababa University, Thematic4LT; jw.org; eyoelm5"}
  - {name: Somali headlines, licence: MIT (the collections), credit: "Mohamed Ibrahim Abdi; Alabi et al."}
  - {name: SIB-200, licence: Apache-2.0, credit: "SIB-200; the FLORES-200 translators"}
  - {name: Wikipedia in Amharic and Afaan Oromoo, licence: CC BY-SA, credit: Wikipedia's contributors}
  - {name: Ethiopian names in Latin letters, licence: none stated, credit: dKibru}
  - {name: "HornMT, the first 1,000 rows of its Afar", licence: CC BY 4.0, credit: "Hadgu, Gebremeskel, Aregawi and the HornMT translators"}
  - {name: wordfreq, licence: CC BY-SA 4.0, credit: Robyn Speer}
  - {name: The Universal Declaration of Human Rights, licence: MIT (the collection), credit: "the United Nations; Titus Wormer"}
  - {name: Python's standard library, licence: PSF-2.0, credit: Python Software Foundation}
