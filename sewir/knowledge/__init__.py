"""Indexes what is known about persons, and hides the terms of a text that would single one of them out."""
