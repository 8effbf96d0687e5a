import json
import random

import pytest
from support import LABELLED, assert_same, document, run

from aste.decoding import calibrate
from aste.errors import DataError
from aste.exports.writing import write_table
from aste.formats.labelled import read_labelled
from aste.metrics.mistakes import count_mistakes
from aste.metrics.scoring import compare, score
from aste.metrics.uncertainty import bootstrap_interval, calibration_error, paired_test
from aste.research.evaluation import read_predictions
from aste.schema import Example
from aste.training.calibration import fit_calibration

TEXT = "The pizza crust was great , the tea cold , the room nice and the bill high"
GOLD = [("pizza crust", "great", "positive"), ("tea", "cold", "negative"), ("room", "nice", "positive")]


def compared(gold, predicted, implicit=False):
    return compare([Example(document(TEXT, *gold), None, implicit)], [document(TEXT, *predicted)])


def test_each_level_needs_exact_matches_and_repeats_count_once():
    predicted = [("crust", "great", "positive"), ("tea", "cold", "neutral"), GOLD[2], GOLD[2]]
    comparisons = compared([*GOLD, GOLD[0]], predicted)
    correct = {level: score(comparisons, level) for level in ("triplets", "pairs", "aspects", "opinions")}
    assert correct == {"triplets": (1, 3, 3), "pairs": (2, 3, 3), "aspects": (2, 3, 3), "opinions": (3, 3, 3)}
    counts = score(compared(GOLD, GOLD[:1]))
    assert (counts.precision, counts.recall, counts.f1) == pytest.approx((100, 100 / 3, 50))


def test_implicit_aspects_count_only_where_they_are_labelled():
    predicted = [*GOLD, (None, "high", "negative")]
    assert score(compared(GOLD, predicted)) == (3, 3, 3)
    assert score(compared(GOLD, predicted, implicit=True)) == (3, 4, 3)


def test_predictions_must_be_for_the_gold_texts():
    with pytest.raises(DataError, match="0 predictions for 1"):
        compare([Example(document("a"))], [])
    with pytest.raises(DataError, match="another text"):
        compare([Example(document("a"))], [document("b")])


@pytest.mark.parametrize(
    ("predicted", "kinds"),
    [
        (("pizza crust", "great", "negative"), {"sentiment"}),
        (("crust", "great", "positive"), {"boundary"}),
        (("tea", "great", "positive"), {"pairing"}),
        (("bill", "high", "negative"), {"missed", "spurious"}),
        (GOLD[0], set()),
    ],
)
def test_kinds_of_mistake(predicted, kinds):
    assert {kind for kind, count in count_mistakes(compared(GOLD[:1], [predicted])).items() if count} == kinds


def system(right, total=100):
    return compared(GOLD[:1], GOLD[:1]) * right + compared(GOLD[:1], GOLD[1:2]) * (total - right)


def test_the_interval_and_the_test_agree_with_the_binomial():
    assert bootstrap_interval(system(50)) == pytest.approx((40, 60), abs=1)
    assert paired_test(system(50), system(50)) == (0, (0, 0), 1)
    difference, (low, high), p_value = paired_test(system(55), system(50))
    assert (difference, p_value) == pytest.approx((5, 2 / 2**5), abs=0.01)
    assert 0 < low < 5 < high


def test_calibration_repairs_overconfidence():
    generator = random.Random(0)
    chances = [generator.uniform(0.15, 0.9) for _ in range(3000)]
    comparisons = [
        compared(GOLD[: generator.random() < p], [(*GOLD[0], p**2 / (p**2 + (1 - p) ** 2))])[0]
        for p in chances
    ]
    assert calibration_error(comparisons) > 0.07
    calibration, _ = fit_calibration(comparisons)
    assert (calibration.slope, calibration.intercept) == pytest.approx((0.5, 0), abs=0.08)


@pytest.mark.parametrize("count", [33, 400])
def test_a_dev_set_that_scores_cannot_rank_lets_in_no_triplet_that_it_never_saw(count):
    generator = random.Random(0)
    comparisons = [
        compared(GOLD[:1], [(*GOLD[generator.random() < 0.7], generator.uniform(0.02, 0.99))])[0]
        for _ in range(count)
    ]
    calibration, _ = fit_calibration(comparisons)
    assert calibrate(0.0199, calibration) < calibration.min_score


def test_a_table_of_results_serves_as_predictions(tmp_path, extractor):
    gold = read_labelled(LABELLED)
    found = list(extractor.annotate_examples(gold, presplit=False))
    write_table(lambda: found, tmp_path / "found.csv", "csv", {})
    assert_same(read_predictions(tmp_path / "found.csv", gold), found)


def test_a_model_and_its_saved_predictions_score_alike(tmp_path, page):
    saved, html, other = tmp_path / "saved.jsonl", tmp_path / "page.html", tmp_path / "run.json"
    figures = json.loads(run("evaluate", LABELLED, "--json", "--save", saved, "--html", html).stdout)
    assert figures["triplets"]["gold"] == 11
    assert figures["triplets"]["correct"] >= 6
    other.write_text(json.dumps({"predictions": [[[1, 2, 3, 4, "positive"]]] + [[]] * 7}))
    again = json.loads(run("evaluate", LABELLED, "--json", "--predictions", saved, "--against", other).stdout)
    assert again.pop("against")["f1"] == pytest.approx(200 / 12)
    assert again == figures
    assert "Triplets     100.00    9.09   16.67" in run("evaluate", LABELLED, "--predictions", other).stdout
    page.goto(html.as_uri())
    assert page.locator("section:visible").count() == 8
    page.check("#wrong")
    assert page.locator("section:visible").count() == page.locator(".mistakes").count() < 8


def test_data_stats(tmp_path):
    other = tmp_path / "other.txt"
    other.write_text("awful KEYBOARD####[]\na b c d e f g h i j####[([0], [1, 9], 'NEU')]\n")
    rows = [
        [cell.strip() for cell in line.split("|")[1:-1]]
        for line in run("data", "stats", LABELLED, other).stdout.splitlines()
    ]
    assert [str(LABELLED), "8", "11", "5", "2", "4", "0", "0", "1"] in rows
    assert [str(other), "1", "0", "0", "0"] in rows
    assert [str(LABELLED), str(other), "1"] in rows
