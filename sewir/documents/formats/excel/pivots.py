"""Reads and changes pivot caches. A cache is a copy of its source, often with rows that have since been deleted."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from sewir.documents.formats.excel.cells import plain_number
from sewir.documents.formats.excel.formulas import Formulas
from sewir.documents.formats.excel.strings import MAIN, UniqueNames, escaped, unescaped
from sewir.documents.formats.office.collector import SegmentCollector
from sewir.documents.formats.office.package import Package, Part
from sewir.documents.formats.office.xml import RELATIONSHIP, Element
from sewir.structure.changes import Change, changed
from sewir.structure.layout import Column, Segment
from sewir.values import Note

_PLACE = "pivot cache"
_STRING, _NUMBER, _DATE = f"{MAIN}s", f"{MAIN}n", f"{MAIN}d"
_BOUNDS = ("minValue", "maxValue", "minDate", "maxDate")


class PivotCache:
    """One pivot cache, with a segment for each different value of each field."""

    def __init__(self, part: Part, package: Package, texts: SegmentCollector) -> None:
        self.part, self._package, self._texts = part, package, texts
        self._fields = part.root.findall(f"{MAIN}cacheFields/{MAIN}cacheField")
        self._values: list[dict[str, list[Element]]] = [defaultdict(list) for _ in self._fields]
        self._unique_names: dict[int, UniqueNames] = {}
        self._retyped: set[int] = set()
        self._old_texts: set[str] = set()

    @property
    def is_of_this_file(self) -> bool:
        """Whether its source is a sheet of this workbook."""
        source = self.part.root.find(f"{MAIN}cacheSource[@type='worksheet']/{MAIN}worksheetSource")
        return source is not None and source.get(f"{RELATIONSHIP}id") is None

    def read(self) -> None:
        """Add the cache's items, records and bounds as segments."""
        root = self.part.root
        self._texts.add_author(str(root.attrib.pop("refreshedBy", "")), _PLACE)
        for field, values in zip(self._fields, self._values, strict=True):
            for item in field.iter(_STRING, _NUMBER, _DATE):
                values[_text_of(item)].append(item)
        for records in self.part.related("pivotcacherecords"):
            for record in records.root:
                del record[len(self._fields) :]
                for item, values in zip(record, self._values, strict=False):
                    item.attrib.pop("c", "")
                    if item.tag in (_STRING, _NUMBER, _DATE):
                        values[_text_of(item)].append(item)
        for index, (field, values) in enumerate(zip(self._fields, self._values, strict=True)):
            for items in field.iterfind(f"{MAIN}sharedItems"):
                for bound in filter(None, map(items.get, _BOUNDS)):
                    values.setdefault(plain_number(bound).partition("T")[0], [])
            column = Column(unescaped(field.get("name")))
            self._old_texts.add(column.header)
            for text in values:
                self._texts.add(Segment(text, _PLACE, None, column, False), partial(self._write, index, text))

    def finish(self, formulas: Formulas) -> None:
        """Follow the new names, and drop the cache if it groups hidden numbers or calculates with hidden names."""
        root = self.part.root
        for source in root.iter(f"{MAIN}worksheetSource"):
            for attribute, renamed in (("sheet", formulas.sheets), ("name", formulas.names)):
                if new := renamed.get(source.get(attribute, "").casefold()):
                    source.set(attribute, new)
        for index in self._retyped:
            self._update_bounds(index)
        grouped = {group.getparent().get("base") for group in root.iter(f"{MAIN}rangePr")}  # type: ignore[union-attr]
        gone = self._old_texts - {unescaped(field.get("name")) for field in self._fields}
        calculations = "\n".join(element.get("formula", "") for element in root.iter()).replace("''", "'")
        uses_hidden_name = bool(calculations.strip()) and any(text in calculations for text in gone)
        if uses_hidden_name or grouped & set(map(str, self._retyped)):
            self.drop()

    def drop(self) -> None:
        """Remove the cache and its pivot tables. The tables' cells stay."""
        tables = [table for table in self._package.parts("pivottable") if self.part in table.related(self.part.kind)]
        self._package.drop(self.part, *tables)
        for part in self._package.parts("chart"):
            for source in part.root.findall("{*}pivotSource"):
                part.root.remove(source)
        self._texts.notes.append(Note(_PLACE, "pivot table", "turned into plain cells"))

    def _write(self, index: int, text: str, changes: Sequence[Change]) -> None:
        if index not in self._unique_names:
            self._unique_names[index] = UniqueNames(self._values[index])
        new, items = escaped(self._unique_names[index](changed(text, changes))), self._values[index][text]
        self._old_texts.add(text)
        if not items or any(item.tag != _STRING for item in items):
            self._retyped.add(index)
        for item in items:
            item.tag = _STRING
            item.set("v", new)

    def _update_bounds(self, index: int) -> None:
        """Recompute a field's types and its least and greatest value, which Excel checks against the items."""
        items = [item for same in self._values[index].values() for item in same]
        tags = {item.tag for item in items}
        for shared in self._fields[index].iterfind(f"{MAIN}sharedItems"):
            for key in set(shared.keys()) - {"count", "containsBlank", "longText"}:
                del shared.attrib[key]
            for tag, flag, least, greatest in (
                (_NUMBER, "containsNumber", *_BOUNDS[:2]),
                (_DATE, "containsDate", *_BOUNDS[2:]),
            ):
                if values := [item.get("v", "") for item in items if item.tag == tag]:
                    values.sort(key=lambda value: (_magnitude(value), value))
                    shared.attrib.update({flag: "1", least: values[0], greatest: values[-1]})
            if len(tags) > 1:
                shared.set("containsMixedTypes", "1")


def _text_of(item: Element) -> str:
    value = item.get("v", "")
    return (
        plain_number(value)
        if item.tag == _NUMBER
        else value.partition("T")[0]
        if item.tag == _DATE
        else unescaped(value)
    )


def _magnitude(value: str) -> float:
    try:
        return float(value)
    except ValueError:
        return 0
