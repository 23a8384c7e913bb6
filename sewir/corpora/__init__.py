"""Readers for raw text and labelled corpora."""

from sewir.corpora.files import find_files, read_lines, read_names
from sewir.corpora.json_formats import read_sentences
from sewir.corpora.labels import Label, LabelledSentence, LabelledText
from sewir.corpora.readers import read_entities, read_raw

__all__ = [
    "Label",
    "LabelledSentence",
    "LabelledText",
    "find_files",
    "read_entities",
    "read_lines",
    "read_names",
    "read_raw",
    "read_sentences",
]
