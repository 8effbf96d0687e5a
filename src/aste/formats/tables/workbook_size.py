"""Refusing a workbook that would not fit in memory, before it is loaded."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from aste.errors import DataError

MAX_UNZIPPED_BYTES = 2 << 30
# The reader holds the whole rectangle around a sheet's filled cells, so one stray cell can cost gigabytes.
MAX_CELLS = 60_000_000
_FILLED_CELL = re.compile(rb"""\sr=["']([A-Za-z]{1,9})(\d{1,12})["'][^<>]{0,200}(?<!/)>""")
_CHUNK_BYTES, _OVERLAP_BYTES = 1 << 22, 256


def check_size(content: IO[bytes], path: Path) -> None:
    with zipfile.ZipFile(content) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNZIPPED_BYTES:
            raise DataError(f"{path} unzips to more than 2 GiB. Save the reviews as CSV.")
        cells = 0
        for member in archive.infolist():
            if "sheet" not in member.filename.lower():
                continue
            with archive.open(member) as stream:
                column, row = _far_corner(stream)
            cells += row * sum((letter - ord("@")) * 26**place for place, letter in enumerate(column[::-1]))
            if cells > MAX_CELLS:
                raise DataError(
                    f"{path} has values as far as column {column.decode()} and row {row:,}, and its sheets "
                    f"may span {MAX_CELLS:,} cells. Delete any stray cell, or save the reviews as CSV."
                )


def _far_corner(sheet: IO[bytes]) -> tuple[bytes, int]:
    """Cells that are only formatted do not count, which is why the sheet's own dimension is no use."""
    columns, last_row = {b""}, 0
    for chunk in _chunks(sheet):
        if found := _FILLED_CELL.findall(chunk):
            letters, rows = zip(*found, strict=True)
            columns |= {name.upper() for name in set(letters)}
            last_row = max(last_row, *map(int, set(rows)))
    return max(columns, key=lambda name: (len(name), name)), last_row


def _chunks(stream: IO[bytes]) -> Iterator[bytes]:
    chunk = b""
    while more := stream.read(_CHUNK_BYTES):
        chunk = chunk[-_OVERLAP_BYTES:] + more
        yield chunk
