"""One batch as every worker needs to know it, and the layout of its output folder."""

from dataclasses import dataclass
from pathlib import Path

from byline.model.settings import Precision
from byline.orders import Options
from byline.sources.buckets import Buckets

WORK, DONE = ".work", "_SUCCESS"


@dataclass(frozen=True)
class BatchJob:
    output: Path
    fingerprint: str  # Of the input, the settings and the model. Every part carries it.
    bucket_count: int
    options: Options
    model: Path
    precision: Precision

    @property
    def work(self) -> Path:
        return self.output / WORK

    @property
    def record(self) -> Path:
        """It is there once the input has been sorted into buckets."""
        return self.work / "prepared.json"

    @property
    def buckets(self) -> Buckets:
        return Buckets(self.work, self.bucket_count)

    @property
    def trends(self) -> Path:
        """Saved trends or a table of headlines, where the batch has either."""
        return self.work / "trends"
