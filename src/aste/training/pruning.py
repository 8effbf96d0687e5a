"""Narrowing the encoder's feed-forward blocks, which take most of the time of inference."""

from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor, nn

from aste.contract import Batch
from aste.errors import SettingsError
from aste.nn.encoders import WordEncoder

_RIDGE = 1e-3


@torch.no_grad()
def narrow_feed_forward(encoder: WordEncoder, width: int, samples: Sequence[Batch]) -> None:
    """Keep `width` neurons of each block, and refit its output on `samples` to make up for the others."""
    transformer = encoder.transformer.eval()
    if width >= getattr(transformer.config, "intermediate_size", width + 1):
        return
    blocks = [module for module in transformer.modules() if hasattr(module, "intermediate")]
    if not blocks:
        raise SettingsError("feed_forward_width works for BERT, RoBERTa and DeBERTa encoders only.")
    for block, moments in zip(blocks, _moments(encoder, blocks, samples), strict=True):
        widening, narrowing = _linears(block)
        weights = torch.cat([narrowing.weight, narrowing.bias[:, None]], 1).double()  # [D, N + 1]
        kept, refitted = _keep_and_refit(weights, moments, width)
        _refill(widening, widening.weight[kept], widening.bias[kept])
        _refill(narrowing, refitted[:, :-1], refitted[:, -1])
    transformer.config.intermediate_size = width


def _linears(block: nn.Module) -> tuple[nn.Linear, nn.Linear]:
    widening, narrowing = (block.get_submodule(f"{part}.dense") for part in ("intermediate", "output"))
    assert isinstance(widening, nn.Linear) and isinstance(narrowing, nn.Linear)
    return widening, narrowing


def _moments(encoder: WordEncoder, blocks: list[nn.Module], samples: Sequence[Batch]) -> list[Tensor]:
    """For each block, the summed products [N + 1, N + 1] of its N neurons and a constant."""
    device = encoder.transformer.device
    moments = [torch.zeros((), dtype=torch.float64, device=device) for _ in blocks]

    def record(place: int, _: nn.Module, inputs: tuple[Tensor]) -> None:
        neurons = nn.functional.pad(inputs[0][mask > 0], (0, 1), value=1)
        moments[place] = moments[place] + (neurons.T @ neurons).double()

    hooks = [_linears(b)[1].register_forward_pre_hook(partial(record, n)) for n, b in enumerate(blocks)]
    for batch in samples:
        mask = torch.from_numpy(batch.piece_mask).to(device)
        encoder.transformer(input_ids=torch.from_numpy(batch.pieces).to(device), attention_mask=mask)
    for hook in hooks:
        hook.remove()
    return moments


def _keep_and_refit(weights: Tensor, moments: Tensor, width: int) -> tuple[Tensor, Tensor]:
    """Drop, one at a time, the neuron that least squares can best do without (Hassibi and Stork 1993)."""
    count = len(moments) - 1
    ridge = _RIDGE * moments.diag().mean() * torch.eye(count + 1, device=moments.device)
    inverse, refitted = (moments + ridge).inverse(), weights.clone()
    kept = torch.ones(count + 1, dtype=torch.bool, device=moments.device)
    for _ in range(count - width):
        harm = (refitted.square().sum(0) / inverse.diag()).masked_fill(~kept, torch.inf)
        dropped = int(harm[:-1].argmin())  # The last is the constant, which carries the bias.
        shares = inverse[dropped] / inverse[dropped, dropped]  # [N + 1]
        for matrix in (refitted, inverse):
            matrix.addr_(matrix[:, dropped].clone(), shares, alpha=-1)
        kept[dropped] = False
    return kept[:-1], refitted[:, kept]


def _refill(linear: nn.Linear, weight: Tensor, bias: Tensor) -> None:
    linear.weight = nn.Parameter(weight.float().contiguous())
    linear.bias = nn.Parameter(bias.float().contiguous())
    linear.out_features, linear.in_features = weight.shape
