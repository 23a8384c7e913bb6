"""Refuses a page that would unpack or repeat itself beyond reason, before PDFium starts on it."""

import base64
import re
import zlib
from collections import Counter

from pikepdf import Array, Dictionary, Name, Object, Stream

from sewir.errors import InputError

MOST_PAGES = 10_000
_MOST_PIXELS = 160_000_000  # of one image: A3 at 900 dpi
_MOST_CONTENT = 64 << 20  # bytes of a page's drawing instructions
_COST_OF_A_FORM = 256
_DEEPEST = 30
_CALL = re.compile(rb"(/[^\s/\[\]()<>]{1,127})\s+Do\b")
_DECODED = ("/FlateDecode", "/Fl", "/ASCII85Decode", "/A85")


def filters_of(stream: Object) -> list[str]:
    filters = stream.get("/Filter", Array())
    return [str(one) for one in (filters if isinstance(filters, Array) else [filters])]


def unpacked(stream: Object, most: int) -> bytes:
    """Cut off just after `most` bytes, and as far as its filters are the usual ones."""
    data = stream.read_raw_bytes()
    for name in filters_of(stream):
        if name not in _DECODED or len(data) > most:
            break
        try:
            is_flate = name.startswith("/Fl")
            data = (
                zlib.decompressobj().decompress(data, most + 1) if is_flate else base64.a85decode(data.split(b"~")[0])
            )
        except (zlib.error, ValueError):
            break
    return data


class Scales:
    def __init__(self, name: str) -> None:
        self._name = name
        self._weights: dict[tuple[int, int], int] = {}

    def check(self, page: Object, number: int) -> None:
        contents, weight = page.get("/Contents"), 0
        for stream in contents if isinstance(contents, Array) else [contents]:
            if isinstance(stream, Stream) and (weight := weight + self._weigh(stream, page, 0)) > _MOST_CONTENT:
                raise InputError(
                    f"{self._name} draws more than {_MOST_CONTENT >> 20} MB on page {number}, or nests its parts over "
                    f"{_DEEPEST} deep: print it to a new PDF"
                )

    def _weigh(self, stream: Object, holder: Object, depth: int) -> int:
        if stream.get("/Subtype") == Name.Image:
            for image in (stream, stream.get("/SMask"), stream.get("/Mask")):
                if (
                    isinstance(image, Stream)
                    and int(image.get("/Width", 0)) * int(image.get("/Height", 0)) > _MOST_PIXELS
                ):
                    raise InputError(f"{self._name} has a picture of over {_MOST_PIXELS:,} pixels: scan it at 300 dpi")
            return _COST_OF_A_FORM
        if stream.objgen in self._weights:
            return self._weights[stream.objgen]
        if depth > _DEEPEST:
            return _MOST_CONTENT + 1
        holder = stream if "/Resources" in stream else holder
        resources = holder.get("/Resources")
        forms = resources.get("/XObject") if isinstance(resources, Dictionary) else None
        content = unpacked(stream, _MOST_CONTENT)
        weight = _COST_OF_A_FORM + len(content)
        calls = Counter(_CALL.findall(content) if weight <= _MOST_CONTENT and isinstance(forms, Dictionary) else ())
        del content
        for name, count in calls.items():
            if (
                forms is not None
                and weight <= _MOST_CONTENT
                and isinstance(form := forms.get(str(Object.parse(name))), Stream)
            ):
                weight += count * self._weigh(form, holder, depth + 1)
        self._weights[stream.objgen] = weight
        return weight
