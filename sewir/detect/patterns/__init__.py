"""Finds values by their shape, label and checksum. The rest of the engine calls `detector.py` and `codes.py`.

`schema.py` reads the patterns from YAML, and `expressions.py` turns them into regular expressions. For each batch,
`scan.py` finds the cue words and numbers once, and `matcher.py` runs only the patterns that these call for.
"""
