"""One step of learning: AdamW under a schedule, mixed precision, and an adversarial pass."""

import re
from collections.abc import Callable

import torch
from torch import Tensor

from aste.backends.torch import autocast
from aste.nn.network import D2E2S
from aste.training.recipe import TrainingSettings

_LAYER_NUMBER = re.compile(r"\.layers?\.(\d+)\.")


def training_dtype(precision: str, device: torch.device) -> torch.dtype:
    """`auto` is 16 bits where the hardware computes in them."""
    if precision != "auto":
        return getattr(torch, precision)
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32


def _layer_of(name: str, outside: int) -> int:
    """The layer of an encoder's weight: -1 for embeddings, and `outside` for the rest."""
    layer = _LAYER_NUMBER.search(name)
    return int(layer[1]) if layer else -1 if "embeddings" in name else outside


class Optimiser:
    def __init__(self, network: D2E2S, settings: TrainingSettings, steps: int) -> None:
        self._settings, self._steps = settings, steps
        self._device = next(network.parameters()).device
        self.dtype = training_dtype(settings.precision, self._device)
        network.requires_grad_(True)  # An earlier stage may have frozen other weights.
        # Frozen word embeddings make a step cheaper, and keep unseen words in line with seen ones.
        self._embeddings = network.encoder.transformer.get_input_embeddings().requires_grad_(False)
        for name, weight in network.encoder.named_parameters():
            if settings.frozen_layers and _layer_of(name, settings.frozen_layers) < settings.frozen_layers:
                weight.requires_grad_(False)
        self.weights = {name: weight for name, weight in network.named_parameters() if weight.requires_grad}
        self._adam = torch.optim.AdamW(self._groups(network), fused=True)
        self._scaler = torch.GradScaler(self._device.type, enabled=self.dtype == torch.float16)

    def _groups(self, network: D2E2S) -> list[dict[str, object]]:
        settings = self._settings
        depth = network.encoder.transformer.config.num_hidden_layers
        groups: dict[tuple[float, float], list[Tensor]] = {}
        for name, weight in self.weights.items():
            rate = settings.head_rate
            if name.startswith("encoder."):
                above = depth - 1 - _layer_of(name, depth - 1)
                rate = settings.encoder_rate * settings.layer_decay**above
            groups.setdefault((rate, settings.weight_decay * (weight.dim() > 1)), []).append(weight)
        return [{"params": w, "peak": rate, "weight_decay": decay} for (rate, decay), w in groups.items()]

    def step(self, number: int, compute_loss: Callable[[], Tensor]) -> None:
        warm_up = max(1.0, self._settings.warm_up * self._steps)
        share = min((number + 1) / warm_up, (self._steps - number) / max(1.0, self._steps - warm_up), 1.0)
        for group in self._adam.param_groups:
            group["lr"] = group["peak"] * share
        if self._settings.adversarial:
            self._backward_adversarially(compute_loss)
        else:
            self._backward(compute_loss)
        self._scaler.unscale_(self._adam)
        torch.nn.utils.clip_grad_norm_(self.weights.values(), 1.0, foreach=True)
        self._scaler.step(self._adam)
        self._scaler.update()
        # Gradients made anew among each batch's activations would fragment the heap.
        self._adam.zero_grad(set_to_none=False)

    def _backward(self, compute_loss: Callable[[], Tensor]) -> None:
        with autocast(self._device, self.dtype):
            loss = compute_loss()
        self._scaler.scale(loss).backward()

    def _backward_adversarially(self, compute_loss: Callable[[], Tensor]) -> None:
        """FGM: a second pass, with each sentence's embeddings pushed the way that hurts most."""
        embedded: list[Tensor] = []  # [B, P, D]
        with self._embeddings.register_forward_hook(lambda _, __, out: embedded.append(out.requires_grad_())):
            self._backward(compute_loss)
        clean, gradient = embedded[0].detach(), embedded[0].grad
        assert gradient is not None
        direction = torch.nn.functional.normalize(gradient.flatten(1), dim=1).view_as(clean)
        push = self._settings.adversarial * clean[:, 1].norm(dim=-1).mean() * direction
        with self._embeddings.register_forward_hook(lambda _, __, out: out + push):
            self._backward(compute_loss)

    def state(self) -> dict[str, Tensor]:
        return {
            f"{index}/{key}": value
            for index, moments in self._adam.state_dict()["state"].items()
            for key, value in moments.items()
        }

    def restore(self, state: dict[str, Tensor]) -> None:
        moments: dict[int, dict[str, Tensor]] = {}
        for name, value in state.items():
            index, key = name.split("/")
            moments.setdefault(int(index), {})[key] = value
        self._adam.load_state_dict(self._adam.state_dict() | {"state": moments})
