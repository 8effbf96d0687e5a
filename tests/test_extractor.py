import itertools
import json
import random
import shutil
import subprocess
import sys

import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import REVIEWS, assert_same, terms, triplet

import aste
from aste.decoding import best_of_overlapping
from aste.errors import DataError, ModelError
from aste.features import batches_by_length
from aste.model_folder import BUNDLED
from aste.text.words import split_words

TEXTS = [review.text for review in aste.read(REVIEWS)]
NOISE = st.text(st.characters() | st.sampled_from(" \n.<>&'\ud83d"), max_size=30)


def test_the_main_job_needs_neither_torch_nor_a_network():
    program = """
import sys
sys.modules.update(torch=None, transformers=None, spacy=None)
sys.addaudithook(lambda event, _: event == "socket.connect" and sys.exit("network"))
sys.argv = ["aste", "extract", "--device", "auto", "--text", "The pizza was great but the service was slow."]
import aste.__main__
"""
    printed = json.loads(subprocess.check_output([sys.executable, "-c", program]))
    found = [(t["aspect"]["text"], t["opinion"]["text"], t["sentiment"]) for t in printed["triplets"]]
    assert found == [("pizza", "great", "positive"), ("service", "slow", "negative")]


def test_a_text_has_the_same_triplets_alone_and_in_any_batch(extractor):
    texts = [*TEXTS, "", " ".join(TEXTS).replace(".", ",")]
    alone = {text: extractor.extract(text) for text in texts}
    for seed in range(3):
        batch = random.Random(seed).choices(texts, k=100)
        assert_same(extractor.extract_many(batch), map(alone.get, batch))


@given(st.lists(st.integers(1, 120), max_size=20))
def test_integer_arithmetic_pads_a_window_alike_in_any_batch(extractor, lengths):
    featurizer = extractor._featurizer
    windows = [window for length in lengths for window in featurizer.windows(split_words("tea " * length))]
    batches = list(batches_by_length(windows, 256, step=4))
    assert sorted(itertools.chain(*batches)) == list(range(len(windows)))
    for batch in batches:
        together = featurizer.collate([windows[index] for index in batch], 4).pieces
        assert together.tolist() == [featurizer.collate([windows[n]], 4).pieces[0].tolist() for n in batch]


@pytest.fixture(scope="module")
def eager():
    return aste.load(min_score=0.001)


@given(NOISE, NOISE, NOISE)
def test_every_span_is_its_slice_of_the_text(eager, before, between, after):
    text = f"{before} The pizza was great. {between} The waiter was rude {after}"
    found = eager.extract(text)
    assert found.text == text
    assert found.triplets
    for span in filter(None, (span for t in found.triplets for span in (t.aspect, t.opinion))):
        assert text[span.start : span.end] == span.text == span.text.strip()


@pytest.mark.parametrize("lead", [0, 13, 16, 19, 20, 150])
def test_an_opinion_anywhere_in_an_endless_sentence_is_found_once(extractor, lead):
    text = "and then we walked on " * lead + "and the pizza was delicious " + "and then we walked on " * 25
    assert terms(extractor.extract(text)).count(("pizza", "delicious", "positive")) == 1


def test_an_enormous_word_hides_nothing(extractor):
    assert ("pizza", "great", "positive") in terms(extractor.extract("x" * 200_000 + " The pizza was great."))


def test_extract_many_is_lazy_and_ordered(extractor):
    documents = list(itertools.islice(extractor.extract_many(itertools.cycle(["", *TEXTS[:2]])), 5))
    assert [(d.id, d.text) for d in documents] == list(zip("12345", itertools.cycle(["", *TEXTS[:2]])))


def test_wrong_types_are_named(extractor):
    with pytest.raises(TypeError, match="use extract"):
        extractor.extract_many("one text")
    with pytest.raises(TypeError, match="extract_many"):
        extractor.extract(["a"])
    with pytest.raises(DataError, match="Text 2 is nan"):
        list(extractor.extract_many(["a", float("nan")]))


def test_only_triplets_that_overlap_in_both_spans_compete():
    text = "The pizza crust is very good and cheap"
    best, rival, other = (
        triplet(text, "pizza crust", "good", "positive", 0.9),
        triplet(text, "crust", "very good", "neutral", 0.8),
        triplet(text, "crust", "cheap", "positive", 0.7),
    )
    assert best_of_overlapping([other, rival, best]) == (best, other)


def test_the_bundled_model_is_small_and_holds_its_weights_once():
    assert sum(path.stat().st_size for path in BUNDLED.iterdir()) <= 40e6
    graph = onnx.load(BUNDLED / "model.onnx", load_external_data=False).graph
    assert sum(len(tensor.raw_data) for tensor in graph.initializer) < 20_000


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(BUNDLED, tmp_path / "model")


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors", "model.onnx"])
def test_a_damaged_or_missing_file_is_named(folder, name):
    content = bytearray((folder / name).read_bytes())
    content[len(content) // 2 if name != "config.json" else 0] ^= 1
    (folder / name).write_bytes(content)
    with pytest.raises(ModelError, match=f"{name} is damaged"):
        aste.load(folder)
    (folder / name).unlink()
    with pytest.raises(ModelError, match=f"cannot read {name}"):
        aste.load(folder)


def test_a_newer_format_asks_for_an_upgrade(folder):
    (folder / "config.json").write_text('{"format_version": 2, "unheard_of": 1}')
    with pytest.raises(ModelError, match=r"format 2.*Upgrade"):
        aste.load(folder)
