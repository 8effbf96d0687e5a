"""Timing and memory, for the benchmarks."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from statistics import median
from typing import NamedTuple

import aste

ASTE = [sys.executable, "-m", "aste"]
# A child's peak starts at its parent's size, so a small parent runs the command.
_PEAK = """import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6)"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def program(*arguments: object) -> Cost:
    """Wall time and peak memory of a program, on Linux."""
    return Cost(
        *map(float, subprocess.check_output([sys.executable, "-c", _PEAK, *map(str, arguments)]).split())
    )


def command(*arguments: object) -> Cost:
    return program(*ASTE, *arguments)


def median_wait(call: Callable[[str], object], texts: Sequence[str]) -> float:
    return median(seconds_to_exhaust(map(call, [text])) for text in texts)


def seconds_to_exhaust(items: Iterable[object]) -> float:
    started = time.perf_counter()
    for _ in items:
        pass
    return time.perf_counter() - started


def library_rate(texts: Sequence[str], model: str = "default") -> float:
    """Texts a second, through a fresh extractor."""
    return len(texts) / seconds_to_exhaust(aste.load(model).extract_many(texts))
