# The BiLSTM on all of the Groningen Meaning Bank, with its eight classes.
extends: ../recipe.yaml

tagger:
  types: [LOCATION, ORGANIZATION, PERSON, NRP, DATE_TIME, ARTIFACT, EVENT, NATURAL_PHENOMENON]
  epochs: 5
  batch_tokens: 1200
  learning_rate: 0.003
  units: 160
  dropout: 0.25
  corpora:
    - file: gmb/train.conll
      tags: {geo: LOCATION, org: ORGANIZATION, per: PERSON, gpe: NRP, tim: DATE_TIME, art: ARTIFACT, eve: EVENT, nat: NATURAL_PHENOMENON}
      as_labelled: true
  templates: {share: 0}
  augment: {things: [], swap: 0, mingle: 0, cells: 0, lower_case: 0, upper_case: 0, title_case: 0, line_breaks: 0}

# A pack needs a detector, but it is not what this recipe is about.
sensitivity: {lessons: none, epochs: 1}
dictionary: none
identifiers: none
stories: none
lessons: none
best: {voters: []}
calibration: {entities: []}
dev: [gmb/dev.conll]
