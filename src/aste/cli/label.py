"""`aste label`"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from aste.cli.options import (
    Column,
    Device,
    Encoding,
    IdColumn,
    Model,
    NoHeader,
    OverwriteFile,
    Sheet,
    Threads,
)
from aste.errors import DataError
from aste.formats.tables.options import ReadOptions


def label(
    file: Annotated[Path, Argument(help="Reviews, in any format that `aste extract` reads.")],
    output: Annotated[
        Path,
        Option(
            "--output",
            "-o",
            help=".xlsx or .csv for a spreadsheet, .json for Label Studio, .jsonl for doccano.",
        ),
    ],
    count: Annotated[int, Option("--count", "-n", min=1, max=10_000, help="How many sentences.")] = 200,
    at_random: Annotated[
        bool, Option("--random", help="A random sample, to measure a model, not the most useful sentences.")
    ] = False,
    exclude: Annotated[
        list[str] | None, Option(help="Labelled data whose sentences are not to be picked again.")
    ] = None,
    kind: Annotated[
        Literal["sheet", "label-studio", "doccano"] | None,
        Option("--format", help="[default: by the ending]"),
    ] = None,
    seed: Annotated[int, Option(help="Another seed gives another sample.")] = 1,
    column: Column = None,
    id_column: IdColumn = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    no_header: NoHeader = False,
    model: Model = "default",
    device: Device = "cpu",
    threads: Threads = None,
    overwrite: OverwriteFile = False,
) -> None:
    """Pick the sentences most worth labelling, and pre-label them for a person to correct."""
    from aste.datasets.catalogue import resolve
    from aste.datasets.pooling import keys_within
    from aste.exports.job import announce
    from aste.exports.reading import ReviewFile
    from aste.labelling.picking import DOUBTFUL_SCORE, choose
    from aste.labelling.writing import choose_format, write_labelled
    from aste.loading import load
    from aste.progress import counted, say
    from aste.schema import Example
    from aste.storage import check_output

    check_output(output, [file, *map(Path, exclude or ())])
    chosen_format = choose_format(output, kind, ("sheet", "label-studio", "doccano"), overwrite=overwrite)
    reviews = ReviewFile(file, ReadOptions(column, id_column, sheet, encoding, no_header))
    done = keys_within(e for name in exclude or () for source in resolve(name, None) for e in source.load())
    documents = iter(reviews)
    announce(reviews)
    extractor = load(model, device=device, threads=threads, min_score=DOUBTFUL_SCORE)
    chosen = choose(documents, extractor, count, at_random=at_random, seed=seed, skip=done)
    if not chosen:
        raise DataError(f"{file} has no sentence to label.")
    write_labelled(list(map(Example, chosen)), output, chosen_format, checked=False)
    say(f"Wrote {counted(len(chosen), 'sentence')} to {output}, with the model's guesses to correct.")
