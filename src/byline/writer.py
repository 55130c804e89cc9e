"""The Python front door, which every other front door calls. Input is checked before a model is loaded."""

import logging
import os
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from byline.bios.history import History
from byline.bios.settings import Guidance
from byline.errors import BylineError, check_choice
from byline.headlines.briefs import briefs_for_drafts, check_draft
from byline.headlines.settings import HeadlineSettings
from byline.model.folder import ModelFolder
from byline.model.settings import Job, Precision
from byline.posts import Post, of_one_author, to_utc
from byline.sources import read
from byline.suggestions.suggestion import Suggestion
from byline.text.platforms import platform_named
from byline.text.words import main_script

if TYPE_CHECKING:
    from byline.bios.suggest import BioWriter
    from byline.headlines.suggest import HeadlineWriter

log = logging.getLogger(__name__)

MOST_SUGGESTIONS = 20
_STARTERS = Path(__file__).parent / "starters"

# Posts, bare texts, or the path of a file of posts.
Posts = Iterable[Post | str] | str | os.PathLike[str]


class Writer:
    """Writes bios and headlines. Each model is loaded on its first use, and then kept.

    `models` are model folders or hub names, at most one for each job. A job with none uses its starter.
    `precision` is "int8", the fastest on a CPU, or "float32", which runs in PyTorch and on a GPU where there is one.
    """

    def __init__(self, *models: str | os.PathLike[str], precision: Precision = "int8") -> None:
        check_choice("precision", precision, get_args(Precision))
        self._precision = precision
        self._folders: dict[Job, ModelFolder] = {}
        for folder in map(ModelFolder.open, models):
            if folder.manifest.job in self._folders:
                raise BylineError(f"Two of these models write {folder.manifest.job}s. Give one for each job.")
            self._folders[folder.manifest.job] = folder
        self.own_jobs = frozenset(self._folders)  # The jobs that do not use a starter.

    def bios(
        self,
        history: Posts,
        *,
        author: str | None = None,
        platform: str | None = None,
        n: int = 5,
        guidance: Guidance | None = None,
    ) -> list[Suggestion]:
        """Up to `n` different bios, best first, from one author's posts. `guidance` replaces the model's own kind."""
        _check_count(n)
        if guidance is not None:
            check_choice("guidance", guidance, get_args(Guidance))
        limit = platform_named(platform).bio
        posts = History.of(of_one_author(_posts(history), author))
        posts.check_enough()
        self._check_script("bio", " ".join(text[:200] for text in posts.texts[-200:]))
        (found,) = self._bio_writer.suggest([posts], limit, n, guidance)
        return _enough(found, n)

    def headlines(
        self,
        draft: str,
        *,
        history: Posts | None = None,
        author: str | None = None,
        trends: Posts | None = None,
        at: datetime | date | str | None = None,
        platform: str | None = None,
        n: int = 5,
    ) -> list[Suggestion]:
        """Up to `n` different headlines for the text `draft`, best first.

        `history` holds the author's earlier posts and `trends` anyone's recent ones; the titles of both are used, and
        a bare string in either is a title. With `at`, only what was posted before that time counts.
        """
        (found,) = self.many_headlines(
            [draft], history=history, author=author, trends=trends, at=at, platform=platform, n=n
        )
        return _enough(found, n)

    def many_headlines(
        self,
        drafts: Iterable[str],
        *,
        history: Posts | None = None,
        author: str | None = None,
        trends: Posts | None = None,
        at: datetime | date | str | None = None,
        platform: str | None = None,
        n: int = 5,
    ) -> list[list[Suggestion]]:
        """What `headlines` gives for each draft, in less time. A draft for which nothing passes the checks gets []."""
        _check_count(n)
        if isinstance(drafts, str):
            raise BylineError("many_headlines takes a list of drafts. For one draft, call headlines.")
        drafts = list(drafts)
        for draft in drafts:
            check_draft(draft)
        limit = platform_named(platform).headline
        if author is not None and history is None:
            raise BylineError("--author picks one author from a history. Give --history too, or leave it out.")
        given = [] if history is None else _posts(history, titles=True)
        own = [] if history is None else of_one_author(given, author)
        recent = [] if trends is None else given if trends is history else _posts(trends, titles=True)
        settings = self._folder("headline").settings(HeadlineSettings)
        briefs = briefs_for_drafts(drafts, own, recent, None if at is None else to_utc(at), settings)
        for brief in briefs:
            self._check_script("headline", brief.draft)
        if own and not all(brief.earlier for brief in briefs):
            log.warning("The history is not used: it has no earlier post with a title, or the model reads no style.")
        if recent and not all(brief.buzzwords for brief in briefs):
            log.warning("The trends are not used: no word recurs in their earlier titles, or the model reads none.")
        return self._headline_writer.suggest(briefs, limit, n)

    @cached_property
    def _bio_writer(self) -> "BioWriter":
        from byline.bios.suggest import BioWriter

        return BioWriter(self._folder("bio"), self._precision)

    @cached_property
    def _headline_writer(self) -> "HeadlineWriter":
        from byline.headlines.suggest import HeadlineWriter

        return HeadlineWriter.open(self._folder("headline"), self._precision)

    def _folder(self, job: Job) -> ModelFolder:
        if job not in self._folders:
            self._folders[job] = ModelFolder(_STARTERS / job)
        return self._folders[job]

    def _check_script(self, job: Job, text: str) -> None:
        script, known = main_script(text), self._folder(job).manifest.scripts
        if script and known and script not in known:
            raise BylineError(
                f"This text is in {script} script, and the {job} model writes only {' and '.join(known)}. "
                f"Train one for that language with `byline train {job} --backbone NAME`, and give it as --model."
            )


def _check_count(n: int) -> None:
    if not isinstance(n, int) or not 1 <= n <= MOST_SUGGESTIONS:
        raise BylineError(f"Cannot write {n!r} suggestions. Ask for 1 to {MOST_SUGGESTIONS}.")


def _enough(found: list[Suggestion], n: int) -> list[Suggestion]:
    if not found:
        raise BylineError(
            "The model wrote nothing that is whole, true to your text and within the limit. "
            "Give it more text, a platform with a longer limit, or a model that was trained for longer."
        )
    if len(found) < n:
        log.warning("Only %d of %d suggestions passed the checks and differed from each other.", len(found), n)
    return found


def _posts(given: Posts, *, titles: bool = False) -> Sequence[Post]:
    if isinstance(given, str | os.PathLike):
        return read(given)
    posts = [(Post("", title=each) if titles else Post(each)) if isinstance(each, str) else each for each in given]
    if not all(isinstance(post, Post) for post in posts):
        raise BylineError("Posts must be byline.Post objects or strings. byline.read() makes them from a file.")
    return posts
