"""Progress, on standard error: a bar in a terminal, and a line now and then in a log."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress, TextColumn

log = logging.getLogger(__name__)
_SECONDS_BETWEEN_LINES = 30


@contextmanager
def progress_bar(name: str) -> Iterator[Callable[[float, str], None]]:
    """Yields a function that takes the share that is done, and a note to show beside it."""
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), TextColumn("{task.fields[note]}"))
    next_line = 0.0
    with Progress(
        *columns,
        console=console,
        disable=not (console.is_terminal and log.isEnabledFor(logging.INFO)),
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(name, total=1.0, note="")

        def show(share_done: float, note: str) -> None:
            nonlocal next_line
            bar.update(task, completed=share_done, note=note)
            if not console.is_terminal and (share_done >= 1 or time.monotonic() >= next_line):
                log.info("%s: %.0f%%, %s", name, 100 * share_done, note)
                next_line = time.monotonic() + _SECONDS_BETWEEN_LINES

        yield show
