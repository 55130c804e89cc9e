"""Reading a user's file, with a clear message where that fails."""

from pathlib import Path
from typing import BinaryIO

from charset_normalizer import from_bytes

from byline.errors import BylineError

# What editors and spreadsheets write for English and Chinese, the likeliest first. Left to rank all encodings itself,
# the library misreads a short draft whose only accent is a curly apostrophe.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "gb18030"]
# Posts full of emoji and symbols look like noise at the library's default of 0.2.
_MOST_NOISE = 0.5


def read_file(path: Path, most_bytes: int) -> bytes:
    try:
        if path.stat().st_size > most_bytes:
            raise _too_large(str(path), most_bytes)
        if path.is_file():
            return path.read_bytes()
        # A pipe does not know its size.
        with path.open("rb") as file:
            return read_stream(file, str(path), most_bytes)
    except FileNotFoundError:
        raise BylineError(f"There is no file at {path}. Check the path.") from None
    except OSError as error:
        raise BylineError(f"{path} cannot be read ({error.strerror}). Give a file that you can open.") from None


def read_stream(stream: BinaryIO, name: str, most_bytes: int) -> bytes:
    content = stream.read(most_bytes + 1)
    if len(content) > most_bytes:
        raise _too_large(name, most_bytes)
    return content


def to_text(content: bytes, name: str) -> str:
    """The text, with line feeds alone as line ends."""
    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=_MOST_NOISE)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None:
        raise BylineError(f"{name} is not a text file. Save it as plain text in UTF-8.")
    return str(match).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _too_large(name: str, most_bytes: int) -> BylineError:
    return BylineError(f"{name} is over the limit of {most_bytes // 10**6:,} MB. Give a part of it.")
