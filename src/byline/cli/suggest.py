"""`byline bio` and `byline headline`."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from byline.errors import BylineError
from byline.model.settings import Job
from byline.sources.drafts import read_draft
from byline.suggestions.suggestion import Suggestion
from byline.text.platforms import PLATFORMS
from byline.writer import MOST_SUGGESTIONS, Writer

Author = Annotated[str | None, typer.Option(help="Whose posts to read, where the table has several authors.")]
Platform = Annotated[str | None, typer.Option(help=f"Fit this platform's length limit: {', '.join(PLATFORMS)}.")]
Count = Annotated[int, typer.Option("-n", help=f"How many suggestions, from 1 to {MOST_SUGGESTIONS}.")]
Model = Annotated[str | None, typer.Option(help="A model folder or hub name, in place of the starter.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, with each suggestion's score, length and evidence.")]


def bio(
    source: Annotated[Path, typer.Argument(help="Your posts: a CSV, JSON Lines, JSON or Parquet table.")],
    author: Author = None,
    platform: Platform = None,
    n: Count = 5,
    model: Model = None,
    as_json: AsJson = False,
) -> None:
    """Suggest profile bios from your posts."""
    _print(_writer(model, "bio").bios(source, author=author, platform=platform, n=n), as_json)


def headline(
    draft: Annotated[str, typer.Argument(help="A text or Markdown file, or - for standard input.")],
    history: Annotated[Path | None, typer.Option(help="Your earlier posts, whose titles give your style.")] = None,
    author: Author = None,
    trends: Annotated[Path | None, typer.Option(help="Anyone's recent headlines, which give buzzwords.")] = None,
    at: Annotated[str | None, typer.Option(help="Use only what was posted before this date (2026-03-31).")] = None,
    platform: Platform = None,
    n: Count = 5,
    model: Model = None,
    as_json: AsJson = False,
) -> None:
    """Suggest headlines for a draft."""
    suggestions = _writer(model, "headline").headlines(
        read_draft(draft), history=history, author=author, trends=trends, at=at, platform=platform, n=n
    )
    _print(suggestions, as_json)


def _writer(model: str | None, job: Job) -> Writer:
    if model is None:
        return Writer()
    writer = Writer(model)
    if job not in writer.own_jobs:
        raise BylineError(f"{model} is not a {job} model. Give one that `byline train {job}` wrote.")
    return writer


def _print(suggestions: Sequence[Suggestion], as_json: bool) -> None:
    if as_json:
        text = json.dumps({"suggestions": list(map(asdict, suggestions))}, ensure_ascii=False, indent=2)
    else:
        text = "\n".join(f"{place}. {suggestion.text}" for place, suggestion in enumerate(suggestions, start=1))
    # As UTF-8 bytes, since a pipe's default encoding may have no emoji or Chinese.
    typer.echo(text.encode(errors="replace"))
