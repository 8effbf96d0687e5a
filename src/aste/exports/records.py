"""JSON, JSON Lines and plain text, as records."""

import codecs
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from aste.errors import DataError
from aste.formats.files import bounded_lines, located, open_text
from aste.formats.tables.columns import listed
from aste.formats.tables.options import Findings, ReadOptions, Record

MAX_NESTING = 100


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


@contextmanager
def _json_stream(path: Path, options: ReadOptions) -> Iterator[Any]:
    from ijson import JSONError

    with open_text(path, options.encoding) as text:
        try:
            yield _Utf8(text)
        except JSONError as error:
            raise DataError(f"{path} is not valid JSON: {str(error).splitlines()[0]}") from error


class _Utf8:
    """The streaming parser wants UTF-8 bytes, whatever the file's encoding."""

    def __init__(self, text: Any) -> None:
        self.read = lambda size: codecs.encode(text.read(size))


def read_json(path: Path, options: ReadOptions, findings: Findings) -> Iterator[Record]:
    """A list of reviews, an object that holds one such list, or one review after another."""
    import ijson

    prefix = _place_of_reviews(path, options)
    with _json_stream(path, options) as stream:
        for number, value in enumerate(ijson.items(stream, prefix, multiple_values=True), 1):
            with located(f"{path}, item {number}"):
                record = _record(_with_floats(value))
            yield record


def _with_floats(value: Any) -> Any:
    """ijson gives decimals; asked for floats, it refuses long integers."""
    return json.loads(json.dumps(value, default=float))


def _place_of_reviews(path: Path, options: ReadOptions) -> str:
    import ijson

    lists: dict[str, None] = {}
    values = 0
    with _json_stream(path, options) as stream:
        for prefix, event, value in ijson.parse(stream, multiple_values=True):
            if prefix.count(".") > 2 * MAX_NESTING:
                raise DataError(f"{path} is nested more than {MAX_NESTING} deep.")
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
