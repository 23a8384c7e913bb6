"""Finds the cells in which the tagger, with no sentence to go by, takes a product, a town or a header for a person."""

from collections.abc import Sequence

from sewir.detect.mention import Span
from sewir.detect.tables.cells import LOOSE_TYPES, STREET_ADDRESS, Cell, Cells, Look
from sewir.detect.tables.headers import Headers
from sewir.detect.tables.runs import Run, label_of
from sewir.detect.tables.vocabulary import Claim

_SAMPLE = 30  # cells
_SHORTEST_LIST = 3
_LONGEST_ABBREVIATION = 3  # letters
_SURE = 0.75


class Things:
    """For one document's cells."""

    def __init__(self, cells: Cells, headers: Headers) -> None:
        self._cells, self._headers = cells, headers

    def fill(self, distinct: Sequence[Cell], *, is_likely: bool) -> bool:
        """Tell whether a column's different cells, taken together, name things. `is_likely` asks for less evidence."""
        cells = self._cells
        sample = [cell for cell in distinct[:: len(distinct) // _SAMPLE + 1] if any(map(str.isalpha, cells.text(cell)))]
        others = [cell for cell in sample if not cells.begins_as_name(cell)]
        if len(sample) < _SHORTEST_LIST - is_likely or len(others) < (0.8 if is_likely else 0.9) * len(sample):
            return False
        # Of several given names or surnames, one would be on a list.
        is_likely |= (
            len(sample) > _SHORTEST_LIST
            and all(len(one.tokens) == 1 for one in sample)
            and not any(map(cells.has_listed_name, sample))
        )
        return sum(map(cells.has_common_noun, others)) >= (0.3 if is_likely else 0.6) * len(sample)

    def among(self, run: Run, *, has_persons_beside: bool) -> list[Cell]:
        """Return those of a run's different cells that were wrongly found to be persons. It is no run of persons."""
        cells, header, distinct = self._cells, run.header, run.distinct(self._cells)
        if not (tagged := [cell for cell in distinct if cells.has_person(cell)]):
            return []
        is_declared = header is not None and (
            header.claim is Claim.THING
            or header.type in (*LOOSE_TYPES, STREET_ADDRESS)
            or (header.claim is Claim.NAME and len(run.cells) > 2)
        )
        if header and header.claim is Claim.THING and self._headers.speaks_of(run.column, "goods"):
            return [cell for cell in tagged if self._is_lone(cell) or not self._may_name(cell)]
        is_bare = header is not None and (header.claim is Claim.NAME or header.is_inferred)
        is_list = (is_declared and not is_bare) or self.fill(distinct, is_likely=is_bare)
        # Beside persons, a lone word among remarks may be the surname of whoever has signed.
        is_category = bool(run.column.header) and not self._headers.speaks_of(run.column, "remarks")
        is_open = is_declared or (
            is_list and (not has_persons_beside or (is_category and 2 * len(tagged) <= len(distinct)))
        )
        return [
            cell
            for cell in tagged
            if self._is_word(cell)
            or (is_list and self._is_article(cell))
            or (is_open and self._is_lone(cell) and (is_declared or not cells.has_telling_name(cell)))
        ]

    def words_in(self, run: Run) -> list[Span]:
        """Return the words in a column's cells that were wrongly found to be persons. No persons stand beside it.

        A word must look like a common noun, or the tagger must have its doubts; in a column not known for things, both.
        """
        cells = self._cells
        guesses = [(word, score, cell) for cell in run.cells for word, score in cells.guessed_persons(cell)]
        if not guesses or len(run.cells) < 2:
            return []
        enough = any if self.fill(run.distinct(cells), is_likely=False) else all
        return [word[:2] for word, score, cell in guesses if enough((score < _SURE, self._is_noun(word, cell)))]

    def _is_noun(self, word: Cell, cell: Cell) -> bool:
        """A capital says nothing where it begins a cell, or belongs to an abbreviation."""
        text = self._cells.text(word)
        is_abbreviation = text.isupper() and len(text) <= _LONGEST_ABBREVIATION
        return is_abbreviation or (
            (word.start == cell.start or not text.istitle()) and self._cells.has_common_noun(word)
        )

    def among_labels(self, labels: Sequence[Cell]) -> list[Cell]:
        """Return the headers and keys that were wrongly found to be persons. Those of a pivot table may be some."""
        cells = self._cells
        distinct = {cells.text(cell): cell for cell in labels}.values()
        tagged = [cell for cell in distinct if cells.has_person(cell)]
        is_list = 2 * len(tagged) < len(distinct) or (bool(tagged) and self.fill(list(distinct), is_likely=False))
        return [
            cell
            for cell in tagged
            if label_of(self._headers.read(cells.text(cell)))
            or self._is_word(cell)
            or (is_list and (self._is_article(cell) or (len(cell.tokens) == 1 and not cells.has_telling_name(cell))))
        ]

    def _is_word(self, cell: Cell) -> bool:
        cells, look = self._cells, self._cells.look(cell)
        is_word = (look is Look.PLAIN and len(cell.tokens) == 1) or label_of(self._headers.read(cells.text(cell)))
        return bool(is_word) and look is not Look.NAME and not cells.has_listed_name(cell)

    def _is_article(self, cell: Cell) -> bool:
        return not self._may_name(cell) and self._cells.has_common_noun(cell)

    def _may_name(self, cell: Cell) -> bool:
        """Not Teflon Tape, but "Tape for Pennick"."""
        cells = self._cells
        return cells.begins_as_name(cell) or cells.has_telling_name(cell) or cells.is_phrase(cell)

    def _is_lone(self, cell: Cell) -> bool:
        return self._cells.look(cell) is not Look.NAME and (len(cell.tokens) == 1 or self._cells.is_place(cell))
