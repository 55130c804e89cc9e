"""What a user would try first: an instruction-tuned model, prompted and not trained."""

from collections.abc import Callable, Sequence

from byline.evaluation.baselines.seq2seq import Seq2Seq
from byline.evaluation.bench import Bench, System, from_cases
from byline.evaluation.results import Case
from byline.model.settings import Settings
from byline.model.tensors import best_device

_EARLIER_HEADLINES, _DRAFT_CHARACTERS, _POSTS, _POST_CHARACTERS = 5, 1_200, 12, 140
_MOST_TOKENS = 1_024


def headline_prompt(case: Case) -> str:
    return f"Article: {' '.join(case.units)[:_DRAFT_CHARACTERS]}\n\nWrite a title for this article."


def styled_headline_prompt(case: Case) -> str:
    earlier = "; ".join(reversed(case.earlier[:_EARLIER_HEADLINES]))
    return f"Earlier titles by this author: {earlier}\n\n" * bool(earlier) + headline_prompt(case)


def bio_prompt(case: Case) -> str:
    posts = "\n".join(post[:_POST_CHARACTERS] for post in case.units[-_POSTS:])
    return f"Posts:\n{posts}\n\nWrite a short profile bio for the author of these posts."


def alone(bench: Bench, name: str, backbone: str) -> System:
    return _prompted(bench, name, backbone, bio_prompt if bench.dataset.job == "bio" else headline_prompt)


def with_history(bench: Bench, name: str, backbone: str) -> System:
    return _prompted(bench, name, backbone, styled_headline_prompt)


def prompted_writer(
    backbone: str, settings: Settings, prompt: Callable[[Case], str]
) -> Callable[[Sequence[Case]], list[str]]:
    model = Seq2Seq(backbone, settings)
    model.model.to(best_device())
    return model.writer(lambda cases: model.tokens(list(map(prompt, cases)), _MOST_TOKENS))


def _prompted(bench: Bench, name: str, backbone: str, prompt: Callable[[Case], str]) -> System:
    return System(
        name, (prompt.__name__, backbone), lambda: from_cases(prompted_writer(backbone, bench.dataset.settings, prompt))
    )
