"""A text once it is folded, tokenized and routed. All offsets from here on are the view's."""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import NamedTuple

from sewir.packs.lexicon import Cut
from sewir.packs.pack import Pack
from sewir.route.languages import Foreign
from sewir.tokenize.folding import View
from sewir.tokenize.tokens import Tokens


class Passage(NamedTuple):
    """Tokens that one pack reads: a sentence, or a run of another script inside one."""

    pack: Pack
    tokens: range
    sentence: int


@dataclass(frozen=True, slots=True)
class Document:
    view: View
    tokens: Tokens
    forms: list[str] = field(repr=False)
    """Each token in lower case."""
    breaks: list[bool]
    owners: list[Pack | None]
    """The pack whose script each token is in."""
    cuts: dict[str, list[Cut]] = field(repr=False)
    """The ways to read each distinct form as clitics around a stem, and in damaged text each stem's other spellings."""
    unreadable: list[int]
    """The tokens in a script that no pack covers."""
    foreign: list[Foreign]
    """The sentences in a language that no pack covers."""
    noise: list[tuple[int, int]]
    """The spans that an old font has made unreadable."""
    sentences: list[range]
    sentence_starts: list[int]
    sentence_packs: list[Pack]
    passages: list[Passage]
    packs: list[Pack]
    """The packs whose scripts occur, the main one first."""

    @property
    def text(self) -> str:
        return self.view.text

    def span(self, tokens: range) -> tuple[int, int]:
        return self.tokens.starts[tokens[0]], self.tokens.ends[tokens[-1]]

    def words(self, start: int, end: int) -> list[str]:
        """The words of a span in lower case, less the clitics that lie outside it."""
        tokens = self.tokens.touching(start, end)
        if words := self.forms[tokens.start : tokens.stop]:
            if excess := max(self.tokens.ends[tokens[-1]] - end, 0):
                words[-1] = words[-1][:-excess]
            words[0] = words[0][max(start - self.tokens.starts[tokens.start], 0) :]
        return words

    def title_before(self, index: int) -> str | None:
        """The gender of the title that stands before a token, if one does."""
        index -= 2 if index > 1 and self.forms[index - 1] == "." else 1
        pack = self.owners[index] if index >= 0 else None
        return pack.lexicon.genders.get(self.forms[index]) if pack else None

    def begins_paragraph(self, index: int) -> bool:
        return self.tokens.gaps[index].count("\n") > 1

    def is_everyday(self, index: int) -> bool:
        """Whether the token, as it is written, is mostly no name."""
        pack = self.owners[index]
        return pack is not None and self.tokens.words[index] in pack.networks.everyday

    def sentence_at(self, offset: int) -> int:
        return bisect_right(self.sentence_starts, offset) - 1
