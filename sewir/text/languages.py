"""Finds the language of each sentence: the pack that reads it, or that no pack does.

The identifier scores each clause. Viterbi's algorithm then joins clauses into stretches, so that a name or a short
sentence goes with its neighbours.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import compress, groupby
from operator import attrgetter, itemgetter

import numpy as np
from numpy.typing import NDArray

from sewir.models.language_id import NO_LANGUAGE, OTHER_LANGUAGE, LanguageLabel, language_identifier
from sewir.packs.pack import Pack
from sewir.region import REGION
from sewir.text.doc import Doc, ForeignText
from sewir.text.vocabulary import Vocabulary
from sewir.tokenize.viterbi import in_runs

# The evidence, as log odds, that it takes to change the language at each kind of boundary.
_AT_CELL, _AT_SENTENCE, _AT_SCRIPT, _AT_QUOTATION, _AT_LINE, _AT_MARK = 0.0, 2.5, 3.0, 4.5, 5.0, 7.0
_QUOTATION_MARKS = frozenset("\"'“”«»‹›„()[]:" + REGION.colons)
_SENTENCE_MARKS = frozenset(".!?" + REGION.full_stops + REGION.question_marks)
_TELLING_SHARE = 0.02
"""The share of a pack's common words from which a text is in its language."""
_NAMES = -0.2
"""The odds of a clause that is in no language."""
_LEAST_ODDS, _LEAST_OTHER_ODDS = 6.0, 14.0
"""A few words of an unnamed language are mostly an address, a title or jargon."""
_CLAUSE, _SENTENCE, _HEADLINE = 4, 5, 6
"""The fewest words of foreign text. Before a full stop, the first two are one less."""


class LanguageFinder:
    """Finds foreign text in the documents of a batch. What depends on a word alone is computed once for all."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        """Words in a script that only a user's pack brings are not read, since the identifier does not know them."""
        self.vocabulary, self.languages = vocabulary, language_identifier().languages
        self.is_foreign = np.array([language.is_foreign for language in self.languages])
        self._is_none = np.array([language.code == NO_LANGUAGE for language in self.languages])
        codes = {language.code for language in self.languages}
        is_known = [pack is not None and pack.code in codes for pack in vocabulary.distinct_packs]
        are_words = np.frombuffer(bytes(map(str.isalpha, map(itemgetter(0), vocabulary.words))), bool)
        self.is_word = are_words & np.array(is_known)[vocabulary.pack_numbers]
        self.scores = vocabulary.language_scores(filter(None, compress(vocabulary.distinct_packs, is_known)))
        self.word_odds = self.odds(self.scores)
        self._evidence = self.word_odds.clip(min=0) * self.is_word

    def foreign_text(self, doc: Doc) -> list[ForeignText]:
        """Return the sentences and quotations of a document that are not in the language of a built-in pack."""
        return list(_ForeignFinder(doc, self).find()) if self._evidence[doc.ids].sum() >= _LEAST_ODDS else []

    def odds(self, scores: NDArray[np.float32]) -> NDArray[np.float32]:
        """Return the log odds that each row of scores is foreign. Names and codes say next to nothing either way."""
        by_language = np.ascontiguousarray(scores.T)  # a maximum over a short last axis is slow
        foreign, native = (
            by_language[rows].max(axis=0) for rows in (self.is_foreign, ~self.is_foreign & ~self._is_none)
        )
        return np.asarray(
            np.minimum(foreign - native, np.maximum(foreign - by_language[self._is_none.argmax()], _NAMES))
        )

    @cached_property
    def mark_costs(self) -> NDArray[np.float64]:
        """The cost of a change of language before each word of the vocabulary that is a mark or a number."""
        are_quotes = np.frombuffer(bytes(map(_QUOTATION_MARKS.__contains__, self.vocabulary.words)), bool)
        return np.where(self.is_word, np.inf, np.where(are_quotes, _AT_QUOTATION, _AT_MARK))


class _ForeignFinder:
    """Finds the foreign text of one document. Its words are the tokens that the identifier reads."""

    def __init__(self, doc: Doc, finder: LanguageFinder) -> None:
        self._tokens, self._sentences, self._ids, self._finder = doc.tokens, doc.sentences, doc.ids, finder
        self._words = np.flatnonzero(finder.is_word[doc.ids])
        self._languages, self._is_foreign, self._odds = finder.languages, finder.is_foreign, finder.odds

    def find(self) -> Iterator[ForeignText]:
        if len(self._words) < _CLAUSE:
            return
        ids = self._ids[self._words]
        of_words, word_odds = self._finder.scores.take(ids, axis=0), self._finder.word_odds[ids]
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

    @cached_property
    def _token_costs(self) -> NDArray[np.float32]:
        """The cost of a change of language before each token."""
        gaps = self._tokens.gaps
        of_gaps = {gap: _gap_cost(gap) for gap in set(gaps)}
        costs = np.fromiter(map(of_gaps.__getitem__, gaps), np.float32, len(gaps))
        costs = np.minimum(costs, self._finder.mark_costs[self._ids])
        np.minimum.at(costs, [sentence.start for sentence in self._sentences], _AT_SENTENCE)
        costs[0] = _AT_CELL
        return costs

    def _word_costs(self) -> NDArray[np.float32]:
        """Return the cost of a change before each word: the least since the word before, or that of a new script."""
        costs = np.minimum.reduceat(self._token_costs[: self._words[-1] + 1], np.append(0, self._words[:-1] + 1))
        np.minimum.at(
            costs, np.flatnonzero(np.diff(self._finder.vocabulary.pack_numbers[self._ids[self._words]])) + 1, _AT_SCRIPT
        )
        return costs

    def _is_prose(self, clauses: Sequence[range]) -> bool:
        """Tell whether the clauses are more than a short phrase, the name of an office, or the items of a list."""
        words, last = self._tokens.words, self._words[clauses[-1][-1]]
        has_end = not _SENTENCE_MARKS.isdisjoint(words[last + 1 : last + 2])

        def is_long(clause: range) -> bool:
            has_small_word = not all(words[index][0].isupper() for index in self._words[clause.start : clause.stop])
            return len(clause) >= (_CLAUSE - has_end if has_small_word else _HEADLINE)

        return clauses[-1].stop - clauses[0].start >= _SENTENCE - has_end and any(map(is_long, clauses))

    def _extent(self, first: int, stop: int) -> range:
        """Return the tokens of some words, with the numbers that stand on their side of the boundaries."""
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
    """Return the words at which a long run of foreign ones begins, or before which it ends, marked or not."""
    edges = np.flatnonzero(np.diff(odds > -1, prepend=False, append=False)).reshape(-1, 2)
    totals = np.append(0, odds.cumsum())
    turns = edges[totals[edges[:, 1]] - totals[edges[:, 0]] >= 2 * _AT_MARK].ravel()
    return np.asarray(turns[turns < len(odds)])


def _gap_cost(gap: str) -> float:
    if "\t" in gap or gap.count("\n") > 1:
        return _AT_CELL
    return _AT_LINE if "\n" in gap else np.inf


def share_sentences(doc: Doc, packs: Sequence[Pack], shared_scripts: Iterable[Sequence[Pack]]) -> None:
    """Where packs share a script, give each sentence's words to one of them. What a pack takes is no longer foreign."""
    claims = _by_language(packs, doc.foreign, doc.forms)
    shares = [share for rivals in shared_scripts for share in _by_common_words(rivals, doc.sentences, doc.forms)]
    for tokens, pack in (*shares, *((sentence.tokens, pack) for sentence, pack in claims.items())):
        for index in tokens:
            if (owner := doc.owners[index]) and owner.script.name == pack.script.name:
                doc.owners[index] = pack
    doc.foreign = [sentence for sentence in doc.foreign if sentence not in claims]


def _choose_pack(rivals: Sequence[Pack], forms: Sequence[str]) -> Pack:
    """Pick the pack with most of its `common_words` among the forms; of equals, the first."""
    return rivals[0] if len(rivals) == 1 else max(rivals, key=lambda pack: _hits(pack, forms))


def _by_common_words(
    rivals: Sequence[Pack], sentences: Iterable[range], forms: Sequence[str]
) -> Iterator[tuple[range, Pack]]:
    """Give each sentence a pack. One that has no common words goes with the whole document."""
    rivals = [_choose_pack(rivals, forms), *rivals]
    return ((sentence, _choose_pack(rivals, forms[sentence.start : sentence.stop])) for sentence in sentences)


def _by_language(
    packs: Sequence[Pack], foreign: Sequence[ForeignText], forms: Sequence[str]
) -> dict[ForeignText, Pack]:
    """Give foreign sentences to the pack for their language, where there is one.

    A pack whose language the identifier lacks gets those with its common words, and those that the identifier takes
    for the same language as these.
    """
    codes = {language.code for language in language_identifier().languages}
    by_code, unidentified = {pack.code: pack for pack in packs}, [pack for pack in packs if pack.code not in codes]

    def claimant(words: Sequence[str]) -> Pack | None:
        pack = _choose_pack(packs, words)
        return pack if pack in unidentified and _hits(pack, words) > _TELLING_SHARE * len(words) else None

    words: dict[LanguageLabel, list[str]] = defaultdict(list)
    for tokens, language in foreign:
        words[language] += forms[tokens.start : tokens.stop]
    usual = {language: claimant(words[language]) or by_code.get(language.code) for language in words}
    chosen = {text: claimant(forms[text.tokens.start : text.tokens.stop]) or usual[text.language] for text in foreign}
    return {sentence: pack for sentence, pack in chosen.items() if pack}


def _hits(pack: Pack, forms: Iterable[str]) -> int:
    return sum(map(pack.lexicon.common_words.__contains__, forms))
