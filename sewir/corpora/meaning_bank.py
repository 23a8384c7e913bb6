"""The reader for the Groningen Meaning Bank's XML, in which each file is a document."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from sewir.corpora.files import format_suffix, read_text
from sewir.corpora.labels import CorpusEntry, entry_from_tags, is_tag
from sewir.errors import InputError

_SENTENCE_NUMBER = re.compile(r"i([0-9]+)[0-9]{3}")  # i2013 is the 13th token of the second sentence


def read_meaning_bank(path: Path) -> list[CorpusEntry]:
    """Read the sentences of one XML file, or of all those below a folder."""
    entries = []
    for document, file in enumerate(corpus_files(path)):
        within = "" if file == path else f"{file.relative_to(path).as_posix()}, "
        for number, tokens in enumerate(_sentences(_parse(file)), 1):
            words, tags = zip(*(_word_and_tag(token, f"{file}, sentence {number}") for token in tokens), strict=True)
            entries.append(entry_from_tags(words, tags, f"{within}sentence {number}", document))
    if not entries:
        raise InputError(f"{path}: expected the Groningen Meaning Bank's XML, with `tagtoken` elements")
    return entries


def corpus_files(path: Path) -> list[Path]:
    """Return the XML files below a folder, or the path itself if it is a file."""
    return sorted(filter(_is_xml, path.rglob("*"))) if path.is_dir() else [path]


def _is_xml(path: Path) -> bool:
    return format_suffix(path) == ".xml" and not path.name.startswith(".") and path.is_file()


def _parse(path: Path) -> Element:
    """Parse a file without opening its DTD. XML entities are refused: one could read a file or fill the memory."""

    def refuse_entity(*_: object) -> NoReturn:
        raise InputError(f"{path}, line {parser.CurrentLineNumber}: entities other than XML's own are not read")

    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    try:
        parser.Parse(read_text(path).lstrip(), True)
    except expat.ExpatError as error:
        raise InputError(f"{path}, line {error.lineno}: not XML: {expat.ErrorString(error.code)}") from None
    return builder.close()


def _sentences(root: Element) -> Iterator[list[Element]]:
    for parent in root.iter():
        for _, tokens in groupby(parent.findall("tagtoken"), key=_sentence_number):
            yield list(tokens)


def _sentence_number(token: Element) -> str | None:
    match = _SENTENCE_NUMBER.fullmatch(token.get("xml:id") or token.get("id", ""))
    return match[1] if match else None


def _word_and_tag(token: Element, where: str) -> tuple[str, str]:
    values = {tag.get("type"): (tag.text or "").strip() for tag in token.iter("tag")}
    word, tag = values.get("tok"), values.get("namex")
    if not (word and tag):
        raise InputError(f'{where}: expected each `tagtoken` to have a `tag` of type="tok" and one of type="namex"')
    return word, tag if is_tag(tag) else tag.partition("-")[0]  # per-tit, per-giv and per-fam make one name
