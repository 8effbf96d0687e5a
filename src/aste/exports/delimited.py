"""CSV and TSV, and the escape that keeps a cell from becoming a formula."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from aste.errors import DataError
from aste.exports.grid import Row, grid_records
from aste.exports.options import Findings, ReadOptions, Record
from aste.formats.files import MAX_TEXT_CHARACTERS, bounded_lines, open_text

_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[-=+@＝＋－＠])")
_NUMBER = re.compile(r"-\d+(?:\.\d+)?")
_SAMPLE_CHARACTERS = 30_000


def escape(cell: str) -> str:
    """Put an apostrophe before what a spreadsheet could run, and before what looks escaped already."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def unescape(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def read_delimited(path: Path, options: ReadOptions, findings: Findings) -> Iterator[Record]:
    return grid_records(_rows(path, options.encoding), str(path), options, findings, ragged=True)


def _rows(path: Path, encoding: str | None) -> Iterator[Row]:
    csv.field_size_limit(MAX_TEXT_CHARACTERS)
    with open_text(path, encoding, newline="") as text:
        lines = bounded_lines(text, path)
        sample: list[str] = []
        size = 0
        while (size < _SAMPLE_CHARACTERS) and (line := next(lines, "")):
            sample.append(line)
            size += len(line)
        reader = csv.reader(chain(sample, lines), strict=True, **_dialect("".join(sample)))
        number = 1
        try:
            for cells in reader:
                yield number, cells
                number = reader.line_num + 1
        except csv.Error as error:
            raise DataError(
                f"{path}, line {number}: a quoted text is not closed properly ({error}). "
                'A " inside quotes must be doubled.'
            ) from error


def _dialect(sample: str) -> dict[str, Any]:
    from clevercsv import Detector

    sample = sample[: 2 * _SAMPLE_CHARACTERS]
    found = Detector().detect(sample, delimiters=[",", ";", "\t", "|"])
    if found is None:
        return {}
    return {
        "delimiter": found.delimiter or "\x1f",  # A single column is never split.
        "escapechar": "\\" if found.escapechar == "\\" and '\\"' in sample else None,
        # Tab-separated exports often quote nothing, and their reviews may still open with a quote.
        "quoting": csv.QUOTE_NONE
        if found.delimiter == "\t" and not found.quotechar and '"' in sample
        else csv.QUOTE_MINIMAL,
    }


def write_delimited(rows: Iterable[list[Any]], path: Path, delimiter: str) -> None:
    # The byte-order mark makes Excel read UTF-8. Quoting all text keeps it in one cell whatever
    # separator the spreadsheet assumes.
    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as text:
        writer = csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows([escape(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
