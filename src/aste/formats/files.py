"""From a file, gzipped or not and in any encoding, to its text and its numbered lines."""

import codecs
import gzip
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, TypeVar

import msgspec

from aste.errors import DataError, SettingsError

Parsed = TypeVar("Parsed")

# Among all code pages, a few accents in English text are guessed wrong more often than right.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_ASCII = bytes(range(128))
MAX_TEXT_CHARACTERS = 50_000_000  # In one line or cell.
# What zipfile raises for an archive that is damaged, locked or packed in a way that it lacks.
ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    NotImplementedError,
    ValueError,
    OSError,
)


def ending(path: Path) -> str:
    """The ending that names the format: "csv" for both a.CSV and a.csv.gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix.removeprefix(".")


@contextmanager
def located(place: str) -> Iterator[None]:
    """Name the place in whatever is wrong with the data read inside the block."""
    try:
        yield
    except (ValueError, msgspec.MsgspecError) as error:
        raise DataError(f"{place}: {error}") from error
    except RecursionError as error:
        raise DataError(f"{place}: it is nested too deeply.") from error


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            yield stream  # type: ignore[misc]
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise DataError(f"{path} is not a whole gzip file: {error}") from error


def detect_encoding(path: Path) -> str:
    import chardet

    with open_bytes(path) as stream:
        sample = stream.read(4096)
        if b"\0" not in sample[:4]:  # Not UTF-16 or UTF-32.
            # The first accent may come after megabytes of ASCII, so the sample starts there.
            stream.seek(0)
            lines = iter(partial(stream.readline, 1 << 20), b"")
            sample = (
                next((line for line in lines if not line.isascii()), b"").lstrip(_ASCII).replace(b"\0", b"")
            )
    encoding = chardet.detect(sample, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise DataError(f"{path} is not a text file. If its ending is wrong, rename it.")
    return encoding


@contextmanager
def open_text(path: Path, encoding: str | None = None, newline: str | None = None) -> Iterator[IO[str]]:
    encoding = encoding or detect_encoding(path)
    try:
        codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    except LookupError as error:
        raise SettingsError(f"Unknown encoding '{encoding}'. Try utf-8, cp1252 or utf-16.") from error
    try:
        with open_bytes(path) as stream:
            yield io.TextIOWrapper(stream, codec, newline=newline)
    except UnicodeError as error:
        raise DataError(
            f"{path} is not {encoding} throughout ({error}). Save it as UTF-8, or give --encoding."
        ) from error


def read_text(path: Path) -> str:
    with open_text(path) as text:
        return text.read()


def bounded_lines(text: IO[str], path: Path) -> Iterator[str]:
    for number, line in enumerate(iter(partial(text.readline, MAX_TEXT_CHARACTERS + 1), ""), 1):
        if len(line) > MAX_TEXT_CHARACTERS:
            raise DataError(f"{path}, line {number}: longer than {MAX_TEXT_CHARACTERS:,} characters.")
        yield line


def parse_lines(
    path: Path, parse: Callable[[str, int], Parsed], encoding: str | None = None
) -> Iterator[Parsed]:
    """Parse each line that is not blank, given with its number."""
    with open_text(path, encoding) as text:
        for number, line in enumerate(bounded_lines(text, path), 1):
            if line.strip():
                with located(f"{path}, line {number}"):
                    parsed = parse(line.rstrip("\n"), number)
                yield parsed
