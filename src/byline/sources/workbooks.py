"""The sheets of an xlsx workbook."""

import re
import zipfile

import polars as pl

from byline.errors import BylineError
from byline.sources.containers import Allowance, open_zip
from byline.sources.members import Member

MOST_CELLS = 50_000_000


def read_sheets(member: Member) -> dict[str, pl.DataFrame]:
    """Each visible sheet by name, with every cell as text and no header."""
    import fastexcel

    with open_zip(member) as archive:
        _check_limits(archive, member.label)
    workbook = fastexcel.read_excel(member.content())
    sheets = (workbook.load_sheet(name, header_row=None, dtypes="string") for name in workbook.sheet_names)
    return {sheet.name: sheet.to_polars() for sheet in sheets if sheet.visible == "visible" and sheet.width}


def _check_limits(archive: zipfile.ZipFile, label: str) -> None:
    parts = [info for info in archive.filelist if info.filename.endswith((".xml", ".rels"))]
    Allowance(label).spend(sum(info.file_size for info in parts), sum(info.compress_size for info in parts))
    for content in (archive.read(info) for info in parts if "worksheets/" in info.filename):
        # The library allocates every cell up to the farthest one, filled or not.
        wide = set(re.findall(rb'<c r="([A-Z]{2,3})\d+"[^>/]*>', content)) or {b"Z"}
        columns = max(sum((letter - 64) * 26**place for place, letter in enumerate(name[::-1])) for name in wide)
        last_row = re.compile(rb'<row r="(\d+)"').match(content, max(0, content.rfind(b'<row r="')))
        if last_row and columns * int(last_row[1]) > MOST_CELLS:
            raise BylineError(f"{label} has a sheet over the limit of {MOST_CELLS:,} cells. Save the posts as CSV.")
