"""Keeping what is slow to work out from a corpus. Outside `keeping`, as in a server, nothing is kept."""

import dbm.sqlite3
from collections.abc import Callable, Iterator, MutableMapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from xxhash import xxh3_128_digest

from byline.errors import BylineError

type Store = MutableMapping[bytes, bytes]

_store: ContextVar[Store | None] = ContextVar("store", default=None)


@contextmanager
def keeping(store: Store) -> Iterator[None]:
    token = _store.set(store)
    try:
        yield
    finally:
        _store.reset(token)


@contextmanager
def keeping_in(folder: Path) -> Iterator[None]:
    """Several processes may use one folder at once."""
    from importlib.metadata import version

    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"byline-{version('byline')}.sqlite"
    try:
        with dbm.sqlite3.open(path, "c", 0o600) as store, keeping(store):
            yield
    except dbm.sqlite3.error as error:
        raise BylineError(f"The cache {path} cannot be used ({error}). Free some space, or delete it.") from error


def current_store() -> Store | None:
    return _store.get()


def key_of(*parts: object) -> bytes:
    return xxh3_128_digest(repr(parts).encode(errors="surrogatepass"))


def kept(identity: tuple[object, ...], make: Callable[[], bytes]) -> bytes:
    """`identity` must hold all that decides the result."""
    if (store := _store.get()) is None:
        return make()
    if (found := store.get(key := key_of(*identity))) is None:
        store[key] = found = make()
    return found
