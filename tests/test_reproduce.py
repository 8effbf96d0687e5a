import pytest
from msgspec.structs import replace
from support import LABELLED, ROOT

from aste.datasets import catalogue
from aste.datasets.catalogue import V2_SETS
from aste.errors import SettingsError
from aste.formats.labelled import read_labelled
from aste.formats.runs import read_run, read_run_predictions
from aste.metrics.scoring import compare, score
from aste.research import published, tables
from aste.research.queue import Queue
from aste.research.tabulating import Table


def test_the_queue_runs_what_is_missing_and_no_more(tmp_path, encoder, monkeypatch):
    monkeypatch.setattr(catalogue, "fetch", lambda *_: LABELLED)
    recipe = tmp_path / "mine.toml"
    recipe.write_text(
        "[network]\nheads_only = true\n[training]\nepochs = 12\nbatch_size = 2\nhead_rate = 0.01\n"
    )
    queue = Queue(tmp_path / "results", tmp_path / "runs", ["14res"], [1], encoder)
    queue.run_missing(str(recipe))
    (path,) = (tmp_path / "results").glob("mine@*/14res-seed1.json")
    written = path.stat().st_mtime_ns
    both = Queue(queue.results, queue.checkpoints, ["14res"], [1, 2], encoder)
    both.run_missing(str(recipe))
    assert path.stat().st_mtime_ns == written
    assert [run.seed for run in both.finished(str(recipe))] == [1, 2]
    assert "±" in tables.table2(both.finished(str(recipe)), ["14res"]).rows[0][5]

    gold = read_labelled(LABELLED)
    rescored = score(compare(gold, read_run_predictions(path, gold)))
    assert rescored.correct
    assert rescored.summary() == read_run(path).scores["test"]
    assert "pizza" not in path.read_text()
    recipe.write_text("[training]\nepochs = 1\n")
    with pytest.raises(SettingsError, match="other settings"):
        both.run_missing(str(recipe))


def test_only_a_change_beyond_the_seeds_spread_exceeds_the_noise():
    template = read_run(next((ROOT / "results").glob("*/*.json")))

    def runs(*figures):
        scores = ({"dev": {"f1": f1}, "test": {"f1": f1}} for f1 in figures)
        return [replace(template, set="14res", seed=seed, scores=own) for seed, own in enumerate(scores)]

    table = tables.table3(
        {"small": runs(60, 61, 62), "near": runs(59), "far": runs(50), "none": []}, ["14res"]
    )
    assert [row[-2:] for row in table.rows] == [
        ["", ""],
        ["-2.00", "no (±4.97)"],
        ["-11.00", "yes (±4.97)"],
        ["", ""],
    ]


def test_latex_is_escaped():
    assert r"\#S & a\_b $\pm$ 5\% \\" in Table(["#S", "a_b ± 5%"], []).latex()


def test_the_docs_show_the_committed_runs(tmp_path):
    """If this fails, run scripts/update_tables.py."""
    queue = Queue(ROOT / "results", tmp_path, V2_SETS)
    docs = (ROOT / "docs/results.md").read_text(encoding="utf-8")
    for recipe in ("paper", "accurate"):
        assert tables.table2(queue.finished(recipe), V2_SETS).markdown() in docs
    assert (
        tables.table3({name: queue.finished(name) for name in published.TABLE3}, V2_SETS).markdown() in docs
    )
