"""Running systems on the same rows of one split. What they train and write is kept, so that a run can resume."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from random import Random
from typing import Any, NamedTuple, get_args

from pydantic import TypeAdapter

from byline.errors import BylineError, counted, listing
from byline.evaluation.results import Case, Output, Results
from byline.model.settings import Precision
from byline.progress import progress_bar
from byline.storing import write_whole
from byline.text.words import content_words
from byline.training.dataset import Dataset, digest_of
from byline.training.rows import SeenRows
from byline.training.splits import Split

log = logging.getLogger(__name__)

SPLITS = ("test", "validation", "all")
Write = Callable[[Sequence[Any]], list[Output]]  # From examples.
_ROWS_AT_ONCE = 32
_KEPT = TypeAdapter(dict[int, Output])


class System(NamedTuple):
    name: str
    identity: object  # All else that decides what it writes for a dataset's rows.
    open: Callable[[], Write]  # Loads or trains it.
    seen: SeenRows | None = None


def from_cases(texts: Callable[[Sequence[Case]], Iterable[str]]) -> Write:
    return lambda examples: [Output(text=text) for text in texts(list(map(Case.of, examples)))]


@dataclass
class Bench:
    dataset: Dataset
    work: Path
    split: str = "test"
    limit: int | None = None
    precision: Precision = "int8"

    def place(self, kind: str, *identity: object) -> Path:
        """Where something that is made from the dataset is kept."""
        return self.work / kind / digest_of(*identity)[:16]

    def run(self, systems: Sequence[System]) -> Results:
        names = [system.name for system in systems]
        if twice := sorted({name for name in names if names.count(name) > 1}):
            raise BylineError(f"{listing(twice)} is named twice. Give each model and baseline once.")
        rows = self._rows(systems)
        outputs = {system.name: self._outputs(system, rows) for system in systems}
        return Results(job=self.dataset.job, split=self.split, cases=list(map(Case.of, rows.values())), outputs=outputs)

    def _rows(self, systems: Sequence[System]) -> dict[int, Any]:
        """A seeded sample by place in the split, less what any of the systems was trained on."""
        splits: Sequence[Split] = [split for split in get_args(Split) if self.split in (split, "all")]
        examples = [example for split in splits for example in self.dataset.labelled(split)]
        if not examples:
            self.dataset.check_has(splits[-1])
        rows: dict[int, Any] = {}
        seen, records = 0, [system.seen for system in systems if system.seen]
        for place in Random(0).sample(range(len(examples)), len(examples)):
            if len(rows) == self.limit:
                break
            if any(record.has(examples[place], validation=self.split != "validation") for record in records):
                seen += 1
            elif self.dataset.job == "bio" or content_words(examples[place].brief().draft):
                rows[place] = examples[place]
        if not rows:
            cause = "a system was trained on them all" if seen else "none has a word about any subject"
            raise BylineError(f"No row of the {self.split} split can be scored: {cause}. Give other posts.")
        if seen:
            log.info("Left out for every system, since one was trained on them: %s.", counted(seen, "row"))
        return rows

    def _outputs(self, system: System, rows: dict[int, Any]) -> list[Output]:
        identity = (version("byline"), self.dataset.fingerprint, self.split, system.identity)
        path = self.place("outputs", *identity).with_suffix(".json")
        kept = _KEPT.validate_json(path.read_bytes()) if path.exists() else {}
        if missing := [place for place in rows if place not in kept]:
            log.info("Running %s on %s.", system.name, counted(len(missing), "row"))
            write = system.open()
            with progress_bar(system.name) as show:
                for start in range(0, len(missing), _ROWS_AT_ONCE):
                    places = missing[start : start + _ROWS_AT_ONCE]
                    kept.update(zip(places, write([rows[place] for place in places]), strict=True))
                    write_whole(path, _KEPT.dump_json(kept))
                    show((start + len(places)) / len(missing), f"{start + len(places)} rows")
        return [kept[place] for place in rows]
