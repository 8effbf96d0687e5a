"""Each stated limit, just under and past it, in a process with capped memory and time."""

import gzip
import json
import sys
import zipfile

import pytest
import xlsxwriter
from support import json_lines, run

from aste.formats.files import MAX_TEXT_CHARACTERS

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")


def capped(*arguments, ok):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))

    return run(*arguments, ok=ok, preexec_fn=cap, timeout=60, env={"OPENBLAS_NUM_THREADS": "1"})


def extract(path, *, ok):
    return capped("extract", path, "--threads", 1, ok=ok)


def workbook(path, row, column, value):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["review", "Great pizza."])
        sheet.write(row, column, value, book.add_format({"bold": True}))
    return path


@pytest.mark.parametrize("name", ["a.txt.gz", "a.csv.gz", "a.jsonl.gz", "a.json.gz"])
def test_a_text_past_the_limit_is_refused_without_being_held(tmp_path, name):
    opening = {"csv": b'review\n"', "jsonl": b'{"text": "', "json": b'[{"text": "'}.get(
        name.split(".")[1], b""
    )
    block = gzip.compress(b"a" * MAX_TEXT_CHARACTERS, 1)
    (tmp_path / name).write_bytes(gzip.compress(opening) + block * 50)
    assert "50,000,000" in extract(tmp_path / name, ok=False).stderr


def test_an_enormous_word_is_read(tmp_path):
    (tmp_path / "a.txt").write_text("Great pizza. " + "a" * (MAX_TEXT_CHARACTERS // 10))
    assert json_lines(extract(tmp_path / "a.txt", ok=True).stdout)[0]["triplets"]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize(("depth", "ok"), [(98, True), (101, False), (1_000_000, False)])
def test_nesting(tmp_path, name, depth, ok):
    line = '{"text": "Fine", "more": ' + "[" * depth + "]" * depth + "}"
    (tmp_path / name).write_text(f"[{line}]" if name == "a.json" else line)
    done = extract(tmp_path / name, ok=ok)
    assert json.loads(done.stdout)["text"] == "Fine" if ok else "nested" in done.stderr


def test_a_far_cell_is_refused_unless_it_is_only_formatted(tmp_path):
    far = (1_048_575, 16_383)
    assert (
        "column XFD and row 1,048,576" in extract(workbook(tmp_path / "a.xlsx", *far, "x"), ok=False).stderr
    )
    assert len(json_lines(extract(workbook(tmp_path / "b.xlsx", *far, None), ok=True).stdout)) == 1


@pytest.mark.parametrize(("name", "limit"), [("a.xlsx", "2 GiB"), ("a.zip", "256 MiB")])
def test_an_archive_that_unzips_too_far_is_refused(tmp_path, name, limit):
    with zipfile.ZipFile(tmp_path / name, "w") as archive:
        archive.writestr("all.jsonl", "{}")
        archive.getinfo("all.jsonl").file_size = 3 << 30
    assert limit in capped("data", "stats", tmp_path / name, ok=False).stderr


def test_a_row_of_very_many_columns_takes_linear_time(tmp_path):
    (tmp_path / "a.csv").write_text("review" + ",x" * 30_000 + "\nGreat pizza." + ",1" * 30_000)
    (found,) = json_lines(extract(tmp_path / "a.csv", ok=True).stdout)
    assert len(found["meta"]) == 30_000
