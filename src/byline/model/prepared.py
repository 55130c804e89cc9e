"""The cache of exported networks, which spares every run but the first from importing torch."""

import atexit
import json
import logging
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from hashlib import file_digest
from pathlib import Path
from typing import TYPE_CHECKING, Any

from platformdirs import user_cache_path
from xxhash import xxh3_128

if TYPE_CHECKING:
    from byline.model.programs import Network

log = logging.getLogger(__name__)

MOST_ENTRIES = 8
_RECORD = "prepared.json"
_PACKAGE = Path(__file__).parent.parent
# An entry is tied to the code that made it, since a checkout changes between version numbers.
_CODE = ("model/*.py", "*/*network.py", "bios/*planner.py", "bios/topics.py")


def prepared_folder(identity: str, load: Callable[[], Network]) -> Path:
    """A folder with the network's graphs and tokenizer. One that is missing, damaged or out of date is made anew."""
    key = xxh3_128(identity.encode())
    for path in sorted(path for pattern in _CODE for path in _PACKAGE.glob(pattern)):
        key.update(path.read_bytes())
    entry = (
        Path(os.environ.get("BYLINE_CACHE") or user_cache_path("byline")).expanduser() / "prepared" / key.hexdigest()
    )
    if _is_whole(entry):
        # The time of last use decides which entries are kept. A shared cache may be read-only.
        with suppress(OSError):
            os.utime(entry)
        return entry
    network = load()
    log.info("Preparing %s for speed. This happens once for each model.", network.pretrained)
    try:
        _store(network, entry)
    except OSError as error:
        log.warning("The prepared model cannot be kept (%s). Set BYLINE_CACHE to a writable folder.", error)
        entry = Path(tempfile.mkdtemp())
        atexit.register(shutil.rmtree, entry, ignore_errors=True)
        _write(network, entry)
    return entry


def _store(network: Network, entry: Path) -> None:
    from filelock import FileLock

    partial = entry.with_name(".partial")
    entry.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(entry.with_name(".lock")):
        # Another process may have made it while this one waited.
        if _is_whole(entry):
            return
        others = sorted(set(entry.parent.glob("[0-9a-f]" * len(entry.name))) - {entry}, key=os.path.getmtime)
        for stale in (partial, entry, *others[: 1 - MOST_ENTRIES]):
            shutil.rmtree(stale, ignore_errors=True)
        try:
            partial.mkdir()
            _write(network, partial)
            partial.rename(entry)
        finally:
            shutil.rmtree(partial, ignore_errors=True)


def _write(network: Network, folder: Path) -> None:
    from byline.model.export import export
    from byline.model.hub import local_folder

    network.tokens.save(folder)
    export(network.programs, folder)
    pretrained = filter(Path.is_file, local_folder(network.pretrained).iterdir())
    (folder / _RECORD).write_text(json.dumps(_record(folder, pretrained)))


def _is_whole(entry: Path) -> bool:
    try:
        stored = json.loads((entry / _RECORD).read_text())
        return bool(stored == _record(entry, map(Path, stored["pretrained"])))
    except OSError, ValueError, KeyError, TypeError:
        return False


def _record(folder: Path, pretrained: Iterable[Path]) -> dict[str, Any]:
    """Checksums of the folder's files, and the size and age of the pretrained files that they were made from."""
    digests = {}
    for path in folder.iterdir():
        if path.name != _RECORD:
            with path.open("rb") as file:
                digests[path.name] = file_digest(file, xxh3_128).hexdigest()
    states = {str(path): [path.stat().st_size, path.stat().st_mtime_ns] for path in pretrained}
    return {"files": digests, "pretrained": states}
