"""Finds the header rows of a sheet by their shape alone. Detection, which knows the words, corrects a wrong guess."""

import re
from collections.abc import Iterator, Mapping, Sequence

from sewir.structure.layout import Column

Row = Mapping[int, str]
"""The cells that hold something, by their column's number."""

_TITLE_ROWS = 30
_WIDEST_HEADER = 4  # columns
_VALUE = re.compile(r"^\W*+\d[\W\d]*+$|\d{5}|@|\d[/-]\d|^\W*+[^\W\d]{1,4}[/-]\d{3}")
_YEAR = re.compile(r"\s*+20[0-3][0-9](?:/[0-9]{2})?\s*+")


def columns_of(rows: Sequence[Row], widths: Mapping[tuple[int, int], int] | None = None) -> Iterator[dict[int, Column]]:
    """For each row, the columns of its cells. A title and a header have none. `widths` are those of merged cells."""
    first = _first_of_table(rows)
    columns: dict[int, Column] = {}
    above: Row = {}
    for number, row in enumerate(rows):
        if number < first or not row:
            yield {}
        elif is_header(row) and (number == first or (not rows[number - 1] and _breaks_with(row, above))):
            columns = {
                position + offset: Column(text.strip())
                for position, text in sorted(row.items())
                for offset in range(min((widths or {}).get((number, position), 1), _WIDEST_HEADER))
            }
            yield {}
        else:
            columns |= {position: Column("") for position in row if position not in columns}
            above = row
            yield {position: columns[position] for position in row}


def _first_of_table(rows: Sequence[Row]) -> int:
    """The first row that is about as wide as the table, or that holds values."""
    filled = [number for number, row in enumerate(rows) if row][:_TITLE_ROWS]
    width = max((len(rows[number]) for number in filled), default=0)
    return next((number for number in filled if 2 * len(rows[number]) > width or len(rows[number]) > 2), 0)


def is_header(row: Row) -> bool:
    """Tell whether a row may be a header. One has words, and no numbers but years."""
    values = [text for text in row.values() if is_value(text)]
    years = [text for text in values if _YEAR.fullmatch(text)]
    return not values or (len(values) == len(set(years)) > 1 and len(row) > len(values))


def is_value(text: str) -> bool:
    """Tell whether a cell holds a number, a code or an address, as a header does not."""
    return bool(_VALUE.search(text))


def _breaks_with(row: Row, above: Row) -> bool:
    """Whether words stand where the table above has numbers, as in the header of another table."""
    words = (position for position, text in row.items() if sum(map(str.isalpha, text)) > 2)
    return len(row) > 1 and any(_VALUE.search(above.get(position, "")) for position in words)
