"""CSV, JSON Lines, JSON and Parquet files as rows, told apart by their content."""

import csv
import io
import json
from collections import Counter
from functools import lru_cache
from pathlib import Path
from typing import Any

import polars as pl

from byline.errors import BylineError
from byline.sources.columns import Names, Row, count_known, plain_name
from byline.sources.files import read_file, to_text

MOST_BYTES = 2 * 10**9
_SEPARATORS = ",;\t|"
_LINES_SEARCHED_FOR_HEADER = 20
_LONGEST_HEADER = 20_000
_PACKED = (b"PK\x03\x04", b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"\xd0\xcf\x11\xe0")


def read_rows(path: Path, names: Names) -> list[Row]:
    """`names` is what a header row looks like, for a file that has other lines above it."""
    content = read_file(path, MOST_BYTES)
    if content.startswith(_PACKED):
        raise BylineError(f"{path} is an archive or a workbook. Give a CSV, JSON Lines, JSON or Parquet table.")
    try:
        if content.startswith(b"PAR1"):
            records = pl.read_parquet(io.BytesIO(content)).to_dicts()
        elif not (text := to_text(content, str(path)).strip("\n\x1a")).strip():
            records = []
        elif text.lstrip().startswith(("{", "[")):
            records = _json_records(text, path)
        else:
            records = _delimited_records(text, path, names)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        cause = str(error).strip().partition("\n")[0]
        raise BylineError(f"{path} is not a whole table ({cause}). Export or save it again.") from None
    key = lru_cache(maxsize=None)(plain_name)
    return [{key(name): value for name, value in record.items()} for record in records]


def _json_records(text: str, path: Path) -> list[dict[str, Any]]:
    """The objects of one JSON document, or of several in a row, which is what JSON Lines is."""
    decoder, place = json.JSONDecoder(strict=False), 0
    documents: list[Any] = []
    try:
        while place < len(text):
            if text[place].isspace():
                place += 1
            else:
                document, place = decoder.raw_decode(text, place)
                documents.append(document)
    except (ValueError, RecursionError) as error:
        raise BylineError(f"{path} is not valid JSON ({error}). Mend that place, or export it again.") from None
    items = _unwrapped(documents[0]) if len(documents) == 1 else documents
    records = [{"text": item} if isinstance(item, str) else item for item in items if item is not None]
    if not all(isinstance(record, dict) for record in records):
        raise BylineError(f'{path} is not a table. Give a list of objects, such as [{{"text": "..."}}].')
    return records


def _unwrapped(document: Any) -> list[Any]:
    """The list that a document is, or holds as {"posts": [...]} does. Any other object is a single row."""
    if isinstance(document, list):
        return document
    lists = (document.get(key) for key in ("posts", "profiles", "items", "data", "rows", "records", "results"))
    return next((value for value in lists if isinstance(value, list)), [document])


def _delimited_records(text: str, path: Path, names: Names) -> list[dict[str, Any]]:
    lines = text.split("\n", _LINES_SEARCHED_FOR_HEADER)
    headers = [
        (number, separator, next(csv.reader([line[:_LONGEST_HEADER]], delimiter=separator, skipinitialspace=True), []))
        for number, line in enumerate(lines[:_LINES_SEARCHED_FOR_HEADER])
        for separator in _SEPARATORS
    ]
    number, separator, header = max(headers, key=lambda candidate: count_known(candidate[2], names))
    if not count_known(header, names):
        return [dict.fromkeys(header)]
    for name, count in Counter(map(plain_name, header)).items():
        if count > 1 and count_known([name], names):
            raise BylineError(f"{path} has {count} columns called {name}. Rename or remove all but one.")
    body = io.BytesIO("\n".join(lines[number:]).encode())
    records = pl.read_csv(body, separator=separator, infer_schema=False).to_dicts()
    # Files that were joined end to end repeat their header.
    return [record for record in records if any(value != name for name, value in record.items())]
