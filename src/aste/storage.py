"""Writing so that a kill never leaves something half-written under its final name."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from aste.errors import SettingsError


def check_output(output: Path, inputs: Iterable[Path]) -> None:
    """Refuse, before any work, an output that would destroy an input or cannot be a file."""
    if output.exists() and not output.is_file():
        raise SettingsError(f"{output} is not an ordinary file. Give a file name.")
    if output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        raise SettingsError(f"{output} is also an input. Choose another name for the output.")


def beside(path: Path, ending: str) -> Path:
    path = path.resolve()
    return path.with_name(f"{path.name}.{ending}")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A place to write a file or folder, which takes the name `path` once the block has ended well."""
    partial, previous = beside(path, "aste-partial"), beside(path, "aste-previous")
    partial.parent.mkdir(parents=True, exist_ok=True)
    remove(partial)
    try:
        yield partial
        if partial.is_dir() and path.is_dir():  # A folder cannot be renamed over another.
            remove(previous)
            path.resolve().rename(previous)
            partial.rename(path.resolve())
            remove(previous)
        else:
            partial.replace(path.resolve())
    finally:
        remove(partial)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as partial:
        partial.write_text(text, encoding="utf-8", newline="\n")
