"""Reads a result back and searches it for what should be gone."""
