"""`aste train`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from aste.cli.options import Device
from aste.errors import needs_extra


def train(
    data: Annotated[list[str], Argument(help="Labelled files, or data sets such as 14res or v2.")],
    output: Annotated[Path, Option("--output", "-o", help="The model folder to write.")],
    dev: Annotated[
        list[str] | None,
        Option(help="Data to choose the epoch on. [default: the sets' own, or a held-out fifth]"),
    ] = None,
    recipe: Annotated[str | None, Option(help="A recipe's name or TOML file.")] = None,
    start: Annotated[str | None, Option("--from", help="A model to continue, such as 'default'.")] = None,
    overrides: Annotated[
        list[str] | None, Option("--set", help="Change one setting of the recipe.", metavar="KEY=VALUE")
    ] = None,
    device: Device = "auto",
    overwrite: Annotated[bool, Option("--overwrite", help="Replace the model in the output folder.")] = False,
) -> None:
    """Train a model. A stopped run resumes when the command is repeated."""
    with needs_extra("train"):
        from aste.training import train as training

    training.train(
        data,
        output,
        dev=dev or (),
        recipe=recipe,
        overrides=overrides or (),
        start=start,
        device=device,
        overwrite=overwrite,
    )
