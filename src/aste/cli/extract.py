"""`aste extract`"""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Argument, Option

from aste.cli.options import Column, Device, Encoding, IdColumn, MinScore, Model, NoHeader, Sheet, Threads
from aste.errors import DataError, SettingsError, needs_extra
from aste.formats.tables.options import ReadOptions


def extract(
    file: Annotated[
        Path | None,
        Argument(
            help="CSV, TSV, Excel, Parquet, JSON, JSON Lines or text; - for standard input.", metavar="[FILE]"
        ),
    ] = None,
    text: Annotated[
        list[str] | None, Option(help="A review to read instead of a file. May be repeated.")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A .jsonl, .csv, .tsv, .xlsx or .parquet file.")
    ] = None,
    column: Column = None,
    id_column: IdColumn = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    no_header: NoHeader = False,
    model: Model = "default",
    min_score: MinScore = None,
    device: Device = "cpu",
    threads: Threads = None,
    ray: Annotated[
        str | None,
        Option(help="Run on this Ray cluster. FILE and the output are then folders.", metavar="ADDRESS"),
    ] = None,
) -> None:
    """Extract the triplets of reviews. With -o, a stopped job resumes when the command is repeated."""
    from aste.cli.printing import print_documents
    from aste.loading import load

    if text and file:
        raise SettingsError("Give either a file or --text, not both.")
    if not text and not file and sys.stdin.isatty():
        raise SettingsError('Give a file of reviews, or --text "Great pizza, slow service."')
    options = ReadOptions(column, id_column, sheet, encoding, no_header)
    if ray:
        if not file or not output:
            raise SettingsError("--ray needs a folder of reviews, and -o with a folder for the results.")
        with needs_extra("ray"):
            from aste.integrations.ray_files import extract_folder
        return extract_folder(file, output, ray, options, model=model, min_score=min_score, cpus=threads or 1)

    from aste.exports.job import announce, extract_to_file, sum_up
    from aste.exports.reading import ReviewFile
    from aste.exports.tally import Tally
    from aste.progress import say

    with _as_file(file, text, tabular=bool(column or no_header)) as path:
        reviews = ReviewFile(path, options)
        extractor = load(model, device=device, threads=threads, min_score=min_score)
        if output:
            return extract_to_file(reviews, extractor, output)
        documents, tally = iter(reviews), Tally(extractor.config.language)
        if not text:
            announce(reviews)
        print_documents(tally.counting(extractor.annotate(documents)))
        if not text:
            sum_up(tally, reviews)
        elif warning := tally.language_warning():
            say(warning)
    return None


@contextmanager
def _as_file(file: Path | None, texts: list[str] | None, *, tabular: bool) -> Iterator[Path]:
    """Texts and pipes become a file, so that they are read, and resumed, as files are."""
    from aste.exports.reading import name_by_content
    from aste.formats.jsonl import to_json

    piped = file is None or str(file) == "-"
    if not piped and file and not (file.is_fifo() or file.is_char_device()):
        yield file
        return
    with TemporaryDirectory() as folder:
        path = Path(folder, "input.jsonl" if texts else "input")
        if texts:
            path.write_bytes(b"".join(to_json(text) + b"\n" for text in texts))
        else:
            with (
                path.open("wb") as copy,
                sys.stdin.buffer if piped or not file else file.open("rb") as source,
            ):
                shutil.copyfileobj(source, copy)
            path = path.rename(name_by_content(path, tabular=tabular))
        try:
            yield path
        except DataError as error:
            raise DataError(str(error).replace(str(path), "the input")) from error
