"""A real `byline serve` on a free loopback port."""

import re
import subprocess
import sys
from contextlib import contextmanager
from typing import NamedTuple


class Served(NamedTuple):
    url: str
    process: subprocess.Popen


@contextmanager
def served(*options):
    command = [sys.executable, "-m", "byline", "serve", "--port", "0", *map(str, options)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            notes = []
            for line in process.stderr:
                notes.append(line)
                if address := re.search(r"http://[\d.]+:\d+", line):
                    yield Served(address[0], process)
                    return
            raise AssertionError("".join(notes))
        finally:
            process.kill()
