"""The HTTP service beside the library, alone, and under ten times its capacity. Clients share its cores."""

import asyncio
import json
import re
import subprocess
import time
from collections.abc import Iterator
from statistics import median

import corpus
import psutil
from measuring import ASTE, library_rate

OVERLOAD_SECONDS = 5
Answer = tuple[int, float]


async def client(port: int, texts: Iterator[str], pause: float = 0) -> list[Answer]:
    """One kept-alive connection. It speaks HTTP itself, to leave the cores to the service."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    answers = []
    for text in texts:
        body, started = json.dumps({"texts": [text]}).encode(), time.perf_counter()
        writer.write(
            b"POST /v1/extract HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%b"
            % (len(body), body)
        )
        head = await reader.readuntil(b"\r\n\r\n")
        await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        answers.append((int(head.split()[1]), time.perf_counter() - started))
        await asyncio.sleep(max(0, pause - answers[-1][1]))
    writer.close()
    return answers


async def crowd(port: int, texts: list[str], clients: int, pause: float = 0) -> tuple[list[Answer], float]:
    async def staggered(number: int) -> list[Answer]:
        await asyncio.sleep(pause * number / clients)
        return await client(port, shared, pause)

    shared, started = iter(texts), time.perf_counter()
    answers = [answer for own in await asyncio.gather(*map(staggered, range(clients))) for answer in own]
    return answers, len(answers) / (time.perf_counter() - started)


def milliseconds(answers: list[Answer], status: int) -> str:
    waits = [wait for own, wait in answers if own == status]
    return f"{len(waits)} answered {status}, in {median(waits) * 1000:.1f} ms at the median"


def measure() -> None:
    reviews, sentences = corpus.reviews(20_000), corpus.sentences(200)
    library = library_rate(reviews[:1000])
    with subprocess.Popen([*ASTE, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
        try:
            port = int(
                next(filter(None, (re.search(r"127\.0\.0\.1:(\d+)", line) for line in server.stderr)))[1]
            )
            memory = psutil.Process(server.pid).memory_info
            print("One sentence alone:", milliseconds(asyncio.run(crowd(port, sentences, 1))[0], 200))
            answers, capacity = asyncio.run(crowd(port, reviews[:1000], 16))
            print(f"16 clients: {capacity:.0f} reviews a second, of {library:.0f}: {capacity / library:.0%}")
            print(f"  {milliseconds(answers, 200)}; {memory().rss / 1e6:.0f} MB")
            flood = reviews[: int(10 * capacity * OVERLOAD_SECONDS)]
            answers, offered = asyncio.run(crowd(port, flood, 800, pause=800 / (12.5 * capacity)))
            print(f"Offered {offered:.0f} a second; statuses {sorted({status for status, _ in answers})}")
            print(
                f"  {milliseconds(answers, 503)}; {milliseconds(answers, 200)}; {memory().rss / 1e6:.0f} MB"
            )
            print("Straight afterwards:", milliseconds(asyncio.run(crowd(port, sentences, 1))[0], 200))
        finally:
            server.terminate()
