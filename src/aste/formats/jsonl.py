"""Our JSON form: one document to a line."""

import json
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from aste.formats.files import parse_lines
from aste.schema import Document, Example

_DECODER = msgspec.json.Decoder(Document)


def to_json(value: object) -> bytes:
    try:
        return msgspec.json.encode(value)
    except UnicodeEncodeError:  # Half an emoji has no UTF-8 form, but JSON can escape it.
        return json.dumps(msgspec.to_builtins(value), separators=(",", ":")).encode()


def from_json(line: bytes) -> Document:
    """A line that `to_json` wrote."""
    try:
        return _DECODER.decode(line)
    except msgspec.DecodeError:
        return msgspec.convert(json.loads(line), Document)


def document_from_record(record: Any, number: int) -> Document:
    """A checked document from the JSON form. Without an id it gets `number`."""
    if not isinstance(record, dict) or "triplets" not in record:
        raise ValueError('expected an object with "text" and "triplets"')
    own_id = record.get("id")
    document = msgspec.convert(record | {"id": str(number if own_id is None else own_id)}, Document)
    for triplet in document.triplets:
        for span in filter(None, (triplet.aspect, triplet.opinion)):
            if not 0 <= span.start < span.end <= len(document.text) or (
                document.text[span.start : span.end] != span.text
            ):
                raise ValueError(
                    f"{span.text!r} is not at {span.start}-{span.end}, "
                    f"where the text has {document.text[span.start : span.end]!r}"
                )
    return document


def read_documents(path: Path) -> list[Document]:
    return list(parse_lines(path, lambda line, number: document_from_record(json.loads(line), number)))


def as_gold(documents: list[Document]) -> list[Example]:
    """Labels are certain, whatever score the rows still carry."""
    implicit = any(t.aspect is None for document in documents for t in document.triplets)
    guessed = any(t.score < 1 for document in documents for t in document.triplets)
    return [
        Example(
            replace(d, triplets=tuple(replace(t, score=1.0) for t in d.triplets)),
            None,
            implicit,
            guessed=guessed,
        )
        for d in documents
    ]
