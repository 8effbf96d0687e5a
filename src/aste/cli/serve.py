"""`aste serve`"""

from typing import Annotated

from typer import Option

from aste.cli.options import Device, MinScore, Model, Threads
from aste.errors import needs_extra


def serve(
    model: Model = "default",
    host: Annotated[str, Option(help="Any address but loopback needs an API key.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535)] = 8000,
    api_key: Annotated[
        str | None, Option(envvar="ASTE_API_KEY", help="Clients send it as a bearer token.")
    ] = None,
    no_api_key: Annotated[
        bool, Option("--no-api-key", help="Let anyone who can reach the service use it.")
    ] = False,
    max_body_bytes: Annotated[int, Option(min=1)] = 2_000_000,
    max_texts: Annotated[int, Option(min=1, help="In one request.")] = 1000,
    max_queue: Annotated[int, Option(min=1, help="Requests being worked on at once.")] = 128,
    min_score: MinScore = None,
    device: Device = "cpu",
    threads: Threads = None,
) -> None:
    """Serve POST /v1/extract, and a page to try it."""
    from aste.loading import load

    with needs_extra("serve"):
        from aste.server.admission import ServerLimits
        from aste.server.running import check_exposure, run

    check_exposure(host, api_key, waived=no_api_key)
    extractor = load(model, device=device, threads=threads, min_score=min_score)
    run(extractor, host, port, ServerLimits(max_body_bytes, max_texts, max_queue), api_key)
