"""Gives each run of text to the pack that can read it, and sets apart what none can."""
