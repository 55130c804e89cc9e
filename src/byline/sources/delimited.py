"""CSV and its kin, as people save them."""

import csv
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from byline.sources.audience import PRIVACY_COLUMNS
from byline.sources.columns import Names, count_known, plain_name
from byline.sources.documents import JSON_KEY
from byline.sources.files import MOST_BYTES
from byline.sources.members import Member
from byline.text.memory import remembered

LINES_SEARCHED_FOR_HEADER = 20
_SEPARATORS = ",;\t|"
_LONGEST_HEADER = 20_000


class Header(NamedTuple):
    line: int
    separator: str
    cells: list[str]

    @property
    def least_width(self) -> int:
        """A row that stops short of a column such as "visibility" is not known to be public."""
        places = (place for place, name in enumerate(self.cells) if plain_name(name) in PRIVACY_COLUMNS)
        return max(places, default=-1) + 1


@remembered(4)
def possible_headers(head: str) -> list[Header]:
    return [
        Header(
            number, separator, next(csv.reader([line[:_LONGEST_HEADER]], delimiter=separator, skipinitialspace=True))
        )
        for number, line in enumerate(head.split("\n", LINES_SEARCHED_FOR_HEADER)[:LINES_SEARCHED_FOR_HEADER])
        if line.strip() and not re.search(f"^sep=.$|{JSON_KEY}", line)
        for separator in _SEPARATORS
    ]


def find_header(head: str, names: Names) -> Header:
    """The line that names the most fields. Title lines may stand above it."""
    headers = possible_headers(head) or [Header(0, ",", [])]
    best = max(headers, key=lambda header: count_known(header.cells, names))
    # A title such as "Content" names a field too, but the header below it is wider.
    lines = {best.line, best.line + 1, best.line + 2} if len(best.cells) == 1 else {best.line}
    known = count_known(best.cells, names)
    rivals = [each for each in headers if each.line in lines and count_known(each.cells, names) == known]
    return max((each for each in rivals if each.line == best.line or all_names(each.cells)), key=_width)


def _width(header: Header) -> int:
    return len(header.cells)


def all_names(cells: list[str]) -> bool:
    """Whether these cells read as names of columns rather than as prose."""
    return all(len(cell.split()) <= 3 and not re.search(r"[.!?。！？]\s*$", cell) for cell in cells)


def read_quickly(member: Member, header: Header) -> pl.DataFrame | None:
    """The rows of a flawless file in UTF-8, or None. Columns are named by their place."""
    lines = member.start.split(b"\n", header.line + 1)
    spaced = f"{header.separator} ".encode()
    if len(lines) <= header.line + 1 or b"\0" in member.start or spaced in lines[header.line]:
        return None
    schema = {str(place): pl.String for place in range(len(header.cells))}
    try:
        rows = pl.read_csv(
            member.disk or member.content(),
            separator=header.separator,
            skip_lines=header.line + 1,
            has_header=False,
            schema=schema,
            glob=False,
        )
    except pl.exceptions.PolarsError:
        return None
    # Polars does not tell a missing cell from an empty one.
    last_cells = pl.nth(range(header.least_width - 1, rows.width)) if header.least_width else None
    if last_cells is not None and rows.select(pl.all_horizontal(last_cells.is_null()).any()).item():
        return None
    return None if rows.is_empty() or (rows[-1, -1] is None and not _ends_its_line(member)) else rows


def _ends_its_line(member: Member) -> bool:
    with member.open() as stream:
        if not stream.seekable():
            return False
        stream.seek(member.size - 1)
        return stream.read(1) == b"\n"


def read_carefully(member: Member, header: Header) -> tuple[list[list[str]], int]:
    """The rows, each as wide as the header, and the number of damaged ones. Raises ValueError for a broken file."""
    csv.field_size_limit(max(csv.field_size_limit(), MOST_BYTES))
    text = member.text().rstrip("\x1a")
    lines = io.StringIO(text, newline="\n").readlines()[header.line + 1 :]
    width = len(header.cells)
    least = header.least_width
    rows: list[list[str]] = []
    damaged, astray, widths = 0, False, []
    for row in _rows(lines, header):
        if row is not None and not "".join(row).strip():
            continue
        # After a broken quote, a short row is the rest of the broken one.
        if row is None or "".join(row[width:]).strip() or len(row) < (width if astray else least):
            damaged += not astray
            astray = True
        else:
            astray = False
            widths.append(len(row))
            rows.append(row[:width] + [""] * (width - len(row)))
    if damaged > len(rows):
        raise ValueError("its rows do not fit its header")
    if not text.endswith("\n") and len(widths) > 2 and (astray or widths[-1] < width <= min(widths[:-1])):
        raise ValueError("its last row is cut short")
    return rows, damaged


def _rows(lines: list[str], header: Header) -> Iterator[list[str] | None]:
    """None for a row whose quotes do not pair up. Reading then goes on at its second line."""
    if len(header.cells) == 1 and not any(line.startswith('"') for line in lines):
        yield from ([line] for line in lines)
        return
    start = 0
    while start < len(lines):
        rest = map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(rest, delimiter=header.separator, skipinitialspace=True, strict=True)
        used = 0
        try:
            for row in reader:
                used = reader.line_num
                yield [header.separator.join(row)] if len(header.cells) == 1 and any(row[1:]) else row
            return
        except csv.Error as error:
            start += used
            if "end of data" in str(error) and header.separator != "\t":
                raise ValueError(f"a quote on line {header.line + start + 2} is never closed") from None
        yield _row_of_one_line(lines[start], header)
        start += 1


def _row_of_one_line(line: str, header: Header) -> list[str] | None:
    """A row whose writer did not double the quotes in it, as in "He said "no" twice"."""
    rows = list(csv.reader([line], delimiter=header.separator))
    if header.separator == "\t":
        rows.insert(0, line.rstrip("\n").split("\t"))
    return next((row for row in rows if len(row) == len(header.cells)), None)
