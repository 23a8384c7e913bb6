"""What a header or a form's label says of its cells, by the policy or else by the packs' words."""

from collections.abc import Mapping, Sequence

import regex

from sewir.detect.tables.cells import LOOSE_TYPES
from sewir.detect.tables.vocabulary import Claim, Header, Topic, vocabulary_of
from sewir.packs.pack import Pack
from sewir.structure.layout import Column

KEEP = "keep"

_LONGEST = 120  # characters
_PATH_KEYS = 4
_PATH_STEP = regex.compile(r"(?<=[A-Za-z0-9\]]{2})(?:[./]|__)(?=[A-Za-z]{2}|[0-9]+[./])|(?<=[./][0-9]+)[./]")
_KEY = regex.compile(r"[\p{L}\p{N}]+")
# "ስም / Name", "Phone (home)"
_PART_END = regex.compile(r"[()\[\]|]|\s/|/\s|(?<=\p{Latin})\P{L}*(?=\p{Lo})|(?<=\p{Lo})\P{L}*(?=\p{Latin})")


class Headers:
    def __init__(self, packs: Sequence[Pack], named: Mapping[str, str]) -> None:
        self._vocabulary = vocabulary_of(tuple(packs))
        self._named = {self._key(header) or header: Header(Claim.POLICY, kind) for header, kind in named.items()}
        self._read: dict[str, Header | None] = {}

    def read(self, text: str) -> Header | None:
        if text not in self._read:
            self._read[text] = self._meaning(text)
        return self._read[text]

    def of(self, column: Column) -> Header | None:
        """Return what a column's header says, or its path. A header may be a path itself: `name.family`."""
        own, path = self.read(column.header), column.path or (column.header,)
        if named := self._named.get(self._key(".".join(path))) or self._named.get(self._key(path[-1])):
            return named
        if own and own.claim is Claim.POLICY:
            return own
        keys = [part for key in path[-_PATH_KEYS:] for part in _PATH_STEP.split(key[:_LONGEST])]
        if path[-1] == column.header:
            is_plain = len(keys) == 1 or bool(_PART_END.search(column.header))
            return own if is_plain else self._vocabulary.meaning_of_path(keys) or own
        # The header is a label beside the value, and may only say which phone or name this is.
        by_path = self._vocabulary.meaning_of_path(keys)
        if by_path and by_path.type:
            return own if own and own.claim is Claim.SURE and own.type not in LOOSE_TYPES else by_path
        return self.of(Column(column.header)) if column.header else None

    def speaks_of(self, column: Column, topic: Topic) -> bool:
        """Tell whether a column's header has one of the packs' words for a topic, as "Receipt no" has for codes."""
        return not self._vocabulary.topics[topic].isdisjoint(self._vocabulary.words(column.header[:_LONGEST])[-3:])

    def fold(self, text: str) -> str:
        return self._vocabulary.fold(text)

    def _meaning(self, text: str) -> Header | None:
        if self._named:
            for part in (text, *_PART_END.split(text[:_LONGEST])):
                if named := self._named.get(self._key(part) or part.strip()):
                    return named if part is text else named._replace(is_whole=False)
        if len(text) > _LONGEST or not any(map(str.isalpha, text)):
            return None
        parts = filter(None, map(self._vocabulary.words, _PART_END.split(text)))
        meanings = [self._vocabulary.meaning(words) for words in parts]
        first = next(filter(None, meanings), None)
        is_whole = all(one and one.is_whole for one in meanings) and sum(map(str.isdigit, text)) < 2
        return first and first._replace(is_whole=is_whole)

    def _key(self, text: str) -> str:
        return "".join(_KEY.findall(self._vocabulary.fold(text))).casefold()
