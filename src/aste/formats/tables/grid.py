"""From rows of cells to records: finding the header, and naming the columns."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from aste.errors import DataError
from aste.formats.tables.columns import is_text_name, name_key
from aste.formats.tables.options import Findings, ReadOptions, Record

Row = tuple[int, Sequence[Any]]  # Its number in the file, and its cells.
_HEADER_SEARCH_ROWS = 30


def filled(cells: Iterable[Any]) -> list[Any]:
    return [cell for cell in cells if cell is not None and (not isinstance(cell, str) or cell.strip())]


def grid_records(
    rows: Iterable[Row], file: str, options: ReadOptions, findings: Findings, *, ragged: bool = False
) -> Iterator[Record]:
    """With `ragged`, a row may be longer than the header, which means that a separator was not quoted."""

    def with_content() -> Iterator[Row]:
        for row in rows:
            if filled(row[1]):
                yield row
            else:
                findings.empty_rows += 1

    remaining = with_content()
    top = list(islice(remaining, _HEADER_SEARCH_ROWS))
    if not top:
        return
    if options.no_header:
        names = _names([None] * max(len(cells) for _, cells in top))
    else:
        findings.title_rows = _header_place([cells for _, cells in top], file, options.column)
        findings.title_cells = max((len(filled(cells)) for _, cells in top[: findings.title_rows]), default=0)
        names = _names(top[findings.title_rows][1])
        del top[: findings.title_rows + 1]
    findings.names = [name for name, _ in names]
    for number, cells in chain(top, remaining):
        findings.row = number
        if ragged and filled(cells[len(names) :]):
            raise DataError(
                f"{file}, line {number}: {len(cells)} fields under a header of {len(names)}. "
                "A text that holds the separator must be in double quotes, "
                f"and the header within the first {_HEADER_SEARCH_ROWS} rows."
            )
        # A nameless column exists only where it holds something.
        yield {
            name: cell for (name, named), cell in zip(names, cells, strict=False) if named or filled([cell])
        }


def names_a_column(cells: Sequence[Any], column: str | None) -> bool:
    return any(name_key(cell) == name_key(column) if column else is_text_name(cell) for cell in cells)


def _header_place(rows: list[Sequence[Any]], file: str, column: str | None) -> int:
    """Rows above the header, such as a title or an export date, are emptier than the table."""
    counts = [len(filled(cells)) for cells in rows]
    fullest = max(counts)
    for place, cells in enumerate(rows):
        table_like = counts[place] > fullest / 2 or len(cells) - 1 == counts[place] == fullest - 1
        if table_like and names_a_column(cells, column) and (counts[place] > 1 or _is_single(rows[place:])):
            return place
        if counts[place] == fullest and (fullest > 1 or place >= 3):
            break
    place = next(
        place for place, count in enumerate(counts) if count > max(fullest * 0.7, 1) or count == fullest
    )
    if not column and any(map(_looks_like_data, filled(rows[place]))):
        raise DataError(
            f"The first row of {file} looks like a review, not a header: {filled(rows[place])!r:.100}. "
            "If the file has no header, add --no-header; if it has, name the text column with --column."
        )
    return place


def _is_single(rows: list[Sequence[Any]]) -> bool:
    """Whether a lone name heads these rows: a title such as "Reviews" stands above a fuller header."""
    return (
        len(rows) == 1
        or len(filled(rows[1])) == 1
        or (len(rows[0]) == len(rows[1]) == 2 and not filled(rows[0][:1]))
    )


def _looks_like_data(cell: Any) -> bool:
    text = str(cell).strip()
    return (not any(map(str.isalpha, text)) and any(map(str.isdigit, text))) or (
        (len(text.split()) >= 2 and text[-1] in ".!" and len(text) > 12)
        or (len(text.split()) >= 5 and "?" not in text)
    )


def _names(header: Sequence[Any]) -> list[tuple[str, bool]]:
    """Distinct names, and whether the file gave each."""
    names: dict[str, bool] = {}
    copies: Counter[str] = Counter()
    for place, cell in enumerate(header, 1):
        named = bool(filled([cell]))
        name = base = str(cell).strip() if named else f"column {place}"
        while name in names:
            copies[base] += 1
            name = f"{base} ({copies[base] + 1})"
        names[name] = named
    return list(names.items())
