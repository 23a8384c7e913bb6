# Files are named from the corpus folder, or from the pack's after `pack:`. See docs/training.md.
format: 1

vectors:
  texts: [raw/*.txt.xz, legal/cassation-volumes.jsonl.xz, "*/train.conll", court/train.json]
  subwords: [2, 5]
  buckets: 100000
  epochs: 8

tagger:
  types: [PERSON, LOCATION, ORGANIZATION, DATE_TIME]
  epochs: 16
  word_units: 160
  units: 160
  corpora:
    - file: masakhaner/train.conll
      tags: {PER: PERSON, LOC: LOCATION, ORG: ORGANIZATION, DATE: DATE_TIME}
      share: 2
    - file: anec/train.conll
      tags: {PERSON: PERSON, LOCATION: [LOCATION, O], ORGANIZATION: [ORGANIZATION, O]}
      untagged: [DATE_TIME, LOCATION, ORGANIZATION]
      share: 0.7
    - file: nmsu-say/train.conll
      tags: {PER: PERSON, LOC: LOCATION, ORG: [ORGANIZATION, LOCATION, O], TIME: [DATE_TIME, O], TTL: O}
      untagged: [DATE_TIME, LOCATION, ORGANIZATION]
      share: 0.8
    - file: court/train.json
      tags: {PERSON: PERSON, ORG: ORGANIZATION, LOC: [LOCATION, O], DATETIME: [DATE_TIME, O], CODE: O, QUANTITY: O, DEM: O, MISC: O}
      untagged: [DATE_TIME]
  templates:
    file: pack:training/entities.txt
    tags: {PERSON: PERSON, LOCATION: LOCATION, ORGANIZATION: ORGANIZATION, DATE_TIME: DATE_TIME}
    untagged: [DATE_TIME]
    share: 5
  augment:
    swap: 0.35
    names:
      - {file: gazetteers/given-names.tsv, weight: 3}
      - {file: "pack:training/regional-names.tsv", weight: 2}
    places:
      - {file: gazetteers/places.tsv}
    damage: 0.05
    damaged_letters: [ሉሊላሌልሎዱዲዳዴድዶፉፊፋፌፍ, ለሉሊላሌልደዱዲዳዴድፈፉፊፋፌ]

sensitivity:
  categories: health, ethnicity, religion, politics, criminal, sex_life, finance, family, contact
  epochs: 12
  word_units: 96
  units: 64
  corpora: [sensitivity/train.jsonl]
  stand_off:
    file: pack:training/sensitivity-standoff.tsv
    texts: [raw/enh.txt.xz, raw/masakhane-news.txt.xz, raw/topic-news.txt.xz]
  templates: pack:training/sensitivity.tsv
  template_share: 3
