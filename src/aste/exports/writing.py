"""Documents to a table in the format that a path's ending names."""

from collections.abc import Callable, Iterable
from pathlib import Path

from aste.errors import SettingsError
from aste.exports.flat import TYPES, meta_columns, table_name, to_table
from aste.formats.tables.delimited import write_delimited
from aste.schema import Document

LINE_FORMATS = ("jsonl", "ndjson")
_FORMATS = (*LINE_FORMATS, "csv", "tsv", "xlsx", "parquet")


def output_format(path: Path) -> str:
    kind = path.suffix.lower().removeprefix(".")
    if kind not in _FORMATS:
        raise SettingsError(
            f"Cannot tell what to write to {path.name}. End it in .jsonl, .csv, .tsv, .xlsx or .parquet."
        )
    return kind


def write_table(
    documents: Callable[[], Iterable[Document]], path: Path, kind: str, types: dict[str, str]
) -> None:
    """`documents` is called for each pass, so that they need not fit in memory."""
    columns = meta_columns(documents())
    own_types = {table_name(name): own for name, own in types.items()} | TYPES
    if kind == "xlsx":
        from aste.formats.tables.excel import write_workbook

        write_workbook(lambda: to_table(documents(), columns, nested=False), path, own_types)
    elif kind == "parquet":
        from aste.exports.parquet import write_parquet

        write_parquet(to_table(documents(), columns), path, own_types)
    else:
        write_delimited(to_table(documents(), columns, nested=False), path, "\t" if kind == "tsv" else ",")
