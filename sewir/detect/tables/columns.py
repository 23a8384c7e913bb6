"""Gives each run of cells a type, from its header and from what its cells were found to be."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from operator import attrgetter

from sewir.detect.tables import identifiers
from sewir.detect.tables.cells import ID_NUMBER, STREET_ADDRESS, CellInspector, CellKind, TableCell
from sewir.detect.tables.headers import KEEP, PLACES_AND_GROUPS, HeaderKind, HeaderMeaning, HeaderReader
from sewir.detect.tables.runs import ColumnRun, runs_of
from sewir.detect.tables.things import ThingFinder
from sewir.text.spans import Mention, Span
from sewir.values import ADDRESSES_WITH_NAMES, AGE, CONTACT_TYPES, DATE_OF_BIRTH, PERSON, PHONE_NUMBER

SOURCE = "column"

_ROW = attrgetter("row")
_SCORE = 0.9
_SHORTEST_CODE = 4  # characters
_MOST_LABELLED_WORDS = 12
_PARTS_OF_A_NAME = 3
_DISTINCT_SHARE = 0.75
_STOCK_COLUMNS = 8
_PERSONAL_TYPES = (PHONE_NUMBER, "EMAIL_ADDRESS", DATE_OF_BIRTH, AGE)
_VALUE_TYPES = frozenset((*CONTACT_TYPES, *ADDRESSES_WITH_NAMES))
_TYPES_BY_MAJORITY = _VALUE_TYPES - {STREET_ADDRESS, "URL", "USERNAME"}


class ColumnClassifier:
    """The classifier of one document's columns. `table` has all of the document's cells in their order."""

    def __init__(self, table: Sequence[TableCell], inspector: CellInspector, headers: HeaderReader) -> None:
        self._table, self._inspector, self._headers = table, inspector, headers
        self._things = ThingFinder(inspector, headers)
        self.runs = runs_of(table, inspector, headers)
        self._has_personal_column = any(run.type in _PERSONAL_TYPES for run in self.runs)
        self._run_numbers = {run: number for number, run in enumerate(self.runs)}
        self._stock_runs = self._find_stock_runs()
        self._person_runs = {run for run in self.runs if self._holds_persons(run)}
        self._beside_persons = self._runs_beside(self._person_runs)

    def mentions(self) -> list[Mention]:
        """Return what the columns and the forms' labels show to be personal."""
        found: list[Mention] = []
        answered: set[TableCell | None] = set()
        for run in self.runs:
            if own := self._mentions_in_run(run):
                found += own
                answered.add(run.header_cell)
        labelled = []
        for cell, value in pairwise(self._table):
            if cell.meaning and cell.label and cell not in answered:
                labelled += self._mentions_after_label(cell, cell.label, value)
        taken = {mention.start for mention in found} if labelled else set()
        found += [mention for mention in labelled if mention.start not in taken]
        return found + self._copied_names(found)

    def is_beside_persons(self, run: ColumnRun) -> bool:
        """Tell whether a run shares its rows with a run of persons."""
        return run in self._beside_persons

    def continued_names(self) -> dict[int, int]:
        """Map the start of each cell with a father's or a family's name to the end of the name in the cell before."""
        if not (further := {run for run in self._person_runs if run.header and run.header.is_further_name}):
            return {}
        run_of = {cell: run for run in self._person_runs for cell in run.cells}
        return {
            cell.start: before.end
            for before, cell in pairwise(self._table)
            if (run := run_of.get(cell)) in further and run_of.get(before, run) is not run
            if self._is_single_name(before) and self._is_single_name(cell)
        }

    def false_persons(self, keys: Sequence[TableCell]) -> list[Span]:
        """Return the cells, keys and words that were wrongly found to be persons: products, towns, headers."""
        named_runs = (run for run in self.runs if run.header or run not in self._person_runs)
        labels = [*(run.header_cell for run in named_runs if run.header_cell), *keys]
        # Each label is judged among those of its own record: {"scores": {"Haldane": 4, "Marlowe": 5}}.
        parents = {_letters(run.column.header): run.column.path[:-1] for run in self.runs}
        groups = defaultdict[tuple[str, ...], list[TableCell]](list)
        for cell in labels:
            groups[parents.get(_letters(cell.text), ())].append(cell)
        false_labels = {cell.text for group in groups.values() for cell in self._things.among_labels(group)}
        found, texts = [cell for cell in labels if cell.text in false_labels], set[str]()
        for run in (run for run in self.runs if run not in self._person_runs):
            has_persons = run in self._beside_persons
            is_stock = run in self._stock_runs and not has_persons
            things = self._things.among_cells(run, has_persons_beside=has_persons, is_stock=is_stock)
            texts.update(cell.text for cell in things)
            found += [] if has_persons else self._things.among_words(run)
        return [cell.span for cell in found + [cell for cell in self._table if cell.text in texts]]

    def _find_stock_runs(self) -> set[ColumnRun]:
        """Return the runs that may name goods: beside two such as "Qty" and "Price", with no "Item" in their rows."""
        has_topic = self._headers.has_topic
        stock = [run for run in self.runs if has_topic(run.column, "stock")][:_STOCK_COLUMNS]
        if len(stock) < 2:
            return set()
        things = (run for run in self.runs if run.header and run.kind is HeaderKind.THING and run.header.is_whole)
        goods = {run for run in things if has_topic(run.column, "goods") and not has_topic(run.column, "codes")}
        counts = Counter(run for stock_run in stock for run in self._runs_beside({stock_run}))
        return {run for run, count in counts.items() if count > 1} - self._runs_beside(goods).keys()

    def _runs_beside(self, others: set[ColumnRun]) -> dict[ColumnRun, int]:
        """Return the runs that share most of their rows with `others`, each with the number of values there."""
        values: dict[int, tuple[str, ...]] = {}
        for cell in (cell for run in self.runs if run in others for cell in run.cells):
            values[cell.row] = (*values.get(cell.row, ()), cell.text)
        beside = {}
        for run in self.runs if others else ():
            if 2 * len(rows := list(filter(None, map(values.get, map(_ROW, run.cells))))) > len(run.cells):
                beside[run] = len(set(rows))
        # JSON that is stored by column has no rows, but the columns of its table have one parent and one length.
        tables = {run: (run.column.path[:-1], len(run.cells)) for run in self.runs if run.column.path}
        sizes = {table: len(run.distinct_cells) for run, table in tables.items() if run in others}
        return {run: sizes[table] for run, table in tables.items() if table in sizes} | beside

    def _holds_persons(self, run: ColumnRun) -> bool:
        header, cells, kind_of = run.header, run.distinct_cells, self._inspector.kind_of
        kinds = Counter(map(kind_of, cells))
        names = kinds[CellKind.NAME]
        if run.type == PERSON:
            if run.kind is HeaderKind.CERTAIN:  # unless it is the first label of a form
                labels = sum(map(self._is_label, cells))
                return labels <= names or 4 * labels < len(cells)
            doubts = kinds[CellKind.EVERYDAY] + kinds[CellKind.OTHER] + kinds[CellKind.PLACE] * (len(cells) > 2)
            # Hope Price is a name beside phones or ages, and among other names where no goods are listed.
            if run.kind is HeaderKind.NAME and (self._has_personal_column or (names and run not in self._stock_runs)):
                doubts -= sum(map(self._is_everyday_name, cells))
            is_likely = bool(cells) and 2 * doubts <= 6 * names + kinds[CellKind.UNKNOWN]
        elif run.type == "USERNAME" and run.column.path and self._is_name_field(run):
            # `user.name` is as often the full name, and then has spaces.
            is_likely = 2 * sum(" " in cell.text for cell in cells) > len(cells)
        elif header and header.is_whole and not header.is_inferred and (run.type or run.kind is HeaderKind.THING):
            # The words for some things also stand over persons: "Subject", "Source".
            is_open = not run.type and not self._headers.has_topic(run.column, "goods")
            full = [cell for cell in cells if cell.token_count > 1 and kind_of(cell) is CellKind.NAME]
            is_full = len(full) > 1 and 4 * len(full) >= 3 * len(cells)
            is_likely = is_open and is_full and any(map(self._inspector.has_distinctive_name, full))
        else:
            is_likely = names > 1 and 2 * names >= len(cells)
        if not is_likely or run.kind is HeaderKind.ROLE or self._has_personal_column:
            return is_likely
        return not self._things.are_things(cells, is_stock=run in self._stock_runs)

    def _mentions_in_run(self, run: ColumnRun) -> list[Mention]:
        if run.kind is HeaderKind.POLICY:
            return _whole_cells(run.cells, run.type) if run.type and run.type != KEEP else []
        if run in self._person_runs:
            return self._persons_in_run(run)
        if self._holds_coordinates(run):
            return _mentions((cell.span for cell in run.cells if cell.has_place_or_number), STREET_ADDRESS)
        if run.header and run.type and run.type != PERSON and self._is_header_trusted(run.header, run):
            return self._values((cell for cell in run.cells if not self._is_label(cell)), run.type)
        if entity_type := _majority_type(run):
            shortest = min(len(cell.text) for cell in run.cells if cell.value_type == entity_type) - 2
            return self._values((cell for cell in run.cells if len(cell.text) >= shortest), entity_type)
        if self._holds_identifiers(run):
            codes = (cell for cell in run.cells if identifiers.is_code(cell.text) or self._inspector.is_code(cell))
            return self._values(codes, ID_NUMBER)
        return []

    def _persons_in_run(self, run: ColumnRun) -> list[Mention]:
        cells, header_kind = run.cells, run.kind if run.type == PERSON else None
        # Under no known header, the row that was taken for one may be the first person.
        if not run.header and run.header_cell and self._inspector.kind_of(run.header_cell) is CellKind.NAME:
            cells = [run.header_cell, *cells]
        persons = (cell for cell in cells if self._is_person(cell, header_kind))
        return _mentions((span for cell in persons for span in self._inspector.names(cell)), PERSON)

    def _holds_identifiers(self, run: ColumnRun) -> bool:
        """Tell whether a run has distinct codes beside persons, whatever its header."""
        if run not in self._beside_persons or len(run.cells) < 2:
            return False
        if len(run.distinct_cells) < max(_DISTINCT_SHARE * min(self._beside_persons[run], len(run.cells)), 2):
            return False
        if run.kind is HeaderKind.THING and self._inspector.is_code_of_thing(run.cells[0], run.column.header):
            return False  # of a model or a course
        if run.kind is HeaderKind.BLANK and identifiers.is_consecutive(run.texts):  # under a bare "No"
            return False
        is_labelled = self._headers.has_topic(run.column, "codes")
        return identifiers.are_codes(run.texts, is_labelled=is_labelled, is_figure=run.is_of_figures)

    def _holds_coordinates(self, run: ColumnRun) -> bool:
        """Tell whether a run beside persons has points, or degrees with another column of degrees next to it."""
        if run not in self._beside_persons or run.is_of_figures:
            return False
        if not identifiers.are_degrees(run.texts):
            return identifiers.are_points(run.texts)
        number = self._run_numbers[run]
        beside = (other for other in self.runs[max(number - 1, 0) : number + 2] if other is not run and other.cells)
        return len(run.cells) > 1 and any(identifiers.are_degrees(other.texts) for other in beside)

    def _is_header_trusted(self, header: HeaderMeaning, run: ColumnRun) -> bool:
        """Tell whether cells have their header's type. A row's "id" and a ledger's "account" are nobody's."""
        texts = run.texts
        if header.is_inferred and header.type == ID_NUMBER and identifiers.counts_rows(texts):
            return False
        if header.kind is HeaderKind.CERTAIN:
            return 2 * sum(map(self._is_label, run.cells)) < len(texts)
        if not self._person_runs or 2 * sum(any(map(str.isdigit, text)) for text in texts) <= len(texts):
            return False
        is_long = 2 * sum(len(text) >= _SHORTEST_CODE for text in texts) > len(texts)
        return header.type == STREET_ADDRESS or (is_long and not identifiers.counts_rows(texts))

    def _values(self, cells: Iterable[TableCell], entity_type: str) -> list[Mention]:
        """Return the cells' values of a type. An e-mail address under "Address" or a TIN under "ID" keeps its own."""
        is_general = entity_type in (STREET_ADDRESS, ID_NUMBER, "USERNAME")
        found = []
        for cell in cells:
            if is_general and (own := cell.value_type) and own in _VALUE_TYPES:
                found += _mentions(
                    [cell.span], entity_type if (entity_type, own) == (STREET_ADDRESS, ID_NUMBER) else own
                )
            else:
                for start, end in self._inspector.values(cell, entity_type):
                    found.append(Mention(start, end, entity_type, _SCORE, SOURCE))
        return found

    def _mentions_after_label(self, cell: TableCell, label: HeaderMeaning, value: TableCell) -> list[Mention]:
        """Return the value after a form's label: ስም | አበበ ከበደ. With no column to back it, it must have the shape."""
        entity_type, text = label.type, value.text
        if not entity_type or value.meaning or (cell.column and cell.column is value.column):
            return []
        if label.kind is HeaderKind.POLICY:
            return _whole_cells([value], entity_type) if entity_type != KEEP and value.column else []
        if entity_type == PERSON:
            kind = self._inspector.kind_of(value)
            may_be_name = kind in (CellKind.UNKNOWN, CellKind.PLACE) and value.token_count < 5
            is_name = kind is CellKind.NAME or (may_be_name and label.kind is not HeaderKind.ROLE)
            return _mentions(self._inspector.names(value), PERSON) if is_name else []
        is_telling = label.kind is HeaderKind.CERTAIN and entity_type not in (*PLACES_AND_GROUPS, "USERNAME")
        if not is_telling or not value.has_place_or_number:
            return []
        is_short = text.isdigit() and len(text) < _SHORTEST_CODE + (entity_type != DATE_OF_BIRTH) and entity_type != AGE
        return [] if is_short or len(text.split()) > _MOST_LABELLED_WORDS else self._values([value], entity_type)

    def _copied_names(self, found: Sequence[Mention]) -> list[Mention]:
        """Return the copies of one-word names: ሰላም alone in a chart's cache or a filter is the ሰላም of the column."""
        ends = {mention.end for mention in found if mention.type == PERSON}
        if not (names := {cell.text for cell in self._table if cell.token_count == 1 and cell.end in ends}):
            return []
        taken = {mention.start for mention in found}
        taken.update(cell.start for run in self.runs if run.header and run.type != PERSON for cell in run.cells)
        return _mentions((cell.span for cell in self._table if cell.text in names and cell.start not in taken), PERSON)

    def _is_name_field(self, run: ColumnRun) -> bool:
        own = self._headers.read(run.column.header)
        return own is not None and own.kind is HeaderKind.NAME

    def _is_single_name(self, cell: TableCell) -> bool:
        """Tell whether a cell ends in a name of one word."""
        names = self._inspector.names(cell)
        return len(names) == 1 and " " not in cell.text[names[0][0] - cell.start :]

    def _is_person(self, cell: TableCell, header_kind: HeaderKind | None) -> bool:
        """Tell whether a cell in a run of persons is one. The surer the header, the less it must look like a name."""
        kind = self._inspector.kind_of(cell)
        if kind is not CellKind.EVERYDAY:
            return kind is not CellKind.OTHER or (header_kind is HeaderKind.CERTAIN and cell.token_count <= 3)
        size = len(cell.text.split())
        if size > 1 and cell.label:
            return False
        longest = 2 if header_kind is HeaderKind.CERTAIN else 1 if header_kind is HeaderKind.NAME else 0
        return size <= longest or (header_kind is not HeaderKind.ROLE and self._is_everyday_name(cell))

    def _is_everyday_name(self, cell: TableCell) -> bool:
        """Tell whether a cell is like Hope Price: everyday words with capitals or a name, and no office or town."""
        if self._inspector.kind_of(cell) is not CellKind.EVERYDAY:
            return False
        text, words, meaning = cell.text, cell.text.split(), self._headers.read(cell.text)
        if not 1 < len(words) <= _PARTS_OF_A_NAME or not all(map(str.isalpha, words)):
            return False
        if meaning and (meaning.kind is HeaderKind.THING or meaning.type in PLACES_AND_GROUPS):
            return False
        return text.istitle() or text.isupper() or (not text.isascii() and self._inspector.has_listed_name(cell))

    def _is_label(self, cell: TableCell) -> bool:
        if not (label := cell.meaning and cell.label):
            return False
        return not self._inspector.has_listed_name(cell) if label.kind is HeaderKind.THING else label.is_unambiguous


def _majority_type(run: ColumnRun) -> str | None:
    """Return the type that patterns found in half of a run's cells, if that makes the other cells values too."""
    counts = Counter(cell.value_type for cell in run.cells if cell.mentions)
    common = (name for name, count in counts.items() if name in _TYPES_BY_MAJORITY and 2 * count >= len(run.cells))
    return None if run.is_of_figures else next(common, None)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _whole_cells(cells: Iterable[TableCell], entity_type: str) -> list[Mention]:
    return _mentions((cell.span for cell in cells if any(map(str.isalnum, cell.text))), entity_type)


def _mentions(spans: Iterable[Span], entity_type: str) -> list[Mention]:
    return [Mention(start, end, entity_type, _SCORE, SOURCE) for start, end in spans]
