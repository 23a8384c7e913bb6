# Files are named from the corpus folder, or from the pack's after `pack:`. See docs/training.md.
format: 1

vectors:
  texts: [raw/*.txt.xz, people/leads.jsonl, "*/train.conll", tab/train.json, wiki-bios/train.json]
  dimensions: 128
  subwords: [3, 5]
  buckets: 70000
  least_count: 8
  epochs: 7

tagger:
  types: [PERSON, LOCATION, ORGANIZATION, DATE_TIME, NRP]
  epochs: 14
  batch_tokens: 1200
  word_units: 160
  units: 160
  dropout: 0.35
  corpora:
    - file: conll2003/train.conll
      tags: {PER: PERSON, LOC: LOCATION, ORG: ORGANIZATION}
      untagged: [DATE_TIME, NRP]
    # Its tags are mostly automatic: `gpe` mixes nationalities with countries, and `per` takes in titles.
    - file: gmb/train.conll
      tags: {tim: [DATE_TIME], gpe: [NRP, LOCATION], geo: [LOCATION, ORGANIZATION, PERSON, O], per: [PERSON, LOCATION, ORGANIZATION, O]}
      share: 0.1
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
      share: 0.4
    - file: wikigold/train.conll
      tags: {PER: PERSON, LOC: LOCATION, ORG: ORGANIZATION, MISC: [NRP, O]}
      untagged: [DATE_TIME]
      share: 0.7
    # It tags @handles as names.
    - file: btc/train.conll
      tags: {LOC: [LOCATION, O]}
      untagged: [DATE_TIME, NRP, PERSON, ORGANIZATION]
      share: 0.25
    - file: wnut17/train.conll
      tags: {person: PERSON, location: LOCATION, corporation: ORGANIZATION}
      untagged: [DATE_TIME, NRP]
      share: 0.4
    # It tags "Lender" and "Borrower" as persons.
    - file: sec-filings/train.conll
      tags: {LOC: [LOCATION, O], ORG: ORGANIZATION}
      untagged: [DATE_TIME, NRP, LOCATION, ORGANIZATION]
      share: 0.3
  templates:
    file: pack:training/entities.txt
    tags: {PERSON: PERSON, LOCATION: LOCATION, ORGANIZATION: ORGANIZATION, DATE_TIME: DATE_TIME, NRP: NRP}
    share: 6
  augment:
    swap: 0.25
    names:
      - {file: ../amharic/gazetteers/given-names-latin.tsv, weight: 1}
      - {file: "pack:training/regional-names.tsv", weight: 0.5}
      - {file: people/pantheon.tsv, weight: 1}
    places:
      - {file: ../amharic/gazetteers/places-latin.tsv, weight: 0.7}
    lower_case: 0.08
    upper_case: 0.05

sensitivity:
  categories: health, ethnicity, religion, politics, criminal, sex_life, finance, family, contact
  epochs: 12
  word_units: 96
  units: 64
  corpora: [sensitivity/train.jsonl]
  stand_off:
    file: pack:training/sensitivity-standoff.tsv
    texts: [gmb/train.conll, tab/train.json, people/leads.jsonl]
  templates: pack:training/sensitivity.tsv
  template_share: 2
