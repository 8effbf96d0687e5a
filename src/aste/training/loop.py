"""The training loop. A run that is killed and resumed ends with the weights of one that was not."""

import ctypes
import sys
import time
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from random import Random

import torch
from torch import Tensor

from aste.nn.losses import Targets, total_loss
from aste.progress import Progress, say
from aste.schema import Example
from aste.training.calibration import enough_to_choose
from aste.training.checkpoint import History, Tensors, load_checkpoint, save_checkpoint
from aste.training.lessons import Lesson, target_arrays
from aste.training.model import Model
from aste.training.noise import roughened
from aste.training.optimiser import Optimiser
from aste.training.recipe import TrainingSettings
from aste.training.sampling import epoch_batches, epoch_lessons

_SECONDS_BETWEEN_CHECKPOINTS = 180
_STEPS_BETWEEN_TRIMS = 10
_LONG_SENTENCE_VALUES = 37_500  # In one layer's output. With BERT-base, 50 pieces.


class Loop:
    def __init__(
        self, model: Model, lessons: Sequence[Lesson], dev: Sequence[Example], settings: TrainingSettings
    ) -> None:
        self._model, self._lessons, self._dev, self._settings = model, lessons, dev, settings
        self._featurizer = model.featurizer()
        self._epoch_steps = -(-len(epoch_lessons(lessons, settings.repeats, 0)) // settings.batch_size)
        self._steps = self._epoch_steps * settings.epochs
        self._optimiser = Optimiser(model.network, settings, self._steps)
        self._weights: Tensors = dict(self._optimiser.weights)
        self._average = _copy(self._weights) if settings.averaging else {}
        self._best: Tensors = {}

    def run(self, checkpoint: Path, fingerprint: str) -> History:
        """Train, and keep the weights of the best epoch, or of the last if dev is too small to tell."""
        settings = self._settings
        history = self._resume(checkpoint, fingerprint) if checkpoint.exists() else History(fingerprint)
        saved_at = time.monotonic()
        with Progress("Training", self._steps, history.step, "steps") as progress:
            for epoch in range(history.step // self._epoch_steps, settings.epochs):
                batches = epoch_batches(self._epoch(epoch), settings.batch_size, settings.seed, epoch)
                self._model.network.train()
                for batch in batches[history.step % self._epoch_steps :]:
                    self._step(batch, history)
                    progress.update(history.step)
                    epoch_over = history.step % self._epoch_steps == 0
                    if epoch_over:
                        self._validate(history)
                    if epoch_over or time.monotonic() - saved_at > _SECONDS_BETWEEN_CHECKPOINTS:
                        save_checkpoint(checkpoint, history, self._parts())
                        saved_at = time.monotonic()
        _assign(self._weights, self._best)
        return history

    def _epoch(self, epoch: int) -> list[Lesson]:
        settings = self._settings
        random = Random(f"{settings.seed} {epoch}")
        return [
            roughened(lesson, self._featurizer, random) if random.random() < settings.noise else lesson
            for lesson in epoch_lessons(self._lessons, settings.repeats, epoch)
        ]

    def _step(self, batch: list[Lesson], history: History) -> None:
        torch.manual_seed(self._settings.seed * 1_000_003 + history.step)  # So no generator need be saved.
        encoder = self._model.network.encoder
        values = max(lesson.window.piece_count for lesson in batch) * encoder.width
        large = values > _LONG_SENTENCE_VALUES and encoder.transformer.supports_gradient_checkpointing
        with encoder.recomputing() if large else nullcontext():
            self._optimiser.step(history.step, partial(self._loss, batch))
        history.step += 1
        if history.step % _STEPS_BETWEEN_TRIMS == 0:
            _trim_heap()
        # The average spans a share of the steps so far, so it never clings to the untrained start.
        with torch.no_grad():
            for name, average in self._average.items():
                average.lerp_(self._weights[name], 1 / (1 + self._settings.averaging * history.step))

    def _loss(self, lessons: list[Lesson]) -> Tensor:
        network, settings = self._model.network, self._settings
        device = next(network.parameters()).device
        batch = self._featurizer.collate([lesson.window for lesson in lessons])
        arrays = target_arrays(lessons, self._model.config.network.max_span_words)
        targets = Targets(*(torch.from_numpy(array).to(device) for array in arrays))
        pieces, piece_mask, piece_words, heads = [torch.from_numpy(array).to(device) for array in batch]
        reading = network.read(pieces, piece_mask, piece_words, heads, gold=targets.spans > 0)
        return total_loss(
            reading, targets, settings.separation_weight, separation_as_printed=settings.separation_as_printed
        )

    def _validate(self, history: History) -> None:
        self._swap_with_average()
        _, counts = self._model.validate(
            self._dev, presplit=self._settings.presplit, dtype=self._optimiser.dtype
        )
        history.dev_f1.append(round(counts.f1, 2))
        history.keeps_last = not enough_to_choose(counts.gold)
        if history.best_epoch == len(history.dev_f1):
            self._best.clear()  # Before the copy, so that there are never two.
            self._best = _copy(self._weights)
        self._swap_with_average()
        say(f"Epoch {len(history.dev_f1)} of {self._settings.epochs}: dev F1 {counts.f1:.2f}")

    def _swap_with_average(self) -> None:
        for name, average in self._average.items():
            self._weights[name].data, average.data = average.data, self._weights[name].data

    def _parts(self) -> dict[str, Tensors]:
        return {
            "weights": self._weights,
            "average": self._average,
            "best": self._best,
            "adam": self._optimiser.state(),
        }

    def _resume(self, checkpoint: Path, fingerprint: str) -> History:
        history, parts = load_checkpoint(checkpoint, fingerprint)
        _assign(self._weights, parts["weights"])
        _assign(self._average, parts.get("average", {}))
        self._best = parts.get("best", {})
        self._optimiser.restore(parts["adam"])
        say(f"Resuming at step {history.step} of {self._steps}.")
        return history


def _trim_heap() -> None:
    """With a new shape in every batch, glibc would hold on to gigabytes of freed memory."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def _copy(weights: Tensors) -> Tensors:
    return {name: weight.detach().clone() for name, weight in weights.items()}


def _assign(weights: Tensors, values: Tensors) -> None:
    with torch.no_grad():
        for name, weight in weights.items():
            weight.copy_(values[name])
