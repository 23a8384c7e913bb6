# A plain tagger for the Text Anonymization Benchmark's eight types, from that corpus alone.
# Train with `--part tagger --part sensitivity --part best`.
extends: ../recipe.yaml

tagger:
  types: [PERSON, CODE, LOCATION, ORGANIZATION, DEMOGRAPHIC, DATE_TIME, QUANTITY, OTHER]
  class_weights: {DEMOGRAPHIC: 2, QUANTITY: 1.5, OTHER: 2}
  epochs: 6
  batch_tokens: 600
  learning_rate: 0.004
  word_units: 96
  units: 64
  corpora:
    - file: tab/train.json
      tags: {PERSON: PERSON, CODE: CODE, LOC: LOCATION, ORG: ORGANIZATION, DEM: DEMOGRAPHIC, DATETIME: DATE_TIME, QUANTITY: QUANTITY, MISC: OTHER}
      as_labelled: true
  templates: none
  augment: {things: [], swap: 0, mingle: 0, cells: 0, lower_case: 0, upper_case: 0, title_case: 0, line_breaks: 0}

# A pack needs everyday words and a detector, but they are not what this recipe is about.
vectors: {texts: [wikigold/train.conll, uner-ewt/train.conll]}
sensitivity: {lessons: none, epochs: 1, stand_off: none, templates: none}
dictionary: none
identifiers: none
stories: none
lessons: none
best: {voters: []}
calibration: {entities: []}
dev: []
