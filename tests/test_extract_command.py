import os
import signal
import subprocess
import sys
import time

import pytest
from support import ASTE, REVIEWS, assert_same, json_lines, run

import aste

posix = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals and terminals")


@pytest.mark.parametrize(
    ("stdin", "options"),
    [
        ("Great pizza.\nCafé\n", []),
        ('{"text": "Great pizza."}\n{"text": "Café"}', ["-"]),
        ('{"data": ["Great pizza.", "Café"]}', []),
        ('{\n  "data": [\n    {"text": "Great pizza."},\n    {"text": "Café"}\n  ]\n}\n', []),
        ('{"tags": ["a"], "text": "Great pizza."}\n{"tags": [], "text": "Café"}', []),
        ("n,r\n1,Great pizza.\n2,Café\n", ["--column", "r"]),
    ],
)
def test_standard_input(stdin, options):
    first, second = json_lines(
        run("extract", *options, stdin=stdin, env={"PYTHONIOENCODING": "ascii"}).stdout
    )
    assert list(first) == ["id", "text", "triplets", "meta"]
    assert first["triplets"][0]["aspect"] == {"text": "pizza", "start": 6, "end": 11}
    assert (second["id"], second["text"]) == ("2", "Café")


def test_every_row_is_accounted_for(tmp_path):
    source = tmp_path / "in.csv"
    german = "Das Essen war sehr gut aber die Bedienung war leider langsam"
    source.write_text(f"Export\nid,content\n007,Great pizza.\n\n008,\n009,{german}\n")
    messages = run("extract", source, "-o", tmp_path / "out.xlsx", "--min-score", 0.7).stderr
    assert "column 'content'" in messages
    assert "1 review (German 1)" in messages
    assert messages.endswith(
        "3 reviews: 1 with triplets (1 triplet), 1 without, 1 with no text. "
        "Not reviews: 1 empty row. Above the header: 1 row.\n"
    )
    assert [d.id for d in aste.read(tmp_path / "out.xlsx")] == ["007", "008", "009"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "out.xlsx"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere.csv"], "There is no file"),
        ([REVIEWS, "-o", "out.doc"], "End it in"),
        ([REVIEWS, "--column", "txt"], "It has: 'id', 'date'"),
        (["--text", "a", "-m", "./nowhere"], "no model folder"),
        (["--text", "a", "--min-score", "50"], "between 0 and 1"),
    ],
)
def test_mistakes_end_in_one_line(arguments, message):
    (line,) = run("extract", *arguments, ok=False).stderr.splitlines()
    assert message in line


@posix
def test_an_input_is_never_overwritten(tmp_path):
    (tmp_path / "in.csv").write_text("text\nGood tea\n")
    (tmp_path / "link.csv").symlink_to(tmp_path / "in.csv")
    assert (
        "also an input" in run("extract", tmp_path / "in.csv", "-o", tmp_path / "link.csv", ok=False).stderr
    )
    assert (tmp_path / "in.csv").read_text() == "text\nGood tea\n"


def test_a_missing_extra_names_its_install_command():
    program = (
        "import sys; sys.modules['torch'] = None; sys.argv += ['train', 'x', '-oy']\nimport aste.__main__"
    )
    assert (
        'pip install ".[train]"'
        in subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr
    )


@posix
def test_a_terminal_gets_a_table_and_no_escape_from_a_review():
    terminal, theirs = os.openpty()
    subprocess.run([*ASTE, "extract", "--text", "\x1b]0;x\x07 [red]Great pizza."], stdout=theirs, check=True)
    shown = os.read(terminal, 10_000).decode()
    assert "sentiment" in shown
    assert "\x1b]" not in shown


@posix
@pytest.mark.parametrize("stop", ["interrupt", "kill", "full disk"])
def test_a_stopped_job_resumes_without_losing_or_doubling_a_row(tmp_path, extractor, stop):
    import resource

    texts = [review.text for review in aste.read(REVIEWS)] * 8
    source, output, journal = tmp_path / "in.txt", tmp_path / "out.csv", tmp_path / "out.csv.unfinished"
    source.write_text("\n".join(texts))
    if stop == "full disk":
        run(
            "extract",
            source,
            "-o",
            output,
            ok=False,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (30_001,) * 2),
        )
    else:
        with subprocess.Popen([*ASTE, "extract", source, "-o", output]) as process:
            while not (journal.exists() and journal.stat().st_size):
                assert process.poll() is None
                time.sleep(0.005)
            process.send_signal(signal.SIGINT if stop == "interrupt" else signal.SIGKILL)
    assert not output.exists()
    messages = run("extract", source, "-o", output).stderr
    assert "Resuming after" in messages
    assert f"{len(texts)} reviews: " in messages
    found = list(aste.read(output))
    assert [d.id for d in found] == [str(number + 1) for number in range(len(texts))]
    assert_same(found, [*extractor.extract_many(texts[:72])] * 8)


def test_the_journal_of_another_job_is_not_resumed(tmp_path):
    (tmp_path / "out.jsonl.unfinished").write_text('{"id": "1", "text": "Old"}\n')
    (tmp_path / "out.jsonl.unfinished-job").write_text("another")
    run("extract", "--text", "New", "-o", tmp_path / "out.jsonl")
    assert [d.text for d in aste.read(tmp_path / "out.jsonl")] == ["New"]
