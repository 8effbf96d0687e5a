"""Parquet, through DuckDB. Values that JSON has no type for travel as their exact text."""

import glob
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb

from aste.errors import DataError
from aste.formats.files import open_bytes
from aste.formats.jsonl import to_json
from aste.formats.tables.options import Findings, ReadOptions, Record
from aste.text.words import without_surrogates

_NATIVE = ("varchar", "boolean", "double", "tinyint", "smallint", "integer", "bigint")
_NESTED = ("list", "struct", "map", "array")
_CAST = ("BOOLEAN", "BIGINT", "DOUBLE", "DATE", "TIMESTAMP")
_INFERRED: dict[frozenset[type], str] = {
    frozenset({bool}): "BOOLEAN",
    frozenset({int}): "BIGINT",
    frozenset({float}): "DOUBLE",
    frozenset({int, float}): "DOUBLE",
}


@contextmanager
def _database() -> Iterator[duckdb.DuckDBPyConnection]:
    settings = {"threads": "1", "autoinstall_known_extensions": "false", "autoload_known_extensions": "false"}
    with duckdb.connect(config=dict(settings)) as database:
        database.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
        yield database


def _is_plain(path: Path) -> bool:
    """DuckDB reads names as patterns, and as UTF-8 whatever the system's encoding."""
    return str(path).isascii() and not set(str(path)) & set("*?[:")


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def read_parquet(path: Path, options: ReadOptions, findings: Findings) -> Iterator[Record]:
    with TemporaryDirectory() as folder, _database() as database:
        source = path
        if path.suffix.lower() == ".gz" or not _is_plain(path):
            source = Path(folder, "reviews.parquet")
            with open_bytes(path) as stream, source.open("wb") as copy:
                shutil.copyfileobj(stream, copy)
        try:
            rows_of = "FROM read_parquet(?, hive_partitioning = false)"
            described = database.execute(f"SELECT * {rows_of} LIMIT 0", [str(source)]).description
            types = {name: kind for name, kind, *_ in described}
            findings.types = {name: str(kind) for name, kind in types.items()}
            nested = [name for name, kind in types.items() if kind.id in _NESTED]
            columns = ", ".join(_selected(name, kind.id) for name, kind in types.items())
            selected = database.execute(f"SELECT {columns} {rows_of}", [str(source)])
            while rows := selected.fetchmany(1024):
                for row in rows:
                    record = dict(zip(types, row, strict=True))
                    yield record | {name: json.loads(record[name] or "null") for name in nested}
        except duckdb.Error as error:
            raise DataError(f"{path} is damaged or not Parquet: {str(error).splitlines()[0]}") from error


def _selected(name: str, kind: str) -> str:
    column = _quoted(name)
    if kind in _NESTED:
        return f"to_json({column})"
    if kind == "float":
        return f"{column}::DOUBLE"
    return column if kind.removeprefix("u") in _NATIVE else f"{column}::VARCHAR"


def write_parquet(table: Iterator[list[Any]], path: Path, types: dict[str, str]) -> None:
    """`table` gives the header, then the rows. A column that `types` lacks gets the type of its values."""
    header = next(table)
    kinds: list[set[type]] = [set() for _ in header]
    near = path.parent if str(path.parent).isascii() else None  # The rows may not fit on the system disk.
    with TemporaryDirectory(dir=near) as folder, _database() as database:
        rows = Path(folder, "rows.jsonl")
        longest = 0
        with rows.open("wb") as stream:
            for row in table:
                for seen, cell in zip(kinds, row, strict=True):
                    if cell not in (None, ""):
                        seen.add(str if isinstance(cell, int) and abs(cell) >= 2**63 else type(cell))
                cells = {
                    str(i): without_surrogates(c) if isinstance(c, str) else c for i, c in enumerate(row)
                }
                longest = max(longest, stream.write(to_json(cells) + b"\n"))
        columns = {
            str(place): types.get(name) or _INFERRED.get(frozenset(seen), "VARCHAR")
            for place, (name, seen) in enumerate(zip(header, kinds, strict=True))
        }
        # These are read as text and then cast, because a workbook's empty cell is an empty text.
        casts = {place: kind for place, kind in columns.items() if kind in _CAST}
        columns |= dict.fromkeys(casts, "VARCHAR")
        cells_of = [f"nullif(\"{p}\", '')::{casts[p]}" if p in casts else f'"{p}"' for p in columns]
        names = ", ".join(f"{cell} AS {_quoted(name)}" for cell, name in zip(cells_of, header, strict=True))
        statement = (
            f"COPY (SELECT {names} FROM read_json($rows, columns = $columns, maximum_object_size = $size, "
            "format = 'newline_delimited', hive_partitioning = false)) "
            "TO $path (FORMAT parquet, ROW_GROUP_SIZE 20000)"
        )
        values = {"rows": glob.escape(str(rows)), "columns": columns, "size": max(2 * longest, 1 << 22)}
        try:
            database.execute(statement, values | {"path": str(rows.with_suffix(".parquet"))})
        except duckdb.IOException as error:
            raise OSError(str(error).splitlines()[0]) from error
        shutil.move(rows.with_suffix(".parquet"), path)
