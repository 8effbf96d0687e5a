"""The labelling spreadsheet: one row for each triplet, in words, with a column to tick."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from aste.errors import DataError
from aste.formats.corrections.collecting import Collector
from aste.formats.corrections.terms import Terms
from aste.formats.files import ending
from aste.formats.tables.columns import listed, name_key
from aste.formats.tables.delimited import read_delimited, unescape, write_delimited
from aste.formats.tables.excel import CELL_UNITS, SHEET_ROWS, read_workbook, write_cell
from aste.formats.tables.options import Findings, ReadOptions
from aste.formats.word_labels import read_sentiment
from aste.schema import SENTIMENTS, Document, Example, Span, Triplet

DELIMITED, WORKBOOKS = ("csv", "tsv"), ("xlsx", "xlsm", "xls", "ods")
_WIDTHS = {"id": 10, "text": 80, "aspect": 22, "opinion": 26, "sentiment": 12, "checked": 10}
_TICKS = frozenset({"x", "yes", "y", "true", "1", "ok", "done", "checked", "✓", "✔", "✔️", "☑", "✅"})
_NO_TICKS = frozenset({"", "no", "n", "false", "0", "-", "☐"})
_HOW_TO = (
    "Each row is one opinion in a text. Mend it, then type x under 'checked'.",
    "Under 'aspect' goes what is talked about, and under 'opinion' the words that judge it.",
    "Copy both from the text. If the words occur twice there, write 'price #2' for the second.",
    "Leave the aspect empty if the text names none, as in 'Love it!'.",
    "To add an opinion, insert a row below. Its text may stay empty.",
    "To remove one, clear its aspect, opinion and sentiment. A text with no opinion keeps one such row.",
    "A text is used only when all its rows are checked. You can stop at any time.",
)


class _Row(NamedTuple):
    number: int
    id: str
    text: str
    aspect: str
    opinion: str
    sentiment: str
    checked: str


def read_sheet(path: Path) -> list[Example]:
    collector = Collector(path, "Type x in the column 'checked' of each row that is right.")
    for rows in _by_text(_rows(path), collector):
        ticks = [_is_ticked(row, collector) for row in rows]
        if not all(ticks):
            collector.unchecked += 1
            if any(ticks):
                row = rows[ticks.index(False)]
                collector.tell(f"row {row.number}", "not checked, so its text's other rows are left out too")
            continue
        first, terms = rows[0], Terms(rows[0].text)
        triplets = [triplet for row in rows if (triplet := _triplet(row, terms, collector))]
        collector.add(
            f"row {first.number}", Document(id=first.id or f"row {first.number}", text=first.text), triplets
        )
    return collector.examples()


def _rows(path: Path) -> Iterator[_Row]:
    delimited, findings = ending(path) in DELIMITED, Findings()
    for record in (read_delimited if delimited else read_workbook)(path, ReadOptions("opinion"), findings):
        cells = {name_key(name): unescape(cell) if delimited else str(cell) for name, cell in record.items()}
        if missing := [name for name in list(_WIDTHS)[1:] if name not in map(name_key, findings.names)]:
            raise DataError(
                f"{path} lacks the columns {listed(missing)}. Labels need text, aspect, opinion, sentiment, "
                "and an x under 'checked' in each row that a person confirmed. `aste label` writes them."
            )
        own_id, text, *rest = (cells.get(name, "") for name in _WIDTHS)
        yield _Row(findings.row, own_id, text, *(cell.strip() for cell in rest))


def _by_text(rows: Iterator[_Row], collector: Collector) -> list[list[_Row]]:
    """A text's rows may lie apart after sorting, and an added row may lack its id or its text."""
    groups: list[list[_Row]] = []
    known: dict[tuple[str, str], list[_Row]] = {}
    above: list[_Row] = []
    for row in rows:
        text = row.text.strip()
        follows = above and above[-1].number + 1 == row.number and above[0].text.strip() == text
        if not text and not above:
            with collector.at(f"row {row.number}"):
                raise ValueError("it has no text, and no row above it has one")
            continue
        if text and not follows:
            above = known.get((row.id, text), [])
            if not above:
                groups.append(above)
                known[row.id, text] = known["", text] = above
        above.append(row)
    return groups


def _is_ticked(row: _Row, collector: Collector) -> bool:
    with collector.at(f"row {row.number}"):
        if row.checked.lower() not in _TICKS | _NO_TICKS:
            raise ValueError(f"'checked' holds {row.checked!r}: type x, or leave it empty")
    return row.checked.lower() in _TICKS


def _triplet(row: _Row, terms: Terms, collector: Collector) -> Triplet | None:
    if not (row.aspect or row.opinion or row.sentiment):
        return None
    place, spans, sentiment = f"row {row.number}", dict[str, Span](), None
    for role, term in {"aspect": row.aspect, "opinion": row.opinion}.items():
        with collector.at(f"{place}, {role}"):
            if term:
                spans[role], widened = terms.find(term)
                if widened:
                    collector.tell(place, f"{term!r} cuts through a word, and became {spans[role].text!r}")
            elif role == "opinion":
                raise ValueError("it is empty: fill it in, or clear the aspect and the sentiment too")
    with collector.at(place):
        sentiment = read_sentiment(row.sentiment)
    return (
        Triplet(spans.get("aspect"), spans["opinion"], sentiment)
        if sentiment and "opinion" in spans
        else None
    )


def write_sheet(documents: Sequence[Document], path: Path, kind: str, *, checked: bool) -> None:
    """Spans must lie on whole words."""
    blocks: list[list[list[str]]] = []
    for place, document in enumerate(documents):
        terms = Terms(document.text)
        labels = [
            [terms.name(t.aspect) if t.aspect else "", terms.name(t.opinion), t.sentiment]
            for t in document.triplets
        ]
        # An empty row keeps two copies of a text apart.
        gap: list[list[str]] = [[]] * bool(
            place and documents[place - 1].text.strip() == document.text.strip()
        )
        blocks.append(
            gap + [[document.id, document.text, *row, "x" * checked] for row in labels or [[""] * 3]]
        )
    if kind == "xlsx":
        _write_workbook(blocks, path)
    else:
        rows = [list(_WIDTHS), *(row for block in blocks for row in block)]
        write_delimited(rows, path, "\t" if kind == "tsv" else ",")


def _write_workbook(blocks: list[list[list[str]]], path: Path) -> None:
    from xlsxwriter import Workbook

    rows = [(row, place % 2) for place, block in enumerate(blocks) for row in block]
    too_long = any(
        len(cell.encode("utf-16-le", "replace")) > 2 * CELL_UNITS for row, _ in rows for cell in row
    )
    if too_long or len(rows) >= SHEET_ROWS:
        raise DataError("A text is too long, or the rows are too many, for an Excel sheet. Write CSV.")
    with path.open("wb") as file, Workbook(file) as workbook:
        # Cells formatted as text keep a typed "1/2" or "-great" from becoming a date or a formula.
        style = {"num_format": "@", "text_wrap": True, "valign": "top"}
        bands = [workbook.add_format(style), workbook.add_format(style | {"bg_color": "#EEF2F7"})]
        sheet = workbook.add_worksheet("Labels")
        sheet.freeze_panes(1, 0)
        sheet.write_row(0, 0, list(_WIDTHS), workbook.add_format({"bold": True}))
        for column, width in enumerate(_WIDTHS.values()):
            sheet.set_column(column, column, width, bands[0])
        column = list(_WIDTHS).index("sentiment")
        sheet.data_validation(
            1, column, SHEET_ROWS - 1, column, {"validate": "list", "source": list(SENTIMENTS)}
        )
        for number, (row, band) in enumerate(rows, 1):
            sheet.set_row(number, None, bands[band])
            for column, cell in enumerate(row):
                write_cell(sheet, number, column, cell)
        workbook.add_worksheet("How to").write_column(0, 0, _HOW_TO)
