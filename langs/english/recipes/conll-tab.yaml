# The tagger of tab.yaml, with CoNLL-2003 beside the benchmark.
extends: tab.yaml

tagger:
  corpora:
    - file: tab/train.json
      tags: {PERSON: PERSON, CODE: CODE, LOC: LOCATION, ORG: ORGANIZATION, DEM: DEMOGRAPHIC, DATETIME: DATE_TIME, QUANTITY: QUANTITY, MISC: OTHER}
      as_labelled: true
    - file: conll2003/train.conll
      tags: {PER: PERSON, LOC: LOCATION, ORG: ORGANIZATION, MISC: [DEMOGRAPHIC, OTHER, O]}
      untagged: [CODE, DEMOGRAPHIC, DATE_TIME, QUANTITY, OTHER]
      share: 0.5
