import pytest

from sewir import Anonymizer
from sewir.documents.release.audit import PlaceholderFilter
from sewir.documents.release.releaser import Releaser
from sewir.structure.layout import Layout, Segment


@pytest.mark.parametrize(("read", "is_misread"), [("መለያ ቁየር", True), ("አልማዝ ከበደ", False)])
def test_a_placeholder_that_ocr_misreads_in_a_cell_is_no_name(read, is_misread):
    layout = Layout([Segment(read, "page 1, table 1, row 2, column 1")])
    edits = Anonymizer().anonymize(read, known=[read]).edits
    look = PlaceholderFilter(Releaser(Anonymizer().pipeline))
    assert bool(look.misread(layout, edits, {"page 1": "1 [መለያ ቁጥር-1]"})) is is_misread
