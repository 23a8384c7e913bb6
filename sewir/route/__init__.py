"""Gives each run of text to the pack that can read it, and refuses languages that none can."""
