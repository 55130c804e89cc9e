"""Checked requests for suggestions. Making one loads no model, and the writer fills many at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self, get_args

from byline.bios.history import History
from byline.bios.settings import Guidance
from byline.errors import BylineError, Refusal, check_choice
from byline.headlines.briefs import Brief
from byline.model.settings import Job
from byline.suggestions.suggestion import Suggestion
from byline.suggestions.wishes import Subjects, Wishes
from byline.text.platforms import Limit, platform_named

MOST_SUGGESTIONS = 20


@dataclass(frozen=True)
class Options:
    job: Job
    limit: Limit
    count: int
    wishes: Wishes
    guidance: Guidance | None

    @classmethod
    def of(
        cls,
        job: Job,
        platform: str | None = None,
        n: int = 5,
        focus: Subjects = None,
        avoid: Subjects = None,
        guidance: Guidance | None = None,
    ) -> Self:
        if not isinstance(n, int) or not 1 <= n <= MOST_SUGGESTIONS:
            raise BylineError(f"Cannot write {n!r} suggestions. Ask for 1 to {MOST_SUGGESTIONS}.")
        if guidance is not None:
            check_choice("guidance", guidance, get_args(Guidance))
        return cls(job, getattr(platform_named(platform), job), n, Wishes.of(focus, avoid), guidance)


class BioOrder(NamedTuple):
    options: Options
    history: History
    foreign: str | None  # Its language, where the model cannot write that.


class HeadlineOrder(NamedTuple):
    options: Options
    draft: str
    brief: Brief
    foreign: str | None


type Order = BioOrder | HeadlineOrder
type Outcome = Sequence[Suggestion] | Refusal
