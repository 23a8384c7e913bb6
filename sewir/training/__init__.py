"""Training of a pack's models. It needs the `train` extra, and nothing that anonymizes imports it."""
