"""Results as a table with one row for each triplet, and back."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from aste.formats.files import located
from aste.formats.jsonl import document_from_record
from aste.formats.tables.options import Record
from aste.formats.word_labels import read_sentiment
from aste.schema import Document

TYPES = {
    "row": "BIGINT",
    "id": "VARCHAR",
    "text": "VARCHAR",
    "aspect": "VARCHAR",
    "opinion": "VARCHAR",
    "sentiment": "VARCHAR",
    "score": "DOUBLE",
    "aspect_start": "BIGINT",
    "aspect_end": "BIGINT",
    "opinion_start": "BIGINT",
    "opinion_end": "BIGINT",
}
_FROM_INPUT = " (input)"


def _clashes(name: str) -> bool:
    while name.endswith(_FROM_INPUT):
        name = name.removesuffix(_FROM_INPUT)
    return name.lower() in TYPES


def table_name(name: str) -> str:
    """A user's column keeps its name, unless one of ours has it."""
    return name + _FROM_INPUT if _clashes(name) else name


@lru_cache(maxsize=1024)
def _own_name(name: str) -> str:
    return name.removesuffix(_FROM_INPUT) if _clashes(name) else name


def meta_columns(documents: Iterable[Document]) -> list[str]:
    return list({name: None for document in documents for name in document.meta})


def to_table(
    documents: Iterable[Document], columns: Sequence[str], *, nested: bool = True
) -> Iterator[list[Any]]:
    """The header, then the rows; a review without triplets has one. Unless `nested`, lists become JSON."""
    yield [*TYPES, *map(table_name, columns)]
    for row, document in enumerate(documents, 1):
        own = [document.meta.get(name) for name in columns]
        if not nested:
            own = [
                json.dumps(cell, ensure_ascii=False) if isinstance(cell, dict | list) else cell
                for cell in own
            ]
        review = [row, document.id, document.text]
        for t in document.triplets:
            aspect, start, end = (t.aspect.text, t.aspect.start, t.aspect.end) if t.aspect else (None,) * 3
            yield [
                *review,
                aspect,
                t.opinion.text,
                t.sentiment,
                t.score,
                start,
                end,
                t.opinion.start,
                t.opinion.end,
                *own,
            ]
        if not document.triplets:
            yield [*review, *[None] * (len(TYPES) - len(review)), *own]


def is_results_table(names: Iterable[str]) -> bool:
    return TYPES.keys() <= set(names)


def from_table(records: Iterable[Record], file: str) -> Iterator[Document]:
    """A review's rows may lie apart, in a table that was sorted by aspect or by score."""
    reviews: dict[tuple[Any, Any], Record] = {}
    for row in records:
        key = row.get("row"), row.get("id")
        if key not in reviews:
            meta = {_own_name(name): cell for name, cell in row.items() if name not in TYPES}
            reviews[key] = {
                "id": _cell_text(key[1]),
                "text": _cell_text(row.get("text")),
                "triplets": [],
                "meta": meta,
            }
        if row.get("opinion") not in (None, ""):
            with located(f"{file}, the review whose `row` is {key[0]}"):
                reviews[key]["triplets"].append(_triplet(row))
    for key in list(reviews):
        with located(f"{file}, the review whose `row` is {key[0]}"):
            document = document_from_record(reviews.pop(key), 0)
        yield document


def _cell_text(cell: Any) -> str:
    return "" if cell is None else str(cell)


def _triplet(row: Record) -> Record:
    def span(role: str) -> Record | None:
        if not (text := _cell_text(row.get(role))):
            return None
        return {
            "text": text,
            **{edge: int(_cell_text(row.get(f"{role}_{edge}"))) for edge in ("start", "end")},
        }

    return {
        "aspect": span("aspect"),
        "opinion": span("opinion"),
        "sentiment": read_sentiment(_cell_text(row.get("sentiment"))),
        "score": float(_cell_text(row.get("score")).replace(",", ".")),
    }
