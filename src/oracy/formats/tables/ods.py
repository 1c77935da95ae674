"""The merged cells of an OpenDocument spreadsheet, which calamine does not report."""

from collections import defaultdict
from pathlib import Path
from xml.parsers import expat
from zipfile import ZipFile

Merge = tuple[tuple[int, int], tuple[int, int]]
"""The row and column of the first cell, and of the last."""

_TABLE = "urn:oasis:names:tc:opendocument:xmlns:table:1.0 "


def merged_ranges(path: Path) -> dict[str, list[Merge]]:
    """By the name of the sheet."""
    merges: dict[str, list[Merge]] = defaultdict(list)
    sheet, row, next_row, column = "", 0, 0, 0

    def count(attributes: dict[str, str], what: str) -> int:
        return int(attributes.get(f"{_TABLE}number-{what}", 1))

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal sheet, row, next_row, column
        match tag.removeprefix(_TABLE):
            case "table":
                sheet, next_row = attributes.get(f"{_TABLE}name", ""), 0
            case "table-row":
                row, next_row, column = next_row, next_row + count(attributes, "rows-repeated"), 0
            case "table-cell" | "covered-table-cell":
                if (rows := count(attributes, "rows-spanned")) > 1:
                    right = column + count(attributes, "columns-spanned") - 1
                    merges[sheet].append(((row, column), (row + rows - 1, right)))
                column += count(attributes, "columns-repeated")

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartElementHandler = start
    with ZipFile(path) as archive, archive.open("content.xml") as content:
        parser.ParseFile(content)
    return merges
