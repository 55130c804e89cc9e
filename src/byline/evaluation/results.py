"""What an evaluation saw and what each system wrote. Scores, cases and rating sheets all come from this."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel, ValidationError

from byline.errors import BylineError
from byline.headlines.briefs import draft_lines
from byline.model.settings import Job
from byline.storing import write_whole
from byline.text.sentences import sentences
from byline.training.corpus import BioExample
from byline.training.dataset import Example

_EARLIER_HEADLINES = 10


class Case(BaseModel):
    name: str
    units: list[str]  # An account's posts, oldest first, or a draft's sentences.
    references: list[str]
    earlier: list[str] = []  # The author's headlines, newest first.
    buzzwords: list[str] = []

    @classmethod
    def of(cls, example: Example) -> Self:
        if isinstance(example, BioExample):
            return cls(name=example.author, units=example.history.texts, references=example.bios)
        post, brief = example.post, example.brief()
        return cls(
            name=post.id or " ".join(filter(None, [post.author, post.time.isoformat() if post.time else None])),
            units=[sentence for line in draft_lines(post.text).splitlines() for sentence in sentences(line)],
            references=[example.headline],
            earlier=list(brief.earlier[:_EARLIER_HEADLINES]),
            buzzwords=list(brief.buzzwords),
        )


class Output(BaseModel):
    text: str  # Empty where the system refused.
    topic_words: list[str] = []


class Results(BaseModel):
    job: Job
    split: str
    cases: list[Case]
    outputs: dict[str, list[Output]]  # By system, in the order of the cases.

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            results = cls.model_validate_json(path.expanduser().read_bytes())
        except ValidationError:
            results = None
        if not results or {len(own) for own in results.outputs.values()} != {len(results.cases)}:
            raise BylineError(f"{path} holds no evaluation. Give a file that `byline evaluate --save` wrote.")
        return results

    @classmethod
    def check_destination(cls, path: Path) -> None:
        """Only an earlier evaluation may be replaced."""
        if path.expanduser().exists():
            try:
                cls.load(path)
            except BylineError, IsADirectoryError:
                raise BylineError(f"{path} exists and is no saved evaluation. Give another name to --save.") from None

    def save(self, path: Path) -> None:
        write_whole(path.expanduser(), self.model_dump_json().encode())

    def part(self, places: list[int]) -> Self:
        outputs = {name: [own[place] for place in places] for name, own in self.outputs.items()}
        return self.model_copy(update={"cases": [self.cases[place] for place in places], "outputs": outputs})
