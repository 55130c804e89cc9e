"""How a subject stands to an account, and the table that says so for training."""

from pathlib import Path

from byline.errors import BylineError, check_choice

# What the account is mainly about; a further interest; only in passing, or no subject; in no post.
RATINGS = ("main", "side", "passing", "absent")
_COLUMNS = ("author", "subject", "rating")


def read_ratings(path: Path) -> dict[str, dict[str, str]]:
    """For each author, the rating of each subject."""
    from byline.sources.containers import files_at
    from byline.sources.tables import read_tables

    found: dict[str, dict[str, str]] = {}
    names = {name: [name] for name in _COLUMNS}
    for row in (row for file in files_at(path) for table in read_tables(file, names) for row in table.rows()):
        if not all(map(row.get, _COLUMNS)):
            raise BylineError(f"A row of {path} lacks an author, a subject or a rating. Give those three columns.")
        check_choice("rating", rating := row["rating"].strip().lower(), RATINGS)
        found.setdefault(row["author"].strip(), {})[row["subject"].strip().casefold()] = rating
    if not found:
        raise BylineError(f"{path} is empty. Give a table of author, subject and rating.")
    return found
