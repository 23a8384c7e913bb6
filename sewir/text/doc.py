"""A text once it is folded, tokenized and routed. All offsets from here on are the view's."""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import NamedTuple

from sewir.packs.lexicon import AffixSplit
from sewir.packs.pack import Pack
from sewir.structure.layout import Layout
from sewir.text.languages import ForeignText
from sewir.text.layers import Decision, Guarantee, Link, Profile, TokenScores, Verdict
from sewir.text.spans import NO_SPANS, Mention, SpanSet
from sewir.tokenize.normalizer import View
from sewir.tokenize.tokenizer import Tokens
from sewir.values import Flag


class Passage(NamedTuple):
    """Tokens that one pack reads: a sentence, or a run of another script inside one."""

    pack: Pack
    tokens: range
    sentence: int


@dataclass(slots=True, repr=False, eq=False)
class Doc:
    """A text on its way through the pipeline. Each stage adds a layer."""

    layout: Layout
    """The original text, in its segments or cells."""
    view: View
    tokens: Tokens
    forms: list[str] = field(repr=False)
    """Each token in lower case."""
    breaks: list[bool]
    owners: list[Pack | None]
    """The pack whose script each token is in."""
    splits: dict[str, list[AffixSplit]] = field(repr=False)
    """The ways to read each distinct form as clitics around a stem, and in damaged text each stem's other spellings."""
    unreadable: list[int]
    """The tokens in a script that no pack covers."""
    foreign: list[ForeignText]
    """The sentences in a language that no pack covers."""
    noise: list[tuple[int, int]]
    """The spans that an old font has made unreadable."""
    sentences: list[range]
    sentence_starts: list[int]
    sentence_packs: list[Pack]
    passages: list[Passage]
    packs: list[Pack]
    """The packs whose scripts occur, the main one first."""

    scores: TokenScores = field(init=False)
    mentions: list[Mention] = field(default_factory=list)
    """What the detectors found, sorted and disjoint."""
    placeholders: SpanSet = NO_SPANS
    """Replacements from an earlier run, and a table's labels. They are never rewritten."""
    protected: SpanSet = NO_SPANS
    """Amounts, versions and citations, which look like identifiers and are none."""
    hidden_columns: SpanSet = NO_SPANS
    kept_columns: SpanSet = NO_SPANS
    """The cells under the headers that the policy names."""
    profile: Profile | None = None

    links: list[Link] = field(default_factory=list)
    """All mentions with their entities, sorted and disjoint."""
    roles: dict[int, set[str]] = field(default_factory=dict)
    """For each entity that the caller named, the lists that have it: `known`, `subject` or `keep`."""
    kept: SpanSet = NO_SPANS
    """Where a `keep` value stands word for word."""

    verdicts: list[Verdict] = field(default_factory=list)
    """One for each link."""
    decisions: list[Decision] = field(default_factory=list)
    """The spans to replace, sorted and disjoint."""
    guarantee: Guarantee | None = None
    flags: tuple[Flag, ...] = ()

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

    def mention_at(self, offset: int) -> Mention | None:
        """Return the detected mention that covers an offset, if there is one."""
        index = bisect_right(self.mentions, offset, key=lambda mention: mention.end)
        return self.mentions[index] if index < len(self.mentions) and self.mentions[index].start <= offset else None

    def sentence_at(self, offset: int) -> int:
        return bisect_right(self.sentence_starts, offset) - 1
