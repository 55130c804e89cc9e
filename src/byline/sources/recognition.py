"""Which of a source's files hold posts, and in which format. The rest of an export is never opened."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field

from byline.errors import BylineError
from byline.sources.containers import unpacked
from byline.sources.damage import damage_reported
from byline.sources.export import Format
from byline.sources.formats import FORMATS, lines
from byline.sources.members import Member
from byline.sources.tables import kind_of

MOST_NESTING = 3
_COPY_MARK = r"(?: ?\(\d+\)| (?:- )?[cC]opy)(?=\.\w+$)"
# Among loose files, these are not opened on the chance that they hold posts.
_PRIVATE_NAME = (
    r"(?i)(?:^|/)(?:(?:\w+[-_ ])?(?:messages?|dms?|drafts?)|chats?|chat_\w+|inbox|private)[-_ \d]*(?:\.\w+)*(?:/|$)"
)
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".json", ".jsonl", ".ndjson", ".parquet", ".pq")
_TEXT_SUFFIXES = (".txt", "")
_ARCHIVE_SUFFIXES = (".zip", ".gz", ".tgz", ".tar", ".zst")


@dataclass
class Findings:
    exports: dict[Format, list[Member]] = field(default_factory=lambda: defaultdict(list))
    tables: list[Member] = field(default_factory=list)
    lacking: list[Format] = field(default_factory=list)  # Exports that came without their posts.
    passed_over: int = 0  # Files that the user may have expected to be read.
    is_one_file: bool = True


def recognise(members: Sequence[Member], closing: ExitStack, *, in_folder: bool) -> Findings:
    findings = Findings()
    _search(members, findings, closing, 0, in_folder)
    return findings


def _search(members: Sequence[Member], findings: Findings, closing: ExitStack, depth: int, listed: bool) -> None:
    """`listed` says that the user named not these files, but the folder or the archive that they are in."""
    findings.is_one_file &= len(members) == 1
    top = posixpath.commonpath([posixpath.dirname(member.path) for member in members] or [""])
    for member in _outside_exports(members, findings) if listed else members:
        # A blog post's name is its title, and its front matter says whether it is private.
        if listed and member.suffix != ".md" and re.search(_PRIVATE_NAME, member.path.removeprefix(top)):
            findings.passed_over += 1
            continue
        with damage_reported(member.label, "archive"):
            inside = unpacked(member, closing)
        if inside is None:
            _sort(member, findings, is_named=not listed)
        elif depth >= MOST_NESTING:
            raise BylineError(f"{member.label} is past the limit of {MOST_NESTING} archives in one another. Unpack it.")
        else:
            # A compressed file is still the one file that was named.
            is_archive = not (len(inside) == 1 and inside[0].label == member.label)
            _search(inside, findings, closing, depth + 1, is_archive)


def _sort(member: Member, findings: Findings, *, is_named: bool) -> None:
    is_alone = is_named or (findings.is_one_file and member.suffix in _TEXT_SUFFIXES)
    if form := next((form for form in FORMATS if _is_of(form, member)), None):
        findings.exports[form].append(member)
    elif is_alone and _is_of(lines.FORMAT, member):
        findings.exports[lines.FORMAT].append(member)
    elif is_alone or member.suffix in _TABLE_SUFFIXES or _is_unnamed_table(member):
        findings.tables.append(member)
    else:
        findings.passed_over += 1


def _is_unnamed_table(member: Member) -> bool:
    return member.suffix in _TEXT_SUFFIXES and (kind_of(member) != "delimited" or lines.is_table(member))


def _is_of(form: Format, member: Member) -> bool:
    with damage_reported(member.label, "file"):
        return form.recognises(member)


def _outside_exports(members: Sequence[Member], findings: Findings) -> list[Member]:
    """Notes each export that is laid out as its platform delivers it, and returns the files that belong to none."""
    tops: set[str] = set()
    whole: set[str] = set()  # The tops of exports that came with their other files.
    read: set[Member] = set()
    for form in FORMATS:
        signed, named = _by_top(members, form.signs), _by_top(members, form.posts_at)
        own = _tops_of(form, signed, named)
        if found := [member for top in own for member in named.get(top, ())]:
            findings.exports[form] += found
        elif own:
            findings.lacking.append(form)
        tops.update(own)
        whole.update(signed)
        read.update(found)
    outside, prefixes = [], tuple(tops)
    for member in members:
        folder = member.path.removesuffix(member.name)
        # An archive that lies beside an unpacked export is another export.
        if not member.path.startswith(prefixes) or (folder in tops and member.suffix in _ARCHIVE_SUFFIXES):
            outside.append(member)
        elif folder in tops and folder not in whole and member not in read:
            findings.passed_over += 1
    return outside


def _tops_of(form: Format, signed: dict[str, list[Member]], named: dict[str, list[Member]]) -> list[str]:
    own: list[str] = []
    for top in sorted({*signed, *named}):
        below = (top.removeprefix(outer) for outer in own if top.startswith(outer))
        is_foreign = form.foreign and any(re.search(form.foreign, path) for path in below)
        if not is_foreign and (top in signed or any(_is_of(form, member) for member in named[top])):
            own.append(top)
    return own


def _by_top(members: Iterable[Member], pattern: str | None) -> dict[str, list[Member]]:
    found = defaultdict(list)
    if pattern:
        search = re.compile(rf"(?<![^/])(?:{pattern})$", re.IGNORECASE).search
        for member in members:
            if match := search(re.sub(_COPY_MARK, "", member.path)):
                found[member.path[: match.start()]].append(member)
    return found
