"""Normalizes a view of the text, and splits it into tokens and sentences. The text itself never changes."""
