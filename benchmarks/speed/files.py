"""File to file beside the library, and memory as the file grows.

Usage: python benchmarks/files.py
"""

import csv
from pathlib import Path
from tempfile import TemporaryDirectory

from corpus import amazon_reviews
from measuring import Cost, command, library_rate


def csv_to_excel(rows: list[dict[str, str]]) -> Cost:
    with TemporaryDirectory() as folder:
        with Path(folder, "reviews.csv").open("w", encoding="utf-8", newline="") as text:
            csv.writer(text).writerows([rows[0].keys(), *(row.values() for row in rows)])
        return command("extract", Path(folder, "reviews.csv"), "-o", Path(folder, "out.xlsx"))


rows = amazon_reviews()
cost, library = csv_to_excel(rows[:5000]), library_rate([row["review"] for row in rows[:5000]])
print(
    f"5,000 reviews: {cost}; library {library:.0f} a second: {5000 / cost.seconds / library:.0%}", flush=True
)
openings = [row | {"review": row["review"].partition(" . ")[0][:80]} for row in rows]
for size in (5000, 50_000):
    print(f"{size:,} openings of reviews: {csv_to_excel(openings[:size])}", flush=True)
