"""File to file beside the library, and memory as the file grows.

Usage: python benchmarks/files.py [REVIEWS ...]
"""

import csv
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from corpus import amazon_reviews
from measuring import command, library_rate

sizes = list(map(int, sys.argv[1:])) or [5000, 50_000]
with TemporaryDirectory() as folder:
    for size in sizes:
        rows, source = amazon_reviews()[:size], Path(folder, "reviews.csv")
        with source.open("w", encoding="utf-8", newline="") as text:
            csv.writer(text).writerows([rows[0].keys(), *(row.values() for row in rows)])
        cost = command("extract", source, "-o", Path(folder, "out.xlsx"))
        print(f"{size} reviews, CSV to Excel: {cost}, {size / cost.seconds:.1f} a second", flush=True)
        if size == sizes[0]:
            print(
                f"The library on the same reviews: {library_rate([row['review'] for row in rows]):.1f} a second"
            )
