"""What a user can say about a file, and what reading it found out."""

from dataclasses import dataclass, field
from typing import Any

Record = dict[str, Any]


@dataclass(frozen=True)
class ReadOptions:
    column: str | None = None
    id_column: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    no_header: bool = False


@dataclass
class Findings:
    """Filled in while a file is read, so that every row of it can be accounted for."""

    column: str | None = None
    sheet: str | None = None
    other_sheets: list[str] = field(default_factory=list)
    types: dict[str, str] = field(default_factory=dict)  # SQL types that JSON would lose, by column.
    has_triplets: bool = False  # The file holds saved results.
    names: list[str] = field(default_factory=list)  # Of a table's columns.
    row: int = 0  # The number in its table of the record last read.
    title_rows: int = 0
    title_cells: int = 0  # In the fullest row above the header.
    empty_rows: int = 0
