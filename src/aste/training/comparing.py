"""A continued model beside the one that it started from."""

from collections.abc import Sequence

from aste.loading import open_extractor
from aste.metrics.scoring import Comparison, compare, score
from aste.metrics.uncertainty import paired_test
from aste.model_folder import ModelFolder
from aste.progress import counted
from aste.schema import Example
from aste.training.calibration import enough_to_choose


def predict(folder: ModelFolder, dev: Sequence[Example], *, presplit: bool) -> list[Comparison]:
    return compare(dev, open_extractor(folder).annotate_examples(dev, presplit=presplit))


def before_and_after(before: list[Comparison], after: list[Comparison]) -> str:
    gain, (low, high), _ = paired_test(after, before)
    interval = f"95% interval {low:+.1f} to {high:+.1f}"
    if gain <= 0:
        verdict = "The new model is no better. Keep the old one, or label more sentences."
    elif low <= 0:
        verdict = f"The new model gains {gain:.1f} points, but that could be chance ({interval})."
    else:
        verdict = f"The new model is better by {gain:.1f} points ({interval})."
    chose = ", which also chose the epoch and the threshold" if enough_to_choose(score(after).gold) else ""
    rows = [
        f"{name:<8}{counts.precision:>9.1f}{counts.recall:>8.1f}{counts.f1:>6.1f}"
        for name, counts in (("Before", score(before)), ("After", score(after)))
    ]
    return "\n".join(
        [
            f"On {counted(len(after), 'dev text')}{chose}:",
            "        Precision  Recall    F1",
            *rows,
            verdict,
        ]
    )
