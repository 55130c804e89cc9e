"""`byline bio` and `byline headline`."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from byline.bios.settings import Guidance
from byline.cli.printing import print_text
from byline.cli.reading import Columns, Dates, read_each
from byline.headlines.trends import SavedTrends
from byline.model.settings import Precision
from byline.orders import MOST_SUGGESTIONS
from byline.sources.drafts import read_draft
from byline.suggestions.suggestion import Suggestion
from byline.text.platforms import PLATFORMS
from byline.writer import Writer

_QUOTED, _QUOTED_CHARACTERS = ("posts", "earlier_headlines"), 110

Author = Annotated[str | None, typer.Option(help="Whose posts to read, where the source has several authors.")]
Platform = Annotated[str | None, typer.Option(help=f"Fit this platform's length limit: {', '.join(PLATFORMS)}.")]
Count = Annotated[int, typer.Option("-n", help=f"How many suggestions, from 1 to {MOST_SUGGESTIONS}.")]
Model = Annotated[str | None, typer.Option(help="A model folder or hub name, in place of the starter.")]
Bits = Annotated[Precision, typer.Option(help="int8 is fastest on a CPU; float32 uses a GPU where there is one.")]
Focus = Annotated[list[str] | None, typer.Option(help="A word or interest to name. Repeat it, or use commas.")]
Avoid = Annotated[list[str] | None, typer.Option(help="A word or interest to leave out. Repeat it, or use commas.")]
Explain = Annotated[bool, typer.Option("--explain", help="Show the evidence under each suggestion.")]
Llm = Annotated[
    str | None,
    typer.Option(metavar="URL", help="Send parts of your posts to this OpenAI-compatible server, and let it write."),
]
LlmModel = Annotated[str | None, typer.Option(help="Which of that server's models, where it has several.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, with each suggestion's score, length and evidence.")]


def bio(
    source: Annotated[
        Path, typer.Argument(help="Your posts: an export, a feed, a blog folder, a table or a text file.")
    ],
    author: Author = None,
    platform: Platform = None,
    n: Count = 5,
    focus: Focus = None,
    avoid: Avoid = None,
    explain: Explain = False,
    model: Model = None,
    llm: Llm = None,
    llm_model: LlmModel = None,
    as_json: AsJson = False,
    dates: Dates = None,
    columns: Columns = None,
    guidance: Annotated[
        Guidance | None, typer.Option(help="How to favour your topic's words. gradient is the paper's, and slower.")
    ] = None,
    precision: Bits = "int8",
) -> None:
    """Suggest profile bios from your posts."""
    writer = Writer.for_job("bio", model, precision=precision, llm=llm, llm_model=llm_model)
    (table,) = read_each([source], dates, columns)
    suggestions = writer.bios(
        table.posts(author), author=author, platform=platform, n=n, focus=focus, avoid=avoid, guidance=guidance
    )
    _print(suggestions, as_json, explain)


def headline(
    draft: Annotated[str, typer.Argument(help="A text, Markdown or HTML file, or - for standard input.")],
    history: Annotated[Path | None, typer.Option(help="Your earlier posts, whose titles give your style.")] = None,
    author: Author = None,
    trends: Annotated[
        Path | None, typer.Option(help="Anyone's recent headlines, or saved trends, for buzzwords.")
    ] = None,
    at: Annotated[str | None, typer.Option(help="Use only what was posted before this date (2026-03-31).")] = None,
    platform: Platform = None,
    n: Count = 5,
    focus: Focus = None,
    avoid: Avoid = None,
    explain: Explain = False,
    model: Model = None,
    llm: Llm = None,
    llm_model: LlmModel = None,
    as_json: AsJson = False,
    dates: Dates = None,
    columns: Columns = None,
    precision: Bits = "int8",
) -> None:
    """Suggest headlines for a draft."""
    writer = Writer.for_job("headline", model, precision=precision, llm=llm, llm_model=llm_model)
    text = read_draft(draft)
    saved = SavedTrends.at_path(trends.expanduser()) if trends else None
    paths = list(dict.fromkeys(filter(None, (history, None if saved else trends))))
    tables = dict(zip(paths, read_each(paths, dates, columns), strict=True))
    own = None if history is None else tables[history].posts(author)
    recent = saved or (None if trends is None else tables[trends].posts())
    suggestions = writer.headlines(
        text, history=own, author=author, trends=recent, at=at, platform=platform, n=n, focus=focus, avoid=avoid
    )
    _print(suggestions, as_json, explain)


def _print(suggestions: Sequence[Suggestion], as_json: bool, explain: bool) -> None:
    if as_json:
        text = json.dumps({"suggestions": list(map(asdict, suggestions))}, ensure_ascii=False, indent=2)
    else:
        text = "\n".join(
            f"{place}. {suggestion.text}{_explanation(suggestion) if explain else ''}"
            for place, suggestion in enumerate(suggestions, start=1)
        )
    print_text(text)


def _explanation(suggestion: Suggestion) -> str:
    lines = []
    for kind, items in suggestion.evidence.items():
        heading = f"   {kind.replace('_', ' ').capitalize()}:"
        if kind in _QUOTED and items:
            lines += [heading, *(f"     - {_shortened(item)}" for item in items)]
        elif items:
            lines.append(f"{heading} {', '.join(items)}")
    return "\n".join(["", *lines, ""])


def _shortened(text: str) -> str:
    return text if len(text) <= _QUOTED_CHARACTERS else text[:_QUOTED_CHARACTERS].rstrip() + "…"
