"""The bodies of requests and answers, and their description in OpenAPI."""

import json
from typing import Any

import msgspec
from fastapi import HTTPException

from aste.schema import Document

_REFUSALS = {
    401: "The API key is missing or wrong.",
    408: "The body came too slowly.",
    413: "The body is too large.",
    422: "The body is not a list of texts, or has too many.",
    503: "The queue is full. Retry-After says when to try again.",
}


class Texts(msgspec.Struct, forbid_unknown_fields=True):
    texts: list[str]


class Documents(msgspec.Struct):
    documents: list[Document]


class Refusal(msgspec.Struct):
    detail: str


def read_texts(body: bytes) -> list[str]:
    try:
        return msgspec.convert(json.loads(body), Texts).texts
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise HTTPException(
            422, f'The body must be JSON such as {{"texts": ["Great pizza."]}}: {error!s:.200}'
        ) from error


def _content(name: str) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": {"$ref": f"#/components/schemas/{name}"}}}}


EXTRACT_OPERATION = {
    "requestBody": {"required": True, **_content("Texts")},
    "responses": {"200": {"description": "One document for each text, in order.", **_content("Documents")}}
    | {str(status): {"description": reason, **_content("Refusal")} for status, reason in _REFUSALS.items()},
}


def schemas(most_texts: int) -> dict[str, Any]:
    _, found = msgspec.json.schema_components(
        [Texts, Documents, Refusal], ref_template="#/components/schemas/{name}"
    )
    found["Texts"]["properties"]["texts"]["maxItems"] = most_texts
    return found
