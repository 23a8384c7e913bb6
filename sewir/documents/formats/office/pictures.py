"""Pictures: removed, read or kept as the policy says."""

import io
from collections.abc import Iterator

from PIL import Image

from sewir.documents.formats.office.package import Package
from sewir.documents.formats.office.part import Part
from sewir.documents.formats.office.texts import Texts
from sewir.documents.formats.office.xml import local
from sewir.documents.formats.pictures import readable_as, without_metadata
from sewir.documents.formats.source import ReadOptions
from sewir.errors import InputError
from sewir.values import Note

_METAFILES = {"emf", "wmf", "emz", "wmz"}
_MOST_PIXELS = 80_000_000
_OBJECTS = {"object", "objectPr", "controlPr", "oleObj", "zmPr"}


def read_pictures(package: Package, texts: Texts, options: ReadOptions) -> None:
    previews = set(_previews(package)) if options.pictures != "remove" else set()
    for number, part in enumerate(package.parts("image"), 1):
        place = f"picture {number}"
        part.relationships.clear()
        if options.pictures == "read" and part not in previews and _read(part, texts, options, place):
            texts.notes.append(Note(place, "picture", "read by OCR", check=True))
        elif options.pictures == "keep" and part not in previews and _keep(part):
            texts.notes.append(Note(place, "picture", "kept", check=True))
        else:
            # A faint patch keeps the layout, and hides no text that lay under a stamp.
            part.replace(_png(Image.new("RGBA", (8, 8), (128, 128, 128, 48))), "png", "image/png")
            texts.notes.append(Note(place, "picture", "removed"))


def _previews(package: Package) -> Iterator[Part]:
    """Yield the pictures of embedded objects and of zooms to slides, which show these as they were."""
    for part in package.parts():
        if pictures := part.related("image"):
            if part.kind == "vmldrawing":
                yield from (picture for picture in pictures if picture.suffix in _METAFILES)
            for element, _, relationship_id in part.references():
                is_of_object = any(local(one.tag) in _OBJECTS for one in (element, *element.iterancestors()))
                if is_of_object and (target := part.target(relationship_id)):
                    yield target


def _read(part: Part, texts: Texts, options: ReadOptions, place: str) -> bool:
    data = part.data
    suffix = readable_as(data)
    if not suffix and not (data := _converted(data)):
        return False
    suffix = suffix or "png"
    try:
        source = options.open_inner(data, f"picture.{suffix}", options)
    except InputError:
        return False
    texts.inner(source, place, lambda written: part.replace(written, suffix, f"image/{suffix}"), is_shown=True)
    return True


def _keep(part: Part) -> bool:
    data = part.data
    if (suffix := readable_as(data)) in ("png", "jpeg"):
        part.replace(without_metadata(data), suffix, f"image/{suffix}")
    elif part.suffix not in _METAFILES:
        if not (data := _converted(data)):
            return False
        part.replace(data, "png", "image/png")
    return True


def _converted(data: bytes) -> bytes:
    """The first frame's pixels as a PNG, or nothing if they can't be read."""
    try:
        with Image.open(io.BytesIO(data), formats=("GIF", "BMP", "TIFF", "WEBP")) as image:
            if image.width * image.height > _MOST_PIXELS:
                return b""
            return _png(Image.frombytes("RGBA", image.size, image.convert("RGBA").tobytes()))
    except Exception:  # Pillow's decoders raise errors of many kinds
        return b""


def _png(image: Image.Image) -> bytes:
    image.save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()
