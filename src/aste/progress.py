"""Progress on standard error: a live bar on a terminal, a line now and then in a log."""

import sys
import time
from datetime import timedelta
from typing import Self

_SECONDS_BETWEEN_LINES = 30


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class Progress:
    def __init__(self, title: str, total: int | None, done: int, unit: str) -> None:
        from rich import progress
        from rich.console import Console

        self._title, self._total, self._done_before, self._unit = title, total, done, unit
        self._started = self._said_at = time.monotonic()
        self._bar = progress.Progress(
            title,
            progress.BarColumn(),
            progress.TextColumn(f"{{task.completed:,}} {unit}"),
            progress.TimeRemainingColumn(),
            "left" if total else "",
            console=Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True),
            transient=True,
            redirect_stdout=False,
            speed_estimate_period=120,
        )
        self._task = self._bar.add_task(title, total=total, completed=done)
        self._live = sys.stderr.isatty()

    def __enter__(self) -> Self:
        if self._live:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._bar.stop()

    def update(self, done: int) -> None:
        if self._live:
            self._bar.update(self._task, completed=done)
        elif (now := time.monotonic()) - self._said_at > _SECONDS_BETWEEN_LINES:
            self._said_at = now
            line = f"{self._title}: {done:,} {self._unit}"
            if self._total and done > self._done_before:
                left = (now - self._started) / (done - self._done_before) * max(self._total - done, 0)
                line += f" of {self._total:,}, {timedelta(seconds=round(left))} left"
            say(line)
