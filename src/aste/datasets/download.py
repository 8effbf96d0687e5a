"""Pinned public files: downloaded or copied from a mirror, checked, and cached."""

import os
import shutil
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import pooch

from aste.errors import DataError

_GITHUB = "https://raw.githubusercontent.com"


@cache
def _pins() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("files.toml").read_text(encoding="utf-8"))


def fetch(repository: str, path: str) -> Path:
    pin = _pins()[repository]
    place = f"{repository}/{pin['commit']}/{path}"
    cached = Path(os.environ.get("ASTE_CACHE") or pooch.os_cache("aste")) / place
    source = f"{(os.environ.get('ASTE_DATA_MIRROR') or _GITHUB).rstrip('/')}/{place}"
    remote = source.startswith(("http://", "https://"))
    pooch.get_logger().setLevel("WARNING")
    try:
        cached.parent.mkdir(parents=True, exist_ok=True)
        pooch.retrieve(
            source,
            pin["files"][path],
            cached.name,
            cached.parent,
            downloader=None if remote else lambda url, target, _: shutil.copyfile(url, target),
        )
    except ValueError as error:
        raise DataError(f"{source} is not the pinned file: its SHA-256 differs.") from error
    except OSError as error:
        raise DataError(
            f"Cannot get {source} ({error.strerror or type(error).__name__}). "
            "Check the connection, or set ASTE_DATA_MIRROR to a folder or URL that has it."
        ) from error
    return cached
