"""Ray on two local nodes beside one process on the same cores."""

import time
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

import corpus
from local_cluster import local_cluster
from measuring import command, library_rate


def measure() -> None:
    rows = corpus.rows(4096)
    library = library_rate([row["review"] for row in rows[:1000]])
    with local_cluster() as address, TemporaryDirectory() as folder:
        import ray

        from aste.integrations.ray import extract_dataset

        started = time.perf_counter()
        results = extract_dataset(ray.data.from_items(rows, override_num_blocks=1), "review")
        blocks = results.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0)
        moments, sizes = zip(*((time.perf_counter() - started, len(block)) for block in blocks), strict=True)
        Path(folder, "in").mkdir()
        Path(folder, "in/reviews.txt").write_text("\n".join(row["review"] for row in rows), encoding="utf-8")
        whole = command("extract", Path(folder, "in"), "--ray", address, "-o", Path(folder, "out")).seconds
    print(
        f"{len(rows)} reviews, start included: dataset {moments[-1]:.0f} s, aste extract --ray {whole:.0f} s"
    )
    done, half = list(accumulate(sizes)), len(sizes) // 2 - 1
    rate = (done[-1] - done[half]) / (moments[-1] - moments[half])
    print(f"Second half: Ray {rate:.0f} reviews a second, one process {library:.0f}: {rate / library:.0%}")
