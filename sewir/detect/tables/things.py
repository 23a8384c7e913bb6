"""Finds the cells in which the tagger, with no sentence to go by, takes a product, a town or a header for a person.

Hope Stone looks no different from Oil Filter. So a person of several words is given up only in a list of goods.
"""

import re
from collections.abc import Sequence

from sewir.detect.tables.cells import LOOSE_TYPES, STREET_ADDRESS, CellInspector, CellKind, TableCell
from sewir.detect.tables.headers import HeaderKind, HeaderReader
from sewir.detect.tables.runs import ColumnRun, label_of
from sewir.text.spans import Span

_SAMPLE = 30  # cells
_LEAST_NOUNS = 3
_LONGEST_ABBREVIATION = 3  # letters
_SURE = 0.75
_SHORTENED = re.compile(r"\b(?!Mrs)[B-DF-HJ-NP-TV-Z][b-df-hj-np-tv-xz]{2,}\b")


class ThingFinder:
    """For one document's cells. `is_stock` says that a column stands beside those of a stock list or a price list."""

    def __init__(self, cells: CellInspector, headers: HeaderReader) -> None:
        self._cells, self._headers = cells, headers

    def fill(self, distinct: Sequence[TableCell], *, is_stock: bool = False) -> bool:
        """Tell whether a column's different cells, taken together, name things."""
        cells = self._cells
        sample = [cell for cell in distinct[:: len(distinct) // _SAMPLE + 1] if any(map(str.isalpha, cells.text(cell)))]
        others = [
            one for one in sample if not cells.begins_as_name(one) and not self._has_full_name(one, is_stock=is_stock)
        ]
        if len(others) < 0.8 * len(sample):
            return False
        nouns = sum(map(cells.has_common_noun, others))
        return nouns >= max(0.3 * len(sample), 2) if is_stock else nouns >= max(0.5 * len(sample), _LEAST_NOUNS)

    def among(self, run: ColumnRun, *, has_persons_beside: bool, is_stock: bool) -> list[TableCell]:
        """Return those of a run's different cells that were wrongly found to be persons. It is no run of persons."""
        cells, header, distinct = self._cells, run.header, self._cells.distinct(run.cells)
        if not (tagged := [cell for cell in distinct if cells.has_person(cell)]):
            return []
        kind, entity_type = (header.kind, header.type) if header else (None, None)
        if self._names_goods(run):
            # Suzuki Dzire looks like any name, but "Laptop Corwin Haldane" says whose it is.
            brands = (cell for cell in tagged if len(cell.tokens) <= 2 and not self._may_name(cell))
            return [*brands, *(cell for cell in tagged if self._is_lone(cell) or self._is_article(cell, is_stock=True))]
        is_declared = kind is HeaderKind.THING or entity_type in (*LOOSE_TYPES, STREET_ADDRESS)
        is_declared |= kind is HeaderKind.NAME and len(run.cells) > 2
        # A lone word among remarks may be the surname of whoever has signed.
        is_category = is_stock or (bool(run.column.header) and not self._headers.speaks_of(run.column, "remarks"))
        is_list = is_declared or (is_category and self.fill(distinct, is_stock=is_stock))
        is_open = is_list and (2 * len(tagged) <= len(distinct) or not has_persons_beside)
        return [
            cell
            for cell in tagged
            if self._is_word(cell)
            or (is_list and self._is_article(cell, is_stock=is_stock))
            or (entity_type in LOOSE_TYPES and self._is_institution(cell))
            or (self._is_lone(cell) and (is_declared or (is_open and not cells.has_telling_name(cell))))
        ]

    def words_in(self, run: ColumnRun) -> list[Span]:
        """Return the words in a column's cells that were wrongly found to be persons. No persons stand beside it.

        A word must look like a common noun, or the tagger must have doubts; in a column not known for things, both.
        """
        guesses = [(word, score, cell) for cell in run.cells for word, score in self._guesses(cell)]
        if not guesses or len(run.cells) < 2 or self._headers.speaks_of(run.column, "remarks"):
            return []
        enough = any if self._names_goods(run) or self.fill(self._cells.distinct(run.cells)) else all
        return [word[:2] for word, score, cell in guesses if enough((score < _SURE, self._is_noun(word, cell)))]

    def among_labels(self, labels: Sequence[TableCell]) -> list[TableCell]:
        """Return the headers and keys that were wrongly found to be persons. Those of a pivot table may be some."""
        cells = self._cells
        distinct = cells.distinct(labels)
        tagged = [cell for cell in distinct if cells.has_person(cell)]
        is_list = 2 * len(tagged) <= len(distinct) or self.fill(distinct)
        return [
            cell
            for cell in tagged
            if label_of(self._headers.read(cells.text(cell)))
            or self._is_word(cell)
            or all(map(cells.is_camel_case, cell.tokens))
            or (is_list and self._is_article(cell, is_stock=True))
            or (is_list and self._is_term(cell) and not cells.has_telling_name(cell))
        ]

    def _is_term(self, cell: TableCell) -> bool:
        """One word, or several of which one is shortened as a schema's are: Grp Hdr."""
        return len(cell.tokens) == 1 or bool(_SHORTENED.search(self._cells.text(cell)))

    def _names_goods(self, run: ColumnRun) -> bool:
        return (
            run.header is not None
            and run.header.kind is HeaderKind.THING
            and self._headers.speaks_of(run.column, "goods")
        )

    def _guesses(self, cell: TableCell) -> list[tuple[TableCell, float]]:
        """The single words that the tagger took for persons with no list or title to go by, with their scores."""
        cells = self._cells
        persons = list(cells.persons_in(cell))
        return [
            (word, found.score)
            for word, found in persons
            if found.source == "tagger" and len(word.tokens) == 1
            if not cells.has_listed_name(word)
            and not cells.has_title(word.tokens[0])
            and not self._is_in_name(word, cell)
        ]

    def _is_in_name(self, word: TableCell, cell: TableCell) -> bool:
        """Whether it may be a part of a name that fills the cell."""
        text = self._cells.text(cell)
        return word.tokens != cell.tokens and len(text.split()) == len(cell.tokens) <= 3 and text.istitle()

    def _is_noun(self, word: TableCell, cell: TableCell) -> bool:
        """A capital says nothing where it begins a cell, or belongs to an abbreviation."""
        text = self._cells.text(word)
        if text.isupper() and len(text) <= _LONGEST_ABBREVIATION:
            return True
        return (word.start == cell.start or not text.istitle()) and self._cells.has_common_noun(word)

    def _is_word(self, cell: TableCell) -> bool:
        cells, look = self._cells, self._cells.look(cell)
        is_word = (look is CellKind.PLAIN and len(cell.tokens) == 1) or label_of(self._headers.read(cells.text(cell)))
        return bool(is_word) and look is not CellKind.NAME and not cells.has_listed_name(cell)

    def _is_institution(self, cell: TableCell) -> bool:
        """Tesfa Primary School, whose "person" would be Tesfa Primary. Almaz Kebede Trading has a real one."""
        cells = self._cells
        persons = (one.tokens for one, _ in cells.persons_in(cell))
        return cells.look(cell) is CellKind.BODY and all(
            len(one) < 3 and cells.is_everyday_word(one[-1]) for one in persons
        )

    def _is_article(self, cell: TableCell, *, is_stock: bool) -> bool:
        is_named = self._may_name(cell) or self._has_full_name(cell, is_stock=is_stock)
        return not is_named and self._cells.has_common_noun(cell)

    def _may_name(self, cell: TableCell) -> bool:
        """Not Teflon Tape, but "Tape for Pennick"."""
        cells = self._cells
        return cells.begins_as_name(cell) or cells.has_telling_name(cell) or cells.is_phrase(cell)

    def _has_full_name(self, cell: TableCell, *, is_stock: bool) -> bool:
        """Whether a person of several words was found. Among goods, none of them may look like a common noun."""
        cells = self._cells
        persons = [one for one, _ in cells.persons_in(cell)]
        if is_stock:
            return any(len(one.tokens) > 1 and not cells.has_common_noun(one) for one in persons)
        words = cells.text(cell).split()
        is_filled = (
            bool(persons)
            and 1 < len(words) <= 3
            and all(one.isalpha() and len(one) > 1 and not one.islower() for one in words)
        )
        return is_filled or any(sum(len(word) > 1 for word in cells.text(one).split()) > 1 for one in persons)

    def _is_lone(self, cell: TableCell) -> bool:
        return self._cells.look(cell) is not CellKind.NAME and (len(cell.tokens) == 1 or self._cells.is_place(cell))
