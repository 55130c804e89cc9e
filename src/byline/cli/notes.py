"""How notes and mistakes reach standard error."""

import logging
import sys


class Notes(logging.Handler):
    """A note marked `routine` waits for the next one or for success, so that a mistake's message stands alone."""

    def __init__(self) -> None:
        super().__init__()
        self._waiting: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.ERROR:
            self._waiting.clear()
        self._waiting.append(self.format(record) + "\n")
        if not getattr(record, "routine", False):
            self.flush()

    def flush(self) -> None:
        # Standard error is looked up each time, since a progress bar swaps it while it is drawn.
        while self._waiting:
            sys.stderr.write(self._waiting.pop(0))


def flush_notes() -> None:
    for handler in logging.getLogger("byline").handlers:
        handler.flush()
