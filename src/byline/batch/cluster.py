"""The same workers as actors on Ray Data. They read buckets from the output folder, and write parts to it."""

import logging
import os
import socket
from collections.abc import Iterator
from typing import Any

from byline.batch.job import BatchJob
from byline.batch.worker import Worker
from byline.errors import BylineError, missing_extra

# Ray reports its use to its maker unless this is set before it starts.
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
# Its core would print an error about every Ray Data actor's arguments, which Ray Data itself keeps alive.
os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")

try:
    import ray
    import ray.data
except ImportError as error:
    raise missing_extra("ray") from error

LOCAL = "local"
# One actor's checks on suggestions keep a core busy, and a GPU can serve several.
_ACTORS_ON_A_GPU = 8
_SECONDS_TO_CONNECT = 10


class _Actor:
    def __init__(self, job: BatchJob) -> None:
        self._job = job
        self._worker: Worker | None = None

    def __call__(self, buckets: dict[str, Any]) -> dict[str, list[Any]]:
        """A mistake comes back as text, since Ray would wrap it in a page of its own traceback."""
        try:
            if not self._job.record.exists():
                raise BylineError(f"A node cannot see {self._job.output}. Give -o a folder that all nodes share.")
            self._worker = self._worker or Worker(self._job)
            rows = sum(count for bucket in buckets["id"].tolist() for count in self._worker.fill(bucket))
        except (BylineError, OSError) as error:
            return {"rows": [0], "mistake": [str(error)]}
        return {"rows": [rows], "mistake": [""]}


def fill_on_ray(job: BatchJob, address: str) -> Iterator[int]:
    """Yields the number of rows that each bucket gained. If an actor dies, another takes up its bucket."""
    is_ours = not ray.is_initialized()
    if is_ours:
        try:
            _check_reachable(address)
            local = {"include_dashboard": False, "_node_ip_address": "127.0.0.1"} if address == LOCAL else {}
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **local)  # type: ignore[arg-type]
        except (OSError, ValueError) as error:
            raise BylineError(
                f"No Ray cluster answers at {address}. Check it, or give --ray alone for a local one."
            ) from error
    try:
        context = ray.data.DataContext.get_current()
        context.enable_progress_bars = context.print_on_execution_start = False
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        resources = ray.cluster_resources()
        gpus = int(resources.get("GPU", 0)) if job.precision == "float32" else 0
        actors = max(
            1, min(job.bucket_count, int(resources.get("CPU", 1)), gpus * _ACTORS_ON_A_GPU or job.bucket_count)
        )
        buckets = ray.data.from_items(
            [{"id": each} for each in range(job.bucket_count)], override_num_blocks=job.bucket_count
        )
        filled = buckets.map_batches(
            _Actor,
            fn_constructor_args=(job,),
            batch_size=1,
            compute=ray.data.ActorPoolStrategy(size=actors, max_tasks_in_flight_per_actor=1),
            num_cpus=1,
            num_gpus=1 / _ACTORS_ON_A_GPU if gpus else 0,
        )
        for result in filled.iter_rows():
            if result["mistake"]:
                raise BylineError(result["mistake"])
            yield int(result["rows"])
    finally:
        if is_ours:
            ray.shutdown()


def _check_reachable(address: str) -> None:
    """Ray itself would go on trying for a quarter of an hour."""
    host, _, port = address.rpartition("//")[2].rpartition(":")
    if port.isdecimal():
        socket.create_connection((host.strip("[]"), int(port)), _SECONDS_TO_CONNECT).close()
