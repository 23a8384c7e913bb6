"""Cuts a folded view of the text into tokens and sentences. The text itself never changes."""
