import hashlib
import http.server
import os
import subprocess
import sys
import threading

import pytest
from huggingface_hub import ModelCard
from support import examples_in, run

import aste
from aste.errors import ModelError
from aste.model_folder import BUNDLED

COMMIT = "c0ffee" + "0" * 34


class Hub(http.server.BaseHTTPRequestHandler):
    """Serves the bundled folder as owner/hotels, at the tag v1 only."""

    def do_HEAD(self):
        place, _, name = self.path.rpartition("/")
        known = place in (f"/owner/hotels/resolve/{revision}" for revision in ("v1", COMMIT))
        content = (BUNDLED / name).read_bytes() if known else b""
        self.send_response(200 if known else 404)
        self.send_header(*(("X-Repo-Commit", COMMIT) if known else ("X-Error-Code", "RevisionNotFound")))
        self.send_header("ETag", hashlib.sha256(content).hexdigest())
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        return content

    def do_GET(self):
        self.wfile.write(self.do_HEAD())


@pytest.fixture
def hub(tmp_path):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HOME": str(tmp_path),
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_HUB_OFFLINE": "0",
            "HF_HUB_DISABLE_TELEMETRY": "1",
        }
        server.shutdown()


def test_the_how_to_runs_and_the_model_then_loads_offline(hub):
    printed = subprocess.check_output(
        [sys.executable, "-c", examples_in("hub.md")[0]], env=os.environ | hub, text=True
    )
    assert "pizza" in printed
    assert COMMIT in run("info", "owner/hotels@v1", env=hub | {"HF_HUB_OFFLINE": "1"}).stdout
    assert "no model of that name at revision v2" in run("info", "owner/hotels@v2", env=hub, ok=False).stderr


@pytest.mark.parametrize("path", ["runs/hotls", "./a/b", "/a/b", "hotels", "a/b/c"])
def test_a_mistyped_path_is_reported_as_a_path(tmp_path, monkeypatch, path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "runs").mkdir()
    with pytest.raises(ModelError, match=r"^There is no model folder at \S+$"):
        aste.load(path)


def test_the_card_is_one_that_the_hub_client_reads():
    assert ModelCard.load(BUNDLED / "README.md").data.library_name == "aste"
