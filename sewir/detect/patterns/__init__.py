"""Finds values by their shape, label and checksum: the YAML patterns, HL7 fields and unlabelled codes."""
