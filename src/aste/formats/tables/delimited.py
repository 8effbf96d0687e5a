"""CSV and TSV, and the escape that keeps a cell from becoming a formula."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from aste.errors import DataError
from aste.formats.files import MAX_TEXT_CHARACTERS, bounded_lines, open_text
from aste.formats.tables.grid import Row, grid_records, names_a_column
from aste.formats.tables.options import Findings, ReadOptions, Record

_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[-=+@＝＋－＠])")
_NUMBER = re.compile(r"-\d+(?:\.\d+)?")
_SAMPLE_CHARACTERS = 30_000


def escape(cell: str) -> str:
    """Put an apostrophe before what a spreadsheet could run, and before what looks escaped already."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def unescape(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def read_delimited(path: Path, options: ReadOptions, findings: Findings) -> Iterator[Record]:
    return grid_records(_rows(path, options), str(path), options, findings, ragged=True)


def _rows(path: Path, options: ReadOptions) -> Iterator[Row]:
    csv.field_size_limit(MAX_TEXT_CHARACTERS)
    with open_text(path, options.encoding, newline="") as text:
        lines = bounded_lines(text, path)
        sample: list[str] = []
        size = 0
        while (size < _SAMPLE_CHARACTERS) and (line := next(lines, "")):
            sample.append(line)
            size += len(line)
        reader = csv.reader(chain(sample, lines), strict=True, **_dialect("".join(sample), options.column))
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


def _dialect(sample: str, column: str | None) -> dict[str, Any]:
    from clevercsv import Detector

    sample = sample[: 2 * _SAMPLE_CHARACTERS].replace("\0", "")
    found = Detector().detect(sample, delimiters=[",", ";", "\t", "|"])
    if found is None or not found.delimiter or _is_one_column(sample, found.delimiter, column):
        return {"delimiter": "\x1f"}  # Splits nothing.
    header = next(line for line in [*sample.splitlines(), found.delimiter] if found.delimiter in line)
    return {
        "delimiter": found.delimiter,
        "skipinitialspace": header.count(f"{found.delimiter} ") == header.count(found.delimiter),
        "escapechar": "\\" if found.escapechar == "\\" and '\\"' in sample else None,
        # Tab-separated exports often quote nothing, and their reviews may still open with a quote.
        "quoting": csv.QUOTE_NONE
        if found.delimiter == "\t" and not found.quotechar and '"' in sample
        else csv.QUOTE_MINIMAL,
    }


def _is_one_column(sample: str, delimiter: str, column: str | None) -> bool:
    """Whether a lone header stands over unquoted prose, whose commas only look like separators."""
    first, _, rest = sample.strip().partition("\n")
    header_below = any(names_a_column(line.split(delimiter), column) for line in rest.splitlines()[:5])
    as_in_prose = rest.count(f"{delimiter} ") >= 0.9 * rest.count(delimiter)
    return delimiter not in first and names_a_column([first], column) and as_in_prose and not header_below


def write_delimited(rows: Iterable[list[Any]], path: Path, delimiter: str) -> None:
    # The byte-order mark makes Excel read UTF-8. Quoting all text keeps it in one cell whatever
    # separator the spreadsheet assumes.
    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as text:
        writer = csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows([escape(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
