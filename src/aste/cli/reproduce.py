"""`aste reproduce`"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from aste.cli.options import Device
from aste.errors import SettingsError


def reproduce(
    table: Annotated[Literal["table1", "table2", "table3"], Argument()],
    seeds: Annotated[
        list[str] | None,
        Option("--seeds", "--seed", help="Such as 1,2,3. [default: run 1, show all that are done]"),
    ] = None,
    sets: Annotated[list[str] | None, Option(help="Such as 14lap,14res. [default: all four]")] = None,
    recipes: Annotated[
        list[str] | None,
        Option("--recipes", "--recipe", help="Names or files to run in place of the table's own."),
    ] = None,
    encoder: Annotated[
        str | None, Option(help="A Hugging Face encoder in place of the recipes' own.")
    ] = None,
    model: Annotated[
        str | None, Option("--model", "-m", help="For table2: score this trained model, and train nothing.")
    ] = None,
    style: Annotated[Literal["markdown", "latex"], Option("--format")] = "markdown",
    results: Annotated[Path, Option(help="Where finished runs are kept.")] = Path("results"),
    checkpoints: Annotated[Path, Option(help="Where unfinished runs are kept.")] = Path("runs"),
    no_run: Annotated[bool, Option("--no-run", help="Print what is done, and train nothing.")] = False,
    device: Device = "auto",
) -> None:
    """Print a table of the paper beside our figures, after training whatever run is missing."""
    from aste.datasets.catalogue import V2_SETS
    from aste.research import published, tables
    from aste.research.queue import Queue

    names = _items(sets) or list(V2_SETS)
    if unknown := [name for name in names if name not in V2_SETS]:
        raise SettingsError(f"The paper has no set {unknown[0]}, only {', '.join(V2_SETS)}.")
    if not all(seed.isdecimal() for seed in _items(seeds)):
        raise SettingsError("Seeds are whole numbers, such as --seeds 1,2,3.")
    if model and (table != "table2" or recipes or encoder or seeds or no_run):
        raise SettingsError(
            "--model goes with table2, and without --recipes, --encoder, --seeds or --no-run."
        )
    queue = Queue(results, checkpoints, names, list(map(int, _items(seeds))), encoder, device)
    if table == "table1":
        found = [tables.table1(names)]
    elif model:
        found = [tables.table2(queue.score_model(model), names)]
    else:
        rows = _items(recipes) or (["paper"] if table == "table2" else list(published.TABLE3))
        for recipe in [] if no_run else rows:
            queue.run_missing(recipe)
        runs = {recipe: queue.finished(recipe) for recipe in rows}
        found = (
            [tables.table3(runs, names)]
            if table == "table3"
            else [tables.table2(r, names) for r in runs.values()]
        )
    print("\n\n".join(one.latex() if style == "latex" else one.markdown() for one in found))


def _items(values: list[str] | None) -> list[str]:
    return list(
        dict.fromkeys(item.strip() for value in values or () for item in value.split(",") if item.strip())
    )
