"""Text cut at the edges of its spans, for a terminal or a page to colour."""

import base64
import hashlib
import html
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from markupsafe import Markup

from aste.schema import Sentiment, Triplet

if TYPE_CHECKING:
    from jinja2 import Environment

TEMPLATES = Path(__file__).with_name("templates")


class Piece(NamedTuple):
    text: str
    aspect: bool
    sentiment: Sentiment | None  # Of the opinion that the piece lies in.


def pieces(text: str, triplets: Iterable[Triplet]) -> list[Piece]:
    """Pieces that join up to `text`. Spans may nest and overlap."""
    aspect_depth: defaultdict[int, int] = defaultdict(int)
    opening: defaultdict[int, list[Triplet]] = defaultdict(list)
    edges = {0, len(text)}
    for triplet in triplets:
        opening[triplet.opinion.start].append(triplet)
        edges |= {triplet.opinion.start, triplet.opinion.end}
        if triplet.aspect:
            aspect_depth[triplet.aspect.start] += 1
            aspect_depth[triplet.aspect.end] -= 1
    found, depth = [], 0
    open_opinions: list[Triplet] = []
    for start, end in pairwise(sorted(edges | aspect_depth.keys())):
        depth += aspect_depth[start]
        open_opinions = [t for t in (*open_opinions, *opening[start]) if t.opinion.end > start]
        found.append(
            Piece(text[start:end], depth > 0, open_opinions[-1].sentiment if open_opinions else None)
        )
    return found


def marked(text: str, triplets: Iterable[Triplet]) -> Markup:
    """The text as escaped HTML, with aspects in <b> and opinions in <mark>."""
    parts = []
    for piece in pieces(text, triplets):
        part = f"<b>{html.escape(piece.text)}</b>" if piece.aspect else html.escape(piece.text)
        parts.append(f'<mark class="{piece.sentiment}">{part}</mark>' if piece.sentiment else part)
    return Markup("".join(parts))


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    loader = FileSystemLoader(TEMPLATES)
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.globals.update(marked=marked, content_policy=content_policy)
    return environment


def render(template: str, **values: object) -> str:
    """One of our HTML templates. Every value is escaped, half emoji included."""
    return _templates().get_template(template).render(values).encode(errors="replace").decode()


def content_policy(*, scripts: Iterable[str] = (), forms: bool = False) -> str:
    """A Content-Security-Policy under which a page loads nothing, and runs only these scripts."""
    hashes = (base64.b64encode(hashlib.sha256(script.encode()).digest()).decode() for script in scripts)
    allowed = " ".join(f"'sha256-{digest}'" for digest in hashes) or "'none'"
    targets = "'self'" if forms else "'none'"
    return f"default-src 'none'; style-src 'unsafe-inline'; script-src {allowed}; form-action {targets}"
