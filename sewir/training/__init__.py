"""Builds a pack's models from a recipe. Needs the `train` extra; nothing that anonymizes imports it."""
