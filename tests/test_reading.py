import csv
import gzip
import io
import json

import openpyxl
import pytest
import support  # noqa: F401

import aste
from aste.errors import DataError
from aste.exports.reading import ReviewFile

HEADER = ["id", "Title", "Review Body", "stars"]
ROWS = [
    ["007", "Nice", 'The crème brûlée was “great”, and the "chef" said hello', "5"],
    ["008", "Slow; meh", "Slow service;\nwe won’t be back, sadly", "2"],
    ["009", "", "", "3"],
    ["009", "Fine", "The café was fine, I suppose", "4"],
]
WANTED = [(row[0], row[2], {"Title": row[1], "stars": row[3]}) for row in ROWS]


def delimited(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def read(path, content=None, **options):
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [(d.id, d.text, d.meta) for d in aste.read(path, **options)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t|")
def test_encodings_and_separators(tmp_path, encoding, delimiter):
    assert read(tmp_path / "my reviews.CSV", delimited([HEADER, *ROWS], delimiter).encode(encoding)) == WANTED


@pytest.mark.parametrize(
    "title", [[["Reviews"]], [["Reviews", "", "", ""], ["Exported", "2026-01-02"], []], [["sep=,"]]]
)
def test_rows_above_the_header_and_empty_rows_are_accounted_for(tmp_path, title):
    path = tmp_path / "a.csv.gz"
    assert (
        read(path, gzip.compress(delimited([*title, HEADER, ROWS[0], [""] * 4, *ROWS[1:]]).encode()))
        == WANTED
    )
    reviews = ReviewFile(path)
    list(reviews)
    assert reviews.findings.title_rows + reviews.findings.empty_rows == len(title) + 1


def test_an_accent_after_much_ascii(tmp_path):
    content = ("id,review\n" + "1,The tea was good\n" * 30_000 + "2,The café wasn’t good\n").encode("cp1252")
    assert read(tmp_path / "a.csv", content)[-1][1] == "The café wasn’t good"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", '{"text": "One"}\r\n\n"Two"\n'),
        ("a.json", '[{"text": "One"}, {"Text": "Two"}]'),
        ("a.json", '["One", "Two"]'),
        ("a.json", '{"text": "One"}\n{"text": "Two"}'),
        ("a.json", '{"count": 2, "data": {"reviews": [{"body": "One"}, {"body": "Two"}]}}'),
        ("a.jsonl", '[\n"One",\n"Two"]'),
        ("a.csv", 'id, text\n1, "One"\n2, Two\n'),
        ("a.txt", "One\r\n\r\nTwo"),
        ("a.csv", "review\nOne\nTwo\n"),
    ],
)
def test_plain_shapes(tmp_path, name, content):
    assert read(tmp_path / name, content) == [("1", "One", {}), ("2", "Two", {})]


def test_a_single_column_keeps_its_commas(tmp_path):
    found = read(tmp_path / "a.csv", "review\nGreat pizza, slow service\nNice tea, bad cake\nCold, wet\n")
    assert [text for _, text, _ in found] == ["Great pizza, slow service", "Nice tea, bad cake", "Cold, wet"]


def test_an_unquoted_tsv_keeps_its_quotes(tmp_path):
    found = read(tmp_path / "a.tsv", 'id\treview\n1\t"Fresh" fish was not fresh\n2\tThe 12" pizza is big\n')
    assert [text for _, text, _ in found] == ['"Fresh" fish was not fresh', 'The 12" pizza is big']


def test_a_nul_is_text(tmp_path):
    assert read(tmp_path / "a.csv", "id,text\n1,Good tea\0\n") == [("1", "Good tea\0", {})]


def test_workbooks(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Made for the team"])
    sheet = workbook.create_sheet("Data")
    for row in [["Reviews"], [], HEADER, *ROWS]:
        sheet.append(row)
    workbook.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx") == WANTED
    workbook.copy_worksheet(sheet)
    workbook.save(tmp_path / "a.xlsx")
    with pytest.raises(DataError, match=r"--sheet.*'Data Copy'"):
        read(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx", sheet="data") == WANTED


def test_the_text_column_is_found_by_content_or_asked_for(tmp_path):
    question = "How would you describe your latest visit to us in a few words?"
    rows = [
        [question, f"https://example.com/a/b/c/d/e/f/g/{n}", n, f"The {n}th tea was really good"]
        for n in range(9)
    ]
    assert read(tmp_path / "a.csv", delimited([["q", "link", "review", "Q7"], *rows]))[0][1] == rows[0][3]
    two = delimited([["pros", "cons"], *([row[3], row[3]] for row in rows)])
    with pytest.raises(DataError, match="--column with one of: 'pros', 'cons'"):
        read(tmp_path / "a.csv", two)
    assert read(tmp_path / "a.csv", column="Cons")[0][2] == {"pros": rows[0][3]}


def test_a_first_review_is_never_taken_for_a_header(tmp_path):
    with pytest.raises(DataError, match="--no-header"):
        read(tmp_path / "a.csv", delimited(ROWS))
    assert len(read(tmp_path / "a.csv", no_header=True)) == len(ROWS)


def test_repeated_and_missing_names_lose_nothing(tmp_path):
    found = read(tmp_path / "a.csv", ",review_id,text,tag,tag,\n0,r1,Good tea,a,b,\n")
    assert found == [("r1", "Good tea", {"column 1": "0", "review_id": "r1", "tag": "a", "tag (2)": "b"})]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", 'id,text\n1,"Good\n2,Bad\n3,Fine\n', "line 2: a quoted text is not closed"),
        ("a.csv", "id,text\n1,Good\n2,Fine\n3,Bad, cold\n", "line 4: 3 fields"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "line 2: not JSON"),
        ("a.jsonl", '{"text": "a"}\n[1]\n', "line 2: expected an object"),
        ("a.jsonl", '{"text": "a"}\n' * 600 + '{"review": "b"}\n', "review 601: .*'text'"),
        ("a.jsonl", json.dumps({"text": "a"})[:-1] + ', "x": ' + "[" * 500 + "]" * 500 + "}", "nested"),
        ("a.json", '[{"text": "a"}, {', "not valid JSON"),
        ("a.xlsx", "id,text", "not a workbook"),
        ("a.parquet", "id,text", "not Parquet"),
        ("a.csv.gz", "id,text", "gzip"),
        ("a.pdf", "", "Cannot read .pdf"),
    ],
    ids=range(11),
)
def test_bad_files_are_explained(tmp_path, name, content, message):
    with pytest.raises(DataError, match=message):
        read(tmp_path / name, content)
