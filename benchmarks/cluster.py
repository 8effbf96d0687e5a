"""Ray on two local nodes beside one process on the same cores.

Usage: python benchmarks/cluster.py
"""

import time

from corpus import amazon_reviews
from local_cluster import local_cluster
from measuring import library_rate

BLOCK, BLOCKS = 256, 16

rows = amazon_reviews()[: BLOCK * BLOCKS]
library = library_rate([row["review"] for row in rows[:1500]])
with local_cluster():
    import ray

    from aste.integrations.ray import extract_dataset

    started = time.perf_counter()
    results = extract_dataset(ray.data.from_items(rows, override_num_blocks=BLOCKS), "review")
    arrivals = [
        time.perf_counter()
        for _ in results.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0)
    ]
# Once started: from when each of the two actors has finished a block.
rate = (len(arrivals) - 2) / len(arrivals) * len(rows) / (arrivals[-1] - arrivals[1])
print(
    f"First result after {arrivals[0] - started:.0f} s; {len(arrivals)} blocks in {arrivals[-1] - started:.0f} s"
)
print(f"Ray {rate:.0f} reviews a second, one process {library:.0f}: {rate / library:.0%}")
