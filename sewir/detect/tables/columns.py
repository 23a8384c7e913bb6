"""Gives each run of cells a type, from its header and from what its cells were found to be."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from sewir.detect.tables.cells import ID_NUMBER, LOOSE_TYPES, STREET_ADDRESS, CellInspector, CellKind, TableCell
from sewir.detect.tables.headers import KEEP, HeaderKind, HeaderMeaning, HeaderReader
from sewir.detect.tables.identifiers import are_codes, are_degrees, are_points, counts_rows, goes_on_counting, is_code
from sewir.detect.tables.runs import ColumnRun, is_plain_header, label_of, rows_of, runs_of
from sewir.detect.tables.things import ThingFinder
from sewir.text.spans import Mention, Span
from sewir.values import ADDRESSES_WITH_NAMES, AGE, CONTACT_TYPES, DATE_OF_BIRTH, PERSON, PHONE_NUMBER

SOURCE = "column"

_SCORE = 0.9
_SHORTEST_CODE = 4  # characters
_MOST_LABELLED_WORDS = 12
_PARTS_OF_A_NAME = 3
_DISTINCT_SHARE = 0.75
_STOCK_COLUMNS = 8
_PERSONAL = (PHONE_NUMBER, "EMAIL_ADDRESS", DATE_OF_BIRTH, AGE)
_STRANGE = (CellKind.UNKNOWN, CellKind.PLACE)
_BY_COMPANY = frozenset((*CONTACT_TYPES, *ADDRESSES_WITH_NAMES)) - {STREET_ADDRESS, "URL", "USERNAME"}


class ColumnClassifier:
    """For one document. `table` has all of its segments in their order."""

    def __init__(self, table: Sequence[TableCell], cells: CellInspector, headers: HeaderReader) -> None:
        self._table, self._cells, self._headers = table, cells, headers
        self.runs = runs_of(table, cells, headers)
        self._is_personal = any(run.header and run.header.type in _PERSONAL for run in self.runs)
        self._run_at = {cell.start: run for run in self.runs for cell in run.cells}
        self._numbers = {run: number for number, run in enumerate(self.runs)}
        self._things = ThingFinder(cells, headers)
        self._rows = [
            {run: table[n] for n in row if (run := self._run_at.get(table[n].start))}
            # A link's target or a tooltip inside a row does not end it.
            for row in rows_of((n, cell.column) for n, cell in enumerate(table) if cell.column or cell.is_shown)
        ]
        self._stock = self._of_stock_lists()
        self._persons = {run for run in self.runs if self._holds_persons(run)}
        self._companions = self._beside(self._persons)

    def mentions(self) -> list[Mention]:
        found: list[Mention] = []
        answered: set[int] = set()
        for run in self.runs:
            if own := list(self._of_run(run)):
                found += own
                answered.update(run.heads)
        taken = {mention.start for mention in found}
        for index, (cell, following) in enumerate(pairwise(self._table)):
            if index not in answered and (label := label_of(self._headers.read(self._cells.text(cell)))):
                found += [one for one in self._after_label(cell, label, following) if one.start not in taken]
        return found + list(self._copies(found))

    def is_beside_persons(self, run: ColumnRun) -> bool:
        """Tell whether a run shares its rows with a run of persons."""
        return run in self._companions

    def continued_names(self) -> dict[int, int]:
        """The start of each cell that has a further part of a name, with the end of the cell that has the last."""
        runs = {start: run for start, run in self._run_at.items() if run in self._persons}
        return {
            cell.start: before.end
            for before, cell in pairwise(self._table)
            if (run := runs.get(cell.start)) and run.header and run.header.is_further_name
            if runs.get(before.start, run) is not run and self._is_one_part(before) and self._is_one_part(cell)
        }

    def _is_one_part(self, cell: TableCell) -> bool:
        names = self._cells.names(cell)
        return len(names) == 1 and " " not in self._cells.text(cell)[names[0][0] - cell.start :]

    def things(self, keys: Sequence[TableCell]) -> list[Span]:
        """Return the cells, keys and words that were wrongly found to be persons: products, towns, headers."""
        cells, things = self._cells, self._things
        heads = [self._table[n] for run in self.runs if run.header or run not in self._persons for n in run.heads]
        # Each label is judged among those of its own record: {"scores": {"Haldane": 4, "Marlowe": 5}}.
        parents = {_letters(run.column.header): run.column.path[:-1] for run in self.runs}
        groups = defaultdict[tuple[str, ...], list[TableCell]](list)
        for cell in (*heads, *keys):
            groups[parents.get(_letters(cells.text(cell)), ())].append(cell)
        labels = {cells.text(cell) for group in groups.values() for cell in things.among_labels(group)}
        others = {run: run in self._companions for run in self.runs if run not in self._persons}
        texts = {
            cells.text(cell)
            for run, has_persons in others.items()
            for cell in things.among(
                run, has_persons_beside=has_persons, is_stock=run in self._stock and not has_persons
            )
        }
        found = [cell[:2] for cell in (*heads, *keys) if cells.text(cell) in labels]
        found += [span for run, has_persons in others.items() if not has_persons for span in things.words_in(run)]
        return found + [cell[:2] for cell in self._table if cells.text(cell) in texts]

    def _of_stock_lists(self) -> set[ColumnRun]:
        """The runs that may name goods: beside two such as "Qty" and "Price", where no "Item" names them already."""
        speaks_of = self._headers.speaks_of
        stock = [run for run in self.runs if speaks_of(run.column, "stock")][:_STOCK_COLUMNS]
        named = (run for run in self.runs if run.header and run.header.kind is HeaderKind.THING and run.header.is_whole)
        goods = {run for run in named if speaks_of(run.column, "goods") and not speaks_of(run.column, "codes")}
        counts = Counter(run for one in stock for run in self._beside({one}))
        return {run for run, count in counts.items() if count > 1} - self._beside(goods).keys()

    def _beside(self, others: set[ColumnRun]) -> dict[ColumnRun, int]:
        """The runs that share most of their rows with some others, each with how many different values those have."""
        counts, values = Counter[ColumnRun](), defaultdict[ColumnRun, set[tuple[str, ...]]](set)
        for row in self._rows if others else ():
            if texts := tuple(self._cells.text(cell) for run, cell in row.items() if run in others):
                counts.update(row.keys())
                for run in row:
                    values[run].add(texts)
        beside = {run: len(values[run]) for run, count in counts.items() if 2 * count > len(run.cells)}
        # JSON that is stored by column has no rows, but the columns of its table have one parent and one length.
        tables = {run: (run.column.path[:-1], len(run.cells)) for run in self.runs if run.column.path}
        sizes = {table: len(self._cells.distinct(run.cells)) for run, table in tables.items() if run in others}
        return {run: sizes[table] for run, table in tables.items() if table in sizes} | beside

    def _identifiers(self, run: ColumnRun) -> list[Mention]:
        """Distinct codes beside persons, whatever their header."""
        if run not in self._companions or len(run.cells) < 2:
            return []
        if run.header and run.header.kind is HeaderKind.THING and self._cells.is_cited(run.cells[0], run.column.header):
            return []  # of a model or a course
        texts = list(map(self._cells.text, run.cells))
        if run.header and run.header.kind is HeaderKind.BLANK and goes_on_counting(texts):  # under a bare "No"
            return []
        is_distinct = len(set(texts)) >= max(_DISTINCT_SHARE * min(self._companions[run], len(texts)), 2)
        is_labelled = self._headers.speaks_of(run.column, "codes")
        if not is_distinct or not are_codes(texts, is_labelled=is_labelled, is_figure=run.is_of_figures):
            return []
        coded = (cell for cell in run.cells if is_code(self._cells.text(cell)) or self._cells.is_code(cell))
        return [one for cell in coded for one in self._typed(cell, ID_NUMBER)]

    def _holds_coordinates(self, run: ColumnRun) -> bool:
        """Points beside persons, or degrees that have a column of degrees next to them."""
        if run not in self._companions or run.is_of_figures:
            return False
        if not are_degrees(texts := list(map(self._cells.text, run.cells))):
            return are_points(texts)
        index = self._numbers[run]
        beside = (one for one in self.runs[max(index - 1, 0) : index + 2] if one is not run and one.cells)
        return len(texts) > 1 and any(are_degrees(list(map(self._cells.text, one.cells))) for one in beside)

    def _copies(self, found: Sequence[Mention]) -> Iterator[Mention]:
        """ሰላም alone in a chart's cache or a filter is the ሰላም of the column of names, and no everyday word."""
        cells, starts = self._cells, {mention.start for mention in found}
        ends = {mention.end for mention in found if mention.type == PERSON}
        texts = {cells.text(cell) for cell in self._table if cell.end in ends and len(cell.tokens) == 1}
        typed = {cell.start for run in self.runs if run.header and run.header.type != PERSON for cell in run.cells}
        for cell in self._table:
            if cells.text(cell) in texts and cell.start not in starts and cell.start not in typed:
                yield from _mentions([(cell.start, cell.end)], PERSON)

    def _of_run(self, run: ColumnRun) -> Iterator[Mention]:
        header, cells = run.header, self._cells
        if header and header.kind is HeaderKind.POLICY:
            if header.type and header.type != KEEP:
                yield from (one for cell in run.cells for one in self._named(cell, header.type))
        elif run in self._persons:
            kind = header.kind if header and header.type == PERSON else None
            # With no header, the row that was taken for one may be the first person.
            first = [self._table[n] for n in run.heads if not header and cells.look(self._table[n]) is CellKind.NAME]
            for cell in (*first, *run.cells):
                if self._is_person(cell, kind):
                    yield from _mentions(cells.names(cell), PERSON)
        elif self._holds_coordinates(run):
            yield from _mentions((one[:2] for one in run.cells if cells.has_place_or_number(one)), STREET_ADDRESS)
        elif header and header.type not in (None, PERSON) and self._is_believed(header, run):
            yield from (one for cell in run.cells if not self._is_label(cell) for one in self._typed(cell, header.type))
        elif entity_type := self._commonest_type(run):
            least = min(cell.end - cell.start for cell in run.cells if cells.found_as(cell) == entity_type) - 2
            yield from (
                one for cell in run.cells if cell.end - cell.start >= least for one in self._typed(cell, entity_type)
            )
        else:
            yield from self._identifiers(run)

    def _holds_persons(self, run: ColumnRun) -> bool:
        header, distinct = run.header, self._cells.distinct(run.cells)
        looks = Counter(map(self._cells.look, distinct))
        names, others = looks[CellKind.NAME], looks[CellKind.PLACE] + looks[CellKind.PLAIN] + looks[CellKind.BODY]
        is_expected = header is not None and header.type == PERSON
        if header and is_expected:
            if header.kind is HeaderKind.SURE:  # unless it is the first label of a form
                labels = sum(map(self._is_label, distinct))
                return labels <= names or 4 * labels < len(distinct)
            doubts = others - looks[CellKind.PLACE] * (len(distinct) < 3)
            # Hope Price is a name beside phones or ages, and among other names where no goods are listed.
            if header.kind is HeaderKind.NAME and (self._is_personal or (names and run not in self._stock)):
                doubts -= sum(map(self._is_plain_name, distinct))
            is_likely = bool(distinct) and 2 * doubts <= 6 * names + looks[CellKind.UNKNOWN]
        elif header and header.type == "USERNAME" and run.column.path and self._is_name_field(run):
            # `user.name` is as often the full name, and then has spaces.
            is_likely = 2 * sum(" " in self._cells.text(cell) for cell in distinct) > len(distinct)
        elif header and header.is_whole and not header.is_inferred and (header.type or header.kind is HeaderKind.THING):
            # The words for some things also stand over persons: "Subject", "Source".
            is_open = not header.type and not self._headers.speaks_of(run.column, "goods")
            full = [one for one in distinct if self._cells.look(one) is CellKind.NAME and len(one.tokens) > 1]
            is_full = len(full) > 1 and 4 * len(full) >= 3 * len(distinct)
            is_likely = is_open and is_full and any(map(self._cells.has_telling_name, full))
        else:
            is_likely = names > 1 and 2 * names >= len(distinct)
        is_role = header is not None and header.kind is HeaderKind.ROLE
        if not is_likely or is_role or self._is_personal:
            return is_likely
        return not self._things.fill(distinct, is_stock=run in self._stock)

    def _is_name_field(self, run: ColumnRun) -> bool:
        own = self._headers.read(run.column.header)
        return own is not None and own.kind is HeaderKind.NAME

    def _is_person(self, cell: TableCell, kind: HeaderKind | None) -> bool:
        look, size = self._cells.look(cell), len(self._cells.text(cell).split())
        if look is CellKind.PLAIN:
            is_label = size > 1 and label_of(self._headers.read(self._cells.text(cell))) is not None
            longest = {HeaderKind.SURE: 2, HeaderKind.NAME: 1}.get(kind or HeaderKind.ROLE, 0)
            return (size <= longest or (kind is not HeaderKind.ROLE and self._is_plain_name(cell))) and not is_label
        return look is not CellKind.BODY or (kind is HeaderKind.SURE and len(cell.tokens) <= 3)

    def _is_plain_name(self, cell: TableCell) -> bool:
        """Hope Price: everyday words, but with capitals or with a name among them, and no office or town."""
        cells, text = self._cells, self._cells.text(cell)
        words, meaning = text.split(), self._headers.read(text)
        if not 1 < len(words) <= _PARTS_OF_A_NAME or not all(map(str.isalpha, words)):
            return False
        is_body = meaning is not None and (meaning.kind is HeaderKind.THING or meaning.type in LOOSE_TYPES)
        is_marked = text.istitle() or text.isupper() or (not text.isascii() and cells.has_listed_name(cell))
        return is_marked and not is_body and cells.look(cell) is CellKind.PLAIN

    def _is_believed(self, header: HeaderMeaning, run: ColumnRun) -> bool:
        """An "id" that counts the rows, or an "account" in a ledger, is nobody's."""
        texts = [self._cells.text(cell) for cell in run.cells]
        if header.is_inferred and header.type == ID_NUMBER and counts_rows(texts):
            return False
        if header.kind is HeaderKind.SURE:
            return 2 * sum(map(self._is_label, run.cells)) < len(texts)
        is_code = 2 * sum(len(text) >= _SHORTEST_CODE for text in texts) > len(texts) and not counts_rows(texts)
        is_numbered = 2 * sum(any(map(str.isdigit, text)) for text in texts) > len(texts)
        return bool(self._persons) and is_numbered and (header.type == STREET_ADDRESS or is_code)

    def _commonest_type(self, run: ColumnRun) -> str | None:
        counts = Counter(filter(_BY_COMPANY.__contains__, map(self._cells.found_as, run.cells)))
        common = (entity_type for entity_type, count in counts.items() if 2 * count >= len(run.cells))
        return None if run.is_of_figures else next(common, None)

    def _typed(self, cell: TableCell, entity_type: str | None) -> list[Mention]:
        """An e-mail address under "Address" and a Fayda number under "ID" keep their own types."""
        own = self._cells.found_as(cell)
        if entity_type in (STREET_ADDRESS, ID_NUMBER, "USERNAME") and own in (*CONTACT_TYPES, *ADDRESSES_WITH_NAMES):
            entity_type = own if entity_type != STREET_ADDRESS or own != ID_NUMBER else entity_type
            return _mentions([(cell.start, cell.end)], entity_type) if entity_type else []
        return _mentions(self._cells.values(cell, entity_type), entity_type) if entity_type else []

    def _named(self, cell: TableCell, entity_type: str) -> list[Mention]:
        return _mentions([(cell.start, cell.end)] * any(map(str.isalnum, self._cells.text(cell))), entity_type)

    def _after_label(self, cell: TableCell, label: HeaderMeaning, value: TableCell) -> list[Mention]:
        """ስም | አበበ ከበደ. With no column to back it, the value must look the part."""
        cells, entity_type = self._cells, label.type
        meaning = self._headers.read(cells.text(value))
        if not entity_type or (meaning and meaning.is_whole) or (cell.column and cell.column is value.column):
            return []
        if label.kind is HeaderKind.POLICY:
            return self._named(value, entity_type) if entity_type != KEEP and value.column else []
        if entity_type == PERSON:
            is_likely = label.kind is not HeaderKind.ROLE and cells.look(value) in _STRANGE and len(value.tokens) < 5
            return _mentions(cells.names(value), entity_type) if is_likely or cells.look(value) is CellKind.NAME else []
        text = cells.text(value)
        if (
            label.kind is not HeaderKind.SURE
            or entity_type in (*LOOSE_TYPES, "USERNAME")
            or not cells.has_place_or_number(value)
        ):
            return []
        is_weak = text.isdigit() and len(text) < _SHORTEST_CODE + (entity_type != DATE_OF_BIRTH) and entity_type != AGE
        return [] if is_weak or len(text.split()) > _MOST_LABELLED_WORDS else self._typed(value, entity_type)

    def _is_label(self, cell: TableCell) -> bool:
        label = label_of(self._headers.read(self._cells.text(cell)))
        if label and label.kind is HeaderKind.THING:
            return not self._cells.has_listed_name(cell)
        return label is not None and is_plain_header(label)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _mentions(spans: Iterable[Span], entity_type: str) -> list[Mention]:
    return [Mention(start, end, entity_type, _SCORE, SOURCE) for start, end in spans]
