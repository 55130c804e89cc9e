"""The files in a folder, a zip, a tar or a compressed stream. Nothing is unpacked to disk."""

import bz2
import gzip
import io
import lzma
import os
import posixpath
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

from byline.errors import BylineError
from byline.sources.files import MOST_BYTES, check_size, opening, read_file
from byline.sources.members import Member

MOST_STREAMED_BYTES = 20 * 10**9
MOST_FILES = 1_000_000
MOST_EXPANSION = 500
# Below this size, expansion does no harm however great it is.
FREE_BYTES = 100 * 10**6

_MEDIA = "jpe?g png gif webp avif hei[cf] svg ico bmp tiff? mp[34] m4[av] mov webm mkv avi wav og[gv] opus aac mpga srt"
_DOCUMENTS = "pdf docx? pptx? epub woff2? [ot]tf eot s?css"
_NO_POSTS = re.compile(
    rf"\.(?:{'|'.join(f'{_MEDIA} {_DOCUMENTS}'.split())})$"
    r"|(?:^|/)(?:\.[^./]|~\$|(?:__MACOSX|node_modules|package\.json)(?:/|$))",
    re.IGNORECASE,
)


@dataclass
class Allowance:
    """How much has been expanded from one container, and from how little."""

    label: str
    most_bytes: int = MOST_BYTES
    expanded: int = 0
    packed: int = 0

    def spend(self, expanded: int, packed: int) -> None:
        self.expanded += expanded
        self.packed += packed
        check_size(f"{self.label}, once expanded,", self.expanded, self.most_bytes)
        if self.expanded > max(FREE_BYTES, MOST_EXPANSION * self.packed):
            raise BylineError(
                f"{self.label} expands past the limit of {MOST_EXPANSION} times its size, as no real export does. "
                "If you trust it, unpack it and give the files."
            )


def files_at(path: Path) -> list[Member]:
    """The file at a path, or the files in the folder there."""
    whole = Path(os.path.abspath(path))  # noqa: PTH100 - resolve() would follow a link to another name.
    with opening(path):
        if not path.is_dir():
            if path.is_file():
                path.open("rb").close()
                # With its folder's name, which may mark it as a draft.
                return [_on_disk(whole.parent.parent, whole, str(path))]
            return [Member.in_memory(path.name, str(path), read_file(path, MOST_BYTES))]
        return [_on_disk(whole.parent, file, str(path / file.relative_to(whole))) for file in _walk(whole, str(path))]


def _walk(top: Path, label: str) -> Iterator[Path]:
    def fail(error: OSError) -> None:
        raise error

    count = 0
    for folder, folders, names in os.walk(top, onerror=fail):
        folders[:] = sorted(name for name in folders if not _NO_POSTS.search(name))
        count += len(names)
        _check_count(label, count)
        files = (Path(folder, name) for name in sorted(names) if not _NO_POSTS.search(name))
        yield from filter(Path.is_file, files)


def _on_disk(base: Path, file: Path, label: str) -> Member:
    def find(path: str) -> Member | None:
        other = base / path
        return _on_disk(base, other, str(other)) if other.is_file() else None

    path = Path(os.path.relpath(file, base)).as_posix()
    return Member(path, label, file.stat().st_size, lambda: file.open("rb"), find, file)


def _check_count(label: str, count: int) -> None:
    if count > MOST_FILES:
        raise BylineError(f"{label} is over the limit of {MOST_FILES:,} files. Give the export's own folder.")


def unpacked(member: Member, closing: ExitStack) -> list[Member] | None:
    """The files inside, or None where `member` is no container. A workbook is a table, not a container."""
    if member.start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        archive = closing.enter_context(open_zip(member))
        return None if is_workbook(archive) else _of_zip(member, archive)
    if _is_tar(member):
        return _of_tar(member, lambda stream: stream)
    for signature, expand in _CODECS.items():
        if re.match(signature, member.start, re.DOTALL):
            inner = _of_stream(member, expand)
            return _of_tar(member, expand) if _is_tar(inner) else [inner]
    return None


def open_zip(member: Member) -> zipfile.ZipFile:
    # A zip is read from its end, which a stream inside another archive cannot seek to.
    return zipfile.ZipFile(member.disk or io.BytesIO(member.content()))


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return "xl/workbook.xml" in archive.NameToInfo


def _of_zip(outer: Member, archive: zipfile.ZipFile) -> list[Member]:
    allowance, spent = Allowance(outer.label), set()

    def open_member(info: zipfile.ZipInfo) -> IO[bytes]:
        if info.flag_bits & 1:
            raise BylineError(f"{outer.label} is locked with a password. Unpack it, and give the folder.")
        # zipfile yields no more than a member declares, so the declared size can be trusted.
        if info not in spent:
            spent.add(info)
            allowance.spend(info.file_size, min(info.compress_size, outer.size))
        try:
            return archive.open(info)
        except NotImplementedError:
            raise BylineError(f"{outer.label} is compressed in a rare way. Unpack it, and give the folder.") from None

    _check_count(outer.label, len(archive.filelist))
    files = ((info.filename, info.file_size, partial(open_member, info)) for info in archive.filelist)
    return _inside(outer, files)


def _is_tar(member: Member) -> bool:
    return member.start[257:265] in (b"ustar\x0000", b"ustar  \x00")


def _of_tar(outer: Member, expand: Callable[[IO[bytes]], Any]) -> list[Member]:
    """A tar has no index, so one pass holds on to all but the media. Nothing is parsed unless it is asked for."""
    allowance = Allowance(outer.label, packed=outer.size)

    def files(archive: tarfile.TarFile) -> Iterator[tuple[str, int, Callable[[], IO[bytes]]]]:
        for count, info in enumerate(archive, start=1):
            _check_count(outer.label, count)
            check_size(f"{outer.label}, once expanded,", info.offset_data + info.size, MOST_STREAMED_BYTES)
            if info.isfile() and not _NO_POSTS.search(info.name) and (file := archive.extractfile(info)):
                allowance.spend(info.size, 0)
                yield info.name, info.size, partial(io.BytesIO, file.read())

    with outer.open() as stream, tarfile.open(fileobj=expand(stream), mode="r:") as archive:
        return _inside(outer, files(archive))


def _inside(outer: Member, files: Iterator[tuple[str, int, Callable[[], IO[bytes]]]]) -> list[Member]:
    index: dict[str, Member] = {}
    for listed, size, open_file in files:
        name = listed.replace("\\", "/")
        if not name.endswith("/") and not _NO_POSTS.search(name):
            path = f"{outer.path}/{posixpath.normpath('/' + name).lstrip('/')}"
            index[path] = Member(path, f"{name} in {outer.label}", size, open_file, index.get)
    return [index[path] for path in sorted(index)]


class _Expansion(io.RawIOBase):
    """A compressed stream's content, refused as soon as it outgrows its allowance."""

    def __init__(self, member: Member, expand: Callable[[IO[bytes]], Any]) -> None:
        self._allowance = Allowance(member.label, MOST_STREAMED_BYTES)
        self._packed = member.open()
        self._expanded = expand(self._packed)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count: int = self._expanded.readinto(buffer)
        self._allowance.spend(count, self._packed.tell() - self._allowance.packed)
        return count

    def tell(self) -> int:
        return self._allowance.expanded

    def close(self) -> None:
        self._packed.close()
        super().close()


def _of_stream(outer: Member, expand: Callable[[IO[bytes]], Any]) -> Member:
    path = re.sub(r"\.(?:gz|zst|bz2|xz)$", "", outer.path)
    return Member(path, outer.label, outer.size, lambda: io.BufferedReader(_Expansion(outer, expand)), outer.find)


def _zstandard(stream: IO[bytes]) -> Any:
    from compression import zstd

    # Reddit's dumps are written with a 2 GiB window, which decoders refuse unless told.
    return zstd.open(stream, options={zstd.DecompressionParameter.window_log_max: 31})


_CODECS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": _zstandard,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
