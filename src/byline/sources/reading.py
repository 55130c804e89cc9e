"""From a path to its posts, with a line that says what was left out."""

import logging
import os
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from byline.errors import BylineError, counted, listing
from byline.sources.columns import POST_COLUMNS, PROFILE_COLUMNS, place_of, with_chosen
from byline.sources.containers import files_at
from byline.sources.export import posts_of_export
from byline.sources.hints import Hints
from byline.sources.members import Member
from byline.sources.posts_table import PostsTable
from byline.sources.recognition import Findings, recognise
from byline.sources.table_posts import NotPostsError, cells_by_field, posts_of_table
from byline.sources.tables import kind_of, read_tables
from byline.sources.values import texts, texts_of

log = logging.getLogger(__name__)

_WHAT_IS_READ = "Give a platform's export, a feed, a blog's folder, a table, or a text file with a post on each line."
Location = str | os.PathLike[str]


def read_sources(sources: Sequence[Location], hints: Hints) -> list[PostsTable]:
    """The posts of each source. A column that the user named need be in only one of them."""
    headers: list[list[str]] = []
    paths = [Path(source).expanduser() for source in sources]
    readings = [_read_source(path, files_at(path), hints, headers, in_folder=path.is_dir()) for path in paths]
    for field, column in hints.columns.items():
        if column and all(place_of(column, header) is None for header in headers):
            present = listing(dict.fromkeys(name[:30] for header in headers for name in header))
            remedy = f"Choose from: {present}." if headers else "Leave it out: only a table has columns to choose."
            raise BylineError(f"--column {field}={column} names no single column. {remedy}")
    for table, note in readings:
        log.info(note, extra={"routine": not table.left_out.total()})
    return [table for table, _ in readings]


def read_upload(name: str, content: Path, hints: Hints) -> tuple[PostsTable, str]:
    """The posts in a file that came from elsewhere, and a note on them. `name` leads to no file on this machine."""
    member = Member(name, name, content.stat().st_size, lambda: content.open("rb"), disk=content)
    return _read_source(Path(name), [member], hints, [], in_folder=False)


def _read_source(
    path: Path, members: Sequence[Member], hints: Hints, headers: list[list[str]], *, in_folder: bool
) -> tuple[PostsTable, str]:
    with ExitStack() as closing:
        found = recognise(members, closing, in_folder=in_folder)
        parts = [posts_of_export(form, members, str(path), hints) for form, members in found.exports.items()]
        passed_over: list[NotPostsError] = []
        for member in found.tables:
            try:
                parts += _read_tables(member, hints, headers)
            except NotPostsError as error:
                passed_over.append(error)
    if not parts:
        raise _nothing_found(path, found, passed_over)
    table = PostsTable.joined(parts)
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in table.left_out.most_common() if count)
    if not len(table):
        why = f"has no public posts (left out: {reasons})" if reasons else "is empty: it holds no posts"
        raise BylineError(f"{path} {why}. Give a source with posts of your own that anyone can read.")
    kinds = f" ({listing(form.name for form in found.exports)})" if found.exports else ""
    note = f"{path.name or path}{kinds}: read {counted(len(table), 'post')}, and left out {reasons or 'none'}."
    if others := len(passed_over) + found.passed_over:
        note += f" Other files passed over: {others:,}."
    caveats = [form.caveat for form in found.exports] + [f"One {form.name} lacks its posts." for form in found.lacking]
    return table, " ".join([note, *dict.fromkeys(filter(None, caveats))])


def _read_tables(member: Member, hints: Hints, headers: list[list[str]]) -> list[PostsTable]:
    if member.start.startswith(b"\xd0\xcf\x11\xe0"):
        raise NotPostsError(f"{member.label} is an old or a locked workbook. Save it as xlsx or CSV, with no password.")
    if kind_of(member) == "delimited" and member.shows(r"\A\s*<[\w?!]"):
        raise NotPostsError(f"{member.label} is a web page or XML, but no export or feed. {_WHAT_IS_READ}")
    names = with_chosen(POST_COLUMNS, hints.columns)
    tables = read_tables(member, names, every_column=any(map(str.isdecimal, hints.columns.values())))
    headers += [table.header for table in tables]
    if not tables:
        raise NotPostsError(f"{member.label} is empty. Give a file that has posts.")
    return [posts_of_table(table, member, hints) for table in tables]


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
