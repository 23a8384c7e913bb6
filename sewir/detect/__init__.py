"""Finds mentions: by pattern, by list and by the tagger."""
