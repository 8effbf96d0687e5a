"""The state of an unfinished run, as one safetensors file."""

from pathlib import Path

import msgspec
import safetensors
import safetensors.torch
from torch import Tensor

from aste.errors import SettingsError
from aste.storage import replacing

Tensors = dict[str, Tensor]


class History(msgspec.Struct):
    fingerprint: str  # Of the settings and the data.
    step: int = 0
    dev_f1: list[float] = []  # After each epoch.
    keeps_last: bool = False

    @property
    def best_epoch(self) -> int:
        """The last of the best, counted from 1."""
        return len(self.dev_f1) - (0 if self.keeps_last else self.dev_f1[::-1].index(max(self.dev_f1)))


def save_checkpoint(path: Path, history: History, parts: dict[str, Tensors]) -> None:
    tensors = {
        f"{part}:{name}": t.detach().cpu() for part, named in parts.items() for name, t in named.items()
    }
    with replacing(path) as partial:
        safetensors.torch.save_file(tensors, partial, {"history": msgspec.json.encode(history).decode()})


def load_checkpoint(path: Path, fingerprint: str) -> tuple[History, dict[str, Tensors]]:
    parts: dict[str, Tensors] = {}
    try:
        with safetensors.safe_open(path, "pt") as saved:
            history = msgspec.json.decode(saved.metadata()["history"], type=History)
            for key in saved.keys():  # noqa: SIM118
                part, name = key.split(":")
                parts.setdefault(part, {})[name] = saved.get_tensor(key).clone()
    except safetensors.SafetensorError as error:
        raise SettingsError(f"The checkpoint {path} is damaged. Delete it to start again.") from error
    if history.fingerprint != fingerprint:
        raise SettingsError(
            f"{path} is from an unfinished run with other settings or data. "
            "Repeat that command to finish it, or delete the file to start anew."
        )
    return history, parts
