"""Makes whole names of the tagger's runs: titles and clitics out, missed parts in."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from sewir.detect.mention import Cover, Mention
from sewir.detect.readings import Readings
from sewir.detect.tagger import Run
from sewir.route.document import Document
from sewir.values import PERSON

HINT = 0.02
"""From this probability on, the tagger backs other evidence that a word is a name."""

_TITLE_SCORE = 0.85
_MOST_PARTS = 3
_SURE_CLITIC = 0.6


def title_before(document: Document, index: int) -> str | None:
    """The gender of the title that stands before a token, if one does."""
    index -= 2 if index > 1 and document.forms[index - 1] == "." else 1
    pack = document.owners[index] if index >= 0 else None
    return pack.lexicon.genders.get(document.forms[index]) if pack else None


class NameFinder:
    def __init__(self, document: Document, readings: Readings, taken: Cover) -> None:
        """`taken` is what can't be part of a name: placeholders and the values that patterns found."""
        self._document, self._readings, self._taken = document, readings, taken
        self._words, self._forms, self._owners = document.tokens.words, document.forms, document.owners
        self._chances = readings.chances(PERSON)

    def find(self, runs: Iterable[Run]) -> list[Mention]:
        names = [name for run in runs for name in self._cleaned(run)]
        named = {index for name in names for index in name.tokens}
        titled = [index for index in self._after_titles() if index not in named]
        names += [Run(range(index, index + 1), PERSON, _TITLE_SCORE, "title") for index in titled]
        named.update(titled)
        names = self._joined([self._completed(name, named) for name in sorted(names, key=lambda run: run.tokens.start)])
        stems = {self._forms[index] for name in names for index in name.tokens if self._is_bare(index, name.tokens)}
        return [self._without_clitics(name, stems) for name in names]

    def _cleaned(self, run: Run) -> Iterator[Run]:
        for inside, group in groupby(run.tokens, key=lambda index: self._fits_inside(index, run.tokens)):
            indexes = list(group) if inside else []
            while indexes and not self._can_begin(indexes[0]):
                del indexes[0]
            while indexes and not self._is_word(indexes[-1]):
                del indexes[-1]
            if indexes:
                yield run._replace(tokens=range(indexes[0], indexes[-1] + 1))

    def _fits_inside(self, index: int, run: range) -> bool:
        if self._owners[index]:
            is_initial = len(run) > 1 and len(self._forms[index]) == 1 and self._words[index].isupper()
            return self._is_word(index) or (is_initial and not self._is_taken(index))
        # The marks of ገ/ ማርያም, T. Demissie and Wolde - Michael.
        after_initial = index > 0 and len(self._forms[index - 1].rpartition(".")[2]) <= 2
        return (self._forms[index] in "./" and after_initial) or (
            self._forms[index] == "-" and not self._document.tokens.gaps[index]
        )

    def _is_word(self, index: int) -> bool:
        pack, form = self._owners[index], self._forms[index]
        if pack is None or not form[0].isalpha() or self._is_taken(index):
            return False
        return form not in pack.lexicon.never_names and form not in pack.lexicon.genders

    def _can_begin(self, index: int) -> bool:
        pack, form = self._owners[index], self._forms[index]
        if pack is None or form in pack.lexicon.bare_prefixes:
            return False
        return form not in pack.lexicon.titles_and_ranks or form in pack.lexicon.names

    def _is_taken(self, index: int) -> bool:
        return self._taken.touches(self._document.tokens.starts[index], self._document.tokens.ends[index])

    def _after_titles(self) -> Iterator[int]:
        titles = {title: gender for pack in self._document.packs for title, gender in pack.lexicon.genders.items()}
        for title, form in enumerate(self._forms[:-1]):
            if form not in titles:
                continue
            index = title + 1 + (self._forms[title + 1] == "." and title + 2 < len(self._forms))
            word = self._words[index]
            if (
                not (self._is_word(index) and self._can_begin(index))
                or self._document.tokens.gaps[index].count("\n") > 1
            ):
                continue
            # "5 ms later", "MS Word", "Mulberry Dr. The ..." and ዶ/ር after a name have no name behind them.
            is_plain = self._words[title].isupper() == word.isupper() and not word.islower() and titles[form] != "any"
            if (
                is_plain
                or self._chances[index] >= HINT
                or (self._words[title].istitle() and not self._document.is_everyday(index))
            ):
                yield index

    def _completed(self, name: Run, named: set[int]) -> Run:
        first, stop = name.tokens.start, name.tokens.stop
        titled = title_before(self._document, first) is not None
        while (
            stop - first < _MOST_PARTS
            and stop not in named
            and self._goes_on(stop, stop - 1, titled and stop - first == 1)
        ):
            named.add(stop)
            stop += 1
        while stop - first < _MOST_PARTS and first - 1 not in named and self._goes_on(first - 1, first, False):
            first -= 1
            named.add(first)
        return name._replace(tokens=range(first, stop))

    def _goes_on(self, index: int, neighbour: int, lacks_a_part: bool) -> bool:
        """Whether a word that the tagger left out belongs to the name beside it."""
        if not 0 <= index < len(self._forms) or not (self._is_word(index) and self._can_begin(index)):
            return False
        pack, chance = self._owners[index], self._chances[index]
        if pack is None or pack is not self._owners[neighbour] or len(self._forms[index]) < 2:
            return False
        if (
            self._words[index].islower() != self._words[neighbour].islower()
            or self._document.tokens.gaps[max(index, neighbour)].count("\n") > 1
        ):
            return False
        listed = any(
            cut.stem in pack.lexicon.names
            for cut in pack.lexicon.cuts(self._forms[index])
            if index < neighbour or not cut.prefix
        )
        if self._document.is_everyday(index):
            return listed and chance >= (HINT if lacks_a_part else 5 * HINT)
        return chance >= (HINT if listed or lacks_a_part else 5 * HINT) or (listed and lacks_a_part)

    def _joined(self, names: list[Run]) -> list[Run]:
        """A lone first word takes the name that follows it."""
        joined: list[Run] = []
        for name in names:
            last, first = joined[-1].tokens if joined else range(0), name.tokens.start
            if (
                len(last) == 1
                and last.stop == first
                and joined[-1].source == "title"
                and len(name.tokens) < _MOST_PARTS
            ):
                name = name._replace(tokens=range(joined.pop().tokens.start, name.tokens.stop))
            joined.append(name)
        return joined

    def _is_bare(self, index: int, name: range) -> bool:
        """Whether the word's place in its name rules out every clitic that it seems to have."""
        pack = self._owners[index]
        may_have_prefix = index == name[0] and title_before(self._document, index) is None
        cuts = pack.lexicon.cuts(self._forms[index])[1:] if pack else []
        return not any((may_have_prefix or not cut.prefix) and (index == name[-1] or not cut.suffix) for cut in cuts)

    def _without_clitics(self, name: Run, stems: set[str]) -> Mention:
        start, end = self._document.span(name.tokens)
        first, last = name.tokens[0], name.tokens[-1]
        prefix, suffix = self._clitics(first, name.tokens, stems)[0], self._clitics(last, name.tokens, stems)[1]
        return Mention(start + prefix, end - suffix, PERSON, name.score, name.source)

    def _clitics(self, index: int, name: range, stems: set[str]) -> tuple[int, int]:
        """The document's own spelling of the name decides, then the list of names, then the tagger."""
        pack = self._owners[index]
        if pack is None:
            return 0, 0
        may_have_prefix = index == name[0] and title_before(self._document, index) is None
        cuts = [
            cut
            for cut in pack.lexicon.cuts(self._forms[index])
            if (may_have_prefix or not cut.prefix) and (index == name[-1] or not cut.suffix)
        ]
        of_prefix, of_suffix = self._readings.clitics[index].tolist()
        last = len(of_prefix) - 1
        for known in (stems, pack.lexicon.names):
            for cut in cuts:
                if cut.stem in known and (known is stems or len(cut.stem) > 2 or not (cut.prefix or cut.suffix)):
                    return cut.prefix, cut.suffix
        sure = [
            cut
            for cut in cuts
            if (not cut.prefix or of_prefix[min(cut.prefix, last)] > _SURE_CLITIC)
            and (not cut.suffix or of_suffix[min(cut.suffix, last)] > _SURE_CLITIC)
        ]
        return sure[-1].prefix, sure[-1].suffix
