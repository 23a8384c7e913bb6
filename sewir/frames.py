"""Anonymizes the columns of pandas and Dask frames. Neither library is imported: a column brings its own."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

Series = TypeVar("Series")


def mapped(column: Any, anonymize: Callable[[list[str], str], list[str]]) -> Any:
    """Apply `anonymize`, which takes cells and their header and can be pickled, to the cells that are not missing."""
    if _is_lazy(column):
        return column.map_partitions(mapped, anonymize, meta=mapped(column._meta, anonymize))
    cells, is_present = column.astype(object).copy(), column.notna().to_numpy()
    cells[is_present] = anonymize(*_cells_and_header(column))
    is_text = str(column.dtype) in ("object", "str", "string")
    return cells.astype(column.dtype if is_text else "string")


def parts_of(column: Any) -> Iterator[tuple[list[str], str]]:
    """Yield the cells that are not missing with their header: those of a Dask column one partition at a time."""
    parts = (part.compute() for part in column.partitions) if _is_lazy(column) else [column]
    return map(_cells_and_header, parts)


def _is_lazy(column: Any) -> bool:
    if getattr(column, "ndim", None) != 1 or not hasattr(column, "isna"):
        raise TypeError(f"expected a column of a pandas or Dask frame, not {type(column).__name__}")
    return hasattr(column, "map_partitions")


def _cells_and_header(column: Any) -> tuple[list[str], str]:
    cells = column.astype(object)[column.notna().to_numpy()]
    return list(map(_as_text, cells)), "" if column.name is None else str(column.name)


def _as_text(cell: object) -> str:
    """Return a cell as text. A column of phone numbers with a gap in it is read as floats."""
    if isinstance(cell, bytes):
        raise TypeError("the column holds bytes: decode them first")
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)
