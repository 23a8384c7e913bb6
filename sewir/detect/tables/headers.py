"""What a header or a form's label says of its cells, by the policy or else by the packs' words."""

from collections.abc import Mapping, Sequence

import regex

from sewir.detect.tables.vocabulary import Claim, Header, vocabulary_of
from sewir.packs.pack import Pack

KEEP = "keep"

_LONGEST = 120  # characters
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
