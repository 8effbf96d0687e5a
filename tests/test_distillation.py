import json
from random import Random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from support import LABELLED, REVIEWS, TINY, document, run

import aste
from aste.distillation.teacher import teach
from aste.errors import SettingsError
from aste.formats.labelled import read_labelled
from aste.model_folder import find_model
from aste.schema import Document, Example
from aste.training.lessons import make_lessons
from aste.training.model import new_model
from aste.training.noise import roughened
from aste.training.pruning import narrow_feed_forward
from aste.training.recipe import load_recipe
from aste.training.sampling import epoch_lessons


@pytest.fixture(scope="module")
def model(encoder):
    return new_model(load_recipe("default", [f"encoder={encoder}"]).network, "en")


def lessons_of(model, examples):
    return make_lessons(examples, model.featurizer(), 8, presplit=False, language="en")[0]


def test_a_student_learns_from_a_teacher_and_its_card_credits_both(encoder, tmp_path):
    labels, dev = tmp_path / "labels.jsonl", tmp_path / "dev.txt"
    dev.write_text("slow service and the pasta arrived COLD####[([1], [0], 'NEG')]\n")
    own = [*TINY, f"encoder={encoder}", "parser=", "feed_forward_width=24", "epochs=2", "first.epochs=1"]
    arguments = ["--teacher", "default", "-o", tmp_path / "student", "--keep-labels", labels]
    run("distill", REVIEWS, *arguments, "--labelled", LABELLED, "--dev", dev, *(f"--set={o}" for o in own))
    taught = [json.loads(line) for line in labels.read_text(encoding="utf-8").splitlines()]
    assert not any(row["text"].startswith("Slow service, and the pasta") for row in taught)
    assert any(0.03 < t["score"] < 0.3 for row in taught for t in row["triplets"])
    config = aste.load(tmp_path / "student").config
    assert config.encoder["intermediate_size"] == 24
    assert config.training["texts"] == {"train": len(taught) + len(read_labelled(LABELLED)), "dev": 1}
    card = (tmp_path / "student/README.md").read_text(encoding="utf-8")
    assert "reviews.csv | text, model-labelled" in card
    assert "Pontiki" in card
    assert sorted(path.name for path in tmp_path.iterdir()) == ["dev.txt", "labels.jsonl", "student"]


def test_a_continued_student_reads_all_of_the_teachers_sentences(tmp_path):
    arguments = ["--teacher", "default", "--from", "default", "--max-sentences", 20, "--set", "epochs=1"]
    told = run("distill", REVIEWS, *arguments, "-o", tmp_path / "student").stderr
    assert "agreement with the teacher" in told
    assert aste.load(tmp_path / "student").config.training["settings"]["repeats"] == {}


def test_labelling_resumes_after_a_cut_line_and_leaves_other_files_alone(tmp_path):
    teacher, journal = find_model("default"), tmp_path / "labels"
    sentences = [Document(text=text) for text in ("The pizza was great.", "The staff were rude.")]
    whole = teach(teacher, sentences, journal, "cpu")
    journal.write_bytes(journal.read_bytes()[:-9])
    again = teach(teacher, sentences, journal, "cpu")
    assert [d.triplets[0].opinion for d in again] == [d.triplets[0].opinion for d in whole]
    assert len(journal.read_bytes().splitlines()) == 2
    journal.write_text("my thesis")
    with pytest.raises(SettingsError, match="other things"):
        teach(teacher, sentences, journal, "cpu")
    assert journal.read_text() == "my thesis"


def test_a_teacher_labels_alike_in_16_bits(tmp_path, monkeypatch):
    sentences, found = [Document(text="The pizza was great but the staff were rude.")], []
    for dtype in (torch.float32, torch.bfloat16):
        monkeypatch.setattr("aste.distillation.teacher.training_dtype", lambda *_, own=dtype: own)
        (taught,) = teach(find_model("default"), sentences, tmp_path / str(dtype), "cpu")
        found.append({(t.aspect, t.opinion): t.score for t in taught.triplets if t.score > 0.5})
    assert len(found[0]) == 2
    assert found[1] == pytest.approx(found[0], abs=0.03)


@pytest.mark.parametrize("seed", range(5))
def test_narrowing_drops_the_neurons_that_others_can_stand_in_for(encoder, seed):
    torch.manual_seed(seed)
    model = new_model(load_recipe("default", [f"encoder={encoder}"]).network, "en")
    transformer = model.network.encoder.transformer.eval()
    block = transformer.encoder.layer[0]
    with torch.no_grad():
        block.intermediate.dense.weight.normal_()
        block.intermediate.dense.weight[1::2] = block.intermediate.dense.weight[::2]
    batch = model.featurizer().collate(
        [lesson.window for lesson in lessons_of(model, read_labelled(LABELLED))]
    )
    inputs = torch.from_numpy(batch.pieces), torch.from_numpy(batch.piece_mask)
    before = transformer(*inputs).last_hidden_state[inputs[1] > 0]
    narrow_feed_forward(model.network.encoder, 32, [batch])
    assert block.output.dense.weight.shape == (32, 32)
    torch.testing.assert_close(
        transformer(*inputs).last_hidden_state[inputs[1] > 0], before, atol=0.03, rtol=0
    )


def test_repeats_weigh_sources_and_fractions_reach_every_lesson(model):
    texts = [
        Example(document(f"Text {n}"), None, False, s) for s in ("14res", "14lap", "mine") for n in range(4)
    ]
    lessons = lessons_of(model, texts)
    epochs = [epoch_lessons(lessons, {"v2": 2, "14lap": 0.5}, epoch) for epoch in range(2)]
    assert [lesson.source for lesson in epochs[0]] == ["14res"] * 8 + ["14lap"] * 2 + ["mine"] * 4
    assert len({id(lesson) for epoch in epochs for lesson in epoch}) == len(lessons)
    assert epoch_lessons(lessons, {}, 3) == lessons


@given(st.integers(0, 10_000))
def test_noise_keeps_labels_on_their_words(model, seed):
    (lesson,) = lessons_of(
        model, [Example(document("Our tea and jam cost more .", ("jam", "cost more", "negative")))]
    )
    rough = roughened(lesson, model.featurizer(), Random(seed))
    words, (label,) = rough.window.sentence.words, rough.labels
    assert [" ".join(words[slice(*span)]).lower() for span in label[:2]] == ["jam", "cost more"]


def test_a_negation_joins_the_opinion_and_turns_its_sentiment(model):
    (lesson,) = lessons_of(model, [Example(document("The tea was cold", ("tea", "cold", "negative")))])
    rewritten = [roughened(lesson, model.featurizer(), Random(seed)) for seed in range(30)]
    assert {
        (r.window.sentence.words[slice(*r.labels[0].opinion)], r.labels[0].sentiment) for r in rewritten
    } == {
        (("not", "cold"), 0),
        (("never", "cold"), 0),
        (("was", "n't", "cold"), 0),
    }


def test_a_first_stage_inherits_and_is_skipped_by_a_continued_model(tmp_path):
    path = tmp_path / "two.toml"
    path.write_text("[training]\nepochs = 3\nnoise = 0.5\n[first]\nepochs = 1\n")
    recipe = load_recipe(str(path), ["first.repeats.my.file.txt=2", "seed=4"])
    assert [(s.epochs, s.noise, s.seed, s.repeats) for s in recipe.stages] == [
        (1, 0.5, 4, {"my.file.txt": 2}),
        (3, 0.5, 4, {}),
    ]
    assert len(load_recipe(str(path), ["first.epochs=2"], find_model("default").config).stages) == 1
