"""From a path to its posts, with a line that says what was left out."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import chain
from pathlib import Path

from byline.errors import BylineError, counted, listing
from byline.sources.blocks import tables_in_blocks
from byline.sources.columns import POST_COLUMNS, PROFILE_COLUMNS, place_of, with_chosen
from byline.sources.containers import files_at
from byline.sources.export import posts_of_export
from byline.sources.hints import Hints
from byline.sources.locations import Location, paths_of
from byline.sources.members import Member
from byline.sources.posts_table import PostsTable
from byline.sources.recognition import Findings, recognise
from byline.sources.table_posts import NotPostsError, cells_by_field, posts_of_table
from byline.sources.tables import kind_of, read_tables
from byline.sources.values import texts, texts_of

log = logging.getLogger(__name__)

_WHAT_IS_READ = "Give a platform's export, a feed, a blog's folder, a table, or a text file with a post on each line."


def read_sources(sources: Sequence[Location], hints: Hints) -> list[PostsTable]:
    """The posts of each source. A column that the user named need be in only one of them."""
    parts = defaultdict(list)
    for place, table in stream_sources(sources, hints, in_blocks=False):
        parts[place].append(table)
    return [PostsTable.joined(own) for own in parts.values()]


def stream_sources(
    sources: Sequence[Location], hints: Hints, *, in_blocks: bool = True, check_columns: bool = True
) -> Iterator[tuple[int, PostsTable]]:
    """The posts in parts, each with the place of its source. With `in_blocks`, a large table is many parts."""
    readings = []
    for place, path in enumerate(paths_of(sources)):
        readings.append(reading := _Reading(path, hints, in_blocks))
        yield from ((place, table) for table in reading.parts(files_at(path), in_folder=path.is_dir()))
    headers = [header for reading in readings for header in reading.headers]
    for field, column in hints.columns.items() if check_columns else ():
        if column and all(place_of(column, header) is None for header in headers):
            present = listing(dict.fromkeys(name[:30] for header in headers for name in header))
            remedy = f"Choose from: {present}." if headers else "Leave it out: only a table has columns to choose."
            raise BylineError(f"--column {field}={column} names no single column. {remedy}")
    for reading in readings:
        log.info(reading.note, extra={"routine": not reading.left_out.total()})


def read_upload(name: str, content: Path, hints: Hints) -> tuple[PostsTable, str]:
    """The posts in a file that came from elsewhere, and a note on them. `name` leads to no file on this machine."""
    member = Member(name, name, content.stat().st_size, lambda: content.open("rb"), disk=content)
    reading = _Reading(Path(name), hints, in_blocks=False)
    return PostsTable.joined(list(reading.parts([member], in_folder=False))), reading.note


class _Reading:
    """Of one source. Its note is there once its parts have all been taken."""

    def __init__(self, path: Path, hints: Hints, in_blocks: bool) -> None:
        self._path, self._hints, self._in_blocks = path, hints, in_blocks
        self._passed_over: list[NotPostsError] = []
        self.headers: list[list[str]] = []
        self.left_out: Counter[str] = Counter()
        self.note = ""

    def parts(self, members: Sequence[Member], *, in_folder: bool) -> Iterator[PostsTable]:
        sizes = []
        with ExitStack() as closing:
            found = recognise(members, closing, in_folder=in_folder)
            exports = (posts_of_export(form, own, str(self._path), self._hints) for form, own in found.exports.items())
            for table in chain(exports, chain.from_iterable(map(self._tables, found.tables))):
                sizes.append(len(table))
                self.left_out.update(table.left_out)
                yield table
        if not sizes:
            raise _nothing_found(self._path, found, self._passed_over)
        self.note = self._note(sum(sizes), found)

    def _note(self, posts: int, found: Findings) -> str:
        path = self._path
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in self.left_out.most_common() if count)
        if not posts:
            why = f"has no public posts (left out: {reasons})" if reasons else "is empty: it holds no posts"
            raise BylineError(f"{path} {why}. Give a source with posts of your own that anyone can read.")
        kinds = f" ({listing(form.name for form in found.exports)})" if found.exports else ""
        note = f"{path.name or path}{kinds}: read {counted(posts, 'post')}, and left out {reasons or 'none'}."
        if others := len(self._passed_over) + found.passed_over:
            note += f" Other files passed over: {others:,}."
        caveats = [form.caveat for form in found.exports]
        caveats += [f"One {form.name} lacks its posts." for form in found.lacking]
        return " ".join([note, *dict.fromkeys(filter(None, caveats))])

    def _tables(self, member: Member) -> Iterator[PostsTable]:
        hints, read = self._hints, tables_in_blocks if self._in_blocks else read_tables
        names, numbered = with_chosen(POST_COLUMNS, hints.columns), any(map(str.isdecimal, hints.columns.values()))
        is_empty = True
        try:
            _check_is_a_table(member)
            for table in read(member, names, every_column=numbered):
                self.headers.append(table.header)
                is_empty = False
                yield posts_of_table(table, member, hints)
            if is_empty:
                raise NotPostsError(f"{member.label} is empty. Give a file that has posts.")
        except NotPostsError as error:
            self._passed_over.append(error)


def _check_is_a_table(member: Member) -> None:
    if member.start.startswith(b"\xd0\xcf\x11\xe0"):
        raise NotPostsError(f"{member.label} is an old or a locked workbook. Save it as xlsx or CSV, with no password.")
    if kind_of(member) == "delimited" and member.shows(r"\A\s*<[\w?!]"):
        raise NotPostsError(f"{member.label} is a web page or XML, but no export or feed. {_WHAT_IS_READ}")


def _nothing_found(path: Path, found: Findings, passed_over: Sequence[BylineError]) -> BylineError:
    if found.lacking:
        form = found.lacking[0]
        return BylineError(f"{path} ({form.name}) lacks its file of posts. {form.if_missing}")
    if passed_over:
        return BylineError(*passed_over[0].args)
    return BylineError(f"{path} holds no file of public posts. {_WHAT_IS_READ}")


def read_bios(source: Location) -> dict[str, list[str]]:
    path = Path(source).expanduser()
    profiles: dict[str, list[str]] = {}
    for table in (table for member in files_at(path) for table in read_tables(member, PROFILE_COLUMNS)):
        cells = cells_by_field(table, PROFILE_COLUMNS, {}, str(path))
        for field in PROFILE_COLUMNS:
            if field not in cells:
                raise BylineError(
                    f"{path} has no {field} column (it has: {listing(name[:30] for name in table.header)}). "
                    f"Give a table whose first row names its columns, one of them {field!r}."
                )
        for author, bio in zip(texts(texts_of(cells["author"])), texts(texts_of(cells["bio"])), strict=True):
            if author and bio:
                profiles.setdefault(author, []).append(bio)
    if not profiles:
        raise BylineError(f"{path} is empty. Give a table with at least one author and bio.")
    return profiles
