"""JSON, JSON Lines and plain text, as records."""

import json
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from aste.errors import DataError
from aste.formats.files import MAX_TEXT_CHARACTERS, bounded_lines, located, open_text
from aste.formats.tables.columns import listed
from aste.formats.tables.options import Findings, ReadOptions, Record

MAX_NESTING = 100
_CHUNK = 1 << 21


def _record(value: Any) -> Record:
    if isinstance(value, str) or value is None:
        return {"text": value}
    if not isinstance(value, dict):
        raise ValueError(f"expected an object or a string, not {value!r:.40}")
    level: list[Any] = [value]
    for _ in range(MAX_NESTING):
        inside = (child for v in level for child in (v.values() if isinstance(v, dict) else v))
        if not (level := [child for child in inside if isinstance(child, dict | list)]):
            return value
    raise ValueError(f"nested more than {MAX_NESTING} deep")


def _lines(path: Path, options: ReadOptions, findings: Findings) -> Iterator[tuple[int, str]]:
    with open_text(path, options.encoding) as text:
        for number, line in enumerate(bounded_lines(text, path), 1):
            if line.strip():
                yield number, line.removesuffix("\n")
            else:
                findings.empty_rows += 1


def read_lines(path: Path, options: ReadOptions, findings: Findings) -> Iterator[Record]:
    """One review to a line."""
    return ({"text": line} for _, line in _lines(path, options, findings))


def read_json_lines(path: Path, options: ReadOptions, findings: Findings) -> Iterator[Record]:
    for place, (number, line) in enumerate(_lines(path, options, findings)):
        if not place and line.lstrip().startswith("["):  # A JSON list, saved under the wrong ending.
            yield from read_json(path, options, findings)
            return
        with located(f"{path}, line {number}"):
            try:
                record = _record(json.loads(line.lstrip("\ufeff"), strict=False))
            except json.JSONDecodeError as error:
                raise ValueError(f"not JSON ({error.msg} at character {error.colno})") from error
        yield record


def _events(path: Path, options: ReadOptions) -> Iterator[tuple[str, str, Any]]:
    """ijson's events. It wants UTF-8 whatever the file's encoding, and would hold a string of any length."""
    import ijson

    since_event = 0

    def read(size: int) -> bytes:
        nonlocal since_event
        if since_event > MAX_TEXT_CHARACTERS + _CHUNK:
            raise DataError(f"{path} has a value longer than {MAX_TEXT_CHARACTERS:,} characters.")
        since_event += size
        return text.read(size).encode()

    with open_text(path, options.encoding) as text:
        try:
            for event in ijson.parse(SimpleNamespace(read=read), _CHUNK, multiple_values=True):
                since_event = 0
                if event[0].count(".") > 2 * MAX_NESTING:
                    raise DataError(f"{path} is nested more than {MAX_NESTING} deep.")
                yield event
        except ijson.JSONError as error:
            raise DataError(f"{path} is not valid JSON: {str(error).splitlines()[0]}") from error


def read_json(path: Path, options: ReadOptions, findings: Findings) -> Iterator[Record]:
    """A list of reviews, an object that holds one such list, or one review after another."""
    import ijson

    prefix = _place_of_reviews(path, options)
    for number, value in enumerate(ijson.items(_events(path, options), prefix), 1):
        with located(f"{path}, item {number}"):
            record = _record(_with_floats(value))
        yield record


def _with_floats(value: Any) -> Any:
    """ijson gives decimals; asked for floats, it refuses long integers."""
    return json.loads(json.dumps(value, default=float))


def _place_of_reviews(path: Path, options: ReadOptions) -> str:
    lists: dict[str, None] = {}
    values = 0
    for prefix, event, value in _events(path, options):
        if not prefix and event == "start_array":
            return "item"
        values += not prefix and event == "start_map"
        if values > 1 or (not prefix and value == "triplets"):
            return ""
        if event in ("start_map", "string") and prefix.endswith(".item") and prefix.count(".item") == 1:
            lists[prefix] = None
    if len(lists) > 1:
        names = listed(prefix.removesuffix(".item") for prefix in lists)
        if f"{options.sheet}.item" not in lists:
            raise DataError(f"Which list in {path} holds the reviews? Give --sheet with one of: {names}.")
        return f"{options.sheet}.item"
    return next(iter(lists), "")
