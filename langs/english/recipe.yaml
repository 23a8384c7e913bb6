# Files are named from the corpus folder, or from the pack's after `pack:`. See docs/training.md.
format: 1

vectors:
  texts: [raw/*.txt.xz, people/leads.jsonl, "*/train.conll", tab/train.json, wiki-bios/train.json]
  dimensions: 128
  subwords: [3, 5]
  buckets: 70000
  least_count: 8
  epochs: 7

dictionary:
  words: [debian/words.txt]

tagger:
  types: [PERSON, LOCATION, ORGANIZATION, DATE_TIME, NRP]
  epochs: 23
  batch_tokens: 2000
  learning_rate: 0.004
  lesson_share: 0.5
  word_units: 160
  units: 128
  dropout: 0.25
  corpora:
    - file: conll2003/train.conll
      tags: {PER: PERSON, LOC: LOCATION, ORG: ORGANIZATION}
      untagged: [DATE_TIME, NRP]
      held_out: 0.04
    # Its tags are mostly automatic: `gpe` mixes nationalities with countries, and `per` takes in titles.
    - file: gmb/train.conll
      tags: {tim: [DATE_TIME], gpe: [NRP, LOCATION], geo: [LOCATION, ORGANIZATION, PERSON, O], per: [PERSON, LOCATION, ORGANIZATION, O]}
      share: 0.06
    - file: tab/train.json
      tags: {PERSON: PERSON, LOC: [LOCATION, O], DATETIME: DATE_TIME, DEM: [NRP, O], CODE: O, QUANTITY: O, ORG: [ORGANIZATION, LOCATION, NRP, O]}
      untagged: [LOCATION, ORGANIZATION]
      share: 0.25
    - file: wiki-bios/train.json
      tags: {PERSON: [PERSON, O], LOC: [LOCATION, O], DATETIME: DATE_TIME, DEM: [NRP, LOCATION, ORGANIZATION, O]}
      untagged: [PERSON, LOCATION, ORGANIZATION, NRP]
      share: 0.4
    - file: uner-ewt/train.conll
      tags: {PER: PERSON, LOC: LOCATION, ORG: ORGANIZATION}
      untagged: [DATE_TIME, NRP]
      held_out: 0.2
      share: 0.4
    - file: wikigold/train.conll
      tags: {PER: PERSON, LOC: LOCATION, ORG: ORGANIZATION, MISC: [NRP, O]}
      untagged: [DATE_TIME]
      held_out: 0.2
      share: 0.7
    # It tags @handles as names.
    - file: btc/train.conll
      tags: {LOC: [LOCATION, O]}
      untagged: [DATE_TIME, NRP, PERSON, ORGANIZATION]
      share: 0.25
    - file: wnut17/train.conll
      tags: {person: PERSON, location: LOCATION, corporation: ORGANIZATION}
      untagged: [DATE_TIME, NRP]
      held_out: 0.25
      share: 0.4
    # It tags "Lender" and "Borrower" as persons.
    - file: sec-filings/train.conll
      tags: {LOC: [LOCATION, O], ORG: ORGANIZATION}
      untagged: [DATE_TIME, NRP, LOCATION, ORGANIZATION]
      share: 0.3
    - file: pack:training/office.txt
      kind: marked
      tags: &office {PERSON: PERSON, LOC: LOCATION, ORG: [ORGANIZATION, LOCATION], DATETIME: DATE_TIME, DEM: [NRP, O], CODE: O, ADDRESS: [LOCATION, ORGANIZATION, O]}
      untagged: [DATE_TIME, NRP]
      held_out: 0.12
      swap: 0.6
      share: 2.5
    # Its words in Latin letters, as this pack reads them amid Amharic.
    - {file: "pack:../amharic/training/office.txt", kind: marked, tags: *office, untagged: [DATE_TIME, NRP], held_out: 0.12, swap: 0.6, share: 2.5}
    - file: pack:training/mined-persons.tsv
      texts: [debian/packages.txt, raw/wikipedia.txt.xz, raw/un-debates.txt.xz]
      partly: true
      tags: {PERSON: PERSON}
      untagged: [DATE_TIME, NRP, LOCATION, ORGANIZATION]
      held_out: 0.1
      share: 0.5
    - {file: debian/interface.txt, kind: plain, tags: {}, untagged: [DATE_TIME, NRP, LOCATION, ORGANIZATION], share: 0.15}
  templates:
    file: pack:training/entities.txt
    tags: {PERSON: PERSON, LOCATION: LOCATION, ORGANIZATION: ORGANIZATION, DATE_TIME: DATE_TIME, NRP: NRP}
    share: 5
  augment:
    swap: 0.25
    mingle: 0.08
    cells: 0.1
    names:
      - {file: ../amharic/gazetteers/given-names-latin.tsv, weight: 1}
      - {file: "pack:training/regional-names.tsv", weight: 0.7}
      - {file: people/pantheon.tsv, weight: 1.2}
      # Many villages and people share a name, so that the list of places must not rule out a person.
      - {file: ../amharic/gazetteers/places-latin.tsv, weight: 0.3}
    word_names: 0.1
    places:
      - {file: ../amharic/gazetteers/places-latin.tsv, weight: 0.4}
    things:
      - {file: debian/things.txt, weight: 2}
      - {file: debian/words.txt, weight: 0.7}
    lower_case: 0.08
    upper_case: 0.05
    title_case: 0.05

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
    texts: [gmb/train.conll, tab/train.json, people/leads.jsonl, raw/echr.txt.xz, raw/bbc-news.txt.xz, wiki-bios/train.json, uner-ewt/train.conll]
  templates: pack:training/sensitivity.tsv
  sensitive_from: 0.35
  template_share: 3
  lesson_share: 1
  lessons:
    texts: [raw/echr.txt.xz, gmb/train.conll, raw/bbc-news.txt.xz, people/leads.jsonl, raw/wikipedia.txt.xz]
    shares: {raw/echr.txt.xz: 2.5, gmb/train.conll: 1.5, raw/bbc-news.txt.xz: 1.5}
    words: 1200000
    choice: 2.5
    teacher:
      base: {name: intfloat/e5-small-v2, revision: ffb93f3bd4047442299a41ebb6fa998a38507c52}
      weight: 1
      epochs: 2
      learning_rate: 0.00012
      bfloat16: true

identifiers:
  types: [PERSON, CODE, LOCATION, ORGANIZATION, DEMOGRAPHIC, DATE_TIME, QUANTITY, OTHER]
  class_weights: {DEMOGRAPHIC: 2, QUANTITY: 1.5, OTHER: 2}
  from_tagger: true
  epochs: 8
  batch_tokens: 1000
  learning_rate: 0.003
  word_units: 160
  units: 128
  corpora:
    - file: tab/train.json
      tags: &eight {PERSON: PERSON, CODE: CODE, LOC: LOCATION, ORG: ORGANIZATION, DEM: DEMOGRAPHIC, DATETIME: DATE_TIME, QUANTITY: QUANTITY, MISC: OTHER}
    - {file: wiki-bios/train.json, tags: *eight, share: 2}
    - {file: "pack:training/identifiers.txt", tags: *eight, share: 3}

stories:
  corpora: ["pack:training/stories.txt"]
  stand_off:
    file: pack:training/stories-standoff.tsv
    texts: [raw/bbc-news.txt.xz]
  held_out: 0.1
  epochs: 28

lessons:
  texts: [raw/bbc-news.txt.xz, raw/echr.txt.xz, raw/wikipedia.txt.xz, people/leads.jsonl, gmb/train.conll, btc/train.conll, wnut17/train.conll, pii/kiji-train.json]
  shares: {raw/bbc-news.txt.xz: 4, gmb/train.conll: 2, raw/wikipedia.txt.xz: 1.5, btc/train.conll: 0.3, wnut17/train.conll: 0.3, pii/kiji-train.json: 0.5}
  words: 380000
  choice: 4
  verbs_of_saying: said, says, told, added, replied, explained, testified, argued

best:
  voters:
    - family: pretrained
      base: {name: FacebookAI/roberta-base, revision: e2da8e2f811d1448a5b465c236feacd80ffbac7b}
      weight: 1
      epochs: 3
      batch_tokens: 512
      learning_rate: 0.001
      bfloat16: true
      shares:
        conll2003/train.conll: 0.3
        gmb/train.conll: 0.004
        tab/train.json: 0.02
        wiki-bios/train.json: 0.03
        uner-ewt/train.conll: 0.03
        wikigold/train.conll: 0.05
        btc/train.conll: 0.02
        wnut17/train.conll: 0.04
        sec-filings/train.conll: 0.02
        pack:training/office.txt: 0.6
        pack:../amharic/training/office.txt: 0.6
        pack:training/mined-persons.tsv: 0.1
        debian/interface.txt: 0.02
        pack:training/entities.txt: 0.25

calibration:
  entities:
    - file: conll2003/dev.conll
      tags: {PER: PERSON, LOC: LOCATION, ORG: ORGANIZATION}
      untagged: [DATE_TIME, NRP]
  sentences: [sensitivity/dev.jsonl]

dev: [conll2003/dev.conll, sensitivity/dev.jsonl]

credits:
  - {name: CoNLL-2003, licence: "Reuters text, research use only", credit: Tjong Kim Sang and De Meulder 2003}
  - {name: Groningen Meaning Bank, licence: "public-domain texts; the table is ODbL", credit: "Bos, Basile, Evang, Venhuizen and Bjerva 2017; Abhinav Walia"}
  - {name: Text Anonymization Benchmark, licence: "MIT; 16 texts come from a CC BY-NC 4.0 copy", credit: "Pilán, Lison, Øvrelid, Papadopoulou, Sánchez and Batet 2022, and their annotators"}
  - {name: Annotated Wikipedia biographies, licence: "the text is CC BY-SA; none stated for the labels", credit: "Papadopoulou, Lison, Øvrelid and Pilán 2022; Olstad et al. 2023; their annotators"}
  - {name: Universal NER (English Web Treebank), licence: CC BY-SA 4.0, credit: "Mayhew et al. 2024; Silveira et al. 2014"}
  - {name: WikiGold, licence: CC BY 4.0, credit: Balasuriya et al. 2009}
  - {name: Broad Twitter Corpus, licence: CC BY 4.0, credit: "Derczynski, Bontcheva and Roberts 2016"}
  - {name: WNUT 17, licence: CC BY 4.0, credit: Derczynski et al. 2017}
  - {name: SEC filings (FIN5), licence: CC BY 3.0, credit: "Salinas Alvarado, Verspoor and Baldwin 2015"}
  - {name: Sensitive sentences, licence: "as the judgments, biographies and news that they come from", credit: model-labelled}
  - {name: Wikipedia biographies and leads, licence: CC BY-SA, credit: "Wikipedia's contributors; DBpedia; Yang, Zhu and Gurevych 2024"}
  - {name: UN General Debate Corpus, licence: CC0, credit: "Jankin, Baturo and Dasandi"}
  - {name: Judgments of the European Court of Human Rights, licence: "Apache-2.0 (the collection); © ECHR-CEDH", credit: Habernal et al. 2023}
  - {name: BBC News, licence: "© BBC, non-commercial research only", credit: Greene and Cunningham 2006}
  - {name: Pantheon, licence: CC BY-SA 4.0, credit: "Yu, Ronen, Hu, Lu and Hidalgo 2016"}
  - {name: Ethiopian names in Latin letters, licence: none stated, credit: dKibru}
  - {name: Ethiopian administrative divisions, licence: CC BY 4.0, credit: Open Admin Data}
  - {name: WordNet 3.0, licence: "WordNet's, which is permissive", credit: Princeton University}
  - {name: SCOWL, licence: "SCOWL's, which is permissive", credit: "Kevin Atkinson and the authors of its lists, as in Debian's wamerican-insane and wbritish-insane"}
  - {name: LibreOffice's messages, licence: MPL-2.0, credit: "The Document Foundation and its Amharic translators, as in Debian's libreoffice-l10n-am"}
  - {name: Descriptions of Debian's packages, licence: each package's own, credit: "Debian's maintainers; the labels are model-labelled"}
  - {name: "E5-small-v2, the detector's teacher", licence: MIT, credit: Wang et al. 2022}
  - {name: Office documents, licence: Apache-2.0, credit: model-written and model-labelled}
  - {name: Invented stories, licence: Apache-2.0, credit: model-written and model-labelled}
