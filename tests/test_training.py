import json
import subprocess
import time
from statistics import fmean

import pytest
import torch
from msgspec.structs import replace
from support import ASTE, LABELLED, REVIEWS, TINY, assert_same, document, make_encoder, run, terms

import aste
from aste.backends.onnx import OnnxBackend
from aste.backends.torch import TorchBackend
from aste.config import Calibration
from aste.datasets.pooling import TrainingData
from aste.errors import SettingsError
from aste.extractor import Extractor
from aste.formats.labelled import read_labelled
from aste.metrics.scoring import compare, score
from aste.model_folder import GRAPH, find_model
from aste.nn.weights import load_network
from aste.schema import Example
from aste.training.fitting import fit
from aste.training.integers import in_integers
from aste.training.lessons import APART, TOO_WIDE, WIDENED, make_lessons
from aste.training.model import new_model
from aste.training.recipe import load_recipe
from aste.training.saving import _folder, check_destination, save_model

EXAMPLES = read_labelled(LABELLED)
QUICK = [*TINY, "batch_size=2", "encoder_rate=1e-2", "head_rate=1e-2", "lstm_dropout=0.1", "dropout=0"]
DATA = TrainingData(EXAMPLES, EXAMPLES, {"train": ["a"], "dev": ["a"]}, [])


def test_the_network_overfits_and_decodes_nested_and_implicit_triplets(encoder, parser, tmp_path):
    examples = [*EXAMPLES, Example(document("Awful , not good", (None, "Awful", "negative")), None, True)]
    recipe = load_recipe(
        "default", [*QUICK, f"encoder={encoder}", f"parser={parser}", "epochs=40", "adversarial=0"]
    )
    model = fit(recipe, DATA._replace(train=examples, dev=examples), tmp_path / "checkpoint")
    assert score(compare(examples, model.extractor().annotate_examples(examples, presplit=False))).f1 == 100
    assert terms(model.extractor().extract("The broth is full of flavor.")) == [
        ("flavor", "full of flavor", "positive")
    ]
    assert terms(model.extractor().extract("Awful, not good")) == [(None, "Awful", "negative")]


def test_a_killed_run_resumes_to_the_same_weights(encoder, parser, tmp_path):
    overrides = [*QUICK, f"encoder={encoder}", f"parser={parser}", "epochs=8", "storage=float32"]
    copy = tmp_path / "dev.txt"
    copy.write_text("The bread was fresh .####[([1], [3], 'POS')]\n")
    arguments = [
        "train",
        LABELLED,
        "--dev",
        copy,
        "-o",
        tmp_path / "model",
        *(f"--set={o}" for o in overrides),
    ]
    with subprocess.Popen([*ASTE, *map(str, arguments)]) as process:
        while not (tmp_path / "model.checkpoint").exists():
            assert process.poll() is None
            time.sleep(0.01)
        process.kill()
    assert not (tmp_path / "model").exists()
    with pytest.raises(SettingsError, match="other settings or data"):
        fit(load_recipe("default", overrides), DATA, tmp_path / "model.checkpoint")

    assert "Resuming at step" in run(*arguments).stderr
    assert not (tmp_path / "model.checkpoint").exists()
    unbroken = fit(
        load_recipe("default", overrides), DATA._replace(dev=read_labelled(copy)), tmp_path / "other"
    )
    torch.testing.assert_close(
        load_network(find_model(tmp_path / "model")).state_dict(), unbroken.network.state_dict()
    )
    assert aste.load(tmp_path / "model").extract("Fresh bread").text == "Fresh bread"


@pytest.mark.parametrize(
    ("architecture", "recipe"),
    [("roberta", "small"), ("deberta-v2", "heads-only"), ("modernbert", "heads-only")],
)
def test_any_encoder_ends_as_a_folder_that_agrees_with_torch(
    tmp_path, parser, architecture, recipe, monkeypatch
):
    monkeypatch.setattr("aste.nn.weights._SMALLEST_TO_ROUND", 1000)  # The tiny encoder's matrices too.
    encoder = make_encoder(tmp_path / "encoder", architecture)
    own = [f"encoder={encoder}", f"parser={parser}", "epochs=6", "hfim_edges=3", "implicit_aspects=true"]
    model = fit(load_recipe(recipe, [*QUICK, *own]), DATA, tmp_path / "checkpoint")
    # Where integers are taken to move the scores too far, the graph stays exact.
    monkeypatch.setattr("aste.training.saving._MOST_MOVE", 0)
    save_model(model, tmp_path / "model", DATA, int8=True, presplit=False)
    texts = ["pizza", "The pizza was great 🍕 but the service was slow and the screen is bright " * 3]
    found = list(aste.load(tmp_path / "model", min_score=0.05).extract_many(texts))
    assert found[1].triplets
    folder = find_model(tmp_path / "model")
    in_torch = Extractor(
        folder.config, folder.tokenizer_json(), TorchBackend(load_network(folder)), min_score=0.05
    )
    assert_same(found, in_torch.extract_many(texts))

    lessons, _ = make_lessons(EXAMPLES, model.featurizer(), 8, presplit=False, language="en")
    batches = model.sample_batches(lessons, 100, step=1)
    graph = in_integers(folder.read(GRAPH), model.network.encoder, batches)
    rounded = OnnxBackend(_folder(folder.path, folder.config, folder.contents() | {GRAPH: graph}))
    for batch in batches:
        ours, exact = (backend.score(batch) for backend in (rounded, OnnxBackend(folder)))
        assert 0 < abs(ours.opinion_probabilities - exact.opinion_probabilities).max() < 0.03


def test_the_bundled_model_computes_in_integers_and_stays_close_to_torch():
    folder, texts = find_model("default"), [review.text for review in aste.read(REVIEWS)]
    assert OnnxBackend(folder).length_step
    in_torch = Extractor(folder.config, folder.tokenizer_json(), TorchBackend(load_network(folder)))
    ours, exact = (
        {(d.id, t.aspect, t.opinion, t.sentiment): t.score for d in e.extract_many(texts) for t in d.triplets}
        for e in (aste.load(), in_torch)
    )
    shared = ours.keys() & exact.keys()
    assert len(shared) > 0.93 * max(len(ours), len(exact))
    assert fmean(abs(ours[key] - exact[key]) for key in shared) < 0.015


def test_the_threshold_keeps_to_the_recipes_floor(tmp_path):
    folder = find_model("default")
    recipe = load_recipe("continue", ["epochs=1", "parser=", "min_score=1"], folder.config)
    config = fit(recipe, DATA, tmp_path / "checkpoint", start=folder).config
    assert (config.calibration.min_score, config.training["dev"]["predicted"]) == (1, 0)


def test_a_continued_model_brings_its_encoder_rate():
    config = replace(
        find_model("default").config, training={"settings": {"encoder_rate": 3e-5}, "first": None}
    )
    assert load_recipe("continue", [], config).training.encoder_rate == 3e-5
    assert load_recipe("continue", ["encoder_rate=0.1"], config).training.encoder_rate == 0.1


def test_the_bundled_weights_serve_to_continue_training(tmp_path, extractor):
    folder = find_model("default")
    recipe = load_recipe("continue", ["epochs=1", "parser="], folder.config)
    model = fit(recipe, DATA, tmp_path / "checkpoint", start=folder)
    text = "The pizza was great but the service was slow."
    assert terms(model.extractor(Calibration()).extract(text)) == terms(extractor.extract(text))
    before = load_network(folder)
    torch.testing.assert_close(
        model.network.enhancer.arc_scorer.state_dict(), before.enhancer.arc_scorer.state_dict()
    )
    assert not torch.equal(model.network.enhancer.gate, before.enhancer.gate)


@pytest.mark.parametrize("precision", ["bfloat16", "float16"])
def test_mixed_precision_trains_and_no_parser_means_neighbours(encoder, tmp_path, precision):
    own = [f"encoder={encoder}", "parser=not_installed", "epochs=1", f"precision={precision}"]
    model = fit(load_recipe("default", [*QUICK, *own]), DATA, tmp_path / "checkpoint")
    assert (model.config.network.syntax, model.config.training["dtype"]) == ("neighbours", precision)
    assert all(weight.isfinite().all() for weight in model.network.parameters())


def test_triplets_out_of_reach_are_counted(encoder):
    text = "The pizza came. It was one two three four five six seven eight nine great. Fine breadsticks."
    labels = [("pizza", "great"), ("It", "one two three four five six seven eight nine"), ("bread", "Fine")]
    example = Example(document(text, *((*pair, "positive") for pair in labels)))
    featurizer = new_model(load_recipe("default", [f"encoder={encoder}"]).network, "en").featurizer()
    lessons, flaws = make_lessons([example], featurizer, 8, presplit=False, language="en")
    assert flaws == {APART: 1, TOO_WIDE: 1, WIDENED: 1}
    assert [label[:2] for lesson in lessons for label in lesson.labels] == [((1, 2), (0, 1))]


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("epoch=3", "Did you mean epochs"),
        ("epochs=0", "epochs"),
        ("syntax=tree", "syntax"),
        ("epochs", "KEY=VALUE"),
        ("repeats=2", "needs one"),
        ("first.storage=int8", "all stages"),
    ],
)
def test_a_wrong_setting_is_named(override, message):
    with pytest.raises(SettingsError, match=message):
        load_recipe("default", [override])


def test_a_recipe_file_extends_another(tmp_path):
    (tmp_path / "mine.toml").write_text('extends = "paper"\n[training]\nepochs = 3\n')
    recipe = load_recipe(str(tmp_path / "mine.toml"), ["network.semantic=false"])
    assert (recipe.training.epochs, recipe.network.lstm_width, recipe.network.semantic) == (3, 384, False)


def test_training_never_replaces_what_it_was_not_asked_to(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({}))
    with pytest.raises(SettingsError, match="--overwrite"):
        check_destination(tmp_path, overwrite=False)
    (tmp_path / "thesis.tex").touch()
    with pytest.raises(SettingsError, match="not a model's"):
        check_destination(tmp_path, overwrite=True)
