# Three seeds of one BiLSTM with their last three epochs, and a Transformer: what benchmarks/voting.py compares.
# They learn from news alone and have no teacher. Train with `--part tagger --part best`.
extends: ../recipe.yaml

tagger:
  epochs: 8
  batch_tokens: 800
  learning_rate: 0.003
  word_units: 128
  units: 128
  dropout: 0.4
  corpora:
    - file: masakhaner/train.conll
      tags: {PER: PERSON, LOC: LOCATION, ORG: ORGANIZATION, DATE: DATE_TIME}
      share: 3
    - file: anec/train.conll
      tags: {PERSON: PERSON, LOCATION: [LOCATION, O], ORGANIZATION: [ORGANIZATION, O]}
      untagged: [DATE_TIME, LOCATION, ORGANIZATION]
      share: 0.4
  templates: {share: 1}
  augment: {things: [], word_names: 0, cells: 0, interleave: 0}

dictionary: none
identifiers: none
stories: none
lessons: none

best:
  voters:
    - {family: bilstm, epochs: 8, word_units: 128, units: 128, snapshots: 3}
    - {family: bilstm, epochs: 8, word_units: 128, units: 128, snapshots: 3}
    - {family: bilstm, epochs: 8, word_units: 128, units: 128, snapshots: 3}
    - {family: transformer, epochs: 8, word_units: 128, units: 128, learning_rate: 0.002}
