"""The invisible text that makes a page searchable, in a font whose one glyph has no ink."""

import re
import struct
from collections.abc import Iterable
from functools import lru_cache

from sewir.documents.formats.scans.paint import Run
from sewir.documents.formats.scans.words import turned

_EM, ADVANCE, ASCENT, DESCENT = 1000, 500, 800, -200
_SPACE = 0.2  # ems
_SHOW_SPACE = f"{100 * _SPACE * _EM / ADVANCE:.0f} Tz <0020> Tj"
_BEYOND_TWO_BYTES = re.compile(r"[\ud800-\udfff\U00010000-\U0010ffff]")
GLYPH_MAP = b"\0\1" * 0x10000


def text_operators(runs: Iterable[Run], height: int) -> str:
    """In the pixels of a page's picture, from its bottom left corner. Each character's code is its code point."""
    operators = ["BT 3 Tr"]
    for run in runs:
        if not (text := " ".join(run.text.split())):
            continue
        x, y = turned(run.box.left, run.baseline, run.angle)
        stretch = 100 * max(run.box.width, 1) / (len(text) * run.size * ADVANCE / _EM)
        codes = _BEYOND_TWO_BYTES.sub("\ufffd", text).encode("utf-16-be").hex()
        matrix = f"{_rotation(run.angle)} {x:.1f} {height - y:.1f}"
        operators.append(f"/F {run.size} Tf {matrix} Tm {stretch:.1f} Tz <{codes}> Tj")
        if run.text.endswith(" "):
            operators.append(_SHOW_SPACE)
    return "\n".join([*operators, "ET"])


@lru_cache
def _rotation(angle: float) -> str:
    cosine, sine = turned(1, 0, angle)
    return f"{cosine:.4f} {-sine:.4f} {sine:.4f} {cosine:.4f}"


def unicode_map() -> bytes:
    ranges = [f"<{high:02X}00> <{high:02X}FF> <{high:02X}00>" for high in range(256) if not 0xD8 <= high <= 0xDF]
    groups = [ranges[n : n + 100] for n in range(0, len(ranges), 100)]
    lines = [
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap",
        "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def",
        "/CMapName /Adobe-Identity-UCS def /CMapType 2 def",
        "1 begincodespacerange <0000> <FFFF> endcodespacerange",
        *(line for group in groups for line in (f"{len(group)} beginbfrange", *group, "endbfrange")),
        "endcmap CMapName currentdict /CMap defineresource pop end end",
    ]
    return "\n".join(lines).encode()


def blank_font() -> bytes:
    """TrueType. Its glyph is a line without thickness from corner to corner, which gives viewers a box to select."""
    bounds = 0, DESCENT, ADVANCE, ASCENT
    glyph = struct.pack(">5h2H2B4h", 1, *bounds, 1, 0, 1, 1, 0, ADVANCE, DESCENT, ASCENT - DESCENT)
    tables = {
        b"glyf": glyph,
        b"head": struct.pack(">4I2H2q4h5h", 1 << 16, 1 << 16, 0, 0x5F0F3CF5, 3, _EM, 0, 0, *bounds, 0, 8, 2, 0, 0),
        b"hhea": struct.pack(">I16h", 1 << 16, ASCENT, DESCENT, 0, ADVANCE, 0, 0, ADVANCE, 1, *[0] * 7, 2),
        b"hmtx": struct.pack(">4h", ADVANCE, 0, ADVANCE, 0),
        b"loca": struct.pack(">3H", 0, 0, len(glyph) // 2),
        b"maxp": struct.pack(">I14H", 1 << 16, 2, 2, 1, 0, 0, 1, *[0] * 8),
    }
    directory, body = struct.pack(">I4H", 1 << 16, len(tables), 64, 2, 16 * len(tables) - 64), b""
    for tag, table in tables.items():
        padded = table + bytes(-len(table) % 4)
        checksum = sum(struct.unpack(f">{len(padded) // 4}I", padded)) % (1 << 32)
        directory += struct.pack(">4s3I", tag, checksum, 12 + 16 * len(tables) + len(body), len(table))
        body += padded
    return directory + body
