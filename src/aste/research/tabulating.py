"""Tables of strings, as Markdown or LaTeX."""

from typing import NamedTuple

_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"±": r"$\pm$", "→": r"$\rightarrow$"}
)


class Table(NamedTuple):
    header: list[str]
    rows: list[list[str]]
    note: str = ""

    def markdown(self) -> str:
        rows = [[cell.replace("|", r"\|") for cell in row] for row in (self.header, *self.rows)]
        widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
        rows.insert(1, ["-" * width for width in widths])
        lines = ("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in rows)
        return "\n".join(lines) + (f"\n\n{self.note}" if self.note else "")

    def latex(self) -> str:
        header, *rows = (
            " & ".join(c.translate(_LATEX) for c in row) + r" \\" for row in (self.header, *self.rows)
        )
        opening = r"\begin{tabular}{l" + "r" * (len(self.header) - 1) + "}"
        note = [f"% {line}" for line in self.note.splitlines()]
        return "\n".join([opening, r"\hline", header, r"\hline", *rows, r"\hline", r"\end{tabular}", *note])
