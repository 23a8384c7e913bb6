"""Reads a document's parts in the order in which a person would."""

from typing import BinaryIO

from sewir.documents.formats.office.drawings import clear_sources
from sewir.documents.formats.office.file import OfficeFile
from sewir.documents.formats.source import ReadOptions
from sewir.documents.formats.word.fields import Bookmarks, read_fields
from sewir.documents.formats.word.fonts import Fonts
from sewir.documents.formats.word.markup import W
from sewir.documents.formats.word.metadata import Reviewers, clear_settings, clear_traces, read_labels, read_style_names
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
_LOOKS = {"styles", "numbering", "settings", "fonttable", "commentsextended"}
_NEEDLESS = ("styleswitheffects", "websettings", "commentsids", "commentsextensible", "intelligence")


def read(stream: BinaryIO, options: ReadOptions) -> OfficeFile:
    file = OfficeFile(stream, options)
    package, texts = file.package, file.texts
    if package.main.root.tag != f"{W}document":
        raise InputError(f"{options.name} is an Office file, but no Word document: give it the suffix of its format")
    package.drop(*package.parts(*_NEEDLESS))
    file.keep_only({*_STORIES, *_LOOKS})
    for settings in package.parts("settings"):
        clear_settings(settings.root)
    reviewers, bookmarks = Reviewers(), Bookmarks()
    own_parts = package.parts(*_STORIES, *_LOOKS)
    for part in own_parts:
        clear_traces(part.root, reviewers)
        for link in (one for one in part.relationships.values() if one.address.startswith("#")):
            link.address = f"#{bookmarks.renamed(link.address[1:])}"
    fonts = Fonts(package, options)
    for kind in (*_STORIES, *sorted(_LOOKS)):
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
