"""Time Byline beside its peers: python benchmarks/speed.py [RACE...]. With no race named, all of them run.

Each contender of a race lives in a process of its own, and they take turns, so that a busy moment slows them alike.
"""

import os
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import NamedTuple

import learning
import using
import writing
from made_up import Size, Work

from byline.model.onnx_runtime import thread_count

HEADLINE, BATCH, BIO = Size(1, 256, 16), Size(32, 256, 16), Size(1, 1024, 24)
HEADER = "| Race | Contender | Median ms an item | Times the first | Peak MB |\n| --- | --- | --- | --- | --- |"
# Idle threads spin for a moment, and would take a core from the next contender.
_PAUSE = 0.1
_work: list[Work] = []


class Race(NamedTuple):
    contenders: Mapping[str, Callable[[], Work]]  # The first is what the others' times are divided by.
    rounds: int
    items: int = 1


def races(scratch: Path) -> dict[str, Race]:
    peer = partial(writing.ctranslate2, converted=scratch / "ctranslate2")

    def headlines(size: Size) -> dict[str, Callable[[], Work]]:
        return {
            "Byline": partial(writing.headlines, size, new_authors=False),
            "Byline, a new style vector": partial(writing.headlines, size, new_authors=True),
            "CTranslate2 int8": partial(peer, size),
            "transformers fp32": partial(writing.generate, size),
        }

    bio = {
        "Byline, default guidance": partial(writing.bio, BIO, "lift"),
        "Byline, unguided": partial(writing.bio, BIO, "none"),
        "CTranslate2 int8, unguided": partial(peer, BIO),
        "transformers fp32, unguided": partial(writing.generate, BIO),
    }
    exact = {
        "Byline": partial(writing.bio, BIO, "gradient"),
        "literal autograd": partial(writing.bio, BIO, "gradient", literal=True),
    }
    cold = {
        "byline headline": partial(using.command, "headline", None, scratch),
        "byline bio": partial(using.command, "bio", None, scratch),
        "byline --help": partial(using.interpreter, "-m", "byline", "--help"),
        "importing transformers' BART": partial(
            using.interpreter, "-c", "from transformers import BartForConditionalGeneration"
        ),
    }
    found = {
        "headline": Race(headlines(HEADLINE), 11),
        "batch": Race(
            headlines(BATCH) | {"CTranslate2 int8, a thread each": partial(peer, BATCH, a_thread_each=True)},
            5,
            BATCH.items,
        ),
        "bio": Race(bio, 9),
        "exact": Race(exact, 3),
        "cold": Race(cold, 5),
        "many": Race({"Python, 32 drafts": partial(using.many_headlines, 32)}, 3, 32),
    }
    for name, size in {"short": Size(1, 160, 16), "long": Size(1, 1024, 16)}.items():
        whole = {
            "Byline, five checked headlines": partial(using.whole_headlines, size),
            "CTranslate2 int8, bare": partial(peer, size, texts=using.real_drafts),
        }
        found[f"whole-{name}-headline"] = Race(whole, 11)
    found["whole-bio"] = Race(
        {
            "Byline, five checked bios from 100 posts": partial(using.whole_bios, 100),
            "transformers fp32, bare": partial(writing.generate, BIO),
        },
        9,
    )
    for job, rows in (("headline", 256), ("bio", 80)):
        found[f"corpus-{job}"] = Race({"byline batch": partial(using.batch, job, rows, scratch)}, 1, rows)
    for job, settings in learning.SETTINGS.items():
        loops = {
            "Byline": partial(learning.byline_loop, job, scratch),
            "Byline, without bfloat16": partial(learning.byline_loop, job, scratch, bfloat16=False),
            "transformers and peft": partial(learning.plain_loop, job, bfloat16=False),
            "transformers and peft, bfloat16": partial(learning.plain_loop, job, bfloat16=True),
        }
        histories = {
            "Python, 10,000 posts": partial(using.python, job, 10_000, scratch),
            "Python, 100,000 posts": partial(using.python, job, 100_000, scratch),
            "Python, the examples": partial(using.python, job, None, scratch),
            "command, 100,000 posts": partial(using.command, job, 100_000, scratch),
        }
        found |= {f"train-{job}": Race(loops, 5, settings.batch_size), f"history-{job}": Race(histories, 3)}
    return found


def load(contender: Callable[[], Work]) -> None:
    _work.append(contender())


def timed(seed: int) -> float:
    started = time.perf_counter()
    _work[0](seed)
    return time.perf_counter() - started


def peak_megabytes() -> float:
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def process() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, get_context("spawn"))


def run(name: str, race: Race) -> None:
    with ExitStack() as stack:
        workers = {contender: stack.enter_context(process()) for contender in race.contenders}
        for contender, worker in workers.items():
            worker.submit(load, race.contenders[contender]).result()
            worker.submit(timed, 0).result()
        times: dict[str, list[float]] = {contender: [] for contender in workers}
        for seed in range(1, race.rounds + 1):
            for contender, worker in workers.items():
                time.sleep(_PAUSE)
                times[contender].append(worker.submit(timed, seed).result())
        first = median(next(iter(times.values())))
        for contender, worker in workers.items():
            seconds, peak = median(times[contender]), worker.submit(peak_megabytes).result()
            figures = f"{1000 * seconds / race.items:,.1f} | {seconds / first:.2f} | {peak:,.0f}"
            print(f"| {name} | {contender} | {figures} |", flush=True)


def prepare(scratch: Path) -> None:
    """The work that is done once for a model, kept out of the contenders' memory."""
    writing.convert_for_ctranslate2(scratch / "ctranslate2")
    for job in learning.SETTINGS:
        using.python(job, None, scratch)(0)


def main(scratch: Path, names: list[str]) -> None:
    known = races(scratch)
    if not set(names) <= set(known):
        sys.exit(f"The races are: {', '.join(known)}.")
    os.environ["OMP_NUM_THREADS"] = str(thread_count())
    with process() as worker:
        worker.submit(prepare, scratch).result()
    print(f"{thread_count()} threads\n\n{HEADER}", flush=True)
    for name in names or known:
        run(name, known[name])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), sys.argv[1:])
