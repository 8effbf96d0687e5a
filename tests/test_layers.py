import math

import pytest
import torch
import torch_geometric.nn as reference
from support import HEADS

from aste.nn.dropout import ThriftyDropout
from aste.nn.encoders import BiLSTM
from aste.nn.graphs import GatedGraphConv, GCNConv, sad_pool
from aste.nn.interaction import interaction_edges
from aste.nn.losses import separation_loss
from aste.nn.pairs import range_max
from aste.nn.syntax import neighbour_arcs, syntactic_graph, tree_arcs


@pytest.fixture(params=range(3))
def graph(request):
    """Directed, so that a transposed product would show."""
    torch.manual_seed(request.param)
    nodes, edges = torch.randn(7, 6), (torch.rand(7, 7) * (torch.rand(7, 7) < 0.5)).fill_diagonal_(0)
    receivers, senders = edges.nonzero().T
    return nodes, edges, torch.stack([senders, receivers]), edges[receivers, senders]


def test_gcn_conv_agrees_with_torch_geometric(graph):
    nodes, edges, index, weights = graph
    ours, theirs = GCNConv(6), reference.GCNConv(6, 6)
    torch.nn.init.normal_(ours.bias)
    theirs.load_state_dict({"lin.weight": ours.theta.weight, "bias": ours.bias})
    torch.testing.assert_close(ours(nodes[None], edges[None])[0], theirs(nodes, index, weights))


def test_gated_graph_conv_agrees_with_torch_geometric(graph):
    nodes, edges, index, weights = graph
    ours, theirs = GatedGraphConv(6), reference.GatedGraphConv(6, 1)
    gates = {"ih": ours.from_message, "hh": ours.from_state}
    cell = {
        f"rnn.{kind}_{name}": getattr(layer, kind)
        for name, layer in gates.items()
        for kind in ("weight", "bias")
    }
    theirs.load_state_dict({"weight": ours.theta.weight.T[None], **cell})
    torch.testing.assert_close(ours(nodes[None], edges[None], nodes[None])[0], theirs(nodes, index, weights))


def test_the_bilstm_equals_a_packed_one():
    ours, theirs = BiLSTM(5, 4), torch.nn.LSTM(5, 4, bidirectional=True, batch_first=True)
    theirs.load_state_dict(
        ours.ahead.state_dict() | {f"{k}_reverse": v for k, v in ours.back.state_dict().items()}
    )
    words, lengths = torch.randn(3, 6, 5), torch.tensor([6, 3, 1])
    mask = torch.arange(6) < lengths[:, None]
    packed = torch.nn.utils.rnn.pack_padded_sequence(words, lengths, batch_first=True)
    wanted, _ = torch.nn.utils.rnn.pad_packed_sequence(theirs(packed)[0], batch_first=True)
    torch.testing.assert_close(ours(words, mask)[mask], wanted[mask])


def test_sad_pool_weighs_the_attention_that_a_word_receives():
    attention = torch.tensor([[[0.9, 0.1, 0], [0.7, 0.3, 0], [0, 0, 0]]])
    pooled = sad_pool(torch.ones(1, 1, 3, 1), attention, torch.tensor([[True, True, False]]))
    assert pooled.flatten()[:2].tolist() == pytest.approx([1 + 0.8 + 0.9, 1 + 0.2 + 0.3])


def test_graphs_are_undirected_with_loops_and_no_padding():
    heads = torch.tensor([[*HEADS, -1]])
    loops = {(word, word) for word in range(5)}
    for arcs, links in [
        (tree_arcs(heads), {(0, 2), (1, 2), (2, 3), (3, 4)}),
        (neighbour_arcs(heads >= 0), {(0, 1), (1, 2), (2, 3), (3, 4)}),
    ]:
        found = set(map(tuple, syntactic_graph(arcs, heads >= 0)[0].nonzero().tolist()))
        assert found == loops | links | {(b, a) for a, b in links}


def test_interaction_edges_cross_the_channels_and_can_be_cut():
    nodes = torch.tensor([[[1.0, 0], [0, 1], [1, 0], [-1, 0]]])
    assert interaction_edges(nodes, torch.ones(1, 2, 2), 0)[0, 0].tolist() == [0, 0.5, 1, 0]
    assert interaction_edges(nodes, torch.ones(1, 2, 2), 1)[0, 0].tolist() == [0, 0, 1, 0]


def test_separation_loss_follows_eq_5():
    syntactic, semantic = torch.eye(2)[None], torch.tensor([[[0.2, 0.8], [0.8, 0.2]]])
    p, mask = 1 / (1 + math.exp(-1)), torch.ones(1, 2, dtype=torch.bool)
    for as_printed, q, rows in [(False, 0.2, 1), (True, 1 / (1 + math.exp(0.6)), 2)]:
        divergence = (p - q) * math.log(p / q) + (q - p) * math.log((1 - p) / (1 - q))
        loss = separation_loss(syntactic, semantic, mask, as_printed=as_printed)
        assert loss.item() == pytest.approx(rows * math.log(1 + 1 / divergence), rel=1e-3)


def test_range_max_equals_the_plain_maximum():
    torch.manual_seed(0)
    words = torch.randn(1, 128, 3)
    start, end = torch.randint(0, 128, (2, 1, 300))
    wanted = [
        words[0, a:b].amax(0) if a < b else torch.zeros(3) for a, b in zip(start[0], end[0], strict=True)
    ]
    torch.testing.assert_close(range_max(words, start, end)[0], torch.stack(wanted))


@pytest.mark.parametrize("share", [0.1, 0.5])
def test_dropout_drops_its_share_and_keeps_the_mean(share):
    torch.manual_seed(0)
    dropped = ThriftyDropout(share)(torch.ones(50_001, 4))
    assert (dropped == 0).float().mean(0).tolist() == pytest.approx([share] * 4, abs=0.01)
    assert dropped.mean().item() == pytest.approx(1, abs=0.01)
