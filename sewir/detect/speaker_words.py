"""The packs' words for conversations: roles, the labels that are no speakers, and the notices of chat programs."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

import regex

from sewir.detect.tables.headers import HeaderKind, HeaderReader
from sewir.models.dictionary import Dictionary
from sewir.packs.pack import MODELS, Pack, packs_declaring
from sewir.text.spans import Span
from sewir.tokenize.normalizer import Normalizer

_NUMBERING = regex.compile(r"^[0-9]+\p{L}{0,2} |[ _#-]*[0-9]+$| \p{L}$")
_LISTED = regex.compile(r"[^\s,~](?:[^,]*[^\s,])?")
_LONGEST_NOTICE = 2000  # characters


class Notice(NamedTuple):
    """A line that a chat program has written."""

    names: list[Span]
    end: int
    author: Span | None = None
    """Whose words follow, if the message was forwarded."""


class SpeakerVocabulary:
    """Reads labels by the `speakers` of the packs' words.yaml, and by the header words of their columns.yaml."""

    def __init__(self, packs: tuple[Pack, ...]) -> None:
        declaring = packs_declaring(lambda pack: pack.word_lists.speakers.roles, packs)
        self._packs = packs
        self._roles, self._fields = set[str](), set[str]()
        notices, conjunctions = list[str](), list[str]()
        for pack in declaring:
            words = pack.word_lists.speakers
            self._roles |= pack.lexicon.fold(words.roles)
            self._fields |= pack.lexicon.fold(words.fields)
            notices += map(Normalizer([pack.script]).expression, words.notices)
            conjunctions += map(regex.escape, pack.lexicon.fold(pack.word_lists.conjunctions))
        self._notice = regex.compile(
            rf"(?(DEFINE)(?P<who>)(?P<author>)) *(?:{_any_of(notices)})\.? *\r?$", regex.MULTILINE
        )
        self._conjunction = regex.compile(rf" (?:{_any_of(conjunctions)}) ")
        self._dictionaries = {pack: Dictionary(pack.folder / MODELS) for pack in packs}

    def is_role(self, label: str) -> bool:
        """Tell whether a label says what a speaker is and not who: "Reporter", "Speaker 2"."""
        return _bare(label) in self._roles

    def is_field(self, label: str) -> bool:
        """Tell whether a label is listed as one that no speaker has: "Subject", "Note 2"."""
        return _bare(label) in self._fields

    def meaning(self, label: str) -> Literal["role", "field"] | None:
        """Return what a label would be as a table's header."""
        meaning = HeaderReader(self._packs, {}).read(label)
        return None if meaning is None else "role" if meaning.kind is HeaderKind.ROLE else "field"

    def is_ordinary(self, form: str, pack: Pack) -> bool:
        """Tell whether a word in lower case is in common use, with or without clitics."""
        stems = [split.stem for split in pack.lexicon.splits(form) if len(split.stem) > 2 or split.stem == form]
        return not pack.networks.everyday.isdisjoint(stems) or bool(self._dictionaries[pack].has([form])[0])

    def notice_at(self, text: str, start: int) -> Notice | None:
        """Return the notice of a chat program's that fills the line from an offset on, if there is one."""
        if not (notice := self._notice.match(text, start, start + _LONGEST_NOTICE)):
            return None
        names: list[Span] = []
        for first, last in notice.spans("who"):
            listed = self._conjunction.sub(lambda word: "," * len(word[0]), text[first:last])
            names += [(first + name.start(), first + name.end()) for name in _LISTED.finditer(listed)]
        author = notice.span("author") if notice["author"] else None
        return Notice([*names, author] if author else names, notice.end(), author)


@lru_cache(maxsize=4)
def speaker_vocabulary(packs: tuple[Pack, ...]) -> SpeakerVocabulary:
    """Return the vocabulary of some packs. It holds none of a document's words."""
    return SpeakerVocabulary(packs)


def _bare(label: str) -> str:
    return _NUMBERING.sub("", label.lower()).strip(" .")


def _any_of(expressions: Iterable[str]) -> str:
    return "|".join(f"(?:{expression})" for expression in expressions) or "(?!)"
