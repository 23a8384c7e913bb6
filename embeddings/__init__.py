"""The word vectors and the SentencePiece model that a pack ships. Building them needs the `train` extra."""
