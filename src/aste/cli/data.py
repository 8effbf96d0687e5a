"""`aste data`"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from aste.cli.options import Model, OverwriteFile, Presplit

app = Typer(help="List, describe and convert labelled data.", no_args_is_help=True, rich_markup_mode=None)


@app.command("list")
def list_sets() -> None:
    """The public data sets that can be given by name. A family's name stands for all its sets."""
    from aste.datasets.catalogue import CATALOGUE
    from aste.research.tabulating import Table

    rows = [[name, known.family, ", ".join(known.files)] for name, known in CATALOGUE.items()]
    families = {known.family: [known.family, known.licence, known.credit] for known in CATALOGUE.values()}
    print(Table(["Set", "Family", "Splits"], rows).markdown(), end="\n\n")
    print(Table(["Family", "Licence as stated", "Credit"], list(families.values())).markdown())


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
    print("\n\n".join(table.markdown() for table in tables if table.rows))


@app.command()
def convert(
    data: Annotated[list[str], Argument(help="Labelled files or data sets, which are joined in order.")],
    output: Annotated[
        Path,
        Option(
            "--output", "-o", help=".jsonl: ours. .xlsx, .csv, .tsv: a sheet. .json: Label Studio. .txt: V2."
        ),
    ],
    kind: Annotated[
        Literal["aste", "sheet", "label-studio", "doccano", "v2", "memd"] | None,
        Option("--format", "--to", help="[default: by the ending]"),
    ] = None,
    overwrite: OverwriteFile = False,
) -> None:
    """Write labelled data in another format. Texts that nobody has checked are left out.

    The .jsonl output of `aste extract` becomes pre-labels, for a person to check.
    """
    from aste.datasets.catalogue import resolve
    from aste.labelling.writing import ENDINGS, choose_format, write_labelled
    from aste.progress import counted, say
    from aste.storage import check_output

    check_output(output, map(Path, data))
    chosen_format = choose_format(output, kind, list(ENDINGS), overwrite=overwrite)
    examples = [example for name in data for source in resolve(name, "train") for example in source.load()]
    write_labelled(examples, output, chosen_format, checked=not any(e.guessed for e in examples))
    triplets = counted(sum(len(example.document.triplets) for example in examples), "triplet")
    say(f"Wrote {counted(len(examples), 'text')} with {triplets} to {output}.")
