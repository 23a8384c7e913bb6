"""Finds the sentences and quotations that are in another language than the built-in packs'.

The identifier scores each clause. Viterbi's algorithm then joins clauses into stretches, so that a name or a short
sentence goes with its neighbours.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count, groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sewir.models.language_id import MOST_EVIDENCE, NO_LANGUAGE, OTHER_LANGUAGE, LanguageLabel, language_identifier
from sewir.packs.pack import Pack
from sewir.tokenize.tokenizer import Tokens
from sewir.tokenize.viterbi import in_runs

# The evidence, as log odds, that it takes to change the language at each kind of boundary.
_AT_CELL, _AT_SENTENCE, _AT_SCRIPT, _AT_QUOTATION, _AT_LINE, _AT_MARK = 0.0, 2.5, 3.0, 4.5, 5.0, 7.0
_QUOTATION_MARKS = frozenset("\"'“”«»‹›„()[]:፦")
_SENTENCE_MARKS = frozenset(".!?።፧")
_NAMES = -0.2
"""The odds of a clause that is in no language."""
_LEAST_ODDS, _LEAST_OTHER_ODDS = 6.0, 14.0
"""A few words of an unnamed language are mostly an address, a title or jargon."""
_CLAUSE, _SENTENCE, _HEADLINE = 4, 5, 6
"""The fewest words of foreign text. Before a full stop, the first two are one less."""


class ForeignText(NamedTuple):
    """A sentence, or a part of one, in another language."""

    tokens: range
    language: LanguageLabel


class ForeignFinder:
    """Finds the foreign text of one document."""

    def __init__(self, tokens: Tokens, sentences: Sequence[range], owners: Sequence[Pack | None]) -> None:
        """Only the tokens that have an owner are read."""
        self._tokens, self._sentences = tokens, sentences
        self._distinct = {word: number for number, word in enumerate(dict.fromkeys(tokens.words))}
        self._numbers = np.fromiter(map(self._distinct.__getitem__, tokens.words), np.intp, len(owners))
        self._packs = list(dict.fromkeys([None, *owners]))
        self._owners = np.fromiter(map(dict(zip(self._packs, count())).__getitem__, owners), np.intp, len(owners))
        are_words = np.array([word[0].isalpha() for word in self._distinct], bool)
        self._words = np.flatnonzero(are_words[self._numbers] & (self._owners > 0))
        self._languages = language_identifier().languages
        self._is_foreign = np.array([language.is_foreign for language in self._languages])

    def find(self) -> Iterator[ForeignText]:
        """Gives the foreign sentences in order."""
        if len(self._words) < _CLAUSE:
            return
        of_words = self._word_scores()
        word_odds = self._odds(of_words)
        if word_odds.clip(min=0).sum() < _LEAST_ODDS:
            return
        costs = self._word_costs()
        if len(turns := _turns(word_odds)):
            # A clause that is foreign as a whole is not cut, or a name at its end might be left.
            are_foreign = self._odds(np.add.reduceat(of_words, np.flatnonzero(costs < np.inf))) >= _LEAST_ODDS
            np.minimum.at(costs, turns[~are_foreign[np.cumsum(costs < np.inf)[turns] - 1]], _AT_MARK)
        firsts = np.flatnonzero(costs < np.inf)
        scores = np.add.reduceat(of_words, firsts)
        odds, costs = self._odds(scores), costs[firsts]
        if odds.clip(min=0).sum() < _LEAST_ODDS:
            return
        clauses = list(map(range, firsts, [*firsts[1:], len(self._words)]))
        verdicts, cells = in_runs(odds.tolist(), costs.tolist()), np.cumsum(costs == _AT_CELL).tolist()
        for (is_foreign, _), group in groupby(range(len(clauses)), lambda n: (verdicts[n], cells[n])):
            run = list(group)
            if is_foreign and self._is_prose([clauses[n] for n in run]):
                language = self._languages[np.where(self._is_foreign, scores[run].sum(axis=0), -np.inf).argmax()]
                if odds[run].sum() >= (_LEAST_OTHER_ODDS if language.code == OTHER_LANGUAGE else _LEAST_ODDS):
                    yield from self._by_sentence(self._extent(clauses[run[0]].start, clauses[run[-1]].stop), language)

    def _word_scores(self) -> NDArray[np.float32]:
        """What each word says for each language. One that a pack lists under `lookalikes` is surely foreign."""
        scores = language_identifier().scores(list(self._distinct))
        lookalikes = (word for pack in self._packs if pack for word in pack.lexicon.lookalikes)
        if rows := [self._distinct[word] for word in lookalikes if word in self._distinct]:
            scores[rows] = np.where(self._is_foreign, MOST_EVIDENCE, -MOST_EVIDENCE)
        return scores[self._numbers[self._words]]

    def _odds(self, scores: NDArray[np.float32]) -> NDArray[np.float32]:
        """That each clause is foreign. One of names or codes says next to nothing either way."""
        is_none = np.array([language.code == NO_LANGUAGE for language in self._languages])
        foreign, native = scores[:, self._is_foreign].max(axis=1), scores[:, ~self._is_foreign & ~is_none].max(axis=1)
        return np.asarray(np.minimum(foreign - native, np.maximum(foreign - scores[:, is_none.argmax()], _NAMES)))

    @cached_property
    def _token_costs(self) -> NDArray[np.float32]:
        """Of a change of language before each token."""
        gaps = self._tokens.gaps
        of_gaps = {gap: _gap_cost(gap) for gap in set(gaps)}
        costs = np.fromiter(map(of_gaps.__getitem__, gaps), np.float32, len(gaps))
        marks = np.where([word in _QUOTATION_MARKS for word in self._distinct], _AT_QUOTATION, _AT_MARK)[self._numbers]
        marks[self._words] = np.inf
        costs = np.minimum(costs, marks)
        np.minimum.at(costs, [sentence.start for sentence in self._sentences], _AT_SENTENCE)
        costs[0] = _AT_CELL
        return costs

    def _word_costs(self) -> NDArray[np.float32]:
        """Of a change of language before each word: the least since the word before, or that of a change of script."""
        costs = np.minimum.reduceat(self._token_costs[: self._words[-1] + 1], np.append(0, self._words[:-1] + 1))
        np.minimum.at(costs, np.flatnonzero(np.diff(self._owners[self._words])) + 1, _AT_SCRIPT)
        return costs

    def _is_prose(self, clauses: Sequence[range]) -> bool:
        """Whether the clauses are more than a short phrase, the name of an office, or the items of a list."""
        words, last = self._tokens.words, self._words[clauses[-1][-1]]
        has_end = not _SENTENCE_MARKS.isdisjoint(words[last + 1 : last + 2])

        def is_long(clause: range) -> bool:
            has_small_word = not all(words[index][0].isupper() for index in self._words[clause.start : clause.stop])
            return len(clause) >= (_CLAUSE - has_end if has_small_word else _HEADLINE)

        return clauses[-1].stop - clauses[0].start >= _SENTENCE - has_end and any(map(is_long, clauses))

    def _extent(self, first: int, stop: int) -> range:
        """The tokens of some words, with the numbers that stand on their side of the boundaries around them."""
        costs, words = self._token_costs, self._words
        before = words[first - 1] + 1 if first else 0
        start = words[first] - costs[before : words[first] + 1][::-1].clip(min=_AT_LINE).argmin()
        after = costs[words[stop - 1] + 1 : words[stop] + 1 if stop < len(words) else None]
        end = words[stop - 1] + 1 + np.append(after, _AT_SENTENCE if stop == len(words) else np.inf).argmin()
        return range(start, end)

    def _by_sentence(self, tokens: range, language: LanguageLabel) -> Iterator[ForeignText]:
        first = bisect_right(self._sentences, tokens.start, key=attrgetter("stop"))
        for sentence in self._sentences[first : bisect_left(self._sentences, tokens.stop, key=attrgetter("start"))]:
            part = range(max(sentence.start, tokens.start), min(sentence.stop, tokens.stop))
            if inside := [index for index in part if self._tokens.words[index][0].isalnum()]:
                yield ForeignText(range(inside[0], inside[-1] + 1), language)


def _turns(odds: NDArray[np.float32]) -> NDArray[np.intp]:
    """The words at which a long run of foreign ones begins, or before which it ends. No mark need stand there."""
    edges = np.flatnonzero(np.diff(odds > -1, prepend=False, append=False)).reshape(-1, 2)
    totals = np.append(0, odds.cumsum())
    turns = edges[totals[edges[:, 1]] - totals[edges[:, 0]] >= 2 * _AT_MARK].ravel()
    return np.asarray(turns[turns < len(odds)])


def _gap_cost(gap: str) -> float:
    if "\t" in gap or gap.count("\n") > 1:
        return _AT_CELL
    return _AT_LINE if "\n" in gap else np.inf


_TELLING_SHARE = 0.02


def choose_pack(rivals: Sequence[Pack], forms: Sequence[str]) -> Pack:
    """Picks the pack with most of its `common_words` among the forms; of equals, the first."""
    return rivals[0] if len(rivals) == 1 else max(rivals, key=lambda pack: _hits(pack, forms))


def by_common_words(
    rivals: Sequence[Pack], sentences: Iterable[range], forms: Sequence[str]
) -> Iterator[tuple[range, Pack]]:
    """Gives each sentence a pack. One that has no common words goes with the whole document."""
    rivals = [choose_pack(rivals, forms), *rivals]
    return ((sentence, choose_pack(rivals, forms[sentence.start : sentence.stop])) for sentence in sentences)


def by_language(packs: Sequence[Pack], foreign: Sequence[ForeignText], forms: Sequence[str]) -> dict[ForeignText, Pack]:
    """Gives foreign sentences to the pack for their language, where there is one.

    A pack whose language the identifier lacks gets those with its common words, and those that the identifier takes
    for the same language as these.
    """
    codes = {language.code for language in language_identifier().languages}
    by_code, unidentified = {pack.code: pack for pack in packs}, [pack for pack in packs if pack.code not in codes]

    def claimant(words: Sequence[str]) -> Pack | None:
        pack = choose_pack(packs, words)
        return pack if pack in unidentified and _hits(pack, words) > _TELLING_SHARE * len(words) else None

    words: dict[LanguageLabel, list[str]] = defaultdict(list)
    for tokens, language in foreign:
        words[language] += forms[tokens.start : tokens.stop]
    usual = {language: claimant(words[language]) or by_code.get(language.code) for language in words}
    chosen = {one: claimant(forms[one.tokens.start : one.tokens.stop]) or usual[one.language] for one in foreign}
    return {sentence: pack for sentence, pack in chosen.items() if pack}


def _hits(pack: Pack, forms: Iterable[str]) -> int:
    return sum(map(pack.lexicon.common_words.__contains__, forms))
