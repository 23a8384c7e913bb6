# The three families of tagger on the same 5,000 sentences of the Groningen Meaning Bank, with its eight classes.
extends: ../recipe.yaml

tagger:
  types: [LOCATION, ORGANIZATION, PERSON, NRP, DATE_TIME, ARTIFACT, EVENT, NATURAL_PHENOMENON]
  epochs: 10
  batch_tokens: 800
  learning_rate: 0.003
  units: 160
  dropout: 0.4
  corpora:
    - file: gmb/train.conll
      tags: {geo: LOCATION, org: ORGANIZATION, per: PERSON, gpe: NRP, tim: DATE_TIME, art: ARTIFACT, eve: EVENT, nat: NATURAL_PHENOMENON}
      sentences: 5000
      as_labelled: true
  templates: {share: 0}
  augment: {things: [], swap: 0, mingle: 0, cells: 0, lower_case: 0, upper_case: 0, title_case: 0, line_breaks: 0}

# A pack needs everyday words and a detector, but they are not what this recipe is about.
vectors: {texts: [gmb/train.conll]}
sensitivity: {lessons: none, epochs: 1, stand_off: none, templates: none}

dictionary: none
identifiers: none
stories: none
lessons: none

best:
  voters:
    - {family: transformer, epochs: 10, word_units: 160, units: 160, learning_rate: 0.002}
    - family: pretrained
      base: {name: FacebookAI/roberta-base, revision: e2da8e2f811d1448a5b465c236feacd80ffbac7b}
      epochs: 4
      batch_tokens: 1024
      learning_rate: 0.001

calibration: {entities: []}
dev: [gmb/dev.conll]
