"""The HTTP API beside the Python calls that it wraps: python benchmarks/api.py [REQUESTS_FOR_MEMORY]."""

import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

import httpx2
import psutil
from using import fiction

import byline

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from serving import served

CLIENTS, ROUNDS, AT_ONCE = 16, 3, 64
BLOGS, ACCOUNTS = fiction("blogs"), fiction("accounts")
HISTORY = [post["titles"][0] for post in BLOGS[:10]]


def seconds(work: Callable[..., object], /, *arguments: object, **options: object) -> float:
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started


def alone(name: str, python: Callable[..., object], http: Callable[..., object], bodies: list[dict]) -> None:
    """They take turns on the same inputs."""
    times = [(seconds(python, **body), seconds(http, body)) for body in bodies]
    own, remote = (1000 * median(column) for column in zip(*times, strict=True))
    print(f"| {name}, one client | {own:.0f} | {remote:.0f} | {remote / own:.2f} times the wait |", flush=True)


def main(requests: int) -> None:
    writer = byline.Writer()
    with served() as (url, process), httpx2.Client(base_url=url, timeout=600, trust_env=False) as client:

        def headline(body: dict) -> None:
            client.post("/v1/headlines", json=body).raise_for_status()

        def together(drafts: list[str]) -> None:
            with ThreadPoolExecutor(CLIENTS) as pool:
                list(pool.map(headline, ({"draft": draft, "history": HISTORY} for draft in drafts)))

        print("| | Python, ms | HTTP, ms | |\n| --- | --- | --- | --- |")
        drafts = [post["text"] for post in BLOGS]
        writer.many_headlines(drafts[-8:])
        # The Python call keeps an author's style vector, and the server does not.
        titles = [post["titles"][0] for post in BLOGS]
        for name, step, own in (("a new author", 10, drafts[-50:-29]), ("the same author", 0, drafts[-29:-8])):
            bodies = [{"draft": each, "history": titles[step * turn :][:10]} for turn, each in enumerate(own)]
            alone(f"A headline, {name}", writer.headlines, headline, bodies)
        bodies = [{"posts": each["posts"], "focus": "coffee"} for each in ACCOUNTS[:15]]
        alone(
            "A bio",
            lambda posts, focus: writer.bios(posts, focus=focus),
            lambda body: client.post("/v1/bios", json=body).raise_for_status(),
            bodies,
        )
        sets = [drafts[AT_ONCE * turn :][:AT_ONCE] for turn in range(ROUNDS)]
        times = [(seconds(writer.many_headlines, own, history=HISTORY), seconds(together, own)) for own in sets]
        own, remote = (1000 * median(column) / AT_ONCE for column in zip(*times, strict=True))
        print(f"| A headline, {CLIENTS} clients | {own:.0f} | {remote:.0f} | {own / remote:.0%} of the throughput |")
        for done in range(0, requests + 1, 250):
            print(
                f"After {done:,} more requests: {psutil.Process(process.pid).memory_info().rss / 1e6:,.0f} MB",
                flush=True,
            )
            together(drafts[done % len(drafts) :][: min(250, requests - done)])


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2_000)
