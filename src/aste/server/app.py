"""The routes."""

import asyncio
import hmac
import logging
import traceback
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from urllib.parse import parse_qsl

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import HTMLResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from aste.extractor import Extractor
from aste.formats.jsonl import to_json
from aste.highlighting import render
from aste.schema import Document
from aste.server.admission import Admission, ServerLimits
from aste.server.metrics import Measuring, Metrics
from aste.server.protocol import EXTRACT_OPERATION, Documents, read_texts, schemas
from aste.server.scheduler import Scheduler


class _Service:
    def __init__(self, extractor: Extractor, limits: ServerLimits, api_key: str | None) -> None:
        self._limits, self._api_key = limits, api_key
        self._scheduler, self._admission = Scheduler(extractor), Admission(limits)
        self.measures = Metrics(lambda: self._admission.requests)

    @asynccontextmanager
    async def running(self, _: FastAPI) -> AsyncIterator[None]:
        self._scheduler.open()
        yield
        await asyncio.to_thread(self._scheduler.close)

    async def extract(self, request: Request) -> Response:
        """Find the triplets of each text. Offsets are code points, end exclusive."""
        self._check_key(_bearer(request))
        async with self._admission.body_of(request) as body:
            documents = await self._documents(read_texts(body), request)
        return Response(to_json(Documents(documents)), media_type="application/json")

    async def health(self) -> dict[str, str]:
        """Answers once the model is loaded."""
        return {"status": "ok"}

    async def metrics(self, request: Request) -> Response:
        self._check_key(_bearer(request))
        return Response(generate_latest(self.measures.registry), media_type=CONTENT_TYPE_LATEST)

    async def page(self, request: Request) -> Response:
        form: dict[str, str] = {}
        documents, problem, status, headers = [], None, 200, {"Cache-Control": "no-store"}
        try:
            if request.method == "POST":
                async with self._admission.body_of(request) as body:
                    form = dict(parse_qsl(body.decode(errors="replace")))
                    self._check_key(form.get("key", ""))
                    lines = form.get("reviews", "").splitlines()
                    documents = await self._documents([line for line in lines if line.strip()], request)
        except HTTPException as refusal:
            problem, status = refusal.detail, refusal.status_code
            headers |= refusal.headers or {}
        page = render(
            "serve.html",
            title="aste",
            form=form,
            documents=documents,
            problem=problem,
            keyed=bool(self._api_key),
        )
        return HTMLResponse(page, status, headers)

    def _check_key(self, given: str) -> None:
        if self._api_key and not hmac.compare_digest(given.encode(), self._api_key.encode()):
            raise HTTPException(401, "The API key is missing or wrong.", {"WWW-Authenticate": "Bearer"})

    async def _documents(self, texts: list[str], request: Request) -> list[Document]:
        if len(texts) > self._limits.texts:
            raise HTTPException(
                422, f"A request may have at most {self._limits.texts:,} texts, not {len(texts):,}."
            )
        answer = asyncio.wrap_future(self._scheduler.submit(texts))
        while not (await asyncio.wait([answer], timeout=0.5))[0]:
            if await request.is_disconnected():
                answer.cancel()
                raise HTTPException(408, "The client left before the answer.")
        if error := answer.exception():
            # An error's message may quote a review, so only its kind and place are logged.
            place = "".join(traceback.format_tb(error.__traceback__))
            logging.getLogger("uvicorn.error").error(
                "Extraction failed with %s\n%s", type(error).__name__, place
            )
            raise HTTPException(500, "Extraction failed.")
        documents = answer.result()
        self.measures.texts.inc(len(documents))
        self.measures.triplets.inc(sum(len(document.triplets) for document in documents))
        return documents


def _bearer(request: Request) -> str:
    scheme, _, key = request.headers.get("authorization", "").partition(" ")
    return key.strip() if scheme.lower() == "bearer" else ""


def create_app(extractor: Extractor, limits: ServerLimits, api_key: str | None = None) -> FastAPI:
    service = _Service(extractor, limits, api_key)
    # FastAPI's own documentation pages load scripts from elsewhere.
    app = FastAPI(
        title="aste", version=version("aste"), lifespan=service.running, docs_url=None, redoc_url=None
    )
    app.add_middleware(Measuring, metrics=service.measures)
    security: dict[str, object] = {"security": [{"key": []}]} if api_key else {}
    app.post("/v1/extract", openapi_extra=EXTRACT_OPERATION | security, response_class=Response)(
        service.extract
    )
    app.get("/health")(service.health)
    app.get("/metrics", include_in_schema=False)(service.metrics)
    app.api_route("/", methods=["GET", "POST"], include_in_schema=False)(service.page)
    app.openapi()["components"] = {
        "schemas": schemas(limits.texts),
        "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}},
    }
    return app
