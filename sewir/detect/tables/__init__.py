"""Detection in tables, where a cell has no sentence around it, so that its header and its column are the evidence.

`headers` reads a header's words, `cells` inspects one cell, and `runs` groups the cells under their headers. `columns`
gives each group a type, with the help of `identifiers` for codes and of `things` for products and places.
"""
