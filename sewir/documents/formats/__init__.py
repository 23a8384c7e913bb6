"""Reads files as people save them, and writes them back the same way."""
