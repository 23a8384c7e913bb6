"""Markdown. Outside the edits, the output is the input byte for byte."""

from typing import BinaryIO

from sewir.documents.formats.markdown.blocks import add_markdown
from sewir.documents.formats.markup.contents import Contents
from sewir.documents.formats.markup.draft import Draft, DraftFile
from sewir.documents.formats.source import ReadOptions
from sewir.documents.formats.text import read_stream


def read(stream: BinaryIO, options: ReadOptions) -> DraftFile:
    file = read_stream(stream, options.name)
    line_end = "\n" if "\n" in file.text else "\r"
    draft = Draft(file.text.replace(line_end, "\n"), Contents(options))
    add_markdown(draft)
    return DraftFile(draft, lambda text: file.encode(text.replace("\n", line_end)))
