"""One file of a source, whether it lies on disk or inside an archive."""

import io
import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from byline.errors import BylineError
from byline.sources.files import MOST_BYTES, check_size, read_stream, to_text

_START_BYTES = 2**16


@dataclass(eq=False)
class Member:
    path: str  # From the source's own name down, with forward slashes.
    label: str  # For messages.
    size: int  # Of a compressed stream, the packed size.
    open: Callable[[], IO[bytes]]
    find: Callable[[str], Member | None] = lambda path: None
    disk: Path | None = None
    sheets: Any = None  # Of a workbook, kept since recognising one means reading it.

    @classmethod
    def in_memory(cls, path: str, label: str, content: bytes) -> Member:
        return cls(path, label, len(content), lambda: io.BytesIO(content))

    @property
    def name(self) -> str:
        return posixpath.basename(self.path)

    @property
    def suffix(self) -> str:
        return posixpath.splitext(self.path)[1].lower()

    def beside(self, *relative_paths: str) -> Member | None:
        """The first of these files that exists, reckoned from this one's folder."""
        paths = (posixpath.normpath(posixpath.join(posixpath.dirname(self.path), each)) for each in relative_paths)
        return next(filter(None, map(self.find, paths)), None)

    @cached_property
    def start(self) -> bytes:
        with self.open() as stream:
            return stream.read(_START_BYTES)

    @property
    def is_short(self) -> bool:
        return len(self.start) < _START_BYTES

    @cached_property
    def head(self) -> str:
        """The opening text, by which a format is recognised. Empty for a file that is not text."""
        # A character ends at a byte under "0" that completes four, in each encoding that is read.
        edges = (end for end in range(len(self.start), _START_BYTES // 2, -4) if self.start[end - 1] < ord("0"))
        try:
            return to_text(self.start if self.is_short else self.start[: next(edges, None)], self.label)
        except BylineError:
            return ""

    def shows(self, pattern: str) -> bool:
        return re.search(pattern, self.head) is not None

    def content(self) -> bytes:
        check_size(self.label, self.size)
        with self.open() as stream:
            return read_stream(stream, self.label, MOST_BYTES)

    def text(self) -> str:
        return self.head if self.is_short and self.head else to_text(self.content(), self.label)
