"""`aste report`"""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from aste.cli.options import Column, Device, Encoding, IdColumn, MinScore, Model, NoHeader, Sheet, Threads
from aste.errors import SettingsError
from aste.formats.tables.options import ReadOptions


def report(
    file: Annotated[Path, Argument(help="Reviews, or results that `aste extract` saved.")],
    output: Annotated[Path, Option("--output", "-o", help="The HTML file to write.")] = Path("report.html"),
    column: Column = None,
    by: Annotated[
        list[str] | None, Option(help="A column to compare by, such as product.", metavar="COLUMN")
    ] = None,
    topics: Annotated[Path | None, Option(help="A file that says how to group aspects.")] = None,
    write_topics: Annotated[Path | None, Option(help="Write the grouping to this file, to edit.")] = None,
    title: Annotated[str | None, Option(help="[default: the file's name]")] = None,
    date_order: Annotated[Literal["dmy", "mdy"] | None, Option(help="How to read 01/02/2024.")] = None,
    id_column: IdColumn = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    no_header: NoHeader = False,
    model: Model = "default",
    min_score: MinScore = None,
    device: Device = "cpu",
    threads: Threads = None,
) -> None:
    """Write one HTML file that shows what people praise and complain about."""
    from aste.exports.job import journalled
    from aste.exports.reading import ReviewFile
    from aste.loading import load
    from aste.model_folder import find_model
    from aste.progress import say
    from aste.report.page import Report, at_least, check_columns
    from aste.report.topics import read_topics, topics_file
    from aste.storage import check_output, write_text

    if output.suffix.lower() not in (".html", ".htm"):
        raise SettingsError(f"A report is HTML: end {output.name} in .html. For tables, use `aste extract`.")
    check_output(output, [file])
    if write_topics and write_topics.exists():
        raise SettingsError(
            f"{write_topics} exists, and may hold your edits. Delete it or choose another name."
        )
    own_topics = read_topics(topics) if topics else None
    reviews = ReviewFile(file, ReadOptions(column, id_column, sheet, encoding, no_header))
    documents = iter(reviews)
    with ExitStack() as job:
        if saved := reviews.findings.has_triplets:
            if model != "default":
                say(f"{file} holds saved results, so the model gives only their language.")
            documents = at_least(documents, min_score) if min_score else documents
        else:
            check_columns(documents, by or ())
            extractor = load(model, device=device, threads=threads, min_score=min_score)
            documents = job.enter_context(journalled(reviews, extractor, output))()
        language = find_model(model).config.language if saved else extractor.config.language
        made = Report(documents, language=language, topics=own_topics, by=by or (), date_order=date_order)
        write_text(output, made.html(title or file.name))
        if write_topics:
            write_text(write_topics, topics_file(made.columns.term_counts, made.columns.topic_of))
    for name, reason in made.left_out.items():
        say(f"Column {name!r} is not in the report: {reason}.")
    also = f" and {write_topics}" if write_topics else ""
    say(f"Wrote {output}{also}. {made.accounting()}")
