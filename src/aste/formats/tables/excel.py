"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import date, datetime
from itertools import islice
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum

from aste.errors import DataError
from aste.formats.files import ZIP_ERRORS, open_bytes
from aste.formats.tables.columns import listed, name_key
from aste.formats.tables.grid import Row, grid_records, names_a_column
from aste.formats.tables.options import Findings, ReadOptions, Record
from aste.formats.tables.workbook_size import MAX_UNZIPPED_BYTES, check_size

SHEET_ROWS, SHEET_COLUMNS = 1_048_576, 16_384
CELL_UNITS = 32_767  # Of UTF-16.
_DATE_FORMATS = {"DATE": "yyyy-mm-dd", "TIMESTAMP": "yyyy-mm-dd hh:mm:ss"}
_EXCEL_DATE = re.compile(r"(?:19[1-9]|2\d\d)\d-\d\d-\d\d(?: \d\d:\d\d:\d\d)?")  # Any other stays text.
_OUR_SHEET = re.compile(r"Triplets(?: \d+)?")
_CONTINUED = re.compile(r"(.*) \(continued \d+\)", re.DOTALL)


class WhichSheetError(DataError):
    """No sheet, or more than one, has the wanted column."""


def read_workbook(path: Path, options: ReadOptions, findings: Findings) -> Iterator[Record]:
    with open_bytes(path) as stream:
        content = io.BytesIO(
            b"".join(islice(iter(lambda: stream.read(1 << 20), b""), MAX_UNZIPPED_BYTES >> 20))
        )
    try:
        if zipfile.is_zipfile(content):
            check_size(content, path)
        content.seek(0)
        workbook = CalamineWorkbook.from_filelike(content)
        names = [sheet.name for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        sheets = {
            name: sheet
            for name in names
            if (sheet := workbook.get_sheet_by_name(name, load_merged_cells=False)).height
        }
    except (CalamineError, *ZIP_ERRORS) as error:
        raise DataError(f"{path} is damaged, locked with a password, or not a workbook ({error}).") from error
    chosen = _choose(sheets, str(path), options)
    findings.other_sheets = [name for name in sheets if name not in chosen]
    kinds: defaultdict[str, set[type]] = defaultdict(set)
    for name in chosen:
        findings.sheet = findings.sheet or name
        records = grid_records(_rows(sheets[name]), str(path), options, findings)
        for record in map(_joined, records) if _OUR_SHEET.fullmatch(name) else records:
            for column, cell in record.items():
                if cell != "":
                    kinds[column].add(type(cell))
                    record[column] = cell if isinstance(cell, str | int | float) else str(cell)
            yield record
    dates = {column: seen for column, seen in kinds.items() if seen <= {date, datetime}}
    findings.types = {column: "TIMESTAMP" if datetime in seen else "DATE" for column, seen in dates.items()}


def _choose(sheets: dict[str, CalamineSheet], file: str, options: ReadOptions) -> list[str]:
    if options.sheet:
        chosen = [name for name in sheets if name_key(name) == name_key(options.sheet)]
    elif ours := [name for name in sheets if _OUR_SHEET.fullmatch(name)]:
        return ours
    elif len(sheets) <= 1:
        return list(sheets)
    else:
        chosen = [
            name
            for name, sheet in sheets.items()
            if any(names_a_column(cells, options.column) for _, cells in islice(_rows(sheet), 30))
        ]
    if len(chosen) != 1:
        raise WhichSheetError(
            f"Which sheet of {file} holds the reviews? Give --sheet with one of: {listed(sheets)}."
        )
    return chosen


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    return (
        (number, list(map(_integer_if_whole, cells))) for number, cells in enumerate(sheet.iter_rows(), 1)
    )


def _integer_if_whole(cell: Any) -> Any:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e18:
        return int(cell)
    return cell


def _joined(record: Record) -> Record:
    whole: Record = {}
    for name, cell in record.items():
        if (match := _CONTINUED.fullmatch(name)) and match[1] in whole:
            if cell:
                whole[match[1]] += cell
        else:
            whole[name] = cell
    return whole


def _parts(cell: Any) -> list[Any]:
    if not isinstance(cell, str) or len(cell.encode("utf-16-le", "surrogatepass")) <= 2 * CELL_UNITS:
        return [cell]
    size = CELL_UNITS // 2
    return [cell[start : start + size] for start in range(0, len(cell), size)]


def write_workbook(
    table: Callable[[], Iterator[list[Any]]], path: Path, types: dict[str, str], sheet_rows: int = SHEET_ROWS
) -> None:
    """`table` gives the header, then the rows. Too many rows go on in further sheets, and too long
    a text in further columns."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    rows = table()
    header = next(rows)
    widths = [1] * len(header)
    for row in rows:
        for column, cell in enumerate(row):
            if isinstance(cell, str) and len(cell) > CELL_UNITS // 2:
                widths[column] = max(widths[column], len(_parts(cell)))
    names = [
        f"{n} (continued {k})" if k else n
        for n, width in zip(header, widths, strict=True)
        for k in range(width)
    ]
    if len(names) > SHEET_COLUMNS:
        raise DataError(f"The table needs {len(names):,} columns, more than Excel has. Write CSV or Parquet.")
    firsts = [sum(widths[:column]) for column in range(len(widths))]

    workbook = Workbook(path, {"constant_memory": True, "use_zip64": True})

    date_formats = {kind: workbook.add_format({"num_format": shown}) for kind, shown in _DATE_FORMATS.items()}
    as_date = [date_formats.get(types.get(name, "")) for name in header]

    def new_sheet() -> Any:
        count = len(workbook.worksheets())
        sheet = workbook.add_worksheet(f"Triplets {count + 1}" if count else "Triplets")
        sheet.freeze_panes(1, 0)
        sheet.set_row(0, None, workbook.add_format({"bold": True}))
        for column, name in enumerate(names):
            sheet.set_column(column, column, 60 if name == "text" else 18)
            write_cell(sheet, 0, column, name)
        return sheet

    sheet, place = new_sheet(), 0
    for row in islice(table(), 1, None):
        place += 1
        if place == sheet_rows:
            sheet, place = new_sheet(), 1
        for first, width, date_format, cell in zip(firsts, widths, as_date, row, strict=True):
            if date_format and cell and _EXCEL_DATE.fullmatch(cell):
                sheet.write_datetime(place, first, datetime.fromisoformat(cell), date_format)
                continue
            for offset, part in enumerate(_parts(cell) if width > 1 else (cell,)):
                write_cell(sheet, place, first + offset, part)
    try:
        workbook.close()
    except FileCreateError as error:
        raise error.args[0] from error


def write_cell(sheet: Any, row: int, column: int, cell: Any) -> None:
    if isinstance(cell, bool):
        sheet.write_boolean(row, column, cell)
    elif isinstance(cell, int | float) and abs(cell) < 1e15:  # Excel rounds longer numbers.
        sheet.write_number(row, column, cell)
    elif cell is not None and (text := str(cell).encode(errors="backslashreplace").decode()):
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would pass this on as raw XML.
            sheet.write_rich_string(row, column, text[0], text[1], text[2:])
        else:
            sheet.write_string(row, column, text)
