"""Finds the cells in which the tagger, with no sentence to go by, takes a product, a town or a header for a person.

Hope Stone looks no different from Oil Filter. So a person of several words is given up only in a list of goods.
"""

import re
from collections.abc import Sequence

from sewir.detect.tables.cells import STREET_ADDRESS, CellInspector, CellKind, TableCell, distinct
from sewir.detect.tables.headers import PLACES_AND_GROUPS, HeaderKind, HeaderReader
from sewir.detect.tables.runs import ColumnRun

_SAMPLE = 30  # cells
_LEAST_NOUNS = 3
_LONGEST_ABBREVIATION = 3  # letters
_CONFIDENT_SCORE = 0.75
_SHORTENED = re.compile(r"\b(?!Mrs)[B-DF-HJ-NP-TV-Z][b-df-hj-np-tv-xz]{2,}\b")


class ThingFinder:
    """A finder of false persons in one document. `is_stock` says that a column is part of a stock or price list."""

    def __init__(self, inspector: CellInspector, headers: HeaderReader) -> None:
        self._inspector, self._headers = inspector, headers

    def are_things(self, cells: Sequence[TableCell], *, is_stock: bool = False) -> bool:
        """Tell whether a column's different cells, taken together, name things."""
        inspector = self._inspector
        sample = [cell for cell in cells[:: len(cells) // _SAMPLE + 1] if any(map(str.isalpha, cell.text))]
        nameless = [
            cell
            for cell in sample
            if not inspector.begins_as_name(cell) and not self._has_full_name(cell, is_stock=is_stock)
        ]
        if len(nameless) < 0.8 * len(sample):
            return False
        nouns = sum(map(inspector.has_common_noun, nameless))
        return nouns >= max(0.3 * len(sample), 2) if is_stock else nouns >= max(0.5 * len(sample), _LEAST_NOUNS)

    def among_cells(self, run: ColumnRun, *, has_persons_beside: bool, is_stock: bool) -> list[TableCell]:
        """Return the different cells that were wrongly found to be persons, in a run that is not one of persons."""
        cells = run.distinct_cells
        if not (tagged := [cell for cell in cells if cell.mentions and cell.has_person]):
            return []
        if self._names_goods(run):
            # Suzuki Dzire looks like any name, but "Laptop Corwin Haldane" says whose it is.
            brands = (cell for cell in tagged if cell.token_count <= 2 and not self._may_name_person(cell))
            return [*brands, *(cell for cell in tagged if self._is_lone(cell) or self._is_product(cell, is_stock=True))]
        is_declared = run.kind is HeaderKind.THING or run.type in (*PLACES_AND_GROUPS, STREET_ADDRESS)
        is_declared |= run.kind is HeaderKind.NAME and len(run.cells) > 2
        is_declared |= 4 * sum(self._inspector.kind_of(cell) is CellKind.PLACE for cell in cells) >= 3 * len(cells)
        # A lone word among remarks may be the surname of whoever has signed.
        is_category = is_stock or (bool(run.column.header) and not self._headers.has_topic(run.column, "remarks"))
        is_list = is_declared or (is_category and self.are_things(cells, is_stock=is_stock))
        is_open = is_list and (2 * len(tagged) <= len(cells) or not has_persons_beside)
        return [
            cell
            for cell in tagged
            if self._is_plain_word(cell)
            or (is_list and self._is_product(cell, is_stock=is_stock))
            or (run.type in PLACES_AND_GROUPS and self._is_institution(cell))
            or (self._is_lone(cell) and (is_declared or (is_open and not self._inspector.has_distinctive_name(cell))))
        ]

    def among_words(self, run: ColumnRun) -> list[TableCell]:
        """Return the words that were wrongly found to be persons, in the cells of a run with no persons beside it.

        A word must look like a common noun, or the tagger must have doubts; in a column not known for things, both.
        """
        guesses = [(word, cell) for cell in run.cells if cell.mentions for word in self._guessed_words(cell)]
        if not guesses or len(run.cells) < 2 or self._headers.has_topic(run.column, "remarks"):
            return []
        enough = any if self._names_goods(run) or self.are_things(run.distinct_cells) else all
        return [
            word
            for word, cell in guesses
            if enough((word.mentions[0].score < _CONFIDENT_SCORE, self._is_noun(word, cell)))
        ]

    def among_labels(self, labels: Sequence[TableCell]) -> list[TableCell]:
        """Return the headers and keys that were wrongly found to be persons. A pivot table's headers may be persons."""
        inspector, cells = self._inspector, distinct(labels)
        tagged = [cell for cell in cells if cell.has_person]
        is_list = 2 * len(tagged) <= len(cells) or self.are_things(cells)
        return [
            cell
            for cell in tagged
            if cell.label
            or self._is_plain_word(cell)
            or all(map(inspector.is_camel_case, cell.tokens))
            or (is_list and self._is_product(cell, is_stock=True))
            or (is_list and _is_schema_term(cell) and not inspector.has_distinctive_name(cell))
        ]

    def _names_goods(self, run: ColumnRun) -> bool:
        return run.kind is HeaderKind.THING and self._headers.has_topic(run.column, "goods")

    def _guessed_words(self, cell: TableCell) -> list[TableCell]:
        """Return the single words that the tagger took for persons with no list or title to go by."""
        inspector = self._inspector
        return [
            word
            for word in inspector.persons_in(cell)
            if word.mentions[0].source == "tagger" and word.token_count == 1
            if not (inspector.has_listed_name(word) or inspector.has_title(word.first_token) or _is_in_name(word, cell))
        ]

    def _is_noun(self, word: TableCell, cell: TableCell) -> bool:
        """Tell whether a word is a common noun. A capital says nothing at a cell's start or in an abbreviation."""
        if word.text.isupper() and len(word.text) <= _LONGEST_ABBREVIATION:
            return True
        return (word.start == cell.start or not word.text.istitle()) and self._inspector.has_common_noun(word)

    def _is_plain_word(self, cell: TableCell) -> bool:
        """Tell whether a cell is one everyday word or a header's phrase, with no name in it."""
        kind = self._inspector.kind_of(cell)
        is_word = (kind is CellKind.EVERYDAY and cell.token_count == 1) or cell.label is not None
        return is_word and kind is not CellKind.NAME and not self._inspector.has_listed_name(cell)

    def _is_institution(self, cell: TableCell) -> bool:
        """Tell whether a cell is like "Tesfa Primary School". "Almaz Kebede Trading" has a real person."""
        inspector = self._inspector
        return inspector.kind_of(cell) is CellKind.OTHER and all(
            person.token_count < 3 and inspector.is_everyday_word(person.tokens[-1])
            for person in inspector.persons_in(cell)
        )

    def _is_product(self, cell: TableCell, *, is_stock: bool) -> bool:
        has_name = self._may_name_person(cell) or self._has_full_name(cell, is_stock=is_stock)
        return not has_name and self._inspector.has_common_noun(cell)

    def _may_name_person(self, cell: TableCell) -> bool:
        """Tell whether a cell is like "Tape for Pennick", and not like "Teflon Tape"."""
        inspector = self._inspector
        return inspector.begins_as_name(cell) or inspector.has_distinctive_name(cell) or inspector.is_remark(cell)

    def _has_full_name(self, cell: TableCell, *, is_stock: bool) -> bool:
        """Tell whether a person of several words was found. Among goods, none of them may look like a common noun."""
        persons = list(self._inspector.persons_in(cell))
        if is_stock:
            return any(person.token_count > 1 and not self._inspector.has_common_noun(person) for person in persons)
        words = cell.text.split()
        are_names = all(word.isalpha() and len(word) > 1 and not word.islower() for word in words)
        fills_cell = bool(persons) and 1 < len(words) <= 3 and are_names
        return fills_cell or any(sum(len(word) > 1 for word in person.text.split()) > 1 for person in persons)

    def _is_lone(self, cell: TableCell) -> bool:
        """Tell whether a cell has one word or one place, and does not look like a name."""
        inspector = self._inspector
        return inspector.kind_of(cell) is not CellKind.NAME and (cell.token_count == 1 or inspector.is_place(cell))


def _is_schema_term(cell: TableCell) -> bool:
    """Tell whether a cell has one word, or several of which one is shortened as in a schema: Grp Hdr."""
    return cell.token_count == 1 or bool(_SHORTENED.search(cell.text))


def _is_in_name(word: TableCell, cell: TableCell) -> bool:
    """Tell whether a word may be a part of a name that fills the cell."""
    return word.tokens != cell.tokens and len(cell.text.split()) == cell.token_count <= 3 and cell.text.istitle()
