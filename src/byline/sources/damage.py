"""Turning what a parser raises on a damaged file into one clear message."""

from collections.abc import Iterator
from contextlib import contextmanager

from byline.errors import BylineError


@contextmanager
def damage_reported(label: str, kind: str) -> Iterator[None]:
    try:
        yield
    except BylineError, ImportError, MemoryError:
        raise
    except RecursionError:
        raise too_deep(label) from None
    # A dozen parsers share no error class, and those written in Rust panic with one that cannot be imported.
    except BaseException as error:
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        if isinstance(error, PermissionError):
            raise BylineError(f"{label} cannot be read ({error.strerror}). Give a file that you can open.") from None
        unexpected = isinstance(error, LookupError | TypeError | AttributeError)
        cause = "a part is missing or misplaced" if unexpected else str(error).strip().partition("\n")[0][:120]
        raise not_whole(label, kind, cause) from error


def not_whole(label: str, kind: str, cause: str) -> BylineError:
    return BylineError(f"{label} is not a whole {kind} ({cause}). Download, export or save it again.")


def too_deep(label: str) -> BylineError:
    return BylineError(f"{label} is nested past the limit, as no real export is. Export or save it again.")
