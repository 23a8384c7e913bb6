"""Reads files as people save them, and writes them back the same way.

Each format has a module or package with a function `read`, which returns a `source.Source`. `kinds` lists the
formats, and `registry` chooses among them.
"""
