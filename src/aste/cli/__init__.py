"""The command line: arguments and printing only. Commands import what they need when they run."""

import io
import os
import sys

import typer

from aste.cli import data, distill, evaluate, extract, info, label, report, reproduce, serve, train
from aste.errors import AsteError

app = typer.Typer(
    help="Find what reviews praise and complain about: (aspect, opinion, sentiment) triplets.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(extract.extract)
app.command()(report.report)
app.command()(label.label)
app.command()(train.train)
app.command()(distill.distill)
app.command()(evaluate.evaluate)
app.add_typer(data.app, name="data")
app.command()(reproduce.reproduce)
app.command()(serve.serve)
app.command()(info.info)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # Not every console has every character.
    try:
        app(prog_name="aste")
    except AsteError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        place = f" ({os.fsdecode(error.filename)})" if error.filename else ""
        sys.exit(f"Error: {error.strerror or error}{place}. Once that is mended, run the same command again.")
