# Files are named from the corpus folder, or from the pack's after `pack:`. See docs/training.md.
format: 1

vectors:
  texts: [raw/*.txt.xz, legal/cassation-volumes.jsonl.xz, "*/train.conll", court/train.json]
  subwords: [2, 5]
  buckets: 100000
  epochs: 8

dictionary:
  words: ["pack:training/things.txt"]
  texts: [raw/enh.txt.xz, raw/ebooks.txt.xz, raw/wikipedia-amqa.txt.xz, more/raw/wikipedia-2015.txt.xz]

tagger:
  types: [PERSON, LOCATION, ORGANIZATION, DATE_TIME]
  epochs: 26
  batch_tokens: 1800
  learning_rate: 0.004
  lesson_share: 0.55
  word_units: 160
  units: 128
  dropout: 0.33
  corpora:
    - file: masakhaner/train.conll
      tags: {PER: PERSON, LOC: LOCATION, ORG: ORGANIZATION, DATE: DATE_TIME}
      share: 3
    - file: anec/train.conll
      tags: {PERSON: PERSON, LOCATION: [LOCATION, O], ORGANIZATION: [ORGANIZATION, O]}
      untagged: [DATE_TIME, LOCATION, ORGANIZATION]
      held_out: 0.12
      share: 0.45
    - file: nmsu-say/train.conll
      tags: {PER: PERSON, LOC: LOCATION, ORG: [ORGANIZATION, LOCATION, O], TIME: [DATE_TIME, O], TTL: O}
      untagged: [DATE_TIME, LOCATION, ORGANIZATION]
      held_out: 0.12
      share: 0.45
    - file: court/train.json
      tags: {PERSON: PERSON, ORG: ORGANIZATION, LOC: [LOCATION, O], DATETIME: [DATE_TIME, O], CODE: O, QUANTITY: O, DEM: O, MISC: O}
      untagged: [DATE_TIME]
    - file: pack:training/news-entities.tsv
      texts: [raw/masakhane-news.txt.xz, raw/topic-news.txt.xz, raw/enh.txt.xz]
      whole_words: true
      held_out: 0.15
      tags: {PER: PERSON, LOC: LOCATION, ORG: ORGANIZATION, DATE: DATE_TIME}
    - file: pack:training/court-persons.tsv
      texts: [legal/cassation-volumes.jsonl.xz, legal/gazette.jsonl]
      tags: {PERSON: PERSON}
      untagged: [DATE_TIME, LOCATION, ORGANIZATION]
      held_out: 0.2
    - file: pack:training/office.txt
      kind: marked
      tags: {PERSON: PERSON, LOC: LOCATION, ORG: [ORGANIZATION, LOCATION, O], DATETIME: [DATE_TIME, O], CODE: O, ADDRESS: [LOCATION, ORGANIZATION, O]}
      untagged: [DATE_TIME, ORGANIZATION]
      held_out: 0.12
      swap: 0.55
      share: 2.5
    - file: pack:training/mined-persons.tsv
      texts: [more/raw/*.txt.xz, raw/ebooks.txt.xz, raw/afrisenti.txt.xz, raw/gazette.txt.xz, raw/mt-legal.txt.xz, raw/wikipedia-amqa.txt.xz, legal/gazette.jsonl]
      tags: {PERSON: PERSON}
      untagged: [DATE_TIME, LOCATION, ORGANIZATION]
      held_out: 0.08
      swap: 0.2
      share: 1.2
    - file: pack:training/stories.txt
      kind: stories
      tags: {person: PERSON, place: LOCATION, organization: [ORGANIZATION, LOCATION, O], age: [DATE_TIME, O]}
      untagged: [DATE_TIME, LOCATION, ORGANIZATION]
      held_out: 0.15
      swap: 0.3
      share: 2
    - {file: debian/interface.txt, kind: plain, tags: {}, untagged: [DATE_TIME, LOCATION, ORGANIZATION], share: 0.12}
  templates:
    file: pack:training/entities.txt
    tags: {PERSON: PERSON, LOCATION: LOCATION, ORGANIZATION: ORGANIZATION, DATE_TIME: DATE_TIME}
    untagged: [DATE_TIME]
    share: 4
  augment:
    swap: 0.35
    mingle: 0.06
    cells: 0.1
    interleave: 0.03
    names:
      - {file: gazetteers/given-names.tsv, weight: 1.2}
      - {file: "pack:training/regional-names.tsv", weight: 1.2}
      - {file: ../english/people/pantheon.tsv, weight: 0.6, transliterate: true}
    word_names: 0.35
    places:
      - {file: gazetteers/places.tsv}
    things:
      - {file: "pack:training/things.txt", weight: 1}
      - {file: ../english/debian/things.txt, weight: 0.4, transliterate: true}
    damage: 0.05
    damaged_letters: [ሉሊላሌልሎዱዲዳዴድዶፉፊፋፌፍ, ለሉሊላሌልደዱዲዳዴድፈፉፊፋፌ]

sensitivity:
  categories: health, ethnicity, religion, politics, criminal, sex_life, finance, family, contact
  epochs: 10
  dropout: 0.5
  word_units: 96
  units: 64
  reads_entities: true
  corpora: [sensitivity/train.jsonl]
  stand_off:
    file: pack:training/sensitivity-standoff.tsv
    texts: [raw/enh.txt.xz, raw/masakhane-news.txt.xz, raw/masakhaner-news.txt.xz, raw/topic-news.txt.xz, legal/cassation-volumes.jsonl.xz, more/raw/bbc-recent.txt.xz, more/raw/questions.txt.xz]
  templates: pack:training/sensitivity.tsv
  sensitive_from: 0.3
  template_share: 3
  category_weight: 1.5

identifiers:
  types: [PERSON, CODE, LOCATION, ORGANIZATION, DEMOGRAPHIC, DATE_TIME, QUANTITY, OTHER]
  class_weights: {DEMOGRAPHIC: 2, LOCATION: 1.5}
  from_tagger: true
  epochs: 8
  batch_tokens: 1000
  learning_rate: 0.003
  word_units: 160
  units: 128
  corpora:
    - file: court/train.json
      tags: &eight {PERSON: PERSON, CODE: CODE, LOC: LOCATION, ORG: ORGANIZATION, DEM: DEMOGRAPHIC, DATETIME: DATE_TIME, QUANTITY: QUANTITY, MISC: OTHER}
      share: 2
    - {file: "pack:training/court-identifiers.tsv", texts: [legal/cassation-volumes.jsonl.xz], tags: *eight}
    - {file: "pack:training/identifiers.txt", tags: *eight, share: 2}

stories:
  corpora: ["pack:training/stories.txt"]
  stand_off:
    file: pack:training/stories-standoff.tsv
    texts: [more/raw/bbc-recent.txt.xz, raw/topic-news.txt.xz, raw/enh.txt.xz]
  held_out: 0.1

lessons:
  texts:
    - raw/masakhane-news.txt.xz
    - raw/masakhaner-news.txt.xz
    - raw/topic-news.txt.xz
    - raw/enh.txt.xz
    - raw/afrisenti.txt.xz
    - raw/wikipedia-amqa.txt.xz
    - legal/cassation-volumes.jsonl.xz
    - anec/train.conll
  shares: {raw/masakhane-news.txt.xz: 3, raw/masakhaner-news.txt.xz: 1.5, raw/enh.txt.xz: 2, raw/afrisenti.txt.xz: 0.5, raw/wikipedia-amqa.txt.xz: 0.5}
  words: 320000
  choice: 3.5
  verbs_of_saying: ተናግረዋል, ተናገሩ, ገልጸዋል, ገለጹ, ብለዋል, አሉ, ይላሉ, ትላለች, ይላል, ብላለች, ብሏል, ይናገራሉ, አስታውቀዋል, አስረድተዋል, ጠቁመዋል, እንዳሉት, እንደገለጹት, እንደተናገሩት

best:
  voters:
    - family: pretrained
      base: {name: FacebookAI/xlm-roberta-base, revision: e73636d4f797dec63c3081bb6ed5c7b0bb3f2089}
      weight: 1
      epochs: 6
      batch_tokens: 512
      learning_rate: 0.001
      bfloat16: true
      shares:
        masakhaner/train.conll: 1
        anec/train.conll: 0.08
        nmsu-say/train.conll: 0.05
        court/train.json: 0.12
        pack:training/news-entities.tsv: 0.35
        pack:training/court-persons.tsv: 0.25
        pack:training/office.txt: 0.3
        pack:training/mined-persons.tsv: 0.15
        debian/interface.txt: 0.02
        pack:training/entities.txt: 0.25

calibration:
  entities:
    - file: masakhaner/dev.conll
      tags: {PER: PERSON, LOC: LOCATION, ORG: ORGANIZATION, DATE: DATE_TIME}
  sentences: [sensitivity/dev.jsonl]

dev: [masakhaner/dev.conll, sensitivity/dev.jsonl, court/dev.json]

credits:
  - {name: MasakhaNER, licence: CC BY-NC 4.0, credit: "Adelani et al. 2021 and the Masakhane annotators"}
  - {name: ANEC, licence: GPL-3.0, credit: Jibril and Tantuğ 2023}
  - {name: SAY, licence: CC BY-SA 4.0, credit: "New Mexico State University; split by Yimam et al. 2021"}
  - {name: Cassation decisions, licence: "official texts, from an AGPL-3.0 collection", credit: "Federal Supreme Court of Ethiopia; collected by worldwidelaw/legal-sources; the labels are model-labelled"}
  - {name: Sensitive sentences, licence: as the news and decisions that they come from, credit: model-labelled}
  - {name: Ethiopian News Headlines, licence: CC0, credit: Ge'ez Frontier Foundation}
  - {name: Amharic books, licence: CC BY-SA 4.0, credit: Ge'ez Frontier Foundation}
  - {name: The Bible, licence: MIT (the collection), credit: "magna25; Wordproject"}
  - {name: MasakhaNEWS, licence: "none stated; the BBC's text", credit: Adelani et al. 2023}
  - {name: MasakhaNER's unlabelled news, licence: each news site's own, credit: Adelani et al. 2021}
  - {name: Amharic Document Classification, licence: Apache-2.0 (the collection), credit: Woldeyohannis and Meshesha 2022}
  - {name: AfriSenti, licence: CC BY 4.0, credit: Muhammad et al. 2023}
  - {name: Amharic-English Machine Translation Corpus, licence: MIT (the collection), credit: Tsegaye}
  - {name: AmQA, licence: "MIT; the text is CC BY-SA", credit: "Abedissa, Usbeck and Assabie; Wikipedia's contributors"}
  - {name: Federal Negarit Gazette, licence: "official texts; MIT (the collection)", credit: miki-tebe}
  - {name: Names and places, licence: CC BY-SA 4.0, credit: "Ge'ez Frontier Foundation, Solomon Gebre Christos, Berhan Ayyalew; Amharic DBpedia"}
  - {name: HornMorpho's names and places, licence: GPL-3.0, credit: Michael Gasser}
  - {name: Pantheon, licence: CC BY-SA 4.0, credit: "Yu, Ronen, Hu, Lu and Hidalgo 2016"}
  - {name: habesha-names, licence: MIT, credit: Robel Shemeles}
  - {name: WordNet 3.0, licence: "WordNet's, which is permissive", credit: Princeton University}
  - {name: LibreOffice's messages, licence: MPL-2.0, credit: "The Document Foundation and its Amharic translators, as in Debian's libreoffice-l10n-am"}
  - {name: Amharic tweets, licence: none stated, credit: "Ayele et al. 2023; the labels are model-labelled"}
  - {name: Amharic questions and comments, licence: none stated, credit: "University of Hamburg, Language Technology; the labels are model-labelled"}
  - {name: Recent BBC Amharic news, licence: "none stated; the BBC's text", credit: "BBC; collected by AbelXKassahun; the labels are model-labelled"}
  - {name: Amharic Wikipedia of 2015, licence: CC BY-SA, credit: "Wikipedia's contributors; collected by dennis-sell; the labels are model-labelled"}
  - {name: Office documents, licence: Apache-2.0, credit: model-written and model-labelled}
  - {name: Invented stories, licence: Apache-2.0, credit: model-written and model-labelled}
