"""Reads the directory of a compound file, which is the container of old Office files and of Outlook's messages."""

import struct
from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO

SIGNATURE = b"\xd0\xcf\x11\xe0"

_HEADER = struct.Struct("<30xH16xI16xI4x109I")
_ENTRY = struct.Struct("<64sH2x3I48x")
_MOST_ENTRIES = 100_000
_MOST_LISTS = 300  # of the sector table's own sectors; enough for 2 GB
_END = 0xFFFFFFFA  # this number and higher ones name no sector


def top_streams(stream: BinaryIO) -> set[str]:
    """Return the names at the top of the directory, without those of embedded files. A damaged file has none."""
    try:
        entries = list(islice(_entries(stream), _MOST_ENTRIES))
        waiting, seen = [entries[0][4]], set()
    except (struct.error, IndexError):
        return set()
    while waiting:
        if (number := waiting.pop()) < len(entries) and number not in seen:
            seen.add(number)
            waiting += entries[number][2:4]
    return {name[: size - 2].decode("utf-16-le", "replace") for name, size, *_ in map(entries.__getitem__, seen)}


def _entries(stream: BinaryIO) -> Iterator[tuple[bytes, int, int, int, int]]:
    """Yield each entry's name, the name's size, its two siblings and its child."""
    stream.seek(0)
    shift, sector, next_list, *table = _HEADER.unpack(stream.read(_HEADER.size))
    if shift not in (9, 12):
        return
    numbers = struct.Struct(f"<{(1 << shift) // 4}I")

    def read(number: int) -> bytes:
        stream.seek((number + 1) << shift)
        if not (data := stream.read(1 << shift)):
            raise IndexError(number)
        return data

    for _ in range(_MOST_LISTS):
        if next_list < _END:
            *more, next_list = numbers.unpack(read(next_list))
            table += more
    while sector < _END:
        yield from _ENTRY.iter_unpack(read(sector))
        page, index = divmod(sector, (1 << shift) // 4)
        sector = numbers.unpack(read(table[page]))[index]
