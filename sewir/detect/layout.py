"""What a file's structure says of its text: a field that holds an author, a column of phone numbers."""

from collections.abc import Mapping
from dataclasses import replace

from sewir.detect.detector import Detection
from sewir.detect.mention import Mention, cut_around, overlay
from sewir.formats.layout import Layout
from sewir.route.document import Document


def with_layout(document: Document, detection: Detection, layout: Layout, columns: Mapping[str, str]) -> Detection:
    """`columns` has the type that a policy gives the cells under a header."""
    fields = []
    for index, segment in enumerate(layout.segments):
        if segment.type and (tokens := document.tokens.touching(*map(document.view.offset, layout.span(index)))):
            fields.append(Mention(*document.span(tokens), segment.type, 1, "field"))
    fields = cut_around(fields, detection.placeholders, document.text)
    return replace(detection, mentions=overlay(fields, detection.mentions, document.text)) if fields else detection
