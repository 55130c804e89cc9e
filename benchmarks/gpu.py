"""The races on a CUDA GPU, beside transformers in bfloat16: python benchmarks/gpu.py [RACE...]."""

import sys
import tempfile
from functools import partial
from pathlib import Path

import learning
import writing
from made_up import Size
from speed import BIO, HEADER, Race, run


def races(scratch: Path) -> dict[str, Race]:
    found = {
        f"headline-{items}": Race(
            {
                "Byline": partial(
                    writing.headlines, size := Size(items, 256, 16), new_authors=False, precision="float32"
                ),
                "transformers": partial(writing.generate, size, on_gpu=True),
            },
            5,
            items,
        )
        for items in (1, 32, 256)
    }
    bios = {f"Byline, {kind}": partial(writing.bio, BIO, kind, precision="float32") for kind in ("lift", "gradient")}
    found["bio"] = Race(bios | {"transformers, unguided": partial(writing.generate, BIO, on_gpu=True)}, 5)
    for job, settings in learning.SETTINGS.items():
        loops = {
            "Byline": partial(learning.byline_loop, job, scratch),
            "transformers and peft": partial(learning.plain_loop, job, bfloat16=True),
        }
        found[f"train-{job}"] = Race(loops, 7, settings.batch_size)
    return found


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        known = races(Path(folder))
        print(HEADER)
        for name in sys.argv[1:] or known:
            run(name, known[name])
