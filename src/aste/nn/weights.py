"""The one stored copy of the weights: float32, or int8 with a scale for each row."""

import safetensors.torch
import torch
from torch import Tensor

from aste.errors import ModelError
from aste.model_folder import WEIGHTS, ModelFolder
from aste.nn.encoders import build_transformer
from aste.nn.network import D2E2S

SCALE = ".scale"
_SMALLEST_TO_ROUND = 10_000


def to_stored(state: dict[str, Tensor], *, int8: bool) -> dict[str, Tensor]:
    stored = {}
    for name, weight in state.items():
        weight = weight.detach().cpu().contiguous()
        if int8 and weight.dim() == 2 and weight.numel() >= _SMALLEST_TO_ROUND:
            scale = weight.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
            stored[name], stored[name + SCALE] = (weight / scale).round().to(torch.int8), scale
        else:
            stored[name] = weight.clone()
    return stored


def from_stored(stored: dict[str, Tensor]) -> dict[str, Tensor]:
    return {
        name: weight * stored[name + SCALE] if weight.dtype == torch.int8 else weight
        for name, weight in stored.items()
        if not name.endswith(SCALE)
    }


def load_network(folder: ModelFolder) -> D2E2S:
    network = D2E2S(build_transformer(folder.config.encoder), folder.config.network)
    try:
        network.load_state_dict(from_stored(safetensors.torch.load(folder.read(WEIGHTS))))
    except RuntimeError as error:
        raise ModelError(f"The weights in {folder.path} do not fit its config.json.") from error
    return network
