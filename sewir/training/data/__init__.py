"""Training examples, made from corpora. Nothing here imports a training library."""
