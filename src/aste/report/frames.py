"""Results in Python: files in, data frames and highlighted text out."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

from aste.errors import MissingExtraError, SettingsError
from aste.exports.flat import meta_columns, to_table
from aste.exports.reading import ReviewFile
from aste.formats.tables.options import ReadOptions
from aste.highlighting import render
from aste.report.mentions import Mentions
from aste.report.summary import TopicSummary, summarise
from aste.report.topics import read_topics
from aste.schema import Document

Library = Literal["pandas", "polars"]


def read(
    path: str | Path,
    *,
    column: str | None = None,
    id_column: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    no_header: bool = False,
) -> Iterator[Document]:
    """The reviews of any file that `aste extract` reads. Saved results come with their triplets."""
    return iter(ReviewFile(Path(path), ReadOptions(column, id_column, sheet, encoding, no_header)))


def to_frame(documents: Iterable[Document], library: Library = "pandas") -> Any:
    """One row for each triplet, and one for each review that has none."""
    kept = list(documents)
    header, *rows = to_table(kept, meta_columns(kept))
    return _frame(header, rows, library)


def summarize(
    documents: Iterable[Document],
    library: Library = "pandas",
    *,
    topics: str | Path | Mapping[str, Sequence[str]] | None = None,
    language: str = "en",
) -> Any:
    """The report's counts: one row for each topic. `topics` is a topics file, or its content."""
    mentions = Mentions(language)
    for document in documents:
        mentions.add(document)
    if mentions.foreign:
        warnings.warn(
            f"Left out reviews in other languages than '{language}': {dict(mentions.foreign)}", stacklevel=2
        )
    own = (
        read_topics(Path(topics))
        if isinstance(topics, str | Path)
        else {n: list(t) for n, t in (topics or {}).items()}
    )
    return _frame(TopicSummary._fields, summarise(mentions.finish(own)), library)


def _frame(header: Sequence[str], rows: Sequence[Sequence[Any]], library: Library) -> Any:
    if library not in ("pandas", "polars"):
        raise SettingsError(f"library must be 'pandas' or 'polars', not {library!r}.")
    try:
        module = import_module(library)
    except ModuleNotFoundError as error:
        raise MissingExtraError(f"{library} is not installed. Run: pip install {library}") from error
    columns = {name: [row[place] for row in rows] for place, name in enumerate(header)}
    if library == "polars":
        return module.DataFrame(columns, strict=False)
    # Left to itself, pandas turns whole numbers with gaps into floats, which rounds long ids.
    with_gaps = [name for name, cells in columns.items() if set(map(type, cells)) == {int, type(None)}]
    return module.DataFrame(columns | {name: module.array(columns[name]) for name in with_gaps})


@dataclass(frozen=True)
class Highlighted:
    documents: tuple[Document, ...]

    def _repr_html_(self) -> str:
        return render("notebook.html", documents=self.documents)


def show(documents: Iterable[Document]) -> Highlighted:
    """Highlighted reviews, as the last line of a notebook cell. A single `Document` shows itself."""
    return Highlighted(tuple(documents))
