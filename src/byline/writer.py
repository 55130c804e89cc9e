"""The Python front door, which every other front door calls. Input is checked before torch is imported."""

import logging
import os
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from byline.bios.history import History
from byline.errors import BylineError
from byline.headlines.briefs import brief_for_draft, check_draft
from byline.headlines.settings import HeadlineSettings
from byline.model.folder import ModelFolder
from byline.model.settings import Job
from byline.posts import Post, of_one_author, to_utc
from byline.sources import read
from byline.suggestions.suggestion import Suggestion
from byline.text.platforms import platform_named
from byline.text.words import main_script

if TYPE_CHECKING:
    from byline.bios.network import BioModel
    from byline.headlines.network import HeadlineModel

log = logging.getLogger(__name__)

MOST_SUGGESTIONS = 20
_STARTERS = Path(__file__).parent / "starters"

# Posts, bare texts, or the path of a file of posts.
Posts = Iterable[Post | str] | str | os.PathLike[str]


class Writer:
    """Writes bios and headlines. Each model is loaded on its first use, and then kept.

    `models` are model folders or hub names, at most one for each job. A job with none uses its starter.
    """

    def __init__(self, *models: str | os.PathLike[str]) -> None:
        self._folders: dict[Job, ModelFolder] = {}
        for folder in map(ModelFolder.open, models):
            if folder.manifest.job in self._folders:
                raise BylineError(f"Two of these models write {folder.manifest.job}s. Give one for each job.")
            self._folders[folder.manifest.job] = folder
        self.own_jobs = frozenset(self._folders)  # The jobs that do not use a starter.

    def bios(
        self, history: Posts, *, author: str | None = None, platform: str | None = None, n: int = 5
    ) -> list[Suggestion]:
        """Up to `n` different bios, best first, from one author's posts."""
        _check_count(n)
        limit = platform_named(platform).bio
        posts = History.of(of_one_author(_posts(history), author))
        posts.check_enough()
        self._check_script("bio", " ".join(text[:200] for text in posts.texts[-200:]))
        from byline.bios.suggest import suggest_bios

        return suggest_bios(self._bio_model, posts, limit, n)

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
        _check_count(n)
        check_draft(draft)
        limit = platform_named(platform).headline
        if author is not None and history is None:
            raise BylineError("--author picks one author from a history. Give --history too, or leave it out.")
        own = [] if history is None else of_one_author(_posts(history, titles=True), author)
        recent = [] if trends is None else _posts(trends, titles=True)
        settings = self._folder("headline").settings(HeadlineSettings)
        brief = brief_for_draft(draft, own, recent, None if at is None else to_utc(at), settings)
        self._check_script("headline", brief.draft)
        if own and not brief.earlier:
            log.warning("The history is not used: it has no earlier post with a title, or the model reads no style.")
        if recent and not brief.buzzwords:
            log.warning("The trends are not used: no word recurs in their earlier titles, or the model reads none.")
        from byline.headlines.suggest import suggest_headlines

        return suggest_headlines(self._headline_model, brief, limit, n)

    @cached_property
    def _bio_model(self) -> "BioModel":
        from byline.bios.network import BioModel

        return BioModel.load(self._folder("bio"))

    @cached_property
    def _headline_model(self) -> "HeadlineModel":
        from byline.headlines.network import HeadlineModel

        return HeadlineModel.load(self._folder("headline"))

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


def _posts(given: Posts, *, titles: bool = False) -> Sequence[Post]:
    if isinstance(given, str | os.PathLike):
        return read(given)
    posts = [(Post("", title=each) if titles else Post(each)) if isinstance(each, str) else each for each in given]
    if not all(isinstance(post, Post) for post in posts):
        raise BylineError("Posts must be byline.Post objects or strings. byline.read() makes them from a file.")
    return posts
