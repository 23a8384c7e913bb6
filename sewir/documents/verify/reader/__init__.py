"""Extracts all text from a file, hidden or not. It is a second opinion, so it shares no parser with `formats`."""
