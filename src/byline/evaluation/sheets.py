"""Blind rating sheets for UTGED's human evaluation, and the ratings that come back on them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import polars as pl
import regex
from pydantic import TypeAdapter, ValidationError

from byline.errors import BylineError, listing
from byline.evaluation.results import Results
from byline.posts import evenly_spread
from byline.sources.containers import files_at
from byline.sources.formulas import escaped
from byline.sources.tables import read_tables
from byline.training.dataset import digest_of

CRITERIA = ("fluency", "informativeness", "consistency")
KEY = "key.json"
Ratings = dict[tuple[str, str], int]  # By item and criterion.
_SYSTEMS_OF_ITEMS = TypeAdapter(dict[str, list[str]])
_POSTS, _POST_CHARACTERS, _DRAFT_CHARACTERS = 30, 300, 9_000
_RATING = regex.compile(r"([1-5])(?:[.,]0*)?")
_INSTRUCTIONS = """Rate each text from 1 (very poor) to 5 (very good), against the input at the top of its case.

fluency: it is grammatical and reads naturally.
informativeness: it gives the main interests of the posts, or the main point of the draft.
consistency: it says nothing that the input does not support.

Work alone, and leave the item column as it is. Save the sheet as CSV or xlsx.
"""


def write_sheets(results: Results, folder: Path, raters: int, count: int) -> None:
    """Each rater gets the same texts, in an order of their own. A text that several systems wrote is rated once."""
    if folder.exists() and any(folder.iterdir()):
        raise BylineError(f"{folder} is not empty, and may hold ratings. Give a new folder.")
    key: dict[str, list[str]] = {}
    cases: list[tuple[str, dict[str, str]]] = []
    for place in Random(0).sample(range(len(results.cases)), min(count, len(results.cases))):
        texts = {}
        for system, own in results.outputs.items():
            if text := own[place].text:
                # With a letter first, so that no spreadsheet reads it as a number or a date.
                texts[item := "t" + digest_of(place, text)[:10]] = text
                key.setdefault(item, []).append(system)
        cases.append((_input(results, place), texts))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / KEY).write_bytes(_SYSTEMS_OF_ITEMS.dump_json(key, indent=1))
    (folder / "instructions.txt").write_text(_INSTRUCTIONS, encoding="utf-8")
    for rater in range(1, raters + 1):
        rows = pl.DataFrame(list(_rows(cases, Random(rater))), ["item", "case", "input", "text"], orient="row")
        sheet = escaped(rows).with_columns(pl.lit(None, pl.Int8).alias(name) for name in CRITERIA)
        sheet.write_csv(folder / f"rater-{rater}.csv", include_bom=True, quote_style="non_numeric")


def _input(results: Results, place: int) -> str:
    units = results.cases[place].units
    if results.job == "bio":
        return "\n".join(post[:_POST_CHARACTERS] for post in evenly_spread(units, _POSTS))
    return " ".join(units)[:_DRAFT_CHARACTERS]


def _rows(cases: Sequence[tuple[str, dict[str, str]]], random: Random) -> Iterator[tuple[str, int, str, str]]:
    for number, (source, texts) in enumerate(random.sample(cases, len(cases)), start=1):
        for place, item in enumerate(random.sample(sorted(texts), len(texts))):
            yield item, number, "" if place else source, texts[item]


def read_sheets(folder: Path) -> tuple[dict[str, list[str]], dict[str, Ratings]]:
    """Each item's systems, and the ratings of each sheet that has any. A sheet is named by its file's stem."""
    try:
        key = _SYSTEMS_OF_ITEMS.validate_json((folder / KEY).read_bytes())
    except FileNotFoundError, NotADirectoryError, ValidationError:
        raise BylineError(f"{folder} has no sound {KEY}. Give the folder that `byline review sheets` wrote.") from None
    sheets: dict[str, Ratings] = {}
    for path in sorted(folder.iterdir()):
        # Spreadsheet programs keep hidden lock files beside an open one.
        is_a_sheet = path.suffix.lower() in (".csv", ".tsv", ".xlsx") and not path.name.startswith((".", "~"))
        if is_a_sheet and (ratings := _ratings(path, key)) and sheets.setdefault(path.stem, ratings) != ratings:
            raise BylineError(f"Two files named {path.stem} in {folder} have different ratings. Remove the older one.")
    if not sheets:
        raise BylineError(f"No sheet in {folder} has a rating. Put the filled sheets there, as CSV or xlsx.")
    return key, sheets


def _ratings(path: Path, key: dict[str, list[str]]) -> Ratings:
    columns, found = ("item", *CRITERIA), Ratings()
    for table in (own for file in files_at(path) for own in read_tables(file, {name: [name] for name in columns})):
        if table.damaged:
            raise BylineError(f"{path} has rows that cannot be read. Save it again, as CSV or xlsx.")
        for row in table.rows():
            if lacking := [name for name in columns if name not in row]:
                raise BylineError(f"{path} has no column named {listing(lacking)}. Keep a sheet's first row as it is.")
            item = row["item"]
            for criterion in filter(row.get, CRITERIA):
                if item not in key:
                    raise BylineError(f"{path} rates {item!r}, which is no item of {KEY}. Use the sheets made with it.")
                if not (rating := _RATING.fullmatch(row[criterion].strip())):
                    raise BylineError(f"{path} gives {item} a {criterion} of {row[criterion]!r}. Use 1, 2, 3, 4 or 5.")
                if found.setdefault((item, criterion), int(rating[1])) != int(rating[1]):
                    raise BylineError(f"{path} rates {item} twice, differently. Keep one row for it.")
    return found
