"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Model = Annotated[str, Option("--model", "-m", help="A model folder, a Hugging Face id, or 'default'.")]
MinScore = Annotated[
    float | None,
    Option(help="Keep triplets with at least this score. [default: the model's own]", metavar="P"),
]
Device = Annotated[str, Option(help="cpu, cuda, cuda:N or auto.")]
Threads = Annotated[int | None, Option(min=1, help="CPU threads. [default: all cores]")]
Column = Annotated[str | None, Option(help="The column that holds the reviews. [default: found if clear]")]
IdColumn = Annotated[
    str | None, Option(help="The column that holds their ids. [default: id, review_id or the like]")
]
Sheet = Annotated[str | None, Option(help="The sheet of a workbook, or the list in a JSON object.")]
Encoding = Annotated[str | None, Option(help="Such as utf-8 or cp1252. [default: detected]")]
NoHeader = Annotated[bool, Option("--no-header", help="The table's first row is a review.")]
Presplit = Annotated[
    bool,
    Option("--presplit", help="Read each text as one sentence of the data's own words, as benchmarks do."),
]
ModelOutput = Annotated[Path, Option("--output", "-o", help="The model folder to write.")]
Start = Annotated[str | None, Option("--from", help="A model to continue, such as 'default'.")]
Overrides = Annotated[
    list[str] | None, Option("--set", help="Change one setting of the recipe.", metavar="KEY=VALUE")
]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace the model in the output folder.")]
OverwriteFile = Annotated[bool, Option("--overwrite", help="Replace the output file if it exists.")]
