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
from byline.errors import BylineError, Refusal, check_choice, listing
from byline.headlines.briefs import Brief, CorpusBriefs, briefs_for_drafts, check_draft
from byline.headlines.settings import HeadlineSettings
from byline.model.folder import ModelFolder
from byline.model.settings import Job, Precision
from byline.posts import Post, evenly_spread, of_one_author, to_utc
from byline.sources import read
from byline.suggestions.suggestion import Suggestion
from byline.suggestions.wishes import Subjects, Wishes
from byline.text.languages import language_name, language_of
from byline.text.platforms import Limit, platform_named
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
    `llm` is the URL of an OpenAI-compatible server, which then gets parts of your posts and writes the candidates.
    `llm_model` chooses among its models.
    """

    def __init__(
        self,
        *models: str | os.PathLike[str],
        precision: Precision = "int8",
        llm: str | None = None,
        llm_model: str | None = None,
    ) -> None:
        check_choice("precision", precision, get_args(Precision))
        self._precision = precision
        self._llm = None
        if llm is not None:
            from byline.suggestions.llm import LanguageModel

            self._llm = LanguageModel(llm, llm_model)
        elif llm_model is not None:
            raise BylineError("--llm-model chooses a model on a server. Give the server's URL as --llm too.")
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
        focus: Subjects = None,
        avoid: Subjects = None,
        guidance: Guidance | None = None,
    ) -> list[Suggestion]:
        """Up to `n` different bios, best first, from one author's posts.

        Each names the words or interests of `focus`, and none of `avoid`. `guidance` replaces the model's own kind.
        """
        _check_count(n)
        if guidance is not None:
            check_choice("guidance", guidance, get_args(Guidance))
        limit, wishes = platform_named(platform).bio, Wishes.of(focus, avoid)
        posts = History.of(of_one_author(_posts(history), author))
        posts.check_enough()
        foreign = self._foreign_language("bio", "\n".join(text[:200] for text in evenly_spread(posts.texts, 200)))
        if foreign or self._llm:
            from byline.bios.other_writers import extracted_bios, prompted_bios

            if self._llm:
                study = foreign or self._bio_writer
                return _enough(prompted_bios(self._llm, study, posts, wishes, limit, n), n, wishes)
            return _enough(extracted_bios(posts, str(foreign), wishes, limit, n), n, wishes)
        (found,) = self._bio_writer.suggest([posts], wishes, limit, n, guidance)
        return _enough(found, n, wishes)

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
        focus: Subjects = None,
        avoid: Subjects = None,
    ) -> list[Suggestion]:
        """Up to `n` different headlines for the text `draft`, best first.

        `history` holds the author's earlier posts and `trends` anyone's recent ones; the titles of both are used, and
        a bare string in either is a title. With `at`, only what was posted before that time counts. The words of
        `focus` are preferred, and those of `avoid` never used.
        """
        wishes = Wishes.of(focus, avoid)
        (found,) = self.many_headlines(
            [draft],
            history=history,
            author=author,
            trends=trends,
            at=at,
            platform=platform,
            n=n,
            focus=wishes.focus,
            avoid=wishes.avoid,
        )
        return _enough(found, n, wishes)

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
        focus: Subjects = None,
        avoid: Subjects = None,
    ) -> list[list[Suggestion]]:
        """What `headlines` gives for each draft, in less time. A draft for which nothing passes the checks gets []."""
        _check_count(n)
        if isinstance(drafts, str):
            raise BylineError("many_headlines takes a list of drafts. For one draft, call headlines.")
        drafts = list(drafts)
        for draft in drafts:
            check_draft(draft)
        limit, wishes = platform_named(platform).headline, Wishes.of(focus, avoid)
        return self._headlines(drafts, self._briefs(drafts, history, author, trends, at), wishes, limit, n)

    def corpus_headlines(self, posts: Iterable[tuple[Post, CorpusBriefs]], n: int = 5) -> list[list[Suggestion]]:
        """Headlines for a corpus's own posts, each from what had appeared before it."""
        settings = self.folder("headline").settings(HeadlineSettings)
        told = [(post.text, corpus.under(settings)(post)) for post, corpus in posts]
        return self._headlines([text for text, _ in told], [brief for _, brief in told], Wishes(), Limit(), n)

    def _headlines(
        self, drafts: Sequence[str], briefs: Sequence[Brief], wishes: Wishes, limit: Limit, n: int
    ) -> list[list[Suggestion]]:
        foreign = [self._foreign_language("headline", brief.draft) for brief in briefs]
        own = [] if self._llm else [brief for brief, language in zip(briefs, foreign, strict=True) if not language]
        written = iter(self._headline_writer.suggest(own, wishes, limit, n) if own else ())

        def suggest(draft: str, brief: Brief, language: str | None) -> list[Suggestion]:
            if not (language or self._llm):
                return next(written)
            from byline.headlines.other_writers import extracted_headlines, prompted_headlines

            if self._llm:
                return prompted_headlines(self._llm, language or self._headline_writer, brief, wishes, limit, n)
            return extracted_headlines(draft, brief, str(language), wishes, limit, n)

        return list(map(suggest, drafts, briefs, foreign, strict=True))

    def _briefs(
        self,
        drafts: Sequence[str],
        history: Posts | None,
        author: str | None,
        trends: Posts | None,
        at: datetime | date | str | None,
    ) -> list[Brief]:
        if author is not None and history is None:
            raise BylineError("--author picks one author from a history. Give --history too, or leave it out.")
        given = [] if history is None else _posts(history, titles=True)
        own = [] if history is None else of_one_author(given, author)
        recent = [] if trends is None else given if trends is history else _posts(trends, titles=True)
        settings = self.folder("headline").settings(HeadlineSettings)
        briefs = briefs_for_drafts(drafts, own, recent, None if at is None else to_utc(at), settings)
        if own and not all(brief.earlier for brief in briefs):
            log.warning("The history is not used: it has no earlier post with a title, or the model reads no style.")
        if recent and not all(brief.buzzwords for brief in briefs):
            log.warning("The trends are not used: no word recurs in their earlier titles, or the model reads none.")
        return briefs

    @cached_property
    def _bio_writer(self) -> BioWriter:
        from byline.bios.suggest import BioWriter

        return BioWriter(self.folder("bio"), self._precision)

    @cached_property
    def _headline_writer(self) -> HeadlineWriter:
        from byline.headlines.suggest import HeadlineWriter

        return HeadlineWriter.open(self.folder("headline"), self._precision)

    def folder(self, job: Job) -> ModelFolder:
        """The model that does `job`."""
        if job not in self._folders:
            self._folders[job] = ModelFolder(_STARTERS / job)
        return self._folders[job]

    def _foreign_language(self, job: Job, text: str) -> str | None:
        """The language of `text`, where the job's model cannot write it."""
        manifest, language = self.folder(job).manifest, language_of(text)
        if manifest.languages:
            writes = language is None or language in manifest.languages
        else:
            writes = not manifest.scripts or main_script(text) in (*manifest.scripts, None)
        if writes or language is None:
            return None
        if not self._llm:
            log.warning(
                "The %s model does not write %s, so these are extractive: they are put together from your own words. "
                "For written ones, train a model with `byline train %s --backbone NAME`, or give --llm URL.",
                job,
                language_name(language),
                job,
            )
        return language


def _check_count(n: int) -> None:
    if not isinstance(n, int) or not 1 <= n <= MOST_SUGGESTIONS:
        raise BylineError(f"Cannot write {n!r} suggestions. Ask for 1 to {MOST_SUGGESTIONS}.")


def _enough(found: list[Suggestion], n: int, wishes: Wishes) -> list[Suggestion]:
    if not found:
        raise Refusal(
            "Nothing was written that is whole, true to your text and within the limit. "
            "Give more text, fewer words to --avoid, a platform with a longer limit, or a better model."
        )
    if len(found) < n:
        log.warning("Only %d of %d suggestions passed the checks and differed from each other.", len(found), n)
    if missed := wishes.missed(found[0].text):
        log.warning("No suggestion that passed the checks names %s.", listing(map(repr, missed)))
    return found


def _posts(given: Posts, *, titles: bool = False) -> Sequence[Post]:
    if isinstance(given, str | os.PathLike):
        return read(given)
    posts = [(Post("", title=each) if titles else Post(each)) if isinstance(each, str) else each for each in given]
    if not all(isinstance(post, Post) for post in posts):
        raise BylineError("Posts must be byline.Post objects or strings. byline.read() makes them from a file.")
    return posts
