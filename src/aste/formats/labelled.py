"""Labelled data in any format that we read."""

from pathlib import Path

from aste.errors import DataError
from aste.formats.files import ending, read_text
from aste.formats.jsonl import as_gold, read_documents
from aste.formats.parses import attach_parses, read_d2e2s_json
from aste.formats.research import read_memd
from aste.formats.v2 import read_v2
from aste.schema import Example


def read_labelled(path: Path) -> list[Example]:
    """A CoNLL-U file of the same name beside `path` gives the sentences their parses."""
    match ending(path):
        case "jsonl" | "ndjson":
            examples = as_gold(read_documents(path))
        case "json":
            examples = read_memd(path) if '"quadruples"' in read_text(path) else read_d2e2s_json(path)
        case _:
            examples = read_v2(path)
    if not examples:
        raise DataError(f"{path} holds no labelled text.")
    parses = path.with_suffix(".conllu")
    return attach_parses(examples, parses) if parses.is_file() else examples
