"""Sorts a page's annotations: those that are drawn become part of the page, and comments are kept as text."""

from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import unquote

from pikepdf import Array, Dictionary, Name, Object, Pdf, Stream, String

from sewir.values import Note

Rectangle = tuple[float, ...]

_UNSEEN = 1 | 2 | 32  # the flags Invisible, Hidden and NoView
_PASSWORD = 1 << 13
_DEEPEST = 30
_ICONS = ("/Text", "/Popup", "/Link", "/FileAttachment")
_OBJECTS = ("/Sound", "/Movie", "/Screen", "/RichMedia", "/3D")


class AnnotationText(NamedTuple):
    """The text of a comment or a form field, with its rectangle in the PDF's coordinates."""

    page: int
    rectangle: Rectangle
    text: str
    is_printed: bool
    """True for a value that a viewer would have to print on the page itself, and False for a comment."""


@dataclass(slots=True, repr=False)
class AnnotationSorter:
    """Goes through a PDF's annotations, and gathers their texts, authors, addresses and files."""

    pdf: Pdf
    are_fields_stale: bool
    texts: list[AnnotationText] = field(default_factory=list)
    authors: list[str] = field(default_factory=list)
    addresses: list[str] = field(default_factory=list)
    files: list[Object] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    are_drawn: bool = False

    def sort(self, page: Object, index: int) -> None:
        """Gather what a page's annotations hold, and leave on the page only those that a viewer draws."""
        if isinstance(annotations := page.get("/Annots"), Array):
            drawn = [item for item in annotations if isinstance(item, Dictionary) and self._is_drawn(item, index)]
            page.Annots = Array(drawn)
            self.are_drawn |= bool(drawn)

    def _is_drawn(self, annotation: Object, index: int) -> bool:
        kind, place = str(annotation.get("/Subtype")), f"page {index + 1}"
        rectangle = _numbers(annotation.get("/Rect"))
        if kind == "/FileAttachment" and isinstance(file := annotation.get("/FS"), Dictionary):
            self.files.append(file)
        if kind in _OBJECTS:
            self.notes.append(Note(place, "sound, video or 3D object", "removed"))
        if kind == "/Link" and isinstance(action := annotation.get("/A"), Dictionary):
            scheme, _, address = string_of(action.get("/URI")).partition(":")
            self.addresses += [unquote(address.partition("?")[0])] * (scheme.lower() in ("mailto", "tel"))
        if kind in (*_OBJECTS, "/Link", "/Popup") or len(rectangle) != 4:
            return False
        if kind == "/Redact" or ("/AP" not in annotation and _is_dark_box(annotation, kind)):
            self._blacken(annotation, rectangle)
            return True
        flags = annotation.get("/F", 0)
        if isinstance(flags, int) and flags & _UNSEEN:
            return False
        if kind == "/Widget":
            return self._is_field_drawn(annotation, index, rectangle)
        self.authors.append(string_of(annotation.get("/T")))
        is_drawn = "/AP" in annotation and kind not in _ICONS
        if (text := string_of(annotation.get("/Contents"))) and not (is_drawn and kind == "/FreeText"):
            self.texts.append(AnnotationText(index, rectangle, text, kind == "/FreeText"))
        return is_drawn

    def _is_field_drawn(self, widget: Object, index: int, rectangle: Rectangle) -> bool:
        kind, value, flags = (_inherited(widget, key) for key in ("/FT", "/V", "/Ff"))
        if kind == Name.Sig and isinstance(value, Dictionary):
            self.authors.append(string_of(value.get("/Name")))
            self.notes.append(Note(f"page {index + 1}", "digital signature", "removed"))
        if kind not in (Name.Tx, Name.Ch) or ("/AP" in widget and not self.are_fields_stale):
            return "/AP" in widget
        text = ", ".join(map(string_of, value)) if isinstance(value, Array) else string_of(value)
        if text and not (isinstance(flags, int) and flags & _PASSWORD):
            self.texts.append(AnnotationText(index, rectangle, text, True))
        return False

    def _blacken(self, annotation: Object, rectangle: Rectangle) -> None:
        """Give an annotation the appearance of black boxes, as a viewer would show a redaction."""
        points = _numbers(annotation.get("/QuadPoints"))
        shapes = [points[n : n + 8] for n in range(0, len(points) - 7, 8)] or [rectangle]
        boxes = [(min(shape[::2]), min(shape[1::2]), max(shape[::2]), max(shape[1::2])) for shape in shapes]
        content = " ".join(f"{x:f} {y:f} {right - x:f} {top - y:f} re" for x, y, right, top in boxes)
        lefts, bottoms, rights, tops = zip(*boxes, strict=True)
        annotation.Rect = bounds = Array([min(lefts), min(bottoms), max(rights), max(tops)])
        form = Stream(self.pdf, f"0 g {content} f".encode(), Subtype=Name.Form, BBox=bounds)
        annotation.AP, annotation.F = Dictionary(N=form), 4


def string_of(value: object) -> str:
    """Return the text of a PDF string, or an empty string for any other value."""
    if not isinstance(value, String):
        return ""
    try:
        return "\n".join(str(value).replace("\0", "").strip().splitlines())
    except UnicodeDecodeError:
        return ""


def _numbers(value: object) -> Rectangle:
    """Return the numbers of a PDF array, or none for any other value."""
    try:
        return tuple(map(float, value)) if isinstance(value, Array) else ()
    except (TypeError, ValueError):
        return ()


def _is_dark_box(annotation: Object, kind: str) -> bool:
    colour = _numbers(annotation.get({"/Square": "/IC", "/Highlight": "/C"}.get(kind, "/None")))
    return bool(colour) and (colour[3] > 0.7 if len(colour) == 4 else max(colour) < 0.3)


def _inherited(node: Object | None, key: str) -> object:
    """Return a form field's entry, or else that of its nearest ancestor that has one."""
    for _ in range(_DEEPEST):
        if not isinstance(node, Dictionary):
            break
        if key in node:
            return node[key]
        node = node.get("/Parent")
    return None
