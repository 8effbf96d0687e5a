"""The labelling spreadsheet: one row for each triplet, in words, with a column to tick."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from aste.errors import DataError
from aste.formats.corrections.collecting import Collector
from aste.formats.corrections.terms import Terms
from aste.formats.files import ending
from aste.formats.tables.columns import listed, name_key
from aste.formats.tables.delimited import read_delimited, unescape, write_delimited
from aste.formats.tables.excel import CELL_UNITS, SHEET_ROWS, WhichSheetError, read_workbook, write_cell
from aste.formats.tables.options import Findings, ReadOptions
from aste.formats.word_labels import read_sentiment
from aste.schema import SENTIMENTS, Document, Example, Span, Triplet

DELIMITED, WORKBOOKS = ("csv", "tsv"), ("xlsx", "xlsm", "xls", "ods")
_WIDTHS = {"id": 10, "text": 80, "aspect": 22, "opinion": 26, "sentiment": 12, "checked": 10}
_REQUIRED = list(_WIDTHS)[1:]
_TICKS = frozenset({"x", "yes", "y", "true", "1", "ok", "done", "checked", "✓", "✔", "✔️", "☑", "✅"})
_NO_TICKS = frozenset({"", "no", "n", "false", "0", "-", "☐"})
_LARGEST_BY_HAND = 10_000_000  # Bytes. A larger file is not worth reading just to ask.
_HOW_TO = (
    "Each row is one opinion in a text. Mend it, then type x under 'checked'.",
    "Under 'aspect' goes what is talked about, and under 'opinion' the words that judge it.",
    "Copy both from the text. If the words occur twice there, write 'price #2' for the second.",
    "Leave the aspect empty if the text names none, as in 'Love it!'.",
    "To add an opinion, copy the row and change the copy.",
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
    copy: str  # Keeps apart the rows of equal texts, which only converted data has.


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
        place, terms = f"row {rows[0].number}", Terms(rows[0].text)
        triplets = [triplet for row in rows if (triplet := _triplet(row, terms, collector))]
        own_id = next((row.id for row in rows if row.id), place)
        collector.add(place, Document(id=own_id, text=rows[0].text), triplets)
    return collector.examples()


def has_checked_rows(path: Path) -> bool:
    """Whether a file is a labelling sheet that a person has worked on, even one that needs mending."""
    if ending(path) not in DELIMITED + WORKBOOKS or path.stat().st_size > _LARGEST_BY_HAND:
        return False
    try:
        return any(cells.get("checked", "").strip().lower() in _TICKS for cells in _cells(path, Findings()))
    except DataError:
        return False


def _cells(path: Path, findings: Findings) -> Iterator[dict[str, str]]:
    delimited = ending(path) in DELIMITED
    for record in (read_delimited if delimited else read_workbook)(path, ReadOptions("opinion"), findings):
        yield {name_key(name): unescape(cell) if delimited else str(cell) for name, cell in record.items()}


def _rows(path: Path) -> Iterator[_Row]:
    findings = Findings()
    try:
        records = [(findings.row, cells) for cells in _cells(path, findings)]
    except WhichSheetError as error:
        raise DataError(f"Exactly one sheet of {path} must have the columns {listed(_REQUIRED)}.") from error
    if records:
        _check_header(path, findings)
    for number, cells in records:
        own_id, text, *rest = (cells.get(name, "") for name in _Row._fields[1:])
        row = _Row(number, own_id, text, *(cell.strip() for cell in rest))
        if text.strip() or row.aspect or row.opinion or row.sentiment:
            yield row


def _check_header(path: Path, findings: Findings) -> None:
    keys = Counter(map(name_key, findings.names))
    if missing := [name for name in _REQUIRED if not keys[name]]:
        raise DataError(
            f"{path} has no column {listed(missing)}. Labels need text, aspect, opinion, sentiment, "
            "and an x under 'checked' in each row that a person confirmed. `aste label` writes them."
        )
    if doubled := [name for name in _REQUIRED if keys[name] > 1 or keys[f"{name}2"]]:
        raise DataError(f"{path} has more than one column named {listed(doubled)}. Rename your own.")
    if findings.title_cells >= 3:
        raise DataError(
            f"{path} has labels above its header, perhaps from sorting. Move the header to the top."
        )


def _by_text(rows: Iterator[_Row], collector: Collector) -> list[list[_Row]]:
    """A text's rows may lie apart after sorting, and an added row may lack its id or its text."""
    groups: dict[tuple[str, str], list[_Row]] = {}
    above: _Row | None = None
    for row in rows:
        with collector.at(f"row {row.number}"):
            if not row.text.strip():
                if above is None or row.id not in ("", above.id):
                    raise ValueError("it has no text, and does not belong to the row above")
                row = row._replace(id=above.id, text=above.text, copy=above.copy)
            elif (
                above
                and (above.id, above.copy) == (row.id, row.copy)
                and _differ_slightly(above.text, row.text)
            ):
                raise ValueError(
                    f"its text differs slightly from that of row {above.number}: make them equal"
                )
            groups.setdefault((row.text.strip(), row.copy), []).append(row)
            above = row
    return list(groups.values())


def _differ_slightly(text: str, other: str) -> bool:
    """As when a person has mended a typo in one of a text's rows."""
    return text.strip() != other.strip() and SequenceMatcher(None, text[:1000], other[:1000]).ratio() > 0.92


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
            if term.strip("-"):
                spans[role] = terms.find(term)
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
    seen: set[str] = set()
    for place, document in enumerate(documents):
        terms, before = Terms(document.text), documents[place - 1]
        labels = [
            [terms.name(t.aspect) if t.aspect else "", terms.name(t.opinion), t.sentiment]
            for t in document.triplets
        ]
        repeats = document.text.strip() in seen or (
            place and before.id == document.id and _differ_slightly(before.text, document.text)
        )
        seen.add(document.text.strip())
        last = ["x" * checked, *[str(place + 1)] * bool(repeats)]
        blocks.append([[document.id, document.text, *row, *last] for row in labels or [[""] * 3]])
    rows = [row for block in blocks for row in block]
    header = list(_Row._fields[1 : 1 + max(map(len, rows))])
    if kind == "xlsx":
        _write_workbook(header, blocks, path)
    else:
        padded = (row + [""] * (len(header) - len(row)) for row in rows)
        write_delimited([header, *padded], path, "\t" if kind == "tsv" else ",")


def _write_workbook(header: list[str], blocks: list[list[list[str]]], path: Path) -> None:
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
        sheet.write_row(0, 0, header, workbook.add_format({"bold": True}))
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
