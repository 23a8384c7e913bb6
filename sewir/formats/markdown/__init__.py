"""Markdown. Outside the edits, the output is the input byte for byte."""

from typing import BinaryIO

from sewir.formats.markdown.blocks import add_markdown
from sewir.formats.markup.contents import Contents
from sewir.formats.markup.draft import Draft, DraftFile
from sewir.formats.source import Reading
from sewir.formats.text import read_stream


def read(stream: BinaryIO, reading: Reading) -> DraftFile:
    file = read_stream(stream, reading.name)
    draft = Draft(file.text, Contents(reading))
    add_markdown(draft)
    return DraftFile(draft, file.encode)
