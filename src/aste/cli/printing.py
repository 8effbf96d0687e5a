"""Documents on standard output: highlighted on a terminal, JSON Lines in a pipe."""

import re
import sys
from collections.abc import Iterable

from aste.formats.jsonl import to_json
from aste.highlighting import pieces
from aste.schema import Document

_COLOURS = {"positive": "blue", "neutral": "magenta", "negative": "red", None: ""}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def print_documents(documents: Iterable[Document]) -> None:
    if not sys.stdout.isatty():
        for document in documents:
            sys.stdout.buffer.write(to_json(document) + b"\n")
            sys.stdout.buffer.flush()
        return

    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    def inert(text: str, style: str = "") -> Text:
        return Text(_CONTROL.sub(" ", text), style)  # A review must not steer the terminal.

    console = Console(highlight=False)
    for document in documents:
        parts = pieces(document.text, document.triplets)
        console.print(
            Text.assemble(*(inert(p.text, f"{'bold' * p.aspect} {_COLOURS[p.sentiment]}") for p in parts))
        )
        table = Table("aspect", "opinion", "sentiment", "score", box=None, header_style="dim", padding=(0, 2))
        for t in document.triplets:
            aspect = inert(t.aspect.text, "bold") if t.aspect else Text("(not named)", "dim")
            table.add_row(aspect, inert(t.opinion.text, _COLOURS[t.sentiment]), t.sentiment, f"{t.score:.2f}")
        console.print(table if document.triplets else Text("  no triplets", "dim"), "", sep="")
