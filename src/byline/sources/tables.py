"""CSV, xlsx, JSON, JSON Lines and Parquet files as a header and columns, told apart by their content."""

import re
from collections.abc import Sequence
from typing import Any

import polars as pl

from byline.errors import BylineError
from byline.sources import delimited, documents
from byline.sources.audience import FLAG_COLUMNS
from byline.sources.columns import POST_COLUMNS, Names, count_known, plain_name
from byline.sources.damage import damage_reported
from byline.sources.files import check_size
from byline.sources.json_tables import read_json_table
from byline.sources.members import Member
from byline.sources.table import QUICK_FROM, Kind, Table, Wanted, is_wanted
from byline.sources.values import texts
from byline.sources.workbooks import read_sheets

MOST_ROWS = 50_000_000
_PRIVATE_SHEET = r"(?i)draft|private|message"


def kind_of(member: Member) -> Kind:
    if member.start.startswith(b"PAR1"):
        return "parquet"
    if member.start.startswith(b"PK\x03\x04"):
        return "workbook"
    return "json" if documents.is_json(member) else "delimited"


def has_columns(member: Member, *names: str) -> bool:
    """Whether the file is a CSV table or a workbook with all of these plain column names."""
    return any(header.issuperset(names) for header in _possible_headers(member))


def _possible_headers(member: Member) -> list[set[str]]:
    kind = kind_of(member)
    headers: list[Sequence[object]] = []
    if kind == "workbook":
        headers = [
            row for sheet in _sheets(member).values() for row in sheet.head(delimited.LINES_SEARCHED_FOR_HEADER).rows()
        ]
    elif kind == "delimited":
        headers = [header.cells for header in delimited.possible_headers(member.head)]
    return [set(map(plain_name, header)) for header in headers]


def _sheets(member: Member) -> dict[str, pl.DataFrame]:
    if member.sheets is None:
        with damage_reported(member.label, "workbook"):
            member.sheets = read_sheets(member)
    sheets: dict[str, pl.DataFrame] = member.sheets
    return sheets


def read_tables(member: Member, names: Names, *, every_column: bool = False) -> list[Table]:
    """One table, or one for each sheet that has the columns. `names` is what a header looks like.

    Unless `every_column` is set, a column that is neither in `names` nor a mark of privacy may come empty.
    """
    check_size(member.label, member.size)
    wanted = None if every_column else {*FLAG_COLUMNS, *(alias for aliases in names.values() for alias in aliases)}
    with damage_reported(member.label, "table"):
        match kind_of(member):
            case "parquet":
                return [_of_parquet(member, wanted)]
            case "workbook":
                return _of_workbook(member, names)
            case "json":
                return [read_json_table(member, wanted)]
            case "delimited":
                return [_of_delimited(member, names, wanted)]


def _of_parquet(member: Member, wanted: Wanted) -> Table:
    scan = pl.scan_parquet(member.disk or member.content(), glob=False, hive_partitioning=False)
    if scan.select(pl.len()).collect().item() > MOST_ROWS:
        raise BylineError(f"{member.label} is over the limit of {MOST_ROWS:,} rows. Give a part of it.")
    header = scan.collect_schema().names()
    frame = scan.select(pl.selectors.by_name([name for name in header if is_wanted(name, wanted)])).collect()
    return Table.of_frame(header, frame, "parquet")


def _of_workbook(member: Member, names: Names) -> list[Table]:
    sheets = _sheets(member)
    tables = []
    for name, sheet in sheets.items():
        if len(sheets) == 1 or not re.search(_PRIVATE_SHEET, name):
            top = [[cell or "" for cell in row] for row in sheet.head(delimited.LINES_SEARCHED_FOR_HEADER).rows()]
            line = top.index(max(top, key=lambda row: (count_known(row, names), _named_cells(row))))
            tables.append(_without_repeated_header(top[line], sheet.slice(line + 1), "workbook"))
    # A sheet of notes or totals names fewer fields than one of posts.
    most = max((count_known(table.header, names) for table in tables), default=0)
    return [table for table in tables if count_known(table.header, names) >= (most if most < 3 else 2)]


def _named_cells(row: list[str]) -> int:
    return sum(map(bool, row)) if delimited.all_names(row) else 0


def _of_delimited(member: Member, names: Names, wanted: Wanted) -> Table:
    header = delimited.find_header(member.head or member.text(), names)
    if wanted is not None and not count_known(header.cells, names):
        return Table(header.cells, [pl.Series([], dtype=pl.String) for _ in header.cells], "delimited")
    frame, damaged = None, 0
    if member.size >= QUICK_FROM and (frame := delimited.read_quickly(member, header)) is None:
        member = Member.in_memory(member.path, member.label, member.text().encode())
        frame = delimited.read_quickly(member, header)
    if frame is None:
        rows, damaged = delimited.read_carefully(member, header)
        frame = pl.DataFrame({str(place): texts(row[place] for row in rows) for place in range(len(header.cells))})
    table = _without_repeated_header(header.cells, frame, "delimited")
    table.damaged = damaged
    return table


def _without_repeated_header(header: list[str], frame: pl.DataFrame, kind: Kind) -> Table:
    """Files that were joined end to end repeat their header, and its first cell may have a byte order mark."""
    named = [(column, name.strip()) for column, name in zip(frame.columns, header, strict=True) if name.strip()]
    same = [pl.col(column).eq_missing(name) for column, name in named[len(named) > 1 :]]
    if same and frame.select(same[0].any()).item():
        frame = frame.filter(
            ~pl.all_horizontal(same) | ~pl.col(named[0][0]).fill_null("").str.contains(named[0][1], literal=True)
        )
    return Table(header, frame.get_columns(), kind)


def rows_of(member: Member, *names: str) -> list[Any]:
    """The rows of a platform's own table, whose header has these plain names. None stands for a damaged one."""
    tables = read_tables(member, {**POST_COLUMNS, **{f"own {name}": [name] for name in names}}, every_column=True)
    if not any(set(names) <= set(map(plain_name, table.header)) for table in tables):
        raise ValueError(f"it lacks one of the columns {', '.join(names)}")
    return [row for table in tables for row in (*table.rows(), *[None] * table.damaged)]
