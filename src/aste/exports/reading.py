"""Any supported file, as documents."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from itertools import chain, islice
from pathlib import Path

from aste.errors import DataError
from aste.exports.flat import from_table, is_results_table
from aste.formats.files import ending, located, open_text
from aste.formats.jsonl import document_from_record
from aste.formats.tables.columns import id_column, is_text_name, name_key, named_column, text_column
from aste.formats.tables.delimited import unescape
from aste.formats.tables.options import Findings, ReadOptions, Record
from aste.schema import Document

Reader = Callable[[Path, ReadOptions, Findings], Iterator[Record]]

# Module and function, imported on use: some of their libraries take a while to load.
_READERS = {
    **dict.fromkeys(("csv", "tsv", "tab"), ("formats.tables.delimited", "read_delimited")),
    **dict.fromkeys(("xlsx", "xlsm", "xls", "ods"), ("formats.tables.excel", "read_workbook")),
    **dict.fromkeys(("jsonl", "ndjson"), ("exports.records", "read_json_lines")),
    **dict.fromkeys(("txt", "text", "md", ""), ("exports.records", "read_lines")),
    "json": ("exports.records", "read_json"),
    "parquet": ("exports.parquet", "read_parquet"),
}
_SAMPLE_RECORDS = 500
_OPENING = 1 << 20  # Characters.


def is_readable(path: Path) -> bool:
    return ending(path) in _READERS and bool(ending(path))


class ReviewFile:
    """Streams one document for each row, as often as it is iterated. Saved results keep their triplets."""

    def __init__(self, path: Path, options: ReadOptions = ReadOptions()) -> None:  # noqa: B008
        if not path.is_file():
            raise DataError(
                f"{path} is a folder, not a file." if path.is_dir() else f"There is no file {path}."
            )
        self.kind = ending(path)
        if self.kind not in _READERS:
            raise DataError(f"Cannot read .{self.kind} files, only: {', '.join(filter(None, _READERS))}.")
        if self.kind == "txt" and (options.column not in (None, "text") or options.no_header):
            self.kind = "tsv"  # Excel saves tables as "Unicode Text".
        self.path, self.options = path, options
        self.findings = Findings()

    def __iter__(self) -> Iterator[Document]:
        findings = self.findings = Findings()
        module, function = _READERS[self.kind]
        read: Reader = getattr(import_module(f"aste.{module}"), function)
        records = read(self.path, self.options, findings)
        sample = list(islice(records, _SAMPLE_RECORDS))
        names = list({name: None for record in sample for name in record})
        records = chain(sample, records)
        if not sample:
            return iter(())
        own_choice = self.options.column not in (None, "text")
        if is_results_table(names) and not own_choice:
            findings.has_triplets = True
            return from_table(
                map(_unescaped, records) if function == "read_delimited" else records, str(self.path)
            )
        if {"text", "triplets"} <= set(names) <= set(Document.__struct_fields__) and not own_choice:
            findings.has_triplets = True
            return self._saved(records)
        if module == "exports.records":
            names = list({name_key(name): name for name in reversed(names)}.values())[::-1]
        file, options = str(self.path), self.options
        column = (
            named_column(options.column, names, file) if options.column else text_column(sample, names, file)
        )
        if function != "read_lines":
            findings.column = column
        elif not options.column:
            self._refuse_table(sample)
        ids = named_column(options.id_column, names, file) if options.id_column else id_column(names)
        beside_text = {name for record in sample if column in record for name in record}
        return self._reviews(records, column, None if ids == column else ids, beside_text)

    def _refuse_table(self, sample: list[Record]) -> None:
        if (
            len(sample) > 1
            and len(tabs := {record["text"].count("\t") for record in sample[:3]}) == 1
            and 0 not in tabs
        ):
            raise DataError(
                f"{self.path} looks like a table with tabs. Name its text column with --column, "
                "or rename it to .tsv. To read each line as one review, give --column text."
            )

    def _saved(self, records: Iterable[Record]) -> Iterator[Document]:
        for number, record in enumerate(records, 1):
            with located(f"{self.path}, review {number}"):
                document = document_from_record(record, number)
            yield document

    def _reviews(
        self, records: Iterable[Record], column: str, ids: str | None, beside_text: set[str]
    ) -> Iterator[Document]:
        for number, record in enumerate(records, 1):
            place = f"{self.path}, review {number}"
            if column not in record:
                record = _respelled(record, column, beside_text, place)
            text = record.pop(column, None)
            if isinstance(text, dict | list):
                raise DataError(f"{place}: '{column}' holds a list or an object, not text.")
            # An id under any other name stays among the columns, so that the name is not lost.
            own_id = record.pop("id", number) if ids == "id" else record.get(ids, number) if ids else number
            meta = (
                record["meta"] if record.keys() == {"meta"} and isinstance(record["meta"], dict) else record
            )
            yield Document(id=_as_text(own_id), text=_as_text(text), meta=meta)


def _respelled(record: Record, column: str, known: set[str], place: str) -> Record:
    """JSON from several sources may spell the text's key in several ways, or leave out a missing text."""
    record = {column if name_key(name) == name_key(column) else name: value for name, value in record.items()}
    if column not in record and (others := [name for name in record.keys() - known if is_text_name(name)]):
        raise DataError(f"{place}: it has '{others[0]}' where the others have '{column}'.")
    return record


def _as_text(value: object) -> str:
    return "" if value is None or value != value else str(value)  # NaN is a missing value.


def _unescaped(record: Record) -> Record:
    return {unescape(name): unescape(cell) for name, cell in record.items()}


def name_by_content(path: Path, *, tabular: bool) -> Path:
    """A name whose ending fits what came through a pipe: JSON, a table if one is expected, or text."""
    with open_text(path) as text:
        opening = text.read(_OPENING)
    if re.match(r'\s*\{\s*"', opening):
        return path.with_suffix(".jsonl" if _is_review(opening.lstrip().partition("\n")[0]) else ".json")
    return path.with_suffix(".json" if re.match(r'\s*\[\s*[{"]', opening) else ".csv" if tabular else ".txt")


def _is_review(line: str) -> bool:
    """As against the start of a larger object, or one that holds a list of reviews."""
    try:
        record = json.loads(line, strict=False)
    except (ValueError, RecursionError):
        return False
    has_text = any(is_text_name(name) and isinstance(value, str) for name, value in record.items())
    return has_text or not any(isinstance(value, list) for value in record.values())
