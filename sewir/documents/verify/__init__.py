"""Reads a result back and searches it for the values that were hidden.

`check` has the checks of a release, `survivors` the search, and `reader` the parsers, which are not those of `formats`.
"""
