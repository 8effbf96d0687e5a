"""`aste train`"""

from typing import Annotated

from typer import Argument, Option

from aste.cli.options import Device, ModelOutput, Overrides, Overwrite, Start
from aste.errors import needs_extra


def train(
    data: Annotated[list[str], Argument(help="Labelled files, or data sets such as 14res or v2.")],
    output: ModelOutput,
    dev: Annotated[
        list[str] | None,
        Option(help="Data to choose the epoch on. [default: the sets' own, or a held-out fifth]"),
    ] = None,
    recipe: Annotated[str | None, Option(help="A recipe's name or TOML file.")] = None,
    start: Start = None,
    overrides: Overrides = None,
    device: Device = "auto",
    overwrite: Overwrite = False,
) -> None:
    """Train a model. A stopped run resumes when the command is repeated."""
    from aste.datasets.pooling import assemble

    with needs_extra("train"):
        from aste.training.train import Training

    training = Training(
        output, recipe=recipe, overrides=overrides or (), start=start, device=device, overwrite=overwrite
    )
    training.run(assemble(data, dev or (), parses=training.recipe.network.syntax == "given"))
