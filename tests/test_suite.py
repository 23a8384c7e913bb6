"""`make test` and `make test-heavy` together run every test."""

import ast
from pathlib import Path

HEAVY = "pytest.mark.heavy"


def unmarked_skips(source):
    """The lines with an `importorskip` that neither its test nor its module marks as heavy."""
    statements = ast.parse(source).body
    if any(ast.unparse(node).startswith("pytestmark") and HEAVY in ast.unparse(node) for node in statements):
        return []
    unmarked = (node for node in statements if HEAVY not in map(ast.unparse, getattr(node, "decorator_list", ())))
    return [node.lineno for top in unmarked for node in ast.walk(top) if getattr(node, "attr", "") == "importorskip"]


def test_only_heavy_tests_skip_for_want_of_a_library():
    """A light test that did would be skipped by `make test`, and deselected by `make test-heavy`."""
    assert unmarked_skips("def test():\n    pytest.importorskip('torch')") == [2]
    files = Path(__file__).parent.rglob("*.py")
    assert [f"{file}:{line}" for file in files for line in unmarked_skips(file.read_text("utf-8"))] == []
