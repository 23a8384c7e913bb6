"""Language packs: one folder of YAML, word lists and models for each language."""
