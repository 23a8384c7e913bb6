"""Finds and loads language packs."""
