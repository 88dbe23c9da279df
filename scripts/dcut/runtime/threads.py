"""Threads for work that releases the interpreter lock."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

AHEAD = 4  # items in flight per thread: enough to keep it busy, few enough to bound the memory


def thread_map(function: Callable[[T], R], items: Iterable[T], cores: int) -> Iterator[R]:
    """Yield `function(item)` in the items' order, using up to `cores` threads.

    The calls see the caller's context variables, as they would on one core.
    """
    if cores == 1:
        yield from map(function, items)
        return
    pool = ThreadPoolExecutor(cores)
    pending: deque[Future[R]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(copy_context().run, function, item))
            if len(pending) > AHEAD * cores:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
