"""Refuses a document of which most can't be read."""

import unicodedata
from collections import Counter

from sewir.errors import UnsupportedLanguageError
from sewir.text.doc import Doc

_SHORT_TEXT = 15  # words
_LETTERS_PER_WORD = 6  # for scripts that have no spaces


def refuse_font_noise(doc: Doc) -> None:
    """Raises if most of the document is the noise of an old font."""
    noisy = sum(len(word) for start, end in doc.noise for word in doc.text[start:end].split())
    if noisy and len(words := doc.text.split()) >= _SHORT_TEXT and 2 * noisy > sum(map(len, words)):
        raise UnsupportedLanguageError(
            "most of the document seems to be in a font older than Unicode, or in the wrong encoding, and can't be "
            "read: convert it to Unicode"
        )


def refuse_other_languages(doc: Doc) -> None:
    """Raises if most of the document's words are in languages or scripts that no pack covers."""
    sizes = Counter[str]()
    for tokens, language in doc.foreign:
        sizes[language.name] += sum(map(bool, doc.owners[tokens.start : tokens.stop]))
    readable = len(doc.owners) - doc.owners.count(None) - sizes.total()
    if words := [doc.forms[index] for index in doc.unreadable]:
        script = Counter(unicodedata.name(word[0], "unknown").split()[0] for word in words).most_common(1)[0][0]
        sizes[f"{script.title()} letters"] = max(len(words), sum(map(len, words)) // _LETTERS_PER_WORD)
    if sizes.total() >= _SHORT_TEXT and sizes.total() > readable:
        pack = doc.packs[0]
        raise UnsupportedLanguageError(
            f"the document seems to be in {sizes.most_common(1)[0][0]}, which no pack covers, so names would be "
            f"missed. To read it as {pack.declaration.name} all the same, force the language: --lang {pack.code}, "
            f'or language="{pack.code}"'
        )
