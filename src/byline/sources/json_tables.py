"""JSON and JSON Lines files as tables."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

import polars as pl

from byline.errors import BylineError
from byline.sources.columns import plain_name
from byline.sources.documents import BROKEN_LINE, documents_of_line, records
from byline.sources.members import Member
from byline.sources.table import QUICK_FROM, Table, Wanted, is_wanted
from byline.sources.values import texts


def read_json_table(member: Member, wanted: Wanted) -> Table:
    if member.size >= QUICK_FROM and wanted is not None:
        with suppress(pl.exceptions.PolarsError, pl.exceptions.PanicException):
            table = _read_quickly(member, wanted)
            if table and len(set(map(plain_name, table.header))) == len(table.header):
                return table
    return _read_carefully(member, wanted)


def _read_carefully(member: Member, wanted: Wanted) -> Table:
    found = [{"text": row} if isinstance(row, str) else row for row in records(member.text(), member.label)]
    rows = [row for row in found if isinstance(row, dict)]
    if 2 * (len(rows) + found.count(BROKEN_LINE)) < len(found):
        raise BylineError(f'{member.label} is not a table. Give a list of objects, such as [{{"text": "..."}}].')
    # Rows may spell one key in several ways. Only where one row has two spellings are they two columns.
    spellings: dict[str, list[str]] = {}
    for key in dict.fromkeys(key for row in rows for key in row):
        spellings.setdefault(plain_name(key), []).append(key)
    groups: list[list[str]] = []
    for keys in spellings.values():
        are_apart = len(keys) > 1 and any(len(row.keys() & keys) > 1 for row in rows)
        groups += [[key] for key in keys] if are_apart else [keys]
    nothing = pl.repeat(None, len(rows), eager=True)
    columns = [_column(rows, keys) if is_wanted(keys[0], wanted) else nothing for keys in groups]
    return Table([keys[0] for keys in groups], columns, "json", len(found) - len(rows))


def _column(rows: list[dict[str, Any]], keys: list[str]) -> pl.Series:
    if len(keys) == 1:
        return texts(row.get(keys[0]) for row in rows)
    return texts(next((row[key] for key in keys if key in row), None) for row in rows)


def _read_quickly(member: Member, wanted: Collection[str]) -> Table | None:
    is_list = member.shows(r"\A\s*\[\s*\{")
    if not is_list and not member.shows(r"\A\{.*\}\s*\n\s*\{"):
        return None
    # Polars would take a * or a [ in a path for a pattern.
    source = member.disk if member.disk and not set("*?[") & set(str(member.disk)) else member.content()
    if not is_list and (table := _read_as_first_rows(source, member.head, wanted)):
        return table
    frame = (pl.read_json if is_list else pl.read_ndjson)(source, infer_schema_length=None)
    return Table.of_frame(frame.columns, frame, "json")


def _read_as_first_rows(source: Path | bytes, head: str, wanted: Collection[str]) -> Table | None:
    """JSON Lines whose first rows have every key that matters, which spares inferring the keys from all of them."""
    first = [row for line in head.split("\n") for row in documents_of_line(line) if isinstance(row, dict)]
    header = list(dict.fromkeys(key for row in first for key in row))
    keys = [key for key in header if is_wanted(key, wanted)]
    if not keys or any(isinstance(row.get(key), dict | list) for row in first for key in keys):
        return None
    # A key such as "visibility" may stand on one late row alone.
    absent = sorted(name for name in set(wanted) - set(map(plain_name, keys)) if name.isascii())
    pattern = "|".join("[ _-]?".join(name) for name in absent)
    unforeseen = pl.scan_lines(source).select(pl.first().str.contains(rf'(?i-u)[{{,]\s*"(?:{pattern})"\s*:').any())
    if unforeseen.collect(engine="streaming").item():
        return None
    return Table.of_frame(header, pl.read_ndjson(source, schema=dict.fromkeys(keys, pl.String)), "json")
