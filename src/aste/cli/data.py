"""`aste data`"""

from typing import Annotated

from typer import Argument, Typer

from aste.cli.options import Model, Presplit

app = Typer(help="List and describe labelled data.", no_args_is_help=True, rich_markup_mode=None)


@app.command("list")
def list_sets() -> None:
    """The public data sets that can be given by name. A family's name stands for all its sets."""
    from aste.datasets.catalogue import CATALOGUE
    from aste.research.tabulating import Table

    rows = [[name, known.family, ", ".join(known.files)] for name, known in CATALOGUE.items()]
    families = {known.family: [known.family, known.licence, known.credit] for known in CATALOGUE.values()}
    print(Table(["Set", "Family", "Splits"], rows).markdown(), end="\n\n")
    print(Table(["Family", "Licence as stated", "Labelled by"], list(families.values())).markdown())


@app.command()
def stats(
    data: Annotated[list[str], Argument(help="Labelled files or data sets, such as 14res or v2:train.")],
    model: Model = "default",
    presplit: Presplit = False,
) -> None:
    """Counts, triplets that the model's limits cannot represent, and overlap between splits."""
    from aste.datasets.catalogue import resolve
    from aste.model_folder import find_model
    from aste.research.statistics import describe

    folder = find_model(model)
    splits = {str(source): source.load() for name in data for source in resolve(name, None)}
    tables = describe(splits, folder.config, folder.tokenizer_json(), presplit=presplit)
    print("\n\n".join(table.markdown() for table in tables))
