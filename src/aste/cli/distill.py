"""`aste distill`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from aste.cli.options import (
    Column,
    Device,
    Encoding,
    ModelOutput,
    NoHeader,
    Overrides,
    Overwrite,
    Sheet,
    Start,
)
from aste.errors import needs_extra
from aste.formats.tables.options import ReadOptions


def distill(
    texts: Annotated[list[str], Argument(help="Files of reviews, or data sets such as amazon or cebab.")],
    teacher: Annotated[str, Option(help="The model to learn from.")],
    output: ModelOutput,
    labelled: Annotated[
        list[str] | None, Option(help="Labelled data to learn from as well. May be repeated.")
    ] = None,
    dev: Annotated[
        list[str] | None,
        Option(help="Data to choose the epoch on. [default: that of --labelled, or the teacher's labels]"),
    ] = None,
    max_sentences: Annotated[
        int, Option(min=1, help="Sample this many sentences, with the TEXTS taking turns.")
    ] = 100_000,
    keep_labels: Annotated[
        Path | None, Option(help="Keep the teacher's labels in this file, for other students to reuse.")
    ] = None,
    recipe: Annotated[
        str | None, Option(help="A recipe's name or TOML file. [default: student, or continue with --from]")
    ] = None,
    start: Start = None,
    overrides: Overrides = None,
    column: Column = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    no_header: NoHeader = False,
    device: Device = "auto",
    overwrite: Overwrite = False,
) -> None:
    """Teach a small model from a teacher's labels. A stopped run resumes when the command is repeated."""
    from aste.model_folder import find_model

    with needs_extra("train"):
        from aste.distillation import distill as distillation
        from aste.training.train import Training

    if not recipe and not start:  # A continued model would skip the stage in which `student` reads most.
        recipe = "student"
    folder = find_model(teacher)
    settings = [f"language={folder.config.language}", *(overrides or ())]
    distillation.distill(
        texts,
        folder,
        Training(output, recipe=recipe, overrides=settings, start=start, device=device, overwrite=overwrite),
        most=max_sentences,
        labelled=labelled or (),
        dev=dev or (),
        options=ReadOptions(column, None, sheet, encoding, no_header),
        labels=keep_labels,
    )
