"""Runs the packs' networks and the language identifier."""
