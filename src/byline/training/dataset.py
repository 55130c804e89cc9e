"""A corpus as training and evaluation both get it: read, filtered and split."""

import hashlib
import logging
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from byline.bios.ratings import read_ratings
from byline.bios.settings import BioSettings
from byline.errors import BylineError
from byline.headlines.settings import HeadlineSettings
from byline.model.settings import Job, Settings
from byline.posts import evenly_spread
from byline.sources import read_profiles
from byline.sources.hints import Hints
from byline.sources.locations import Location, paths_of
from byline.text.languages import language_of
from byline.training.corpus import BioExample, HeadlineExample, bio_examples, headline_examples
from byline.training.funnel import Funnel
from byline.training.splits import Split

log = logging.getLogger(__name__)
Example = BioExample | HeadlineExample
_LEAST_SHARE = 0.05
_TEXTS_IN_A_RUN, _RUNS = 8, 500


@dataclass(frozen=True)
class Dataset:
    job: Job
    settings: Settings
    names: Sequence[str]  # Of its tables.
    examples: Mapping[Split, Sequence[Any]]
    funnel: Funnel
    digest: str  # Of all that decides its examples, but for the settings.

    @classmethod
    def read(
        cls,
        job: Job,
        corpus: Location | Sequence[Location],
        profiles: Location | None,
        settings: Settings,
        hints: Hints,
    ) -> Self:
        if (job == "bio") != (profiles is not None):
            raise BylineError("A corpus for bios, and only for bios, needs --profiles: a table of author and bio.")
        from byline.training.streams import accounts_in, corpora_in

        paths, funnel, digest = paths_of(corpus), Funnel(), hashlib.sha256()
        bios = {} if profiles is None else read_profiles(profiles)
        examples: Mapping[Split, Sequence[Example]]
        if isinstance(settings, BioSettings):
            if settings.plan and languages_of([bio for own in bios.values() for bio in own]) != ["en"]:
                log.info("Plans are made in English only, so a model of this corpus reads the posts themselves.")
                settings = settings.model_copy(update={"plan": False})
            examples = bio_examples(accounts_in(paths, hints, digest.update), bios, settings, funnel)
        else:
            assert isinstance(settings, HeadlineSettings)
            examples = headline_examples(corpora_in(paths, hints, digest.update), settings, funnel)
        return cls(job, settings, [path.name for path in paths], examples, funnel, digest_of(digest.digest(), bios))

    def rated(self, path: Location) -> Self:
        if not (isinstance(self.settings, BioSettings) and self.settings.plan and self.settings.rating):
            raise BylineError("--ratings is for a bio model with plans and rating. Leave it out.")
        ratings = read_ratings(Path(path).expanduser())
        if not any(account.author in ratings for account in self.examples["train"]):
            raise BylineError(f"{path} rates no training account. Check that it names its authors as the posts do.")
        return self.viewed(
            digest_of(ratings), lambda account: account._replace(ratings=ratings.get(account.author, {}))
        )

    @property
    def fingerprint(self) -> str:
        return digest_of(self.digest, self.settings)

    def labelled(self, split: Split) -> list[Any]:
        return [example for example in self.examples[split] if targets_of(example)]

    def check_has(self, split: Split) -> None:
        if self.labelled(split):
            return
        remedy = {
            "bio": "Give more accounts, and check that the posts and the profiles name their authors alike",
            "headline": "Give posts with both a title and a text, from several dates: the newest are held out",
        }
        raise BylineError(
            f"The {split} split is empty ({self.funnel}). {remedy[self.job]}. A filter can be eased with --set."
        )

    def varied(self, changes: Mapping[str, Any]) -> Self:
        """The same examples, for a model with other settings."""
        settings = type(self.settings).model_validate(self.settings.model_dump() | dict(changes))
        examples = {split: [under(settings, each) for each in own] for split, own in self.examples.items()}
        return replace(self, settings=settings, examples=examples)

    def viewed(self, name: str, view: Callable[[Any], Any]) -> Self:
        examples = {split: list(map(view, own)) for split, own in self.examples.items()}
        return replace(self, examples=examples, digest=digest_of(self.digest, name))


def under(settings: Settings, example: Any) -> Any:
    """`example` as a model with these settings is told of it."""
    if isinstance(settings, HeadlineSettings):
        return example._replace(briefs=example.briefs.under(settings))
    return example


def targets_of(example: Example) -> list[str]:
    return example.bios if isinstance(example, BioExample) else [example.headline]


def digest_of(*parts: object) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(repr(part).encode())
    return digest.hexdigest()


def languages_of(texts: Sequence[str]) -> list[str]:
    """One headline or bio is too short to tell by, so they are judged in runs."""
    starts = evenly_spread(range(0, len(texts), _TEXTS_IN_A_RUN), _RUNS)
    return common(language_of("\n".join(texts[start : start + _TEXTS_IN_A_RUN])) for start in starts)


def common(found: Iterable[str | None]) -> list[str]:
    counts = Counter(found)
    return sorted(name for name, count in counts.items() if name and count >= _LEAST_SHARE * counts.total())
