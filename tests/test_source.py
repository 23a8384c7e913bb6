"""Rules for the source code that no linter checks."""

import ast
import re
from collections import defaultdict
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SOURCES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for folder in ("sewir", "api", "embeddings")
    for path in sorted((ROOT / folder).rglob("*.py"))
}

ETHIOPIC = "[\u1200-\u139f\u2d80-\u2ddf\uab00-\uab2f]"
ESCAPED_ETHIOPIC = r"\\u1(?:2[0-9a-f]|3[0-9])[0-9a-f]|0x1(?:2[0-9a-f]|3[0-9])[0-9a-f]\b"
NAMES = "amharic|english|tigr[iae]|oromo|somali|ethiopi[ac]n?|eritrea|ge'?ez|latin|cyrillic|arabic|greek"
CODES = r"""["'](?:am|en|ti|om|amh|eng|tir|orm)(?:\+\w+)*["']|(?-i:["']ET["'])|["'+]251"""
LANGUAGE_SPECIFIC = re.compile(f"{ETHIOPIC}|{ESCAPED_ETHIOPIC}|{NAMES}|{CODES}", re.IGNORECASE)

# Text that only looks like language data, with a pattern for the files in which it may stand.
ALLOWED = {
    "latin-1": "",  # the codec that maps each byte to a character
    "latin_titles": "sewir/(packs|rewrite)/",  # a key of the packs' pseudonyms.yaml
    r"(?<!p\{)\blatin\b": "sewir/documents/(formats/(office/|powerpoint)|verify/reader/markup)",  # DrawingML's font tag
    "arabic": "sewir/documents/formats/word/",  # the switch of a Word field that asks for digits
    '"ET"': "sewir/documents/formats/pdf/",  # the operator that ends a text object
    'lang="en"': "sewir/documents/release/report",  # the report is written in the language of the messages
    'supported_language: str = "en"': "api/presidio/",  # Presidio's default
}


def language_data(name, source):
    """The lines outside docstrings that name a language, a script or a country, or have an Ethiopic character."""
    lines = source.split("\n")
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            lines[node.lineno - 1 : node.end_lineno] = [""] * (node.end_lineno - node.lineno + 1)
    allowed = re.compile("|".join(text for text, files in ALLOWED.items() if re.match(files, name)), re.IGNORECASE)
    return [
        f"{name}:{number}: {line.strip()}"
        for number, line in enumerate(lines, 1)
        if LANGUAGE_SPECIFIC.search(allowed.sub("", line))
    ]


@pytest.mark.parametrize(
    "line",
    [
        "x = 'ሺ'",
        r"x = '\u1362'",
        r"x = r'\p{Latin}'",
        "is_amharic = 1",
        "x = 'amh+eng'",
        "x = '+251'",
        "x = 1  # Ge'ez",
    ],
)
def test_language_data_is_noticed_except_in_docstrings(line):
    source = f'"""An Amharic example:\n\nለአበበ\n"""\n{line}\ndata.decode("latin-1")\n'
    assert language_data("sewir/new.py", source) == [f"sewir/new.py:5: {line}"]


def test_the_engine_has_no_language_data():
    """What differs between languages belongs under langs/, so that a new one needs no code."""
    assert [line for name, source in SOURCES.items() for line in language_data(name, source)] == []


def test_no_public_class_name_is_defined_twice():
    files = defaultdict(list)
    for name, source in SOURCES.items():
        for node in ast.parse(source).body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                files[node.name].append(name)
    assert files["Anonymizer"] == ["sewir/anonymizer.py"]
    assert {name: found for name, found in files.items() if len(found) > 1} == {}
