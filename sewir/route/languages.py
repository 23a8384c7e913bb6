"""Tells languages that share a script apart by their small words, which a list of names does not have."""

import unicodedata
from collections import Counter
from collections.abc import Set
from itertools import compress, filterfalse, repeat
from operator import is_

from sewir.errors import UnsupportedLanguageError
from sewir.packs.pack import Pack
from sewir.route.document import Document

_SHORT_TEXT = 15  # words
_LETTERS_PER_WORD = 6  # for scripts that have no spaces
_TELLING_WORDS = 3
_TELLING_SHARE = 0.07
_LONG_PROSE = 30  # words
_KNOWN_SHARE = 0.4


def choose_pack(rivals: list[Pack], counts: Counter[str]) -> Pack:
    """Of the packs for one script, the one whose small words the text has most of."""
    return rivals[0] if len(rivals) == 1 else max(rivals, key=lambda pack: _hits(pack.lexicon.common_words, counts))


def refuse_other_scripts(document: Document) -> None:
    words = [document.forms[index] for index in document.unreadable]
    size = max(len(words), sum(map(len, words)) // _LETTERS_PER_WORD)
    if size >= _SHORT_TEXT and size > len(document.owners) - document.owners.count(None):
        script = Counter(unicodedata.name(word[0], "unknown").split()[0] for word in words).most_common(1)[0][0]
        raise _refusal(f"in {script.title()} letters", document.packs[0])


def refuse_font_noise(document: Document) -> None:
    noisy = sum(len(word) for start, end in document.noise for word in document.text[start:end].split())
    if noisy and len(words := document.text.split()) >= _SHORT_TEXT and 2 * noisy > sum(map(len, words)):
        raise UnsupportedLanguageError(
            "most of the document seems to be in a font older than Unicode, or in the wrong encoding, and can't be "
            "read: convert it to Unicode"
        )


def refuse_other_languages(document: Document) -> None:
    for pack in document.packs:
        words = list(compress(document.tokens.words, map(is_, document.owners, repeat(pack))))
        if len(words) < _SHORT_TEXT:
            continue
        # In a script with capitals, a capital word is as likely a name: Ni, La, Des.
        counts = Counter(filterfalse(str.istitle, words))
        if any(map(str.isupper, counts)):
            for word in list(filterfalse(str.islower, counts)):
                size = counts.pop(word)
                counts[word.lower()] += size
        own = _hits(pack.lexicon.common_words, counts)
        lookalikes = pack.lexicon.lookalikes
        language = max(lookalikes, key=lambda name: _hits(lookalikes[name], counts), default="")
        telling = lookalikes.get(language, frozenset()) & counts.keys()
        if len(telling) >= _TELLING_WORDS and _hits(telling, counts) > max(2 * own, _TELLING_SHARE * len(words)):
            raise _refusal(f"in {language}", pack)
        if pack is document.packs[0] and own < 0.03 * len(words) and _is_strange_prose(words, document, pack):
            raise _refusal(f"in {pack.script.name} letters but not in {pack.declaration.name}", pack)


def _is_strange_prose(words: list[str], document: Document, pack: Pack) -> bool:
    """Sentences with capitals, whose many small-lettered words the pack has never seen."""
    small = [word for word in words if word.islower() and len(word) > 2]
    if len(small) < max(_LONG_PROSE, len(words) / 2) or "@" in document.text:
        return False
    openings = sum(document.tokens.words[sentence.start].istitle() for sentence in document.sentences)
    known = sum(word in pack.networks.encoder.vectors.ranks for word in small)
    return openings >= 2 and known < _KNOWN_SHARE * len(small)


def _hits(words: Set[str], counts: Counter[str]) -> int:
    return sum(map(counts.__getitem__, counts.keys() & words))


def _refusal(what: str, pack: Pack) -> UnsupportedLanguageError:
    return UnsupportedLanguageError(
        f"the document seems to be {what}, which no pack covers, so names would be missed. To read it as "
        f'{pack.declaration.name} all the same, force the language: --lang {pack.code}, or language="{pack.code}"'
    )
