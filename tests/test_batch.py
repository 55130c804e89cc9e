import errno
import json
import os
import signal
import subprocess
import sys
import time
from dataclasses import asdict
from pathlib import Path

import polars as pl
import psutil
import pytest

import byline
from byline.batch import worker
from byline.batch.run import write_batch
from byline.sources import blocks, buckets
from byline.sources.hints import Hints
from byline.sources.reading import stream_sources

SLOWED = """
import sys, time
from byline.batch import worker
from byline.cli.main import main
worker.SECONDS_BETWEEN_PARTS, worker._LARGEST_BATCH, write = 0, 4, worker.write_part
worker.write_part = lambda *given: (write(*given), time.sleep(0.5))
main(sys.argv[1:])
"""


def rows_in(folder):
    return pl.read_parquet(folder).sort("row").to_dicts()


def stamps(folder):
    return {path.name: path.stat().st_mtime_ns for path in folder.glob("*.parquet")}


def wait_for(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory, corpora):
    """Out of time order, with bad rows among the good."""
    rows = [json.loads(line) for line in corpora["articles"].read_text().splitlines()][59::-1]
    rows[5] |= {"text": "..."}
    rows[9] |= {"visibility": "private", "title": "Secret about bees"}
    rows[12] |= {"time": None}
    rows[14] |= {"time": None, "title": None}
    path = tmp_path_factory.mktemp("batch") / "posts.jsonl"
    path.write_text("\n".join(json.dumps(row | {"id": f"p{number}"}) for number, row in enumerate(rows)))
    return path


@pytest.fixture(scope="module")
def options(headline_folder, corpus):
    return {"model": headline_folder, "trends": corpus, "n": 1}


@pytest.fixture(scope="module")
def arguments(corpus, options):
    return ["batch", "headline", str(corpus), "--model", str(options["model"]), "--trends", str(corpus), "-n", "1"]


@pytest.fixture(scope="module")
def whole(tmp_path_factory, corpus, options):
    return rows_in(write_batch("headline", corpus, tmp_path_factory.mktemp("whole") / "out", **options))


@pytest.fixture
def many_buckets(monkeypatch):
    monkeypatch.setattr(buckets, "_LEAST_BYTES", 1_000)


def test_each_post_gets_what_the_writer_gives_as_of_its_time(whole, corpus, headline_folder):
    assert [row["id"] for row in whole] == [f"p{number}" for number in range(60)]
    errors = {row["id"]: row["error"][:18] for row in whole if row["error"] and not row["error"].startswith("Nothing")}
    assert errors == {"p5": "The draft is empty", "p9": "This row is no pub"}
    assert "Secret" not in str(whole)
    writer, posts = byline.Writer(headline_folder), byline.read(corpus)
    for post in (post for post in posts[::7] if post.time):
        (alone,) = writer.many_headlines(
            [post.text], history=posts, author=post.author, trends=posts, at=post.time, n=1
        )
        assert whole[int(post.id[1:])]["suggestions"] == list(map(asdict, alone))
    read = [
        [each for found in whole[row]["suggestions"] for each in found["evidence"]["earlier_headlines"]]
        for row in (0, 12, 14, 59)
    ]
    assert list(map(bool, read)) == [True, False, True, False]


def test_each_account_gets_bios_or_its_error(run, tmp_path, corpora, bio_folder, many_buckets):
    lines = corpora["accounts"].read_text().splitlines()[:48]
    (path := tmp_path / "posts.jsonl").write_text(
        "\n".join([*lines[::2], '{"author": "thin", "text": "honey"}', *lines[1::2]])
    )
    assert run("batch", "bio", path, "-o", tmp_path / "out", "--model", bio_folder, "-n", 1)[:2] == (0, "")
    found = {row["author"]: row for row in rows_in(tmp_path / "out")}
    assert (len(found), "too thin" in found["thin"]["error"]) == (7, True)
    good = [author for author, row in found.items() if not row["error"]]
    writer = byline.Writer(bio_folder)
    assert good and all(
        found[each]["suggestions"] == list(map(asdict, writer.bios(path, author=each, n=1))) for each in good
    )
    assert {each.suffix or each.name for each in (tmp_path / "out").iterdir()} == {".parquet", "_SUCCESS"}


def test_a_killed_batch_keeps_its_parts_and_finishes(run, tmp_path, arguments, whole):
    with subprocess.Popen([sys.executable, "-c", SLOWED, *arguments, "-o", tmp_path]) as process:
        wait_for(lambda: len(stamps(tmp_path)) >= 3)
        assert "Another batch" in run(*arguments, "-o", tmp_path)[2]
        process.kill()
    before = stamps(tmp_path)
    assert len(rows_in(tmp_path / "*.parquet")) < 60 and not (tmp_path / "_SUCCESS").exists()
    assert run(*arguments, "-o", tmp_path)[0] == 0
    assert rows_in(tmp_path) == whole and before.items() < stamps(tmp_path).items()


def test_a_full_disk_loses_no_part(tmp_path, monkeypatch, corpus, options, whole, many_buckets):
    def write_bytes(path, content, real=Path.write_bytes):
        if len(stamps(tmp_path)) == 2:
            real(path, content[:20])
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return real(path, content)

    with monkeypatch.context() as patch, pytest.raises(byline.BylineError, match=r"No space left.*same command"):
        patch.setattr(Path, "write_bytes", write_bytes)
        write_batch("headline", corpus, tmp_path, **options)
    before = stamps(tmp_path)
    assert rows_in(write_batch("headline", corpus, tmp_path, **options)) == whole
    assert len(before) == 2 and before.items() < stamps(tmp_path).items()


def test_a_fault_on_one_row_stops_no_other(tmp_path, monkeypatch, corpus, options, whole):
    text, real = json.loads(corpus.read_text().splitlines()[3])["text"], worker.check_draft
    monkeypatch.setattr(worker, "check_draft", lambda draft: {}[draft] if draft == text else real(draft))
    rows = rows_in(write_batch("headline", corpus, tmp_path, **options))
    assert (rows.pop(3)["error"], rows) == ("Byline failed on this row (KeyError).", whole[:3] + whole[4:])


def test_a_folder_from_anything_else_is_refused(tmp_path, corpus, options, examples):
    (small := tmp_path / "small.jsonl").write_text(corpus.read_text().partition("\n")[0])
    output = write_batch("headline", small, tmp_path / "out", **options)
    before = stamps(output)
    write_batch("headline", small.rename(tmp_path / "moved.jsonl"), output, **options)
    for change in ({"n": 2}, {"platform": "x"}, {"model": None}, {"trends": None}, {"avoid": "bees"}):
        with pytest.raises(byline.BylineError, match="other input, settings, model"):
            write_batch("headline", tmp_path / "moved.jsonl", output, **options | change)
    with pytest.raises(byline.BylineError, match="other input"):
        write_batch("headline", corpus, output, **options)
    with pytest.raises(byline.BylineError, match="no part of a batch"):
        write_batch("headline", corpus, tmp_path, **options)
    with pytest.raises(byline.BylineError, match="name no author"):
        write_batch("bio", examples / "trends.csv", tmp_path / "new")
    assert stamps(output) == before and not (tmp_path / "new").exists()


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
def test_a_table_read_in_blocks_is_the_table_read_whole(tmp_path, monkeypatch, suffix):
    texts = [f'Line "{number}",\n\nand café 🐝 ' * (1 + number % 4) + "end" for number in range(3_000)]
    rows = pl.DataFrame({"text": texts, "visibility": ["public", "public", "private"] * 1_000})
    getattr(rows, f"write_{suffix.replace('jsonl', 'ndjson')}")(path := tmp_path / f"posts.{suffix}")
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 9_000)
    parts = [table.posts() for _, table in stream_sources([path], Hints())]
    assert len(parts) > 5 and [post for part in parts for post in part] == byline.read(path)


def test_two_ray_nodes_write_what_one_process_does_though_a_worker_is_killed(
    tmp_path, monkeypatch, corpus, options, whole, many_buckets
):
    from byline.batch import cluster

    from ray.cluster_utils import Cluster  # isort: skip

    # Ray would otherwise put the machine's network address in the place of 127.0.0.1.
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    monkeypatch.setattr("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False)

    pids = tmp_path / "pids"

    class Doomed(cluster._Actor):
        """The first to write a part dies, with the rest of its bucket to do."""

        def __call__(self, batch):
            from byline.batch import worker

            with pids.open("a") as file:
                file.write(f"{os.getpid()} {cluster.ray.get_runtime_context().get_node_id()}\n")
            worker.SECONDS_BETWEEN_PARTS, worker._LARGEST_BATCH, write = 0, 4, worker.write_part

            def write_and_die(*given):
                write(*given)
                if not (tmp_path / "killed").exists():
                    (tmp_path / "killed").write_text(str(os.getpid()))
                    os.kill(os.getpid(), signal.SIGKILL)

            worker.write_part = write_and_die
            return super().__call__(batch)

    monkeypatch.setattr(cluster, "_Actor", Doomed)
    node = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "object_store_memory": 10**8}
    nodes = Cluster(initialize_head=True, head_node_args=node | {"include_dashboard": False})
    try:
        nodes.add_node(**node)
        assert rows_in(write_batch("headline", corpus, tmp_path / "out", ray=nodes.address, **options)) == whole
    finally:
        nodes.shutdown()
    assert not psutil.pid_exists(int((tmp_path / "killed").read_text()))
    assert len({line.split()[1] for line in pids.read_text().splitlines()}) == 2


def test_ray_needs_no_address(run, monkeypatch):
    given = []
    monkeypatch.setattr("byline.batch.run.write_batch", lambda *_, ray, **options: given.append(ray))
    for options in (["--ray", "-o", "out"], ["-o", "out", "--ray"], ["--ray", "auto", "-o", "out"], ["-o", "out"]):
        assert run("batch", "bio", "posts.csv", *options)[0] == 0
    assert given == ["local", "local", "auto", None]
