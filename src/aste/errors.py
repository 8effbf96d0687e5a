"""Errors that a user can act on. The command line prints them without a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager


class AsteError(Exception):
    """A problem whose message names the cause and, where there is one, the cure."""


class DataError(AsteError):
    """A file or a value cannot be read as what it is meant to be."""


class ModelError(AsteError):
    """A model folder is missing, damaged or cannot do what was asked."""


class SettingsError(AsteError):
    """A recipe or an option is invalid."""


class MissingExtraError(AsteError):
    """An optional part of the package is not installed."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"This needs the '{extra}' extra ({error.name} is not installed). "
            f'In the aste source folder, run: pip install ".[{extra}]"'
        ) from error
