"""The command line, start included: extraction in each format, labelling and evaluation."""

import csv
import json
from pathlib import Path
from tempfile import TemporaryDirectory

import corpus
import polars
from measuring import command, library_rate

SMALL, USUAL = 10, 1000


def _write(rows: list[dict[str, str]], path: Path) -> Path:
    if path.suffix == ".csv":
        with path.open("w", encoding="utf-8", newline="") as text:
            csv.writer(text).writerows([rows[0].keys(), *(row.values() for row in rows)])
    elif path.suffix == ".json":
        path.write_text(json.dumps(rows), encoding="utf-8")
    elif path.suffix == ".txt":
        path.write_text("\n".join(row["review"] for row in rows), encoding="utf-8")
    else:
        frame = polars.DataFrame(rows)
        {".xlsx": frame.write_excel, ".parquet": frame.write_parquet, ".jsonl": frame.write_ndjson}[
            path.suffix
        ](path)
    return path


def measure_start() -> None:
    for arguments in (["extract", "--text", "The pizza was great but the service was slow."], ["--help"]):
        print(f"aste {arguments[0]}, median of 5:", sorted(command(*arguments) for _ in range(5))[2])


def measure_formats() -> None:
    library = library_rate(corpus.reviews(USUAL))
    print(f"The library: {library:.0f} reviews a second")
    pairs = {kind: kind for kind in ("csv", "xlsx", "parquet", "jsonl")} | {"json": "tsv", "txt": "jsonl"}
    with TemporaryDirectory() as folder:
        for source, target in pairs.items():
            for size in (SMALL, USUAL, 10 * USUAL)[: 3 if source == "xlsx" else 2]:
                path = _write(corpus.rows(size), Path(folder, f"{size}.{source}"))
                cost = command("extract", path, "-o", Path(folder, f"out.{target}"))
                share = size / cost.seconds / library
                print(f"{source} to {target}, {size:,} reviews: {cost}, {share:.0%} of the library")


def measure_others() -> None:
    with TemporaryDirectory() as folder:
        for size in (100, 20_000):
            path = _write(corpus.rows(size), Path(folder, f"{size}.csv"))
            print(f"label, {size:,} reviews:", command("label", path, "-o", Path(folder, f"{size}.xlsx")))
        for gold in ("15res:dev", "memd:dev"):
            print(f"evaluate {gold}:", command("evaluate", gold))
