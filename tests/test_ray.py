"""On a real cluster of two nodes, each with one CPU."""

import os
import shutil
import signal
import sys

import msgspec
import polars
import pytest
from support import REVIEWS, ROOT, assert_same, examples_in, run

import aste
from aste.model_folder import BUNDLED

sys.path.insert(0, str(ROOT / "benchmarks/speed"))
from local_cluster import local_cluster

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="several local Ray nodes need Linux")
TEXTS = [review.text for review in aste.read(REVIEWS)]


@pytest.fixture(scope="module")
def address():
    with local_cluster() as started:
        yield started


def test_a_killed_worker_and_a_model_that_no_worker_can_read(address, extractor, tmp_path):
    import psutil
    import ray

    from aste.integrations.ray import extract_dataset

    rows = [{"n": n, "review": TEXTS[n % len(TEXTS)] if n else None} for n in range(1500)]
    model = shutil.copytree(BUNDLED, tmp_path / "model")
    polars.DataFrame(rows).write_parquet(tmp_path / "reviews.parquet")
    reviews = ray.data.read_parquet(str(tmp_path / "reviews.parquet"))  # Needs a CPU too.
    results = extract_dataset(reviews, "review", model=model)
    shutil.rmtree(model)
    found = []
    for row in results.iter_rows():
        if not found:
            workers = [
                p for p in psutil.Process().children(recursive=True) if "_AddTriplets" in "".join(p.cmdline())
            ]
            os.kill(workers[0].pid, signal.SIGKILL)
        found.append(row)
    found.sort(key=lambda row: row["n"])
    assert [row["n"] for row in found] == list(range(len(rows)))
    alone = {document.text: document for document in extractor.extract_many(["", *TEXTS])}
    documents = [
        msgspec.convert({"text": r["review"] or "", "triplets": r["triplets"]}, aste.Document) for r in found
    ]
    assert_same(documents, (alone[row["review"] or ""] for row in rows))


def test_a_folder_gives_what_one_process_gives(address, extractor, tmp_path):
    (tmp_path / "in/more").mkdir(parents=True)
    shutil.copy(REVIEWS, tmp_path / "in/a.csv")
    (tmp_path / "in/empty.txt").touch()
    (tmp_path / "in/more/b.txt").write_text("\n".join(TEXTS * 5))
    (tmp_path / "in/logo.png").touch()
    command = ["extract", tmp_path / "in", "--ray", address, "-o", tmp_path / "out"]
    assert "logo.png" in run(*command).stderr
    for name in ("a.csv", "empty.txt", "more/b.txt"):
        found, wanted = (
            list(aste.read(tmp_path / f"out/{name}.jsonl")),
            list(extractor.annotate(aste.read(tmp_path / "in" / name))),
        )
        assert_same(found, wanted)
        assert [(d.id, d.meta) for d in found] == [(d.id, d.meta) for d in wanted]
    assert run(*command).stderr.count("Already done") == 3


def test_the_how_to_runs(address, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(examples_in("ray.md")[0], {})
    assert polars.read_parquet(tmp_path / "triplets")["triplets"].explode().struct["sentiment"].len() == 3
