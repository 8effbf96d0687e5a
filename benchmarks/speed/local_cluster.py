"""A real Ray cluster on loopback: two nodes with one CPU each."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

# With clusters "disabled", Ray takes loopback for the machine's address and looks up no other.
os.environ.update(RAY_USAGE_STATS_ENABLED="0", RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0")


@contextmanager
def local_cluster() -> Iterator[str]:
    import ray
    from ray.cluster_utils import Cluster

    # The cluster gets a home of its own, where clients find its token too.
    with TemporaryDirectory() as home, patch.dict(os.environ, HOME=home):
        # Without this file, a head node asks cloud metadata addresses where it runs, even with
        # usage statistics off.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        cluster = Cluster()
        try:
            for _ in range(2):
                cluster.add_node(
                    num_cpus=1,
                    node_ip_address="127.0.0.1",
                    object_store_memory=300_000_000,
                    include_dashboard=False,
                )
            ray.init(cluster.address, _node_ip_address="127.0.0.1")
            yield cluster.address
        finally:
            ray.shutdown()
            cluster.shutdown()
