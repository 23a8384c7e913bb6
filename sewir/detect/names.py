"""Makes whole names of the tagger's runs: takes out titles and ordinary words, and adds the parts that it missed."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import compress, count, groupby, pairwise

from sewir.detect.entities import TaggedRun
from sewir.packs.pack import Pack
from sewir.region import REGION
from sewir.text.doc import Doc
from sewir.text.spans import SpanSet
from sewir.values import PERSON

HINT = 0.06
"""From this probability on, the tagger backs other evidence that a word is a name."""

_FAINT, _TRACE, _DOUBT, _EVEN, _SURE = 0.02, 0.04, 0.17, 0.5, 0.85
_TITLE_SCORE, _PAIR_SCORE = 0.85, 0.5
_MOST_PARTS = 3
_COLONS = frozenset(":" + REGION.colons)
_LIST_SCORE = 0.6
_LIST_NEIGHBOURS = 4
_ITEM_SIZES = range(2, 4)


class NameFinder:
    """Corrects the tagger's names in one document, by the pack's lists and by the words around them."""

    def __init__(self, doc: Doc, taken: SpanSet) -> None:
        """`taken` is what can't be part of a name: placeholders and the values that patterns found."""
        self._doc, self._taken = doc, {index for span in taken for index in doc.tokens.touching(*span)}
        self._words, self._forms, self._owners = doc.tokens.words, doc.forms, doc.owners
        self._probabilities = doc.person_probabilities
        self._likely = list(compress(count(), map(_DOUBT.__le__, self._probabilities)))
        self._second_names: dict[str, set[str]] = defaultdict(set)
        """For each first name, the words that follow it in this document's names."""

    def find(self, runs: Iterable[TaggedRun]) -> list[TaggedRun]:
        """Return the names, from the tagger's runs and from what titles and lists show."""
        names = self.cleaned(runs)
        for name in names:
            if len(name.tokens) > 1:
                self._second_names[self._stem(name.tokens[0])].add(self._stem(name.tokens[1]))
        names = [name.over(part) for name in names for part in self._lines(self._trimmed(name.tokens))]
        named = {index for name in names for index in name.tokens}
        for other in (*self._listed_pairs(named), *self._after_titles(), *self._amid_other_script()):
            if named.isdisjoint(other.tokens):
                names.append(other)
                named.update(other.tokens)
        names = [self._completed(name, named) for name in sorted(names, key=lambda run: run.tokens.start)]
        names = self._without_plain_words(self._joined(names))
        return _with_missed_items(self._doc, names, self._fits_a_list, self._is_listed)

    def cleaned(self, runs: Iterable[TaggedRun]) -> list[TaggedRun]:
        """Return the runs without titles and ordinary words, and add nothing."""
        return [name for run in runs for name in self._cleaned(run)]

    def _cleaned(self, run: TaggedRun) -> Iterator[TaggedRun]:
        tokens = run.tokens
        are_words = all(map(self._is_word, tokens)) and self._can_begin(tokens[0])
        if are_words and not (self._is_ordinary(tokens[0]) or self._is_ordinary(tokens[-1])):
            yield run
            return
        for inside, group in groupby(run.tokens, key=lambda index: self._fits_inside(index, run.tokens)):
            indexes = list(group) if inside else []
            first = next((n for n in indexes if self._can_begin(n) and not self._is_ordinary(n)), None)
            last = next((n for n in reversed(indexes) if self._is_word(n) and not self._is_ordinary(n)), None)
            if first is not None and last is not None and first <= last:
                yield run._replace(tokens=range(first, last + 1))

    def _trimmed(self, name: range) -> range:
        """Drop a last word that is a name, but here more likely the everyday word: አልማዝ ከበደ ካሳ ተከፈላት."""
        if self._is_doubtful(name[-1], _EVEN) and len(name) >= _MOST_PARTS:
            return name[:-1]
        has_other_father = len(name) == 2 and len(self._second_names[self._stem(name[0])]) > 1
        return name[:-1] if has_other_father and self._is_doubtful(name[-1], _SURE) else name

    def _lines(self, name: range) -> list[range]:
        """Divide a run that is too long for one name at its line breaks, since it is a list."""
        if len(name) <= _MOST_PARTS:
            return [name]
        splits = [index for index in name[2:-1] if self._doc.breaks[index]]
        return [range(*ends) for ends in pairwise([name.start, *splits, name.stop])]

    def _listed_pairs(self, named: set[int]) -> Iterator[TaggedRun]:
        """Yield two listed names in a row that are not `named` yet, if the tagger does not rule them out."""
        for index in (index for index in self._likely if index not in named and index < len(self._forms) - 1):
            pair = range(index, index + 2)
            if self._is_listed(index) and self._is_listed(index + 1, may_have_prefix=False):
                fits = all(self._is_word(n) and self._can_begin(n) and self._probabilities[n] >= _DOUBT for n in pair)
                if fits and self._adjoin(*pair) and not all(map(self._doc.is_everyday, pair)):
                    yield TaggedRun(pair, PERSON, _PAIR_SCORE, "list")

    def _after_titles(self) -> Iterator[TaggedRun]:
        """Yield each word after a title that may be a name."""
        titles = _titles(tuple(self._doc.packs))
        for at in compress(count(), map(titles.__contains__, self._forms[:-1])):
            if not (pack := self._owners[at]) or not (gender := pack.lexicon.genders.get(self._forms[at])):
                continue
            index = at + 1 + (self._forms[at + 1] == "." and at + 2 < len(self._forms))
            title, word = self._words[at], self._words[index]
            if not (self._is_word(index) and self._can_begin(index)) or self._doc.begins_paragraph(index):
                continue
            # "5 ms later", "MS Word", "Mulberry Dr. The ..." and a title that follows a name have no name behind them.
            is_plain = title.isupper() == word.isupper() and not word.islower() and gender != "any"
            is_unusual = title.istitle() and not self._doc.is_everyday(index)
            if is_plain or is_unusual or self._probabilities[index] >= HINT:
                yield TaggedRun(range(index, index + 1), PERSON, _TITLE_SCORE, "title")

    def _amid_other_script(self) -> Iterator[TaggedRun]:
        """Yield capitalised words amid another script. They have no context, so a place may as well be a person."""
        for pack, tokens, _ in self._doc.passages:
            if 1 < len(tokens) <= _MOST_PARTS:
                are_names = all(self._words[n].istitle() and self._is_word(n) and self._can_begin(n) for n in tokens)
                is_place = all(self._forms[n] in pack.lexicon.places or self._doc.is_everyday(n) for n in tokens)
                if are_names and not is_place and min(self._probabilities[n] for n in tokens) >= _FAINT:
                    yield TaggedRun(tokens, PERSON, _PAIR_SCORE)

    def _completed(self, name: TaggedRun, named: set[int]) -> TaggedRun:
        """Extend a name by the neighbours that belong to it, and add those to `named`."""
        if len(tokens := name.tokens) >= _MOST_PARTS:
            return name
        while tokens.stop not in named and self._belongs(tokens.stop, tokens):
            tokens = range(tokens.start, tokens.stop + 1)
            named.add(tokens[-1])
        while tokens.start - 1 not in named and self._belongs(tokens.start - 1, tokens):
            tokens = range(tokens.start - 1, tokens.stop)
            named.add(tokens[0])
        return name.over(tokens)

    def _belongs(self, index: int, name: range) -> bool:
        """Tell whether a word that the tagger left out belongs to the name beside it."""
        if not (len(name) < _MOST_PARTS and 0 <= index < len(self._forms) and len(self._forms[index]) > 1):
            return False
        follows = index == name.stop
        if not (self._is_word(index) and self._can_begin(index) and self._adjoin(index - follows, index + 1 - follows)):
            return False
        probability, is_listed = self._probabilities[index], self._is_listed(index, may_have_prefix=not follows)
        is_everyday = self._doc.is_everyday(index)
        if follows and is_listed and self._is_framed(range(name.start, index + 1)):
            return True
        if follows and len(name) == 1 and self._is_announced(name[0]) and not self._second_names[self._stem(name[0])]:
            return is_listed and probability >= HINT if is_everyday else is_listed or probability >= _TRACE
        if is_everyday or (not is_listed and self._belongs_elsewhere(index)):
            return False
        return (
            probability >= _TRACE
            if is_listed
            else probability >= _DOUBT and (len(name) == 1 or self._words[index].istitle())
        )

    def _is_framed(self, words: range) -> bool:
        """Tell whether words stand between a title and a word that closes a name: አቶ አበበ ታደለ በላይ ናቸው."""
        pack, following = self._owners[words[-1]], self._forms[words.stop : words.stop + 1]
        is_closed = pack is not None and not pack.lexicon.after_names.isdisjoint(following)
        is_bare = pack is not None and pack.lexicon.is_name(self._forms[words[-1]])
        return is_closed and is_bare and self._doc.title_before(words.start) is not None

    def _belongs_elsewhere(self, index: int) -> bool:
        return bool(self._doc.scores.belongs[index].sum() - self._probabilities[index] > _EVEN)

    def _joined(self, names: list[TaggedRun]) -> list[TaggedRun]:
        """Join the word after a title with the name that follows it."""
        joined: list[TaggedRun] = []
        for name in names:
            follows = joined and joined[-1].source == "title" and joined[-1].tokens.start == name.tokens.start - 1
            if follows and len(name.tokens) < _MOST_PARTS:
                name = name._replace(tokens=range(joined.pop().tokens.start, name.tokens.stop))
            joined.append(name)
        return joined

    def _without_plain_words(self, names: list[TaggedRun]) -> list[TaggedRun]:
        """Drop a lone word that the tagger doubts, if it is plain speech in general or in this document."""
        lone = {self._forms[name.tokens[0]] for name in names if len(name.tokens) == 1 and name.score < _SURE}
        if not lone:
            return names
        plain = Counter(filter(lone.__contains__, self._forms))
        plain.subtract(filter(lone.__contains__, map(self._forms.__getitem__, self._likely)))
        named = Counter(self._forms[index] for name in names for index in name.tokens)

        firsts = {name.tokens.start for name in names}

        def is_plain(name: TaggedRun) -> bool:
            index, form = name.tokens[0], self._forms[name.tokens[0]]
            if len(name.tokens) > 1 or name.score >= _SURE or self._words[index][0].isupper():
                return False
            is_plain_here = plain[form] > 2 * named[form] and not self._is_listed(index)
            # Right before a name, a word gets some of its score from that name.
            precedes = index + 1 in firsts and not self._doc.breaks[index + 1]
            is_name = (pack := self._owners[index]) is not None and pack.lexicon.is_name(form)
            least = _SURE if precedes and not is_name else _EVEN
            return (is_plain_here or self._is_doubtful(index, least)) and not self._is_announced(index)

        return [name for name in names if not is_plain(name)]

    def _fits_a_list(self, index: int) -> bool:
        """Tell whether a word can be part of a name in a list. A title can, as in ከድር ሐጂ."""
        pack = self._owners[index]
        is_title = pack is not None and self._forms[index] in pack.lexicon.genders
        return is_title or (self._is_word(index) and not self._words[index].islower())

    def _fits_inside(self, index: int, run: range) -> bool:
        """Tell whether a token can stand inside a name, as the marks of ገ/ ማርያም and T. Demissie do."""
        form = self._forms[index]
        if self._owners[index]:
            is_initial = len(run) > 1 and len(form) == 1 and self._words[index].isupper()
            return self._is_word(index) or (is_initial and index not in self._taken)
        after_initial = index > 0 and len(self._forms[index - 1].rpartition(".")[2]) <= (2 if form == "." else 1)
        return (form in "./" and after_initial) or (form == "-" and not self._doc.tokens.gaps[index])

    def _adjoin(self, index: int, following: int) -> bool:
        same_case = self._words[index].islower() == self._words[following].islower()
        same_script = self._owners[index] is self._owners[following]
        return same_case and same_script and not self._doc.begins_paragraph(following)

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

    def _is_listed(self, index: int, *, may_have_prefix: bool = True) -> bool:
        pack = self._owners[index]
        splits = (split for split in self._doc.splits(index) if may_have_prefix or not split.prefix)
        return pack is not None and any(pack.lexicon.is_name(split.stem) for split in splits)

    def _is_ordinary(self, index: int) -> bool:
        """Tell whether a word is an everyday one that no list, title or better than even odds speak for."""
        if not self._is_doubtful(index, _EVEN):
            return False
        return not self._is_listed(index, may_have_prefix=False) and self._doc.title_before(index) is None

    def _is_doubtful(self, index: int, least: float) -> bool:
        return self._probabilities[index] < least and self._doc.is_everyday(index) and not self._words[index].istitle()

    def _is_announced(self, index: int) -> bool:
        """Tell whether a title, a rank or a form's label stands before a word, so that a full name is likely."""
        before, pack = self._forms[index - 1] if index else "", self._owners[index]
        is_rank = pack is not None and before in pack.lexicon.titles_and_ranks
        return is_rank or before in _COLONS or self._doc.title_before(index) is not None

    def _stem(self, index: int) -> str:
        pack, form = self._owners[index], self._forms[index]
        if not pack or form in pack.lexicon.names:
            return form
        return next((split.stem for split in self._doc.splits(index) if pack.lexicon.is_name(split.stem)), form)


@lru_cache(maxsize=32)
def _titles(packs: tuple[Pack, ...]) -> frozenset[str]:
    return frozenset(title for pack in packs for title in pack.lexicon.genders)


def _with_missed_items(
    doc: Doc, names: list[TaggedRun], may_be_name: Callable[[int], bool], is_listed: Callable[[int], bool]
) -> list[TaggedRun]:
    """Add the items of a list of names that the tagger missed in whole or in part."""
    named = {index for name in names for index in name.tokens}
    if len(names) < _LIST_NEIGHBOURS or sum(_ends_an_item(doc, index) for index in named) < _LIST_NEIGHBOURS:
        return names
    items = list(_items(doc))
    are_names = [len(item) in _ITEM_SIZES and named.issuperset(item) for item in items]
    missed = []
    for number, item in enumerate(items):
        if len(item) in _ITEM_SIZES and not are_names[number] and all(map(may_be_name, item)):
            before, after = are_names[max(number - 3, 0) : number], are_names[number + 1 : number + 4]
            is_amid = any(before[-2:]) and any(after[:2]) and sum(before) + sum(after) >= _LIST_NEIGHBOURS
            is_plain = named.isdisjoint(item) and all(map(doc.is_everyday, item))
            # Plain words need a list of nothing but names: a table has names beside every job title.
            if is_amid and (not is_plain or (is_listed(item[0]) and all(before[-2:] + after[:2]))):
                missed.append(TaggedRun(item, PERSON, _LIST_SCORE, "list"))
    inside = {index for item in missed for index in item.tokens}
    kept = [name for name in names if not inside.issuperset(name.tokens)]
    return sorted(kept + missed, key=lambda name: name.tokens.start)


def _ends_an_item(doc: Doc, index: int) -> bool:
    """Tell whether a number, a mark or a line end follows a token."""
    index += 1
    return index == len(doc.forms) or doc.breaks[index] or not (doc.owners[index] and doc.forms[index][0].isalpha())


def _items(doc: Doc) -> Iterator[range]:
    """Yield the runs of words between numbers, marks and line ends, less the titles that open them."""
    first = 0
    for index, form, pack, is_break in zip(count(), doc.forms, doc.owners, doc.breaks, strict=False):
        is_word = pack is not None and form[0].isalpha() and (len(form) > 1 or index > first)
        is_word = is_word and not (pack and (index == first or is_break) and form in pack.lexicon.genders)
        if not is_word or is_break:
            if first < index:
                yield range(first, index)
            first = index + (not is_word)
    if first < len(doc.forms):
        yield range(first, len(doc.forms))
