import contextlib

import pytest
import torch
from msgspec.structs import replace
from support import HEADS, LABELLED, TINY, WORDS, make_encoder

from aste.backends.torch import TorchBackend
from aste.formats.labelled import read_labelled
from aste.nn.losses import Targets, separation_loss, total_loss, triplet_loss
from aste.nn.syntax import tree_arcs
from aste.parsing import Parser
from aste.research.published import TABLE3
from aste.text.words import split_words
from aste.training.lessons import make_lessons, target_arrays
from aste.training.model import new_model
from aste.training.recipe import load_recipe


def build(encoder, recipe="learned-syntax", *overrides):
    torch.manual_seed(0)
    chosen = load_recipe(recipe, [*TINY, f"encoder={encoder}", *overrides])
    return new_model(chosen.network, "en"), chosen.training


def read(model, *, labels_implicit=False):
    examples = [
        replace(
            e,
            sentence=replace(e.sentence, heads=(1,) * len(e.sentence.words)),
            labels_implicit=labels_implicit,
        )
        for e in read_labelled(LABELLED)
    ]
    lessons, _ = make_lessons(examples, model.featurizer(), 8, presplit=True, language="en")
    targets = Targets(*map(torch.from_numpy, target_arrays(lessons, 8)))
    batch = model.featurizer().collate([lesson.window for lesson in lessons])
    return model.network.read(*map(torch.from_numpy, batch), gold=targets.spans > 0), targets


def with_gradient(network):
    return {
        name for name, weight in network.named_parameters() if weight.grad is not None and weight.grad.any()
    }


@pytest.mark.parametrize("recipe", TABLE3)
def test_every_parameter_gets_a_gradient(encoder, recipe):
    model, settings = build(encoder, recipe, "implicit_aspects=true")
    reading, targets = read(model, labels_implicit=True)
    total_loss(reading, targets, 10, separation_as_printed=settings.separation_as_printed).backward()
    assert with_gradient(model.network) == dict(model.network.named_parameters()).keys()


def test_the_separation_loss_counts_and_has_a_gradient(encoder):
    model, _ = build(encoder)
    reading, targets = read(model)
    separation = separation_loss(*reading.graphs[:2], reading.mask, as_printed=False)
    on, off = (total_loss(reading, targets, alpha, separation_as_printed=False) for alpha in (10, 0))
    assert (on - off).item() == pytest.approx(10 * separation.item(), rel=1e-4)
    (on - off).backward()
    assert {"enhancer.attention.query.weight", "enhancer.attention.key.weight"} <= with_gradient(
        model.network
    )


def test_data_that_does_not_label_implicit_aspects_gives_them_no_loss(encoder):
    model, _ = build(encoder, "small", "implicit_aspects=true")
    triplet_loss(*read(model)).backward()
    assert "pair_classifier.no_aspect" not in with_gradient(model.network)


def test_recomputing_activations_changes_no_gradient(encoder):
    gradients = []
    for recompute in (False, True):
        model, _ = build(encoder)
        network = model.network.train()
        with network.encoder.recomputing() if recompute else contextlib.nullcontext():
            triplet_loss(*read(model)).backward()
        gradients.append([weight.grad for weight in network.encoder.parameters()])
    torch.testing.assert_close(*gradients)


def test_the_ablations_all_differ():
    assert len({repr(load_recipe(name)) for name in TABLE3}) == 13


@pytest.mark.parametrize("architecture", ["bert", "roberta", "deberta-v2"])
def test_arcs_and_pieces_join_the_intended_words(tmp_path, parser, architecture):
    model, _ = build(make_encoder(tmp_path, architecture))
    featurizer = model.featurizer()
    windows = Parser(parser).parse([*featurizer.windows(split_words(" ".join(WORDS)))])
    batch = featurizer.collate(windows)
    arcs = {(WORDS[a], WORDS[b]) for a, b in tree_arcs(torch.from_numpy(batch.heads))[0].nonzero().tolist()}
    assert arcs == {(word, WORDS[head]) for word, head in zip(WORDS, HEADS, strict=True)}

    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_str(model.tokenizer_json)
    pieces = "".join(map(tokenizer.id_to_token, batch.pieces[batch.piece_words == 2].tolist()))
    assert pieces.replace("##", "").lstrip("Ġ▁") == "pizza"
    assert batch.pieces[0, [0, -1]].tolist() == [2, 3]
    assert batch.piece_words[0, [0, -1]].tolist() == [-1, -1]


@pytest.mark.parametrize("recipe", ["learned-syntax", "biaffine", "as-printed"])
def test_padding_never_reaches_a_score(encoder, recipe):
    model, _ = build(encoder, recipe, "syntax=learned")
    texts = ["pizza", "The broth is full of flavor", "Awful keyboard and " * 12]
    featurizer, backend = model.featurizer(), TorchBackend(model.network)
    windows = [window for text in texts for window in featurizer.windows(split_words(text))]

    def by_pair(scores, row):
        return {
            (*scores.aspects[row, a], *scores.opinions[row, o], s): scores.sentiments[row, a, o, s]
            for a, o, s in zip(*scores.sentiments[row].nonzero(), strict=True)
        }

    together = backend.score(featurizer.collate(windows))
    for row, window in enumerate(windows):
        alone = by_pair(backend.score(featurizer.collate([window])), 0)
        assert alone
        assert by_pair(together, row) == pytest.approx(alone, abs=1e-5)
