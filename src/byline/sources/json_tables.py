"""JSON and JSON Lines files as tables."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

import polars as pl

from byline.errors import BylineError
from byline.sources.columns import plain_name
from byline.sources.documents import BROKEN_LINE, first_records, records
from byline.sources.members import Member
from byline.sources.table import QUICK_FROM, Table, Wanted, is_wanted
from byline.sources.values import NAMING_KEYS, texts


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
    """Polars is told the keys. Inferring them from every row is slow, and on a deeply nested one it never ends."""
    is_list = member.shows(r"\A\s*\[\s*\{")
    if not is_list and not member.shows(r"\A\{.*\}\s*\n\s*\{"):
        return None
    first = first_records(member.head.lstrip().removeprefix("["))
    # Polars would take a * or a [ in a path for a pattern.
    source = member.disk if member.disk and not set("*?[") & set(str(member.disk)) else member.content()
    header = list(dict.fromkeys(key for row in first for key in row))
    header += _later_keys(source, set(wanted) - set(map(plain_name, header)), is_list)
    nested = {key for row in first for key, value in row.items() if isinstance(value, dict)}
    naming = pl.Struct(dict.fromkeys(NAMING_KEYS, pl.String))
    schema = {key: naming if key in nested else pl.String() for key in header if is_wanted(key, wanted)}
    if not first or not schema:
        return None
    return Table.of_frame(header, (pl.read_json if is_list else pl.read_ndjson)(source, schema=schema), "json")


def _later_keys(source: Path | bytes, names: Collection[str], is_list: bool) -> list[str]:
    """How the file spells any of these plain names. A key such as "visibility" may stand on one late row alone."""
    spellings = "|".join("[ _-]?".join(name) for name in sorted(names) if name.isascii())
    # Only in a list can a key open a line, and the search is quicker without that case.
    key = rf'(?i-u)(?:{"^|" if is_list else ""}[{{,])\s*"({spellings})"\s*:'
    found = pl.first().str.extract_all(key).explode().unique().str.extract(key)
    keys = pl.scan_lines(source).filter(pl.first().str.contains(key)).select(found).collect(engine="streaming")
    return sorted(set(keys.to_series().drop_nulls()))
