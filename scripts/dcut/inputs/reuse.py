"""Contrasts of one study mostly take the same samples from the same file."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")

_latest: ContextVar[dict[str, Any] | None] = ContextVar("latest", default=None)


@contextmanager
def tables_read_once() -> Iterator[None]:
    """Within the block the latest of each kind is kept. The sources must be unchanging files."""
    token = _latest.set({})
    try:
        yield
    finally:
        _latest.reset(token)


def reused(kind: str, key: object, read: Callable[[], T]) -> T:
    """What `read` gives, or gave last time for the same key. The caller must not change it."""
    if (latest := _latest.get()) is None:
        return read()
    if kind not in latest or latest[kind][0] != key:
        latest.pop(kind, None)  # before the next one takes its memory
        latest[kind] = key, read()
    table: T = latest[kind][1]
    return table
