"""Labelled data in any format that we read."""

import json
from pathlib import Path

from aste.errors import DataError
from aste.formats.corrections.doccano import read_doccano
from aste.formats.corrections.label_studio import read_label_studio
from aste.formats.corrections.sheet import DELIMITED, WORKBOOKS, read_sheet
from aste.formats.files import ending, located, open_text, parse_lines, read_text
from aste.formats.jsonl import as_gold, read_documents
from aste.formats.parses import attach_parses, read_d2e2s_json
from aste.formats.research import read_memd
from aste.formats.v2 import is_v2, read_v2
from aste.progress import say
from aste.schema import Example


def read_labelled(path: Path) -> list[Example]:
    """A CoNLL-U file of the same name beside `path` gives the sentences their parses."""
    examples = _read(path)
    if not examples:
        raise DataError(f"{path} holds no labelled text.")
    if examples[0].guessed:
        say(f"{path} has a model's scores. If nobody has checked its triplets, they are not gold.")
    parses = path.with_suffix(".conllu")
    return attach_parses(examples, parses) if parses.is_file() else examples


def _read(path: Path) -> list[Example]:
    kind = ending(path)
    if kind in WORKBOOKS or (kind in DELIMITED and not _opens_as_v2(path)):
        return read_sheet(path)
    if kind == "zip" or (kind in ("jsonl", "ndjson") and is_doccano(path)):
        return read_doccano(path)
    if kind in ("jsonl", "ndjson"):
        return as_gold(read_documents(path))
    return _read_json(path) if kind == "json" else read_v2(path)


def _opens_as_v2(path: Path) -> bool:
    with open_text(path) as text:
        return is_v2(text.readline(1 << 20).rstrip())


def is_doccano(path: Path) -> bool:
    first = next(parse_lines(path, lambda line, _: json.loads(line)), None)
    return isinstance(first, dict) and bool({"entities", "label"} & first.keys()) and "triplets" not in first


def _read_json(path: Path) -> list[Example]:
    with located(str(path)):
        content = json.loads(read_text(path))
    first = content[0] if isinstance(content, list) and content and isinstance(content[0], dict) else {}
    if "quadruples" in first:
        return read_memd(path)
    return (
        read_label_studio(path, content)
        if {"data", "annotation_id"} & first.keys()
        else read_d2e2s_json(path)
    )
