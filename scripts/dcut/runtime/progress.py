"""What a long computation says while it runs."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

SECONDS_BETWEEN_LINES = 15

logger = logging.getLogger(__name__)
_collecting: ContextVar[list[str] | None] = ContextVar("collecting", default=None)


def with_progress(rows: Iterator[T], name: str, numbers: range, total: int) -> Iterator[T]:
    """Pass on the rows of labellings `numbers`, logging now and then how far they have come."""
    logger.info("%s: labellings %d to %d of %d", name, numbers[0] + 1, numbers[-1] + 1, total)
    last = time.monotonic()
    for number, row in zip(numbers, rows, strict=True):
        if time.monotonic() - last >= SECONDS_BETWEEN_LINES:
            logger.info("%s: labelling %d of %d done", name, number + 1, total)
            last = time.monotonic()
        yield row


@contextmanager
def collected_warnings(source: logging.Logger) -> Iterator[list[str]]:
    """The warnings that the block logs under `source`, and not those of an analysis beside it."""
    messages: list[str] = []
    token = _collecting.set(messages)

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if _collecting.get() is messages:
                messages.append(record.getMessage())

    collector = Collector(logging.WARNING)
    source.addHandler(collector)
    try:
        yield messages
    finally:
        source.removeHandler(collector)
        _collecting.reset(token)
