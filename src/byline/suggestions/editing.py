"""The checks and the ranking that every text goes through, whatever wrote it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from byline.suggestions.checks import is_presentable, shorter_forms
from byline.suggestions.ranking import Likeness, distinct_best, word_overlap
from byline.suggestions.suggestion import Suggestion
from byline.text.platforms import Limit

Method = Literal["model", "extractive", "llm"]


@dataclass(frozen=True)
class Editor:
    """One job's judgement of texts."""

    objects: Callable[[str], bool]  # To a text or to its opening words, whatever may follow them.
    merit: Callable[[str], float]  # Added to the writer's own score.
    evidence: Callable[[str], dict[str, list[str]]]
    variety: float  # What likeness to a better suggestion costs.
    sameness: float  # The likeness at which two texts are one suggestion.
    likeness: Likeness = word_overlap
    refuses: Callable[[str], bool] = lambda _: False  # A whole text, which more words might have mended.
    finish: Callable[[str], str] = str  # Puts a text that has passed into the author's voice.
    language: str = "en"


@dataclass
class Pile:
    """The texts that have passed so far for one request."""

    editor: Editor
    limit: Limit
    count: int
    method: Method
    scores: dict[str, float] = field(default_factory=dict)

    def offer(self, text: str, score: float, *, finished: bool = True) -> None:
        """Keep the longest form of `text` that passes. Of an unfinished one, only whole sentences can."""
        editor = self.editor
        for form in (*([text] if finished else []), *shorter_forms(text)):
            fits = is_presentable(form, editor.language) and self.limit.fits(editor.finish(form))
            if fits and not editor.objects(form) and not editor.refuses(form):
                self.scores.setdefault(form, score + editor.merit(form))
                return

    def best(self) -> list[tuple[str, float]]:
        editor = self.editor
        return distinct_best(self.scores, self.count, editor.variety, editor.sameness, editor.likeness)

    def suggestions(self) -> list[Suggestion]:
        found = []
        for text, score in self.best():
            shown, evidence = self.editor.finish(text), self.editor.evidence(text) | {"method": [str(self.method)]}
            found.append(Suggestion(shown, round(score, 4), self.limit.length(shown), evidence))
        return found


def edited(texts: Mapping[str, float], editor: Editor, limit: Limit, count: int, method: Method) -> list[Suggestion]:
    """The best of `texts`, which come with their writer's scores."""
    pile = Pile(editor, limit, count, method)
    for text, score in texts.items():
        pile.offer(text, score)
    return pile.suggestions()
