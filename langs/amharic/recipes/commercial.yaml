# Only corpora whose licences allow commercial use: no MasakhaNER and no BBC. Some are share-alike.
# Each credit says where to get the corpus.
extends: ../recipe.yaml

vectors:
  texts: [raw/enh.txt.xz, raw/ebooks.txt.xz, raw/afrisenti.txt.xz, raw/wikipedia-amqa.txt.xz, legal/cassation-volumes.jsonl.xz, anec/train.conll]
  epochs: 4
  least_count: 15

dictionary: {texts: []}

tagger:
  epochs: 7
  batch_tokens: 800
  learning_rate: 0.003
  word_units: 128
  units: 128
  dropout: 0.35
  corpora:
    - file: anec/train.conll
      tags: {PERSON: PERSON, LOCATION: LOCATION, ORGANIZATION: ORGANIZATION}
      untagged: [DATE_TIME]
      held_out: 0.1
    - file: nmsu-say/train.conll
      tags: {PER: PERSON, LOC: LOCATION, ORG: [ORGANIZATION, LOCATION, O], TIME: DATE_TIME, TTL: O}
      untagged: [LOCATION, ORGANIZATION]
      share: 0.8
    - file: court/train.json
      tags: {PERSON: PERSON, ORG: ORGANIZATION, LOC: [LOCATION, O], DATETIME: DATE_TIME, CODE: O, QUANTITY: O, DEM: O, MISC: O}
      untagged: [DATE_TIME]
    - file: pack:training/court-persons.tsv
      texts: [legal/cassation-volumes.jsonl.xz, legal/gazette.jsonl]
      tags: {PERSON: PERSON}
      untagged: [DATE_TIME, LOCATION, ORGANIZATION]
    - file: pack:training/office.txt
      kind: marked
      tags: {PERSON: PERSON, CODE: O}
      untagged: [DATE_TIME, LOCATION, ORGANIZATION]
      held_out: 0.12
      swap: 0.55
      share: 2
  templates: {share: 3}

sensitivity:
  epochs: 5
  batch_tokens: 800
  word_units: 112
  units: 80
  reads_entities: true
  without_sources: bbc
  stand_off: {texts: [raw/enh.txt.xz, legal/cassation-volumes.jsonl.xz], partly: true}
  sensitive_from: 0.2

identifiers: {word_units: 128}
stories: {stand_off: {texts: [raw/enh.txt.xz], partly: true}}
lessons: none
best: {voters: []}
calibration: {entities: [], sentences: []}
dev: [anec/dev.conll, court/dev.json]

credits:
  - {name: ANEC, licence: GPL-3.0, credit: "Jibril and Tantuğ 2023; github.com/Ebrahimc/ANEC-An-Amharic-Named-Entity-Corpus-"}
  - {name: SAY, licence: CC BY-SA 4.0, credit: "New Mexico State University; split by Yimam et al. 2021; github.com/uhh-lt/ethiopicmodels"}
  - {name: Cassation decisions and laws, licence: "official texts, from an AGPL-3.0 collection", credit: "Federal Supreme Court of Ethiopia; github.com/worldwidelaw/legal-sources; the labels are model-labelled"}
  - {name: Sensitive sentences, licence: as the news and decisions that they come from, credit: model-labelled}
  - {name: Ethiopian News Headlines, licence: CC0, credit: "Ge'ez Frontier Foundation; github.com/geezorg/enh-corpus"}
  - {name: Amharic books, licence: CC BY-SA 4.0, credit: "Ge'ez Frontier Foundation; github.com/geezorg/ebooks"}
  - {name: AfriSenti, licence: CC BY 4.0, credit: "Muhammad et al. 2023; github.com/afrisenti-semeval/afrisent-semeval-2023"}
  - {name: AmQA, licence: "MIT; the text is CC BY-SA", credit: "Abedissa, Usbeck and Assabie; Wikipedia's contributors; github.com/semantic-systems/amharic-qa"}
  - {name: Names and places, licence: CC BY-SA 4.0, credit: "Ge'ez Frontier Foundation, Solomon Gebre Christos, Berhan Ayyalew; Amharic DBpedia; github.com/geezorg/data"}
  - {name: HornMorpho's names and places, licence: GPL-3.0, credit: "Michael Gasser; github.com/hltdi/HornMorpho"}
  - {name: Pantheon, licence: CC BY-SA 4.0, credit: "Yu, Ronen, Hu, Lu and Hidalgo 2016; github.com/arakhsha/famous-people-analysis"}
  - {name: habesha-names, licence: MIT, credit: "Robel Shemeles; github.com/Robel231/habesha-names"}
  - {name: WordNet 3.0, licence: "WordNet's, which is permissive", credit: Princeton University}
  - {name: Office documents, licence: Apache-2.0, credit: model-written and model-labelled}
  - {name: Invented stories, licence: Apache-2.0, credit: model-written and model-labelled}
