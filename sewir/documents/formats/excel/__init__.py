"""Excel workbooks, edited as XML so that formats, formulas, charts and pivot tables survive."""

from typing import BinaryIO

from sewir.documents.formats.excel.workbook import Workbook
from sewir.documents.formats.source import ReadOptions


def read(stream: BinaryIO, options: ReadOptions) -> Workbook:
    return Workbook(stream, options)
