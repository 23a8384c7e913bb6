"""Keeps a sheet's plain rows out of its XML tree, where a cell takes many times its size in memory.

A row is plain if it holds nothing but numbers and unformatted strings, written in the way that is usual. Each stretch
of such rows is held as text, and a marker element stands for it in the tree. Any other row stays in the tree.
"""

import re
from collections.abc import Container, Iterator, Mapping

from lxml import etree

from sewir.documents.formats.excel.strings import MAIN, escaped
from sewir.documents.formats.office.package import Part
from sewir.documents.formats.office.xml import Element

_MARK = "plainRows"
_MARKER = re.compile(rf'<row {_MARK}="([0-9]+)"/>'.encode())
_IN_UTF_8 = re.compile(rb"""(?:\xef\xbb\xbf)?(?:<\?xml version=.1\.0. encoding=.(?i:utf-8)["' ]|<worksheet)""")
_TEXT = r"[^<>&\r\x00-\x08\x0b-\x1f\ufffe\uffff]++"
_ROW = re.compile(
    r'<row r="([0-9]{1,7})"'
    r'(?: (?!r=|xmlns=)([A-Za-z]+|x14ac:dyDescent)="(?:[0-9.:]+|true|false)"(?![^<>]* \2=))*>'
    r'(?:<c r="[A-Z]{1,3}[0-9]{1,7}"(?: s="[0-9]{1,9}")?'
    r'(?:(?: t="[sn]")?(?:><v>[-+.0-9Ee]++</v></c>| ?/>|></c>)'
    rf'| t="inlineStr"><is><t(?: xml:space="preserve")?>{_TEXT}</t></is></c>))*+</row>'
)
_CELL = re.compile(r'<c r="([A-Z]+)[0-9]+"(?: s="([0-9]+)")?(?: t="(\w+)")?(?:><(?:v|is><t[^>]*)>([^<]+))?')
_HIDDEN = re.compile(r'[^>]* hidden="(?:1|true)"')
_SHARED = re.compile(r'( t="s"><v>)([0-9]+)')
_DECLARED = f' xmlns="{MAIN[1:-1]}"'
_CELL_START, _ROW_END = "<c ", "</row>"


class PlainRow:
    """The XML of one plain row, without its end tag."""

    __slots__ = ("number", "xml")

    def __init__(self, number: int, xml: str) -> None:
        self.number, self.xml = number, xml

    @property
    def is_hidden(self) -> bool:
        """Whether the sheet hides the row."""
        return bool(_HIDDEN.match(self.xml))

    def cells(self) -> list[tuple[str, str, str, str]]:
        """Return each cell's column letters, style, type and stored value. What a cell lacks is an empty string."""
        return _CELL.findall(self.xml)

    def element(self) -> Element:
        """Return a copy of the row's cells as the children of an element."""
        _, start, cells = self.xml.partition(_CELL_START)
        return etree.fromstring(f"<row{_DECLARED}>{start}{cells}{_ROW_END}")

    def replace(self, cells: Mapping[int, str | Element | None]) -> None:
        """Give some cells, by their index, a text or a new element. None removes a cell."""
        start, *pieces = self.xml.split(_CELL_START)
        for index, new in cells.items():
            if isinstance(new, str):
                attributes = pieces[index].partition(">")[0].partition(" t=")[0]
                pieces[index] = f'{attributes} t="inlineStr"><is>{_text_element(new)}</is></c>'
            else:
                xml = "" if new is None else etree.tostring(new, encoding="unicode").replace(_DECLARED, "", 1)
                pieces[index] = xml.removeprefix(_CELL_START)
        self.xml = _CELL_START.join([start, *filter(None, pieces)])


class PlainRows:
    """The plain rows of one sheet. Creating it takes them out of the sheet's part, which must not be parsed yet."""

    def __init__(self, part: Part, kept: Container[int]) -> None:
        """Take out all plain rows but those with the `kept` numbers."""
        self._part = part
        self._stretches: list[list[PlainRow]] = []
        self._read: list[list[PlainRow]] = []
        data = part.data
        if part.suffix != "xml" or not _IN_UTF_8.match(data) or _MARK.encode() in data:
            return
        try:
            part.replace("".join(self._without_rows(data.decode(), kept)).encode())
        except UnicodeDecodeError:
            return
        # What only looks like a row, as in a comment or under another namespace, is left to the XML parser.
        markers = part.root.findall(f"{MAIN}sheetData/{MAIN}row[@{_MARK}]")
        is_declared = b"x14ac:" not in data or "x14ac" in part.root.nsmap
        if len(markers) != len(self._stretches) or not is_declared or b"purl.oclc.org" in data:
            part.replace(data)
            self._stretches = []

    def read(self, row: Element) -> list[PlainRow]:
        """Return the rows that an element of the tree stands for. There are none if it is a row itself."""
        if not self._stretches or (number := row.get(_MARK)) is None:
            return []
        self._read.append(rows := self._stretches[int(number)])
        return rows

    def shared_strings(self) -> list[int]:
        """Return the number of the shared string in each cell that has one."""
        return [int(number) for rows in self._read for row in rows for _, number in _SHARED.findall(row.xml)]

    def put_back(self, numbers: Mapping[int, str]) -> None:
        """Write the rows into the sheet's part, with new numbers for the shared strings. Its tree is final then."""

        def rows_of(marker: re.Match[bytes]) -> bytes:
            pieces = _SHARED.split(_ROW_END.join([*(row.xml for row in self._stretches[int(marker[1])]), ""]))
            pieces[2::3] = map(numbers.__getitem__, map(int, pieces[2::3]))
            return "".join(pieces).encode()

        if self._stretches:
            self._part.replace(_MARKER.sub(rows_of, self._part.data))

    def _without_rows(self, text: str, kept: Container[int]) -> Iterator[str]:
        end = 0
        for match in _ROW.finditer(text):
            if (number := int(match[1])) not in kept:
                if match.start() > end or not self._stretches:
                    yield f'{text[end : match.start()]}<row {_MARK}="{len(self._stretches)}"/>'
                    self._stretches.append([])
                self._stretches[-1].append(PlainRow(number, match[0].removesuffix(_ROW_END)))
                end = match.end()
        yield text[end:]


def _text_element(text: str) -> str:
    text = escaped(text)
    space = "" if text == " ".join(text.split()) else ' xml:space="preserve"'
    return f"<t{space}>{text.replace('&', '&amp;').replace('<', '&lt;').replace('>', '&gt;')}</t>"
