import contextlib
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import msgspec
import pytest
from playwright.sync_api import expect
from support import ASTE, REVIEWS, assert_same, examples_in

import aste
from aste.errors import SettingsError
from aste.server.running import check_exposure

TEXTS = [review.text for review in aste.read(REVIEWS)]
LONG = {"texts": [" ".join(TEXTS * 12)]}


@contextlib.contextmanager
def serving(*options):
    with subprocess.Popen(
        [*ASTE, "serve", "--port", "0", *options], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        try:
            address = next(
                filter(None, (re.search(r"http://127\.0\.0\.1:\d+", line) for line in process.stdout))
            )[0]
            with httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
                yield client, process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def client():
    with serving() as (opened, _):
        yield opened


def wait_for_queue(client, length):
    for _ in range(1000):
        if f"aste_queue_requests {length}.0" in client.get("/metrics").text:
            return
        time.sleep(0.01)
    pytest.fail(f"The queue never held {length}.")


def test_concurrent_requests_get_the_librarys_results(client, extractor):
    def ask(texts):
        return msgspec.convert(
            client.post("/v1/extract", json={"texts": texts}).json()["documents"], list[aste.Document]
        )

    with ThreadPoolExecutor(16) as pool:
        answers = list(pool.map(ask, [[text, ""] for text in TEXTS]))
    assert_same([first for first, _ in answers], extractor.extract_many(TEXTS))
    assert {(first.id, second.id) for first, second in answers} == {("1", "2")}
    assert ask([]) == []
    assert (
        client.post("/v1/extract", content=rb'{"texts": ["\ud83d"]}').json()["documents"][0]["text"]
        == "\ud83d"
    )
    assert 'aste_requests_total{route="/v1/extract",status="200"}' in client.get("/metrics").text


def test_a_long_request_does_not_starve_short_ones(client):
    with ThreadPoolExecutor(3) as pool:
        long = [pool.submit(client.post, "/v1/extract", json=LONG) for _ in range(3)]
        wait_for_queue(client, 3)
        assert client.post("/v1/extract", json={"texts": TEXTS[:1]}).status_code == 200
        assert not any(request.done() for request in long)


@pytest.mark.parametrize(
    ("body", "status"),
    [(b"x" * 2_000_001, 413), (iter([b"x" * 1_000_001] * 2), 413), (b"{", 422),
     (b"\xff", 422), (b"[" * 100_000, 422),
     (b'{"texts": [1]}', 422), (rb'{"\ud83d": 1}', 422), (b'{"texts": [' + b'"",' * 1000 + b'""]}', 422)],
    ids=range(8),
)  # fmt: skip
def test_limits_and_bad_bodies(client, body, status):
    answer = client.post("/v1/extract", content=body)
    assert (answer.status_code, list(answer.json())) == (status, ["detail"])


def test_schemathesis_finds_no_server_error(client, tmp_path):
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    command = [
        "run",
        f"{client.base_url}/openapi.json",
        "--checks",
        checks,
        "--max-examples",
        "40",
        "--seed",
        "1",
    ]
    done = subprocess.run(
        [sys.executable, "-m", "schemathesis.cli", *command], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Tested: 2" in done.stdout


def test_the_page(client, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(str(client.base_url))
    page.fill(
        "#reviews", "The pizza was great.\n</textarea><script>alert(1)</script> The service was slow. 🍕"
    )
    page.click("button")
    expect(page.locator(".review b")).to_have_text(["pizza", "service"])
    expect(page.locator(".review mark.negative")).to_have_text("slow")
    assert all(url.startswith(str(client.base_url)) for url in requests)


def test_the_how_to_runs(client, capsys):
    exec(examples_in("server.md")[0].replace("http://127.0.0.1:8000", str(client.base_url)), {})
    assert "pizza Great positive" in capsys.readouterr().out


@pytest.mark.skipif(sys.platform == "win32", reason="uses SIGTERM")
def test_a_full_queue_refuses_and_sigterm_drains_and_no_text_is_logged():
    with serving("--max-queue", "1") as (client, process), ThreadPoolExecutor() as pool:
        client.post("/v1/extract?pizza", content="pizza")
        long = pool.submit(client.post, "/v1/extract", json=LONG)
        wait_for_queue(client, 1)
        refused = client.post("/v1/extract", json={"texts": ["a"]})
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
        process.send_signal(signal.SIGTERM)
        assert len(long.result().json()["documents"][0]["triplets"]) > 1000
        assert "pizza" not in process.communicate(timeout=30)[0]


def test_a_key_guards_everything_that_costs_or_tells():
    with serving("--api-key", "secret") as (client, _):
        for key, status in [("", 401), ("Bearer wrong", 401), (b"Bearer \xe9", 401), ("Bearer secret", 200)]:
            assert (
                client.post("/v1/extract", json={"texts": []}, headers={"Authorization": key}).status_code
                == status
            )
            assert client.get("/metrics", headers={"Authorization": key}).status_code == status
        assert client.post("/", data={"reviews": "a"}).status_code == 401
        assert client.post("/", data={"reviews": "a", "key": "secret"}).status_code == 200
        assert client.get("/health").json() == {"status": "ok"}


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "example.com"])
def test_other_addresses_need_a_key_or_a_waiver(host):
    with pytest.raises(SettingsError, match="ASTE_API_KEY"):
        check_exposure(host, "", waived=False)
    check_exposure(host, "key", waived=False)
    check_exposure(host, None, waived=True)
