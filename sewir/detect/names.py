"""Makes names of the runs of words that were decided on: without titles, values and marks, and within one cell."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import compress, count, groupby, pairwise

from sewir.detect.entities import TaggedRun
from sewir.packs.pack import Pack
from sewir.text.doc import Doc
from sewir.text.spans import SpanSet
from sewir.values import PERSON

HINT = 0.12
"""From this probability on, the networks back other evidence that a word is a name."""

_TITLE_SCORE = 0.85
_PART = 0.15
_EVERYDAY_ODDS = 3
_MOST_PARTS = 3


class NameFinder:
    """Sets the ends of one document's names. `benchmarks/name_rules.py` shows what each of its rules earns."""

    def __init__(self, doc: Doc, taken: SpanSet) -> None:
        """`taken` is what can't be part of a name: placeholders and the values that patterns found."""
        self._doc, self._taken = doc, {index for span in taken for index in doc.tokens.touching(*span)}
        self._words, self._forms, self._owners = doc.tokens.words, doc.forms, doc.owners

    def find(self, runs: Iterable[TaggedRun], threshold: float) -> list[TaggedRun]:
        """Return the names in some runs, and those that a title announces, if they pass the `threshold`."""
        names = [name.over(part) for name in self.cleaned(runs) for part in self._parts(name.tokens)]
        named = {index for name in names for index in name.tokens}
        names = [self._completed(name, named) for name in self._with_titled(names, named)]
        return [name for name in names if self._passes(name, threshold)]

    def cleaned(self, runs: Iterable[TaggedRun]) -> list[TaggedRun]:
        """Return the runs without titles, values and the marks at their ends."""
        return [name for run in runs for name in self._cleaned(run)]

    def _cleaned(self, run: TaggedRun) -> Iterator[TaggedRun]:
        if all(map(self._is_word, run.tokens)) and self._can_begin(run.tokens[0]):
            yield run
            return
        for inside, group in groupby(run.tokens, key=lambda index: self._fits_inside(index, run.tokens)):
            indexes = list(group) if inside else []
            first = next(filter(self._can_begin, indexes), None)
            last = next(filter(self._is_word, reversed(indexes)), None)
            if first is not None and last is not None and first <= last:
                yield run._replace(tokens=range(first, last + 1))

    def _parts(self, name: range) -> list[range]:
        """Divide a run between cells, and at its line breaks if it is too long for one name, since it is a list."""
        gaps, wrapped = self._doc.tokens.gaps, name[2:-1] if len(name) > _MOST_PARTS else ()
        cuts = [index for index in name[1:] if "\t" in gaps[index] or (index in wrapped and "\n" in gaps[index])]
        return [range(*ends) for ends in pairwise([name.start, *cuts, name.stop])] if cuts else [name]

    def _with_titled(self, names: list[TaggedRun], named: set[int]) -> list[TaggedRun]:
        """Add each word after a title that is not `named` yet, to that set too, joined with the name after it."""
        by_start = {name.tokens.start: name for name in names}
        for index in (index for index in self._after_titles() if index not in named):
            named.add(index)
            rest = by_start.get(index + 1)
            follows = rest and len(rest.tokens) < _MOST_PARTS and not self._doc.breaks[index + 1]
            stop = by_start.pop(index + 1).tokens.stop if follows else index + 1
            by_start[index] = TaggedRun(range(index, stop), PERSON, _TITLE_SCORE, "title")
        return [by_start[start] for start in sorted(by_start)]

    def _after_titles(self) -> Iterator[int]:
        """Yield each word after a title that may be a name. After a rank, it needs a capital and some odds."""
        doc, titles = self._doc, _titles(tuple(self._doc.packs))
        for at in compress(count(), map(titles.__contains__, self._forms[:-1])):
            if not (pack := self._owners[at]) or self._forms[at] not in pack.lexicon.titles_and_ranks:
                continue
            index = at + 1 + (self._forms[at + 1] == "." and at + 2 < len(self._forms))
            title, word = self._words[at], self._words[index]
            if not (self._is_word(index) and self._can_begin(index)) or doc.begins_paragraph(index):
                continue
            # "5 ms later", "MS Word", "Mulberry Dr. The ..." and a title that follows a name have no name behind them.
            gender, probability = pack.lexicon.genders.get(self._forms[at]), doc.person_probabilities[index]
            is_plain = title.isupper() == word.isupper() and not word.islower() and gender != "any"
            is_unusual = title.istitle() and not doc.is_everyday(index)
            if (is_plain or is_unusual or probability >= HINT) if gender else (word.istitle() and probability >= _PART):
                yield index

    def _completed(self, name: TaggedRun, named: set[int]) -> TaggedRun:
        """Extend a short name by the neighbours that may well belong to it, and add those to `named`."""
        first, stop = name.tokens.start, name.tokens.stop
        while stop - first < _MOST_PARTS and stop not in named and self._belongs(stop, stop - 1):
            named.add((stop := stop + 1) - 1)
        while stop - first < _MOST_PARTS and first - 1 not in named and self._belongs(first - 1, first):
            named.add(first := first - 1)
        return name.over(range(first, stop))

    def _belongs(self, index: int, neighbour: int) -> bool:
        """Tell whether a word goes with the name beside it. A piece of a name gives it away, so less evidence does."""
        doc = self._doc
        if not (0 <= index < len(self._forms) and (probability := doc.person_probabilities[index]) >= _PART):
            return False
        pack, form = self._owners[index], self._forms[index]
        if pack is None or pack is not self._owners[neighbour] or doc.breaks[max(index, neighbour)] or len(form) < 2:
            return False
        if form in pack.lexicon.genders:  # some titles are also fathers' names
            return probability >= _TITLE_SCORE and index > neighbour and form.isalpha() and _ends_a_line(doc, index)
        is_alike = self._words[index].islower() == self._words[neighbour].islower()
        is_likely = pack.lexicon.is_name(form) or not doc.is_everyday(index)
        return is_alike and is_likely and self._is_word(index) and self._can_begin(index)

    def _passes(self, name: TaggedRun, threshold: float) -> bool:
        """Tell whether a name counts. A lone everyday word needs better odds, as hiding it changes what a text says."""
        if name.source != "tagger":
            return name.score >= threshold
        doc, index = self._doc, name.tokens[0]
        if len(name.tokens) > 1 or not doc.is_everyday(index) or doc.title_before(index):
            return True
        return name.score * (1 - threshold) >= _EVERYDAY_ODDS * threshold * (1 - name.score)

    def _fits_inside(self, index: int, run: range) -> bool:
        """Tell whether a token can stand inside a name, as the marks of ገ/ ማርያም and T. Demissie do."""
        form = self._forms[index]
        if self._owners[index]:
            is_initial = len(run) > 1 and len(form) == 1 and self._words[index].isupper()
            return self._is_word(index) or (is_initial and index not in self._taken)
        after_initial = index > 0 and len(self._forms[index - 1].rpartition(".")[2]) <= (2 if form == "." else 1)
        return (form in "./" and after_initial) or (form == "-" and not self._doc.tokens.gaps[index])

    def _is_word(self, index: int) -> bool:
        pack, form = self._owners[index], self._forms[index]
        if pack is None or not form[0].isalpha() or index in self._taken:
            return False
        if form in pack.lexicon.never_names:
            return form in pack.lexicon.common_words and self._is_between_title_and_name(index)
        return form not in pack.lexicon.genders

    def _is_between_title_and_name(self, index: int) -> bool:
        """Tell whether a small word is a first name, as in Mr Will Page but not in "Mulberry Dr. The Ashbys"."""
        capitals = [word.istitle() for word in self._words[index : index + 2]]
        return capitals == [True, True] and self._doc.title_before(index) not in (None, "any")

    def _can_begin(self, index: int) -> bool:
        pack, form = self._owners[index], self._forms[index]
        if pack is None or form in pack.lexicon.bare_prefixes:
            return False
        return form not in pack.lexicon.titles_and_ranks or form in pack.lexicon.names


def _ends_a_line(doc: Doc, index: int) -> bool:
    return index + 1 == len(doc.forms) or doc.breaks[index + 1]


@lru_cache(maxsize=32)
def _titles(packs: tuple[Pack, ...]) -> frozenset[str]:
    return frozenset(title for pack in packs for title in pack.lexicon.titles_and_ranks)
