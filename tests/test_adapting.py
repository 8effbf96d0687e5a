import csv

import openpyxl
import pytest
from support import REVIEWS, TINY, document, run

import aste
from aste.datasets.pooling import TrainingData, text_key
from aste.labelling.picking import DOUBTFUL_SCORE, choose
from aste.metrics.scoring import Comparison
from aste.schema import Document, Example
from aste.training.comparing import before_and_after
from aste.training.fitting import fit
from aste.training.recipe import load_recipe


@pytest.fixture(scope="module")
def doubting():
    return aste.load(min_score=DOUBTFUL_SCORE)


def chosen(extractor, texts, count, at_random=False, seed=1, skip=()):
    reviews = [Document(id=str(number), text=text) for number, text in enumerate(texts)]
    found = choose(reviews, extractor, count, at_random=at_random, seed=seed, skip=set(map(text_key, skip)))
    return [sentence.text for sentence in found]


def test_picked_sentences_are_doubtful_and_never_duplicates(doubting):
    long = "Honestly the finish felt kind of chalky but it sort of grew on me after a while"
    texts = ["We went on Friday.", "WE WENT ON FRIDAY!", f"{long}.", f"{long} too.", "12345", "", "Skip me."]
    found = chosen(doubting, texts, 10, skip=["skip me"])
    assert [text[:8] for text in found] == ["Honestly", "We went "]


def test_a_random_sample_is_seeded_and_reaches_the_whole_file(doubting):
    texts = [f"Visit {number}." for number in range(400)]
    first = chosen(doubting, texts, 40, at_random=True)
    assert first == chosen(doubting, texts, 40, at_random=True) != chosen(doubting, texts, 40, True, seed=2)
    assert {texts.index(text) // 100 for text in first} == {0, 1, 2, 3}


def test_label_correct_train_and_compare(tmp_path):
    path = tmp_path / "labels.xlsx"
    run("label", REVIEWS, "-n", 14, "-o", path)
    assert "already exists" in run("label", REVIEWS, "-o", path, ok=False).stderr
    workbook = openpyxl.load_workbook(path)
    rows = list(workbook["Labels"].iter_rows(min_row=2))
    texts = list(dict.fromkeys(row[1].value for row in rows))
    assert len(texts) == 14
    for row in rows:
        row[5].value = "x" if row[1].value in texts[:12] else None
    workbook.save(path)
    assert "holds checked labels" in run("extract", REVIEWS, "-o", path, ok=False).stderr

    run("label", REVIEWS, "-o", tmp_path / "more.csv", "--random", "--exclude", path)
    with (tmp_path / "more.csv").open(encoding="utf-8-sig", newline="") as text:
        assert {row["text"] for row in csv.DictReader(text)} & set(texts) == set(texts[12:])

    told = run("train", path, "--from", "default", "-o", tmp_path / "mine", "--set", "epochs=2").stderr
    assert "Kept epoch 2" in told  # Three texts cannot choose.
    assert "also chose" not in told
    assert "using 12 checked texts, and leaving out 2" in told
    assert "by review" in told
    assert "No parser" not in told
    # The labels are the bundled model's own, so nothing can beat it.
    assert told.splitlines()[-3].split() == ["Before", "100.0", "100.0", "100.0"]
    assert "no better" in told.splitlines()[-1]


@pytest.mark.parametrize(
    ("mended", "verdict"), [(0, "no better"), (1, "could be chance"), (20, "is better by")]
)
def test_the_verdict_on_a_new_model(mended, verdict):
    gold = document("Good tea", ("tea", "Good", "positive")).triplets
    before, after = (
        [Comparison("", gold, gold * (n < right)) for n in range(40)] for right in (10, 10 + mended)
    )
    assert verdict in before_and_after(before, after)


def test_the_multilingual_recipe_finds_the_language_and_needs_no_spaces(encoder, tmp_path):
    text = "这家酒店的房间很干净，但是前台的服务太慢了。"
    examples = [Example(document(text, ("房间", "干净", "positive"), ("服务", "慢", "negative")))]
    own = [*TINY, f"encoder={encoder}", "epochs=60", "head_rate=1e-2", "encoder_rate=1e-2", "dropout=0"]
    data = TrainingData(examples, examples, {"train": [], "dev": []}, [])
    model = fit(load_recipe("multilingual", own), data, tmp_path / "checkpoint")
    assert (model.config.language, model.config.network.syntax) == ("zh", "neighbours")
    found = model.extractor().extract(text).triplets
    assert [(t.aspect.text, t.opinion.text) for t in found] == [("房间", "干净"), ("服务", "慢")]
