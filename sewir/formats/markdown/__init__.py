"""Markdown. Outside the edits, the output is the input byte for byte."""

from typing import BinaryIO

from sewir.formats.markdown.blocks import add_markdown
from sewir.formats.markup.contents import Contents
from sewir.formats.markup.draft import Draft, DraftFile
from sewir.formats.source import Reading
from sewir.formats.text import read_stream


def read(stream: BinaryIO, reading: Reading) -> DraftFile:
    file = read_stream(stream, reading.name)
    line_end = "\n" if "\n" in file.text else "\r"
    draft = Draft(file.text.replace(line_end, "\n"), Contents(reading))
    add_markdown(draft)
    return DraftFile(draft, lambda text: file.encode(text.replace("\n", line_end)))
