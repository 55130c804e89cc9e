"""What both papers' recipes share: their command line, and where their tables go."""

import argparse
import logging
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from byline.caching import keeping_in
from byline.cli.options import changed_settings
from byline.errors import BylineError
from byline.evaluation.baselines import BASELINES, baseline
from byline.evaluation.bench import Bench, System
from byline.evaluation.cases import case_tables
from byline.evaluation.results import Results
from byline.evaluation.scores import Scores, scores_of
from byline.evaluation.tables import score_table
from byline.model.settings import Job
from byline.sources.hints import Hints
from byline.text.tables import Table
from byline.training.dataset import Dataset
from byline.training.presets import choose_settings

CASES_OF_A_KIND = 3


@dataclass
class Study:
    bench: Bench
    options: argparse.Namespace

    def baselines(self, *names: str) -> list[System]:
        """Less those of --skip, and on the backbones of --baseline."""
        chosen = {asked.partition("=")[0]: asked for asked in self.options.baseline}
        return [baseline(self.bench, chosen.get(name, name)) for name in names if name not in self.options.skip]

    def path(self, name: str, suffix: str) -> Path:
        return self.bench.work / f"{name}-{self.bench.split}{suffix}"

    def compare(self, name: str, title: str, systems: Sequence[System], against: str) -> Scores:
        """Print the table, and keep it with its figures, its cases and every output."""
        results: Results = self.bench.run(systems)
        scores = scores_of(results, against)
        results.save(self.path(name, "-outputs.json"))
        self.path(name, ".json").write_text(scores.model_dump_json(indent=2), encoding="utf-8")
        cases = case_tables(results, systems[-1].name, CASES_OF_A_KIND)
        self.path(name, "-cases.md").write_text("\n".join(table.markdown() for table in cases), encoding="utf-8")
        self.report(name, [score_table(scores, title)])
        return scores

    def report(self, name: str, tables: Sequence[Table]) -> None:
        text = "\n".join(table.markdown() for table in tables)
        self.path(name, ".md").write_text(text, encoding="utf-8")
        print(text, flush=True)


def main(job: Job, experiments: Mapping[str, Callable[[Study], None]], about: str) -> None:
    listed = "\n".join(f"  {name}: {each.__doc__}" for name, each in experiments.items())
    parser = argparse.ArgumentParser(description=f"{about}\n\n{listed}", formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("experiment", choices=[*experiments, "all"])
    parser.add_argument("corpus", type=Path, nargs="+")
    parser.add_argument("-o", "--work", type=Path, required=True, help="The same command with it resumes.")
    parser.add_argument("--profiles", type=Path)
    parser.add_argument("--preset", default="default", help="The filters and the size of training: default or paper.")
    parser.add_argument("--set", action="append", metavar="NAME=VALUE", help="A setting of every variant.")
    parser.add_argument("--split", choices=["test", "validation"], default="test")
    parser.add_argument("--limit", type=int, help="Score a seeded sample of this many rows.")
    parser.add_argument("--precision", choices=["int8", "float32"], default="int8")
    parser.add_argument("--baseline", action="append", default=[], metavar="NAME=BACKBONE")
    parser.add_argument("--skip", action="append", default=[], choices=list(BASELINES), metavar="BASELINE")
    parser.add_argument("--values", type=int, nargs="+", help="For a sweep, in place of the paper's.")
    options = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("byline").setLevel(logging.INFO)
    try:
        settings = choose_settings(job, options.preset, (), changed_settings(job, options.preset, options.set))
        with keeping_in(options.work):
            dataset = Dataset.read(job, options.corpus, options.profiles, settings, Hints(None, {}))
            bench = Bench(dataset, options.work, options.split, options.limit, options.precision)
            for name in experiments if options.experiment == "all" else [options.experiment]:
                experiments[name](Study(bench, options))
    except (BylineError, OSError) as error:
        print(error, file=sys.stderr)
        sys.exit(2)
