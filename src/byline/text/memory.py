"""Caches that hold users' text. They are all known here, so that a server can empty them."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, cast
from weakref import ref

_caches: list[ref[Any]] = []


def remembered[Function: Callable[..., Any]](size: int) -> Callable[[Function], Function]:
    def wrap(function: Function) -> Function:
        cached = lru_cache(size)(function)
        _caches.append(ref(cached, _caches.remove))
        return cast("Function", cached)

    return wrap


def forget() -> None:
    for known in _caches.copy():
        if (cached := known()) is not None:
            cached.cache_clear()
