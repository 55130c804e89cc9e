"""Where a source is."""

import os
from collections.abc import Sequence
from pathlib import Path

Location = str | os.PathLike[str]


def paths_of(given: Location | Sequence[Location]) -> list[Path]:
    return [Path(each).expanduser() for each in ([given] if isinstance(given, str | os.PathLike) else given)]
