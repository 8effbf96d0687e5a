"""The service's limits, and refusing a request before it costs anything."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from fastapi import HTTPException, Request
from starlette.requests import ClientDisconnect

_SMALL_BYTES = 4096
_QUEUED_BODIES = 2
_UPLOAD_SECONDS = 30


@dataclass(frozen=True)
class ServerLimits:
    body_bytes: int
    texts: int
    queue: int


class Admission:
    """Used from the event loop only, so it needs no lock."""

    def __init__(self, limits: ServerLimits) -> None:
        self._limits = limits
        self.requests = self._large_bytes = 0

    @asynccontextmanager
    async def body_of(self, request: Request) -> AsyncIterator[bytes]:
        """Holds a place in the queue until the block ends."""
        limit = self._limits.body_bytes
        too_large = HTTPException(
            413, f"The body may have at most {limit:,} bytes. Send fewer texts at once."
        )
        size = int(request.headers.get("content-length", limit))
        if size > limit:
            raise too_large
        # Large bodies have an allowance of their own, so that they cannot shut out small ones.
        large = size * (size > _SMALL_BYTES)
        if self.requests >= self._limits.queue or self._large_bytes + large > _QUEUED_BODIES * limit:
            raise HTTPException(503, "The queue is full. Try again shortly.", {"Retry-After": "1"})
        self.requests += 1
        self._large_bytes += large
        try:
            body = bytearray()
            try:
                async with asyncio.timeout(_UPLOAD_SECONDS):
                    async for chunk in request.stream():
                        body += chunk
                        if len(body) > limit:
                            raise too_large
            except (TimeoutError, ClientDisconnect) as error:
                raise HTTPException(
                    408, f"The body did not arrive within {_UPLOAD_SECONDS} seconds."
                ) from error
            if len(body) < large:  # It came without a length.
                self._large_bytes -= large - len(body)
                large = len(body)
            yield bytes(body)
        finally:
            self.requests -= 1
            self._large_bytes -= large
