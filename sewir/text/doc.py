"""The document that goes through every stage. Its offsets are those of its normalized text."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress, groupby
from operator import not_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sewir.models.language_id import LanguageLabel
from sewir.packs.lexicon import AffixSplit
from sewir.packs.pack import Pack
from sewir.structure.layout import Layout
from sewir.structure.openings import Opening
from sewir.structure.telegram import Belonging
from sewir.text.keys import word_key
from sewir.text.layers import Decision, Guarantee, Link, Profile, Section, SentenceScores, TokenScores, Turn, Verdict
from sewir.text.spans import NO_SPANS, Mention, Span, SpanSet, cut_around
from sewir.text.vocabulary import Keys, Vocabulary
from sewir.tokenize.normalizer import View
from sewir.tokenize.tokenizer import Tokens
from sewir.values import PERSON, Flag

_NAME_SIZES = range(2, 4)
_WHOLE = Section(0, 0, None)


class ForeignText(NamedTuple):
    """A sentence, or a part of one, in a language that no pack covers."""

    tokens: range
    language: LanguageLabel


class Passage(NamedTuple):
    """A run of words inside a sentence of mixed languages, which their pack's networks read alone."""

    pack: Pack
    tokens: range
    sentence: int


@dataclass(repr=False, eq=False)
class Doc:
    """A text on its way through the pipeline. The router makes it, and each later stage fills in a layer."""

    layout: Layout
    """The original text, in its segments or cells."""
    view: View
    """The normalized text, with the way back to the original's offsets."""
    tokens: Tokens
    sentences: Sequence[range]

    # Routing
    vocabulary: Vocabulary = field(init=False)
    """The distinct words of all documents of the batch."""
    ids: NDArray[np.intp] = field(init=False)
    """Each token's id in the vocabulary."""
    forms: list[str] = field(init=False)
    """Each token in lower case."""
    common_forms: list[str] = field(init=False)
    """The same with the letter folds of all packs, so that a value has one key in every language."""
    owners: list[Pack | None] = field(init=False)
    """The pack that reads each token."""
    packs: list[Pack] = field(init=False)
    """The packs that occur, the main one first."""
    respellings: dict[int, list[AffixSplit]] = field(default_factory=dict)
    """For some ids, further splits in the spellings of the view's other readings."""
    unreadable: Sequence[int] = ()
    """The tokens in a script that no pack covers."""
    foreign: Sequence[ForeignText] = ()
    noise: Sequence[Span] = ()
    """The spans that an old font has made unreadable."""
    openings: Sequence[Opening] = ()
    """The labels that may open a speaker's turn, sorted and disjoint."""
    joints: SpanSet = NO_SPANS
    """Where a sentence runs on over what must stay, such as a cue's timing. No edit takes in words across one."""
    sections: Sequence[Section] = ()
    """The decisions of a volume and the text around them, if the policy looks for them."""
    page_breaks: SpanSet = NO_SPANS
    """What lies between the words of two pages, if the policy looks for it."""

    # Detection
    scores: TokenScores = field(init=False)
    person_probabilities: Sequence[float] = field(init=False)
    """The column of `scores` for persons, which is read at many single tokens."""
    sensitivity: SentenceScores = field(init=False)
    mentions: list[Mention] = field(default_factory=list)
    """What the detectors found, sorted and disjoint."""
    placeholders: SpanSet = NO_SPANS
    """Replacements from an earlier run, and a table's labels. They are never rewritten."""
    protected: SpanSet = NO_SPANS
    """Amounts, versions and citations, which look like identifiers and are none."""
    hidden_columns: SpanSet = NO_SPANS
    kept_columns: SpanSet = NO_SPANS
    """The cells under the headers that the policy names."""
    turns: Sequence[Turn] = ()
    """What each speaker of a conversation says, sorted and disjoint. Ordinary text has none."""
    belongings: Sequence[Belonging] = ()
    """The ids, initials and locations of a conversation's speakers."""
    pieces: dict[Span, tuple[Span, ...]] = field(default_factory=dict)
    """For each piece of a name or value that a page break or one of the `joints` divides, all of its pieces."""
    profile: Profile | None = None

    # Linking
    links: list[Link] = field(default_factory=list)
    """All mentions with their entities, sorted and disjoint."""
    roles: dict[int, set[str]] = field(default_factory=dict)
    """For each entity that the caller named, the lists that have it: `known`, `subject`, `only` or `keep`."""
    has_only: bool = False
    """Whether the caller gave `only`, even if the document has none of those names."""
    kept: SpanSet = NO_SPANS
    """Where a `keep` value stands word for word."""

    # Policy
    verdicts: list[Verdict] = field(default_factory=list)
    """One for each link."""
    decisions: list[Decision] = field(default_factory=list)
    """The spans to replace, sorted and disjoint."""
    guarantee: Guarantee | None = None
    flags: tuple[Flag, ...] = ()

    @property
    def text(self) -> str:
        """The normalized text."""
        return self.view.text

    @property
    def is_volume(self) -> bool:
        """Whether it has a court's decision and other sections."""
        return len(self.sections) > 1 and any(section.heading for section in self.sections)

    def span(self, tokens: range) -> Span:
        """Return where some tokens begin and end."""
        return self.tokens.starts[tokens[0]], self.tokens.ends[tokens[-1]]

    def words(self, start: int, end: int) -> list[str]:
        """Return the `common_forms` of a span, less the clitics that lie outside it."""
        tokens = self.tokens.touching(start, end)
        if words := self.common_forms[tokens.start : tokens.stop]:
            if (excess := self.tokens.ends[tokens[-1]] - end) > 0:
                words[-1] = words[-1][:-excess]
            if (excess := start - self.tokens.starts[tokens.start]) > 0:
                words[0] = words[0][excess:]
        return words

    def whole_words(self, span: Span) -> list[str]:
        """Return the `words` of a mention, with those of its other `pieces`."""
        if span in self.pieces:
            return [word for piece in self.pieces[span] for word in self.words(*piece)]
        return self.words(*span)

    def splits(self, index: int) -> list[AffixSplit]:
        """Return the ways to read a token as clitics around a stem, the whole word first."""
        return self.word_splits(self.ids.item(index))

    def word_splits(self, word: int) -> list[AffixSplit]:
        """Return the splits of a word by its id."""
        splits = self.vocabulary.splits(word)
        return splits + self.respellings[word] if word in self.respellings else splits

    def word_keys(self, word: int) -> Keys:
        """Return the `word_key` of the stem of each of a word's splits."""
        keys = self.vocabulary.keys[word]
        return (
            (*keys, *(word_key(split.stem) for split in self.respellings[word])) if word in self.respellings else keys
        )

    def stems(self) -> set[str]:
        """Return the stems of all tokens' splits."""
        stems = set[str]().union(*map(self.vocabulary.stems.__getitem__, self.word_ids))
        return stems.union(split.stem for splits in self.respellings.values() for split in splits)

    def words_with(self, column: list[Keys], keys: Set[str]) -> list[int]:
        """Return the ids whose row in a column of the vocabulary has one of the keys, and those of respelled words."""
        lack_keys = map(keys.isdisjoint, map(column.__getitem__, self.word_ids))
        return [*compress(self.word_ids, map(not_, lack_keys)), *self.respellings]

    def tokens_of(self, words: Collection[int]) -> Iterable[tuple[int, int]]:
        """Return the index and the id of each token that is one of the words, in order."""
        if not words:
            return ()
        is_wanted = np.zeros(len(self.vocabulary.words), bool)
        is_wanted[list(words)] = True
        indexes = is_wanted[self.ids].nonzero()[0]
        return zip(indexes.tolist(), self.ids[indexes].tolist(), strict=True)

    def is_everyday(self, index: int) -> bool:
        """Tell whether a token, as it is written, is mostly no name."""
        return self.vocabulary.is_everyday[self.ids.item(index)]

    def title_before(self, index: int) -> str | None:
        """Return the gender of the title that stands before a token, if one does."""
        index -= 2 if index > 1 and self.forms[index - 1] == "." else 1
        pack = self.owners[index] if index >= 0 else None
        return pack.lexicon.genders.get(self.forms[index]) if pack else None

    def begins_paragraph(self, index: int) -> bool:
        """Tell whether a blank line stands before a token."""
        return self.tokens.gaps[index].count("\n") > 1

    def overlay(self, top: list[Mention], below: Iterable[Mention]) -> list[Mention]:
        """Return both lists of mentions as one, sorted and disjoint. Where they overlap, `top` wins."""
        if not (below := list(below)):
            return sorted(top)
        cover = SpanSet(top)
        pieces = cut_around(below, cover, self.text)
        return sorted(top + [piece for piece in pieces if not self._is_clitic_of(cover, piece)])

    def _is_clitic_of(self, cover: SpanSet, piece: Mention) -> bool:
        """Tell whether all that is left of a mention is a clitic, or a letter or two, on a covered word."""
        if piece.type == PERSON or not cover.touches(piece.start - 1, piece.end + 1):
            return False
        letters, pack = self.text[piece.start : piece.end], self.owners[bisect_right(self.tokens.ends, piece.start)]
        clitics = pack.lexicon.clitics if pack and letters.isalpha() else ()
        return bool(clitics) and (len(letters) <= 2 or letters.lower() in clitics)

    def mention_at(self, offset: int) -> Mention | None:
        """Return the detected mention that covers an offset, if there is one."""
        index = bisect_right(self.mentions, offset, key=lambda mention: mention.end)
        return self.mentions[index] if index < len(self.mentions) and self.mentions[index].start <= offset else None

    def unused_entity(self) -> int:
        """Return the number from which on none is an entity's."""
        rivals = {rivals for link in self.links for rivals in link.rivals}
        return 1 + max({link.entity for link in self.links}.union(self.roles, *rivals), default=0)

    def section_at(self, offset: int) -> Section:
        """Return the section in which an offset lies. A document without sections is all one."""
        index = bisect_right(self.sections, offset, key=lambda section: section.start)
        return self.sections[index - 1] if index else _WHOLE

    def sentence_at(self, offset: int) -> int:
        """Return the number of the sentence in which an offset lies."""
        return bisect_right(self.sentence_starts, offset) - 1

    def turn_in(self, start: int, end: int) -> Turn | None:
        """Return the last turn that overlaps a span, if there is one."""
        index = bisect_left(self.turns, end, key=lambda turn: turn.start) - 1
        return self.turns[index] if index >= 0 and start < self.turns[index].end else None

    def speaker_of(self, sentence: int) -> int | None:
        """Return the index of the link for whoever says a sentence, if there is one: a name, or a phone number."""
        if not (turn := self.turn_in(*self.span(self.sentences[sentence]))):
            return None
        link = bisect_right(self.links, turn.speaker[0], key=lambda link: link.mention.end)
        return link if link < len(self.links) and self.links[link].mention.start < turn.speaker[1] else None

    @cached_property
    def word_ids(self) -> list[int]:
        """The ids that occur in this document."""
        return list(dict.fromkeys(self.ids.tolist()))

    @cached_property
    def breaks(self) -> list[bool]:
        """Whether each token begins a line or a column."""
        return self.tokens.breaks()

    @cached_property
    def sentence_starts(self) -> Sequence[int]:
        """The offset at which each sentence begins."""
        return array("i", [self.tokens.starts[sentence.start] for sentence in self.sentences])

    @cached_property
    def sentence_sizes(self) -> "array[int]":
        """The number of tokens in each sentence."""
        return array("i", map(len, self.sentences))

    @cached_property
    def sentence_packs(self) -> list[Pack]:
        """The pack that has most of each sentence's words."""
        packs = self.packs[:1] * len(self.sentences)
        for number, tokens in self.other_sentences:
            packs[number] = max(self.packs, key=self.owners[tokens.start : tokens.stop].count)
        return packs

    @cached_property
    def passages(self) -> list[Passage]:
        """The runs inside sentences that are also read alone."""
        return list(self._passages())

    @cached_property
    def other_sentences(self) -> list[tuple[int, range]]:
        """The sentences that have a word of another pack than the main one, with their numbers."""
        if len(self.packs) == 1:
            return []
        others = np.flatnonzero(np.frombuffer(bytes(map(set(self.packs[1:]).__contains__, self.owners)), bool))
        stops = np.cumsum(self.sentence_sizes)
        return [
            (number, self.sentences[number]) for number in dict.fromkeys(stops.searchsorted(others, "right").tolist())
        ]

    def _passages(self) -> Iterator[Passage]:
        owners = self.owners
        for number, sentence in self.other_sentences:
            main = self.sentence_packs[number]
            if set(owners[sentence.start : sentence.stop]) - {main, None}:
                runs = groupby(filter(owners.__getitem__, sentence), key=owners.__getitem__)
                for place, (pack, run) in enumerate((pack, list(run)) for pack, run in runs):
                    # Amid words that it can't read, the main pack does better on a short run alone.
                    if pack and (pack is not main or (place and len(run) in _NAME_SIZES)):
                        yield Passage(pack, range(run[0], run[-1] + 1), number)
