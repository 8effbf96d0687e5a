"""doccano's JSON Lines for relations, alone or zipped.

Its export cannot tell a person's labels from imported ones, so a row that we pre-labelled counts
only once it has a span labelled `Checked`.
"""

import json
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct, convert

from aste.errors import DataError
from aste.formats.corrections.collecting import Collector
from aste.formats.corrections.regions import (
    Region,
    Relation,
    agreed,
    code_points,
    graphemes,
    to_regions,
    to_triplets,
    utf16_units,
)
from aste.formats.files import ZIP_ERRORS, ending, located, parse_lines
from aste.formats.jsonl import to_json
from aste.schema import Document, Example, Triplet

_CHECKED = "Checked"
_MAX_UNZIPPED_BYTES = 256 << 20
_UNITS = (utf16_units, code_points, graphemes)  # The browser's, a script's, and a project setting.


class _Entity(Struct):
    id: int
    label: str
    start_offset: int
    end_offset: int


class _Relation(Struct):
    from_id: int
    to_id: int
    type: str


class _Row(Struct, omit_defaults=True):
    text: str
    entities: list[_Entity]
    relations: list[_Relation]
    id: int | str | None = None
    review_id: int | str | None = None
    labelled_by: str | None = None  # We write "model" for pre-labels, and "people" for checked ones.


def _records(path: Path) -> Iterator[tuple[str, int, Any]]:
    """The file within a zip, the line and its content."""
    if ending(path) != "zip":
        yield from parse_lines(path, lambda line, number: ("", number, json.loads(line)))
        return
    try:
        with zipfile.ZipFile(path) as archive:
            members = [
                m
                for m in archive.infolist()
                if m.filename.endswith(".jsonl") and "__MACOSX" not in m.filename
            ]
            if not members or sum(member.file_size for member in members) > _MAX_UNZIPPED_BYTES:
                raise DataError(
                    f"{path} must hold doccano's .jsonl files, of {_MAX_UNZIPPED_BYTES >> 20} MiB at most."
                )
            contents = {member.filename: archive.read(member) for member in members}
    except ZIP_ERRORS as error:
        raise DataError(f"{path} is damaged, locked with a password, or not a zip file ({error}).") from error
    for name, content in contents.items():
        for number, line in enumerate(content.splitlines(), 1):
            with located(f"{path}, {name}, line {number}"):
                record = line.strip() and json.loads(line)
            if record:
                yield f"{name}, ", number, record


def read_doccano(path: Path) -> list[Example]:
    collector = Collector(path, f"In doccano, give any word of each finished text the label '{_CHECKED}'.")
    # A zip has each text once for every member of the project.
    versions: defaultdict[tuple[object, str], list[tuple[str, _Row, list[Triplet]]]] = defaultdict(list)
    rows = []
    for file, number, record in _records(path):
        with collector.at(f"{file}line {number}"):
            rows.append((file, number, convert(record, _Row)))
    uses_marks = any(entity.label.lower() == _CHECKED.lower() for *_, row in rows for entity in row.entities)
    for file, number, row in rows:
        with collector.at(place := f"{file}line {number}"):
            same_text = versions[row.id if file and row.id is not None else number, row.text]
            entities = [entity for entity in row.entities if entity.label.lower() != _CHECKED.lower()]
            marked = len(entities) < len(row.entities) or row.labelled_by == "people"
            if marked or (entities and row.labelled_by is None and not uses_marks):
                regions = [Region(e.id, e.label, e.start_offset, e.end_offset) for e in entities]
                relations = [Relation(r.from_id, r.to_id, [r.type]) for r in row.relations]
                same_text.append(
                    (place, row, to_triplets(row.text, regions, relations, _UNITS, collector, place))
                )
    for same_text in versions.values():
        collector.unchecked += not same_text
        for place, row, _ in same_text[:1]:
            with collector.at(place):
                document = Document(id=place if row.review_id is None else str(row.review_id), text=row.text)
                collector.add(place, document, agreed([triplets for *_, triplets in same_text]))
    return collector.examples()


def write_doccano(documents: Sequence[Document], path: Path, *, checked: bool) -> None:
    count = 0  # The importer looks entities up by id across the whole file.
    with path.open("wb") as lines:
        for document in documents:
            regions, relations = to_regions(document, utf16_units, count)
            count += len(regions)
            row = _Row(
                document.text,
                [_Entity(int(r.id), r.label, r.start, r.end) for r in regions],
                [_Relation(int(r.one), int(r.other), r.labels[0]) for r in relations],
                review_id=document.id,
                labelled_by="people" if checked else "model",
            )
            lines.write(to_json(row) + b"\n")
