"""Reads all that a file holds as someone would who looks hard. It shares no parsing with `formats`, on purpose."""
