"""The Python front door, which every other front door calls. Input is checked before a model is loaded."""

import logging
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, get_args

from byline.bios.history import History
from byline.bios.settings import Guidance
from byline.errors import BylineError, Refusal, check_choice, listing
from byline.headlines.briefs import Brief, briefs_for_drafts, check_draft
from byline.headlines.settings import HeadlineSettings
from byline.headlines.trends import RecentHeadlines, SavedTrends, Trends
from byline.model.folder import ModelFolder
from byline.model.settings import Job, Precision
from byline.orders import BioOrder, HeadlineOrder, Options, Order, Outcome
from byline.posts import Post, evenly_spread, of_one_author, to_utc
from byline.sources import read
from byline.suggestions.suggestion import Suggestion
from byline.suggestions.wishes import Subjects
from byline.text.languages import language_name, language_of
from byline.text.words import main_script

if TYPE_CHECKING:
    from byline.bios.suggest import BioWriter
    from byline.headlines.suggest import HeadlineWriter

log = logging.getLogger(__name__)

_STARTERS = Path(__file__).parent / "starters"

# Posts, bare texts, or the path of a file of posts.
Posts = Iterable[Post | str] | str | os.PathLike[str]
_NOTHING_PASSED = (
    "Nothing was written that is whole, true to your text and within the limit. "
    "Give more text, fewer words to --avoid, a platform with a longer limit, or a better model."
)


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

    @classmethod
    def for_job(cls, job: Job, model: str | os.PathLike[str] | None, **options: Any) -> Self:
        """With `model`, which must do `job`, or else with the starter."""
        writer = cls(*([] if model is None else [model]), **options)
        if model is not None and job not in writer.own_jobs:
            raise BylineError(f"{model} is not a {job} model. Give one that `byline train {job}` wrote.")
        return writer

    def load(self, job: Job) -> None:
        """Load now what the first call would."""
        if job == "bio":
            self._bio_writer.runtime(self._bio_writer.settings.guidance)
        else:
            _ = self._headline_writer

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
        return self._only(self.bio_order(Options.of("bio", platform, n, focus, avoid, guidance), history, author))

    def headlines(
        self,
        draft: str,
        *,
        history: Posts | None = None,
        author: str | None = None,
        trends: Posts | Trends | None = None,
        at: datetime | date | str | None = None,
        platform: str | None = None,
        n: int = 5,
        focus: Subjects = None,
        avoid: Subjects = None,
    ) -> list[Suggestion]:
        """Up to `n` different headlines for the text `draft`, best first.

        `history` holds the author's earlier posts and `trends` anyone's recent ones; the titles of both are used, and
        a bare string in either is a title. `trends` may also be saved ones.
        With `at`, only what was posted before that time counts. The words of
        `focus` are preferred, and those of `avoid` never used.
        """
        options = Options.of("headline", platform, n, focus, avoid)
        return self._only(*self.headline_orders(options, [draft], history, author, trends, at))

    def many_headlines(
        self,
        drafts: Iterable[str],
        *,
        history: Posts | None = None,
        author: str | None = None,
        trends: Posts | Trends | None = None,
        at: datetime | date | str | None = None,
        platform: str | None = None,
        n: int = 5,
        focus: Subjects = None,
        avoid: Subjects = None,
    ) -> list[list[Suggestion]]:
        """What `headlines` gives for each draft, in less time. A draft for which nothing passes the checks gets []."""
        options = Options.of("headline", platform, n, focus, avoid)
        if isinstance(drafts, str):
            raise BylineError("many_headlines takes a list of drafts. For one draft, call headlines.")
        orders = self.headline_orders(options, list(drafts), history, author, trends, at)
        self._note_languages(orders)
        return [[] if isinstance(found, Refusal) else list(found) for found in self.fill(orders)]

    def bio_order(self, options: Options, history: Posts, author: str | None = None) -> BioOrder:
        posts = History.of(of_one_author(_posts(history), author))
        posts.check_enough()
        sample = "\n".join(text[:200] for text in evenly_spread(posts.texts, 200))
        return BioOrder(options, posts, self._foreign_language("bio", sample))

    def headline_orders(
        self,
        options: Options,
        drafts: Sequence[str],
        history: Posts | None = None,
        author: str | None = None,
        trends: Posts | Trends | None = None,
        at: datetime | date | str | None = None,
    ) -> list[HeadlineOrder]:
        for draft in drafts:
            check_draft(draft)
        if author is not None and history is None:
            raise BylineError("--author picks one author from a history. Give --history too, or leave it out.")
        given = [] if history is None else _posts(history, titles=True)
        own = [] if history is None else of_one_author(given, author)
        recent = self.trends([] if trends is None else given if trends is history else trends)
        briefs = briefs_for_drafts(drafts, own, recent, None if at is None else to_utc(at), self.headline_settings)
        if own and not all(brief.earlier for brief in briefs):
            log.warning("The history is not used: it has no earlier post with a title, or the model reads no style.")
        if trends and not all(brief.buzzwords for brief in briefs):
            log.warning("The trends are not used: no word recurs in their earlier titles, or the model reads none.")
        return [self.order_of(options, draft, brief) for draft, brief in zip(drafts, briefs, strict=True)]

    def order_of(self, options: Options, draft: str, brief: Brief) -> HeadlineOrder:
        return HeadlineOrder(options, draft, brief, self._foreign_language("headline", brief.draft))

    def trends(self, source: Posts | Trends) -> Trends:
        """`source` in a form that later calls need not read or count again."""
        if isinstance(source, str | os.PathLike):
            if saved := SavedTrends.at_path(Path(source).expanduser()):
                return saved
        elif isinstance(source, Trends):
            return source
        return RecentHeadlines(_posts(source, titles=True), self.headline_settings)

    def fill(self, orders: Sequence[Order]) -> list[Outcome]:
        """Those that have the same options are written in batches. None changes another's outcome."""
        outcomes: dict[int, Outcome] = {}
        groups: dict[Options, dict[int, Order]] = defaultdict(dict)
        for place, order in enumerate(orders):
            if order.foreign or self._llm:
                outcomes[place] = self._by_other_means(order)
            else:
                groups[order.options][place] = order
        for options, group in groups.items():
            outcomes.update(zip(group, self._by_model(options, group.values()), strict=True))
        return [outcomes[place] or Refusal(_NOTHING_PASSED) for place in range(len(orders))]

    def fill_from[Item](self, order_for: Callable[[Item], Order], items: Iterable[Item]) -> list[Outcome | BylineError]:
        """An item from which no order can be made gets the error, and the others go on."""

        def attempt(item: Item) -> Order | BylineError:
            try:
                return order_for(item)
            except BylineError as error:
                return error.with_traceback(None)

        orders = list(map(attempt, items))
        filled = iter(self.fill([order for order in orders if not isinstance(order, BylineError)]))
        return [order if isinstance(order, BylineError) else next(filled) for order in orders]

    def _by_model(self, options: Options, orders: Iterable[Order]) -> Sequence[Outcome]:
        asked = options.wishes, options.limit, options.count
        if options.job == "bio":
            histories = [order.history for order in orders if isinstance(order, BioOrder)]
            return self._bio_writer.suggest(histories, *asked, options.guidance)
        return self._headline_writer.suggest([each.brief for each in orders if isinstance(each, HeadlineOrder)], *asked)

    def _by_other_means(self, order: Order) -> Outcome:
        asked, language = (order.options.wishes, order.options.limit, order.options.count), order.foreign
        if isinstance(order, HeadlineOrder):
            from byline.headlines.other_writers import extracted_headlines, prompted_headlines

            if self._llm:
                return prompted_headlines(self._llm, language or self._headline_writer, order.brief, *asked)
            return extracted_headlines(order.draft, order.brief, str(language), *asked)
        from byline.bios.other_writers import extracted_bios, prompted_bios

        try:
            if self._llm:
                return prompted_bios(self._llm, language or self._bio_writer, order.history, *asked)
            return extracted_bios(order.history, str(language), *asked)
        except Refusal as refusal:
            return refusal.with_traceback(None)

    def _only(self, order: Order) -> list[Suggestion]:
        self._note_languages([order])
        (found,) = self.fill([order])
        if isinstance(found, Refusal):
            raise found
        if len(found) < (count := order.options.count):
            log.warning("Only %d of %d suggestions passed the checks and differed from each other.", len(found), count)
        if missed := order.options.wishes.missed(found[0].text):
            log.warning("No suggestion that passed the checks names %s.", listing(map(repr, missed)))
        return list(found)

    def _note_languages(self, orders: Sequence[Order]) -> None:
        for job, language in dict.fromkeys((order.options.job, order.foreign) for order in orders):
            if language and not self._llm:
                log.warning(
                    "The %s model does not write %s, so these are extractive: they are put together from your own "
                    "words. For written ones, train a model with `byline train %s --backbone NAME`, or give --llm URL.",
                    job,
                    language_name(language),
                    job,
                )

    @cached_property
    def headline_settings(self) -> HeadlineSettings:
        return self.folder("headline").settings(HeadlineSettings)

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
        return None if writes else language


def _posts(given: Posts, *, titles: bool = False) -> Sequence[Post]:
    if isinstance(given, str | os.PathLike):
        return read(given)
    posts = [(Post("", title=each) if titles else Post(each)) if isinstance(each, str) else each for each in given]
    if not all(isinstance(post, Post) for post in posts):
        raise BylineError("Posts must be byline.Post objects or strings. byline.read() makes them from a file.")
    return posts
