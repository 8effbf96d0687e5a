"""Inference through PyTorch: on a GPU, and for validation during training."""

import torch
from joblib import cpu_count

from aste.contract import Batch, Scores
from aste.errors import SettingsError
from aste.nn.network import D2E2S


def find_device(name: str) -> torch.device:
    """`auto` is CUDA where there is one."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    kind, _, number = name.partition(":")
    if name != "cpu" and not (kind == "cuda" and (not number or number.isdecimal())):
        raise SettingsError(f"Unknown device '{name}'. Use auto, cpu, cuda or cuda:N.")
    if kind == "cuda" and int(number or 0) >= torch.cuda.device_count():
        raise SettingsError(f"PyTorch finds no device '{name}' on this machine. Use cpu.")
    torch.set_num_threads(min(torch.get_num_threads(), cpu_count()))  # Torch ignores a container's limit.
    return torch.device(name)


def autocast(device: torch.device, dtype: torch.dtype) -> torch.autocast:
    return torch.autocast(device.type, dtype, enabled=dtype != torch.float32)


class TorchBackend:
    length_step = 0

    def __init__(self, network: D2E2S, dtype: torch.dtype = torch.float32) -> None:
        self._network = network.eval()
        self._device = next(network.parameters()).device
        self._dtype = dtype

    def score(self, batch: Batch) -> Scores:
        with torch.no_grad(), autocast(self._device, self._dtype):
            outputs = self._network(*(torch.from_numpy(array).to(self._device) for array in batch))
        return Scores(*(output.cpu().numpy() for output in outputs))
