# A tagger that learns only what k-anonymity hid in biographies. benchmarks/distant_supervision.py writes its corpus.
extends: tab.yaml

tagger:
  types: [PERSON, OTHER]
  class_weights: {DEMOGRAPHIC: none, QUANTITY: none, OTHER: 2}
  epochs: 4
  corpora: [{file: "pack:training/distant.json", tags: {PERSON: PERSON, MISC: OTHER}}]
