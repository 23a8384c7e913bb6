"""Judges which sentences are sensitive."""
