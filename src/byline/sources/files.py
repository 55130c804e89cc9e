"""Reading a user's file within a limit, with a clear message where that fails."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from byline.errors import BylineError

MOST_BYTES = 2 * 10**9
# What editors and spreadsheets write for English and Chinese, the likeliest first. Left to rank all encodings itself,
# the library misreads a short draft whose only accent is a curly apostrophe.
_UNICODE = ("utf_8", "utf_16", "utf_32")
_LEGACY = ("cp1252", "gb18030", "latin_1")
# Posts full of emoji look like noise to the library, so only the legacy encodings, which fit any bytes, must be quiet.
_MOST_NOISE, _MOST_LEGACY_NOISE = 100.0, 0.5
_BLOCK = 2**24
_MISREAD_UTF8 = "[Â-ô][\x80-¿Œ-ƒˆ˜–-›€™]"


@contextmanager
def opening(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise BylineError(f"There is no file at {path}. Check the path.") from None
    except OSError as error:
        raise BylineError(f"{path} cannot be read ({error.strerror}). Give a file that you can open.") from None


def read_file(path: Path, most_bytes: int) -> bytes:
    with opening(path), path.open("rb") as file:
        check_size(str(path), path.stat().st_size, most_bytes)
        return read_stream(file, str(path), most_bytes)


def read_stream(stream: IO[bytes], name: str, most_bytes: int) -> bytes:
    """Counted as it comes, since a pipe or a compressed stream does not know its size."""
    blocks, size = [], 0
    while block := stream.read(min(_BLOCK, most_bytes + 1)):
        size += len(block)
        check_size(name, size, most_bytes)
        blocks.append(block)
    return b"".join(blocks)


def check_size(name: str, size: int, most_bytes: int = MOST_BYTES) -> None:
    if size > most_bytes:
        raise BylineError(f"{name} is over the limit of {most_bytes // 10**6:,} MB. Give a part of it.")


def to_text(content: bytes, name: str) -> str:
    """The text, with line feeds alone as line ends."""
    from charset_normalizer import from_bytes
    from charset_normalizer.utils import any_specified_encoding

    declared = any_specified_encoding(content, 100) if content.startswith(b"<?xml") else None
    encodings = [*_UNICODE, *filter(None, [declared]), *_LEGACY]
    matches = from_bytes(content, cp_isolation=encodings, threshold=_MOST_NOISE)
    fitting = (match for match in matches if match.encoding in _UNICODE or match.chaos < _MOST_LEGACY_NOISE)
    match = min(fitting, key=lambda match: encodings.index(match.encoding), default=None)
    if match is None or "\0" * 8 in str(match)[:1000]:
        raise BylineError(f"{name} is not a text file. Save it as plain text in UTF-8.")
    text = str(match).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return text if match.encoding in _UNICODE else mended(text)


def mended(text: str) -> str:
    """Undoes UTF-8 that was taken for Windows-1252, by a spreadsheet on the way or because of one stray byte."""
    if not re.search(_MISREAD_UTF8, text):
        return text
    from ftfy import TextFixerConfig, fix_encoding

    config = TextFixerConfig(fix_c1_controls=False)
    return "\n".join(fix_encoding(line, config) for line in text.split("\n"))
