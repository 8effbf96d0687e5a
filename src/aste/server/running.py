"""Starting the service safely."""

from ipaddress import ip_address

import uvicorn

from aste.errors import ModelError, SettingsError
from aste.extractor import Extractor
from aste.server.admission import ServerLimits
from aste.server.app import create_app

_DRAIN_SECONDS = 120


def check_exposure(host: str, api_key: str | None, *, waived: bool) -> None:
    try:
        loopback = ip_address(host).is_loopback
    except ValueError:
        loopback = host.lower() == "localhost"
    if not (loopback or api_key or waived):
        raise SettingsError(
            f"Other machines could reach '{host}', so the service needs a key. "
            "Set ASTE_API_KEY, or add --no-api-key to let anyone use it."
        )
    if api_key and not (api_key.isascii() and api_key.isprintable() and api_key == api_key.strip()):
        raise SettingsError(
            "The API key must be printable ASCII with no space at either end, to fit in a header."
        )


def run(extractor: Extractor, host: str, port: int, limits: ServerLimits, api_key: str | None) -> None:
    if extractor.config.network.syntax == "given":
        raise ModelError("This model was trained on given parses, so it cannot serve raw text.")
    # No access log: a client may put a review in the address.
    app = create_app(extractor, limits, api_key)
    uvicorn.run(
        app, host=host, port=port, access_log=False, ws="none", timeout_graceful_shutdown=_DRAIN_SECONDS
    )
