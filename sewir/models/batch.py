"""Lines of words in flat arrays, as the networks read them."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, count, pairwise
from math import inf
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

NAME = "\ue000"
"""Stands for any word of a person's name. It is the first word of every batch."""

Arrays = dict[str, NDArray[Any]]
Indexes = NDArray[np.intp]


class Line(NamedTuple):
    """A sentence, or a window on a long one."""

    words: Sequence[str]
    breaks: Sequence[bool]
    """Whether each word begins a line or a column."""


@dataclass(frozen=True, repr=False, eq=False)
class Batch:
    """A table of words, and the tokens of some lines as rows of that table, one line after another."""

    words: list[str]
    tokens: Indexes
    breaks: NDArray[np.bool_]
    lengths: Indexes
    """The number of tokens in each line."""
    evidence: NDArray[np.float32] | None = None
    """A row for each token with what is known of it, for a network that reads more than words."""
    states: Mapping[Hashable, NDArray[np.float32]] = field(default_factory=dict)
    """The word states of those networks for which they are known already, with a row for each word."""

    @classmethod
    def of(cls, lines: Sequence[Line]) -> Self:
        """Make a batch of lines."""
        words, tokens = numbered([NAME, *chain.from_iterable(line.words for line in lines)])
        breaks = np.fromiter(chain.from_iterable(line.breaks for line in lines), bool)
        return cls(words, tokens[1:], breaks, np.array([len(line.words) for line in lines]))

    @cached_property
    def starts(self) -> Indexes:
        """The position of each line's first token."""
        return np.asarray(self.lengths.cumsum() - self.lengths)

    def lines(self) -> list[Line]:
        """Return the lines as lists of words."""
        words, breaks = [self.words[row] for row in self.tokens.tolist()], self.breaks.tolist()
        return [Line(words[start:end], breaks[start:end]) for start, end in pairwise([*self.starts, len(words)])]

    def positions(self, lines: Indexes) -> Indexes:
        """Return the positions of the tokens of some lines."""
        return ranges(self.starts[lines], self.lengths[lines])

    def take(self, lines: Indexes) -> Self:
        """Return a batch of some of the lines, with the same table of words."""
        at = self.positions(lines)
        evidence = None if self.evidence is None else self.evidence[at]
        return replace(
            self, tokens=self.tokens[at], breaks=self.breaks[at], lengths=self.lengths[lines], evidence=evidence
        )

    def with_used_words(self) -> Self:
        """Return the batch without the words that no token has. `NAME` stays the first."""
        rows, tokens = np.unique(np.append(self.tokens, 0), return_inverse=True)
        states = {network: states[rows] for network, states in self.states.items()}
        return replace(self, words=[self.words[row] for row in rows.tolist()], tokens=tokens[:-1], states=states)

    def distinct(self) -> tuple[Self, Indexes]:
        """Return a batch without repeated lines, and the place of each line in it. Evidence is not compared."""
        data = (2 * self.tokens + self.breaks).astype(np.int32).tobytes()
        bounds = pairwise([*(4 * self.starts).tolist(), len(data)])
        lines, places = numbered([data[start:end] for start, end in bounds])
        return self if len(lines) == len(places) else self.take(np.unique(places, return_index=True)[1]), places

    def padded(self) -> Arrays:
        """Return the inputs of a network that are given for each token, with time as the first axis."""
        at = padded_positions(self.starts, self.lengths)
        inputs = {"tokens": self.tokens.astype(np.int32), "breaks": self.breaks.astype(np.float32)}
        inputs |= {} if self.evidence is None else {"entities": self.evidence}
        padded: Arrays = {name: values.take(at, axis=0) for name, values in inputs.items()}
        for values in padded.values():
            values[at < 0] = 0
        return padded | {"lengths": self.lengths.astype(np.int32)}


def numbered(items: Sequence[Any]) -> tuple[list[Any], Indexes]:
    """Return the distinct items in the order in which they first occur, and each item's place among them."""
    places = dict(zip(dict.fromkeys(items), count()))
    return list(places), np.fromiter(map(places.__getitem__, items), np.intp, len(items))


def ranges(starts: Indexes, lengths: Indexes) -> Indexes:
    """Return the numbers of several ranges, one range after another."""
    shifts: Indexes = (starts - (lengths.cumsum() - lengths)).repeat(lengths)
    return np.arange(len(shifts)) + shifts


def padded_positions(starts: Indexes, lengths: Indexes) -> Indexes:
    """Return the position of the token at each step of each line, and -1 after a line's end."""
    steps = np.arange(lengths.max())[:, None]
    return np.where(steps < lengths, starts + steps, -1)


def by_length(lengths: Sequence[int], most_tokens: int, most_padding: float = inf) -> Iterator[list[int]]:
    """Group the indexes of lines by length, so that a group has at most `most_tokens` with its padding."""
    group: list[int] = []
    filled = 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        padded = len(group) * lengths[index]
        if group and (padded + lengths[index] > most_tokens or padded - filled > most_padding):
            yield group
            group, filled = [], 0
        group.append(index)
        filled += lengths[index]
    if group:
        yield group
