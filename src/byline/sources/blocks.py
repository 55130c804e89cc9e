"""A large table as a series of small ones, so that it need not fit in memory."""

from collections.abc import Iterator
from typing import IO

import polars as pl

from byline.errors import BylineError
from byline.sources import delimited
from byline.sources.columns import Names
from byline.sources.damage import damage_reported
from byline.sources.members import Member
from byline.sources.table import Table
from byline.sources.tables import kind_of, read_tables

BLOCK_BYTES = 32 * 10**6
_MOST_BLOCKS_IN_A_ROW = 8
_EXPANSION_OF_PARQUET = 4


def tables_in_blocks(member: Member, names: Names, *, every_column: bool) -> Iterator[Table]:
    """A workbook, a JSON list and text in UTF-16 cannot be cut, and come whole."""
    kind = kind_of(member)
    is_small = member.disk is not None and member.size * _EXPANSION_OF_PARQUET < BLOCK_BYTES
    is_lines = kind == "delimited" or (kind == "json" and member.shows(r"\A\{.*\}\s*\n\s*\{"))
    if not is_small and kind == "parquet" and member.disk:
        yield from _of_parquet(member)
    elif not is_small and is_lines and b"\0" not in member.start:
        header = delimited.find_header(member.head, names).line + 1 if kind == "delimited" else 0
        with damage_reported(member.label, "table"), member.open() as stream:
            for block in _blocks(stream, header, member.label, quoted=kind == "delimited"):
                yield from read_tables(
                    Member.in_memory(member.path, member.label, block), names, every_column=every_column
                )
    else:
        yield from read_tables(member, names, every_column=every_column)


def _of_parquet(member: Member) -> Iterator[Table]:
    with damage_reported(member.label, "table"):
        scan = pl.scan_parquet(member.disk, glob=False, hive_partitioning=False)  # type: ignore[arg-type]
        count, start, rows = scan.select(pl.len()).collect().item(), 0, 1_000
        while start < count:
            frame = scan.slice(start, rows).collect()
            yield Table.of_frame(frame.columns, frame, "parquet")
            start, rows = start + rows, max(1, BLOCK_BYTES * len(frame) // max(1, int(frame.estimated_size())))


def _blocks(stream: IO[bytes], header_lines: int, label: str, *, quoted: bool) -> Iterator[bytes]:
    """Each has the header, and ends where a row does."""
    header, rest, is_first = b"".join(stream.readline() for _ in range(header_lines)), b"", True
    while more := stream.read(BLOCK_BYTES):
        rest += more
        if len(more) == BLOCK_BYTES and (end := _end_of_rows(rest, quoted=quoted)):
            yield header + rest[:end]
            rest, is_first = rest[end:], False
        elif len(rest) > _MOST_BLOCKS_IN_A_ROW * BLOCK_BYTES:
            raise BylineError(f"{label} has a row that never ends. Look for a stray quote, or save it as Parquet.")
    if is_first or rest.strip():
        yield header + rest


def _end_of_rows(content: bytes, *, quoted: bool) -> int:
    """Just after the last line end that is outside quotes, or 0."""
    end = content.rfind(b"\n")
    quotes = content.count(b'"', 0, end) if quoted else 0
    while end > 0 and quotes % 2:
        earlier = content.rfind(b"\n", 0, end)
        quotes -= content.count(b'"', max(earlier, 0), end)
        end = earlier
    return end + 1
