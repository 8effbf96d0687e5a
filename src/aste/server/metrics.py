"""Prometheus metrics. No label holds anything that a client chose."""

import time
from collections.abc import Callable

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send


class Metrics:
    def __init__(self, queue_length: Callable[[], float]) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter("aste_requests", "Answers sent.", ["route", "status"], registry=registry)
        self.seconds = Histogram("aste_request_seconds", "Time to an answer.", ["route"], registry=registry)
        self.texts = Counter("aste_texts", "Texts read.", registry=registry)
        self.triplets = Counter("aste_triplets", "Triplets found.", registry=registry)
        Gauge("aste_queue_requests", "Requests being worked on.", registry=registry).set_function(
            queue_length
        )


class Measuring:
    """Middleware that counts and times every answer."""

    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app, self._metrics = app, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()

        async def measured(message: Message) -> None:
            if message["type"] == "http.response.start":
                route = getattr(scope.get("route"), "path", "other")
                self._metrics.requests.labels(route, message["status"]).inc()
                self._metrics.seconds.labels(route).observe(time.perf_counter() - started)
            await send(message)

        await self._app(scope, receive, measured)
