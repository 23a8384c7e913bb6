"""Excel workbooks, edited as XML so that formats, formulas, charts and pivot tables survive."""

from typing import BinaryIO

from sewir.formats.excel.workbook import Workbook
from sewir.formats.source import Reading


def read(stream: BinaryIO, reading: Reading) -> Workbook:
    return Workbook(stream, reading)
