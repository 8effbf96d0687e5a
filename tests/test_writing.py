import csv
import datetime
import decimal

import openpyxl
import polars
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import document

import aste
from aste.exports.flat import to_table
from aste.exports.reading import ReviewFile
from aste.exports.writing import write_table
from aste.formats.tables.delimited import escape, unescape, write_delimited
from aste.formats.tables.excel import write_workbook

HOSTILE = [
    "=1+1",
    "+A1",
    "-2+3",
    "@SUM(A1)",
    "\t=1",
    " =1",
    "'=1",
    "{=1}",
    "<r><t>x</t></r>",
    "_x0041_",
    "a\x01b\r\nc",
]
DOCUMENTS = [
    document(
        "=good tea, bad -cake 😀",
        ("tea", "=good", "positive", 0.9),
        ("-cake", "bad", "negative", 0.5),
        id="007",
        score="4",
        note="x",
    ),
    document("", id="007", score="5", note="y"),
    document("Love it", (None, "Love", "positive", 0.75), id="3", score="1", note="z"),
    *(document(text, id=text, score="2", note=text) for text in HOSTILE),
]


@pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx", "parquet"])
def test_tables_read_back_as_written(tmp_path, kind):
    path = tmp_path / f"out [1].{kind}"
    write_table(lambda: DOCUMENTS, path, kind, {})
    assert list(aste.read(path)) == DOCUMENTS


def test_no_cell_is_a_formula(tmp_path):
    write_table(lambda: DOCUMENTS, tmp_path / "a.xlsx", "xlsx", {})
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "a.xlsx").active for cell in row]
    assert {cell.data_type for cell in cells} == {"s", "n"}
    assert "=1+1" in [cell.value for cell in cells]
    write_table(lambda: DOCUMENTS, tmp_path / "a.csv", "csv", {})
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as text:
        header, *rows = csv.reader(text)
    assert header[-2:] == ["score (input)", "note"]
    assert len(rows) == len(DOCUMENTS) + 1
    assert not [cell for row in rows for cell in row if cell.lstrip().startswith(tuple("=+-@"))]


@given(st.text("'=+-@\t\r 1a.", max_size=6))
def test_the_escape_is_undone(cell):
    assert unescape(escape(cell)) == cell


def test_excels_limits_lose_nothing(tmp_path):
    documents = [
        *DOCUMENTS,
        document(
            "😀" * 20_000 + " long" * 9000 + " good tea", ("tea", "good", "positive"), score="1", note="n"
        ),
    ]
    write_workbook(lambda: to_table(documents, ["score", "note"]), tmp_path / "a.xlsx", {}, sheet_rows=2)
    assert len(openpyxl.load_workbook(tmp_path / "a.xlsx").sheetnames) == len(documents) + 1
    assert list(aste.read(tmp_path / "a.xlsx")) == documents


def test_a_workbooks_dates_and_numbers_stay_dates_and_numbers(tmp_path):
    day, workbook = datetime.datetime(2026, 1, 2, 3, 4), openpyxl.Workbook()
    for row in [["review", "when", "stars"], ["Good tea", day, 4], ["Bad tea", None, None]]:
        workbook.active.append(row)
    workbook.save(tmp_path / "in.xlsx")
    reviews = ReviewFile(tmp_path / "in.xlsx")
    documents = list(reviews)
    for kind in ("xlsx", "parquet"):
        write_table(lambda: documents, tmp_path / f"out.{kind}", kind, reviews.findings.types)
    wanted = [(day, 4), (None, None)]
    assert [row[-2:] for row in openpyxl.load_workbook(tmp_path / "out.xlsx").active.values][1:] == wanted
    assert polars.read_parquet(tmp_path / "out.parquet").select("when", "stars").rows() == wanted


def test_a_table_that_was_sorted_still_reads(tmp_path):
    header, *rows = to_table(DOCUMENTS[:3], ["score", "note"])
    write_delimited([header, rows[0], *rows[2:], rows[1]], tmp_path / "a.csv", ";")
    assert list(aste.read(tmp_path / "a.csv")) == DOCUMENTS[:3]


def test_parquet_columns_keep_their_types(tmp_path):
    own = polars.DataFrame(
        {
            "big": [2**62 + 1, None],
            "price": [decimal.Decimal("12345678901234567.10"), None],
            "day": [datetime.date(2026, 1, 2), None],
            "at": [datetime.datetime(2026, 1, 2, 3, 4, 5, 6, datetime.UTC), None],
            "tags": [["a", "b"], []],
            'odd "name"': [0.1, 2.5],
            "raw": [b"\x00\xff", None],
        }
    )
    own.with_columns(review=polars.Series(["Good tea", None])).write_parquet(tmp_path / "in.parquet")
    reviews = ReviewFile(tmp_path / "in.parquet")
    documents = list(reviews)
    write_table(lambda: documents, tmp_path / "out.parquet", "parquet", reviews.findings.types)
    assert polars.read_parquet(tmp_path / "out.parquet").select(own.columns).equals(own)
