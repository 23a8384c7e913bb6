"""Makes the word vectors and the SentencePiece model that a pack ships. Needs the `train` extra."""
