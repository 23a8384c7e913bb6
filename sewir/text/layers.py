"""The records that the stages add to a `Doc`. Offsets are those of its normalized text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from sewir.text.spans import Mention, Span
from sewir.values import Anonymity


class TokenScores(NamedTuple):
    """A tagger's probabilities, in a row for each token."""

    types: list[str]
    belongs: NDArray[np.float32]
    """That a token belongs to a mention of each type."""
    begins: NDArray[np.float32]
    """That it is also that mention's first."""
    clitics: NDArray[np.float32]
    """Of each length of prefix, then of suffix, if the token is in a name."""
    hosted: NDArray[np.float32]
    """For a word amid another language, that it is in a name as that language's tagger reads it. Otherwise 0."""

    def part(self, tokens: slice) -> "TokenScores":
        """Return the scores of some of the tokens."""
        return TokenScores(self.types, *(column[tokens] for column in self[1:]))


class SentenceScores(Protocol):
    """The sensitivity of a document's sentences, which is computed when it is asked for."""

    categories: list[str]

    def request(self, sentences: Sequence[int]) -> None:
        """Note sentences that will be asked about, so that one run of the detector serves the whole batch."""

    def of(self, sentences: Sequence[int]) -> NDArray[np.float32]:
        """Return for each sentence the probability that it is sensitive, then that of each category."""


class Turn(NamedTuple):
    """What one speaker says at a time, in a transcript, a chat or subtitles."""

    speaker: Span
    """The label: a name, a telephone number, or a role such as "Reporter". Several turns may share one."""
    start: int
    end: int


class Term(NamedTuple):
    """A word from a pack's list of confidential terms, such as the name of an illness."""

    start: int
    end: int
    category: str


@dataclass(frozen=True, slots=True)
class Profile:
    """What describes a person, as the identifier network and the packs' confidential terms find it."""

    mentions: list[Mention]
    """The network's mentions, sorted and disjoint."""
    marks: NDArray[np.float32]
    """A row of the network's `MARKS` for each token."""
    confidential: list[Mention]
    """The mentions that the network takes to be confidential."""
    terms: list[Term]


class Section(NamedTuple):
    """One decision of a volume, or what stands between its decisions. It reaches to the next section."""

    number: int
    start: int
    heading: Span | None
    """Only a decision has one."""


class Link(NamedTuple):
    """A mention, and the number of the entity that it refers to."""

    mention: Mention
    entity: int
    rivals: tuple[frozenset[int], ...]
    """Other entities that the mention may give away: by a short form, a misspelling or an e-mail address."""


class Verdict(NamedTuple):
    """What the policy says of one mention, and why."""

    hide: bool
    reason: str
    detail: str = ""
    """What the reason rests on, such as "patient, from line 7". It quotes nothing of the text."""


class Decision(NamedTuple):
    """A span that is to be replaced."""

    start: int
    end: int
    type: str
    entity: int
    reason: str
    detail: str = ""


class Guarantee(Protocol):
    """The k-anonymity that the decisions reach against an index. Replacements must not weaken it."""

    def may_widen(self, words: str, members: Iterable[str], /) -> bool:
        """Tell whether a wider term may replace a value, given its words and all that it stands for."""

    def anonymity(self) -> Anonymity:
        """Return what was reached, with the wider terms that have been allowed."""
