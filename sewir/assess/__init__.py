"""Judges what a document tells: sensitive sentences, identifiers, confidential words, and the law that it cites."""
