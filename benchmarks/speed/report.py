"""A report on saved results for 2,000 and 200,000 reviews: time to build, size, and time to open.

The results of 2,000 real reviews are repeated, with made-up dates and 500 products.
"""

import datetime
import random
import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import corpus
from measuring import command
from msgspec.structs import replace
from playwright.sync_api import sync_playwright

import aste
from aste.formats.jsonl import to_json


def measure() -> None:
    real = list(aste.load().extract_many(corpus.reviews(2000)))
    for size in (2000, 200_000):
        _measure(real, size)


def _measure(real: list[aste.Document], size: int) -> None:
    generator = random.Random(0)
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        saved, report = Path(folder, "saved.jsonl"), Path(folder, "report.html")
        with saved.open("wb") as lines:
            for number in range(size):
                moment = datetime.datetime(2024, 1, 1) + datetime.timedelta(generator.uniform(0, 700))
                meta = {
                    "product": f"P{generator.randrange(500)}",
                    "rating": generator.randint(1, 5),
                    "date": str(moment),
                }
                lines.write(to_json(replace(generator.choice(real), id=str(number), meta=meta)) + b"\n")
        cost = command("report", saved, "-o", report)
        print(f"{size:,} reviews: built in {cost}; file: {report.stat().st_size / 1e6:.1f} MB")
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        started = time.perf_counter()
        page.goto(report.as_uri())
        page.wait_for_selector("#complaints .number")
        print(f"Opened in {time.perf_counter() - started:.2f} s:", page.inner_text(".about p >> nth=1")[:40])
        started = time.perf_counter()
        page.click("#complaints .number")
        page.wait_for_selector("blockquote")
        print(f"First quotes in {time.perf_counter() - started:.2f} s")
