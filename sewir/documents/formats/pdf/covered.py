"""Finds failed redactions."""

from contextlib import closing
from typing import BinaryIO

from sewir.documents.formats.pdf.pages import layer_and_figures
from sewir.documents.formats.pdf.pdfium import Pages
from sewir.documents.formats.pdf.structure import Structure
from sewir.documents.formats.scans.blocks import blocks_of
from sewir.structure.layout import Segment


def covered_text(stream: BinaryIO, name: str = "the PDF") -> list[Segment]:
    """The text that still lies under dark boxes or redaction annotations, a line at a time."""
    structure, segments = Structure(stream, name), []
    with closing(Pages(structure.stream, name, structure.page_count)) as pages:
        for index in range(structure.page_count):
            layer, _ = layer_and_figures(pages, index, name)
            blocks = blocks_of(one.word for one in layer.words if one.sight == "covered")
            lines = [line for block in blocks for line in block.text.splitlines() if any(map(str.isalnum, line))]
            segments += [Segment(line, f"page {index + 1}", is_shown=False) for line in lines]
    return segments
