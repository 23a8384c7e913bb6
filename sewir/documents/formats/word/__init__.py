"""Reads Word documents: the body, then notes, headers, footers and comments, and then the rest."""

from typing import BinaryIO

from sewir.documents.formats.office.drawings import clear_sources
from sewir.documents.formats.office.file import OfficeFile
from sewir.documents.formats.source import ReadOptions
from sewir.documents.formats.word.fields import BookmarkNames, read_fields
from sewir.documents.formats.word.fonts import WordFonts
from sewir.documents.formats.word.markup import W
from sewir.documents.formats.word.metadata import (
    ReviewerNames,
    clear_metadata,
    clear_settings,
    read_labels,
    read_style_names,
)
from sewir.documents.formats.word.paragraphs import read_paragraphs
from sewir.errors import InputError

_STORIES = {
    "officedocument": "body",
    "footnotes": "footnotes",
    "endnotes": "endnotes",
    "header": "header",
    "footer": "footer",
    "comments": "comments",
}
_FORMATTING = {"styles", "numbering", "settings", "fonttable", "commentsextended"}
_UNNEEDED = ("styleswitheffects", "websettings", "commentsids", "commentsextensible", "intelligence")


def read(stream: BinaryIO, options: ReadOptions) -> OfficeFile:
    """Read a DOCX file."""
    file = OfficeFile(stream, options)
    package, texts = file.package, file.texts
    if package.main.root.tag != f"{W}document":
        raise InputError(f"{options.name} is an Office file, but no Word document: give it the suffix of its format")
    package.drop(*package.parts(*_UNNEEDED))
    file.keep_only({*_STORIES, *_FORMATTING})
    for settings in package.parts("settings"):
        clear_settings(settings.root)
    reviewers, bookmarks = ReviewerNames(), BookmarkNames()
    own_parts = package.parts(*_STORIES, *_FORMATTING)
    for part in own_parts:
        clear_metadata(part.root, reviewers)
        for link in part.relationships.values():
            if link.address.startswith("#"):
                link.address = f"#{bookmarks.renamed(link.address[1:])}"
    fonts = WordFonts(package, options)
    for kind in (*_STORIES, *sorted(_FORMATTING)):
        place = _STORIES.get(kind, kind)
        for root in (part.root for part in own_parts if part.kind == kind):
            read_fields(root, bookmarks, texts, place)
            read_paragraphs(root, fonts, texts, place, is_shown=kind in _STORIES and kind != "comments")
            read_labels(root, texts, place)
    fonts.refuse_unlisted()
    read_style_names(package.parts("styles"), own_parts, texts)
    for name in reviewers:
        texts.person(name, "reviewers")
    for chart in package.parts("chart", "chartex"):
        clear_sources(chart.root, texts)
    file.read_shared()
    return file
