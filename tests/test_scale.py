"""Training on several processes, after a kill, and through the cache."""

import os
import socket
import subprocess
import sys
import time

import pytest
import tiny
import torch
from safetensors.torch import load_file

import byline
from byline.bios.history import History
from byline.bios.sentences import SentenceEncoder
from byline.headlines.buzzwords import Buzzwords

EVERY_UPDATE = """
import sys
from byline.cli.main import main
from byline.training import loop
loop.SECONDS_BETWEEN_CHECKPOINTS, loop._MOST_TIME_SAVING = 0, 1e9
main(sys.argv[1:])
"""


@pytest.fixture(scope="module")
def jobs(corpora, backbones, bio_options):
    """Each job's corpus and options. They have dropout, which the processes must draw as one would."""
    shared = {
        "epochs": 2,
        "dropout": 0.1,
        "batch_size": 16,
        "micro_batch_size": 4,
        "validation_items": 4,
        "lora_rank": 0,
    }
    headline = tiny.QUICK | shared | {"backbone": backbones["bart"], "pretraining_epochs": 1}
    return {
        "bio": (corpora["accounts"], bio_options | shared | {"topic_epochs": 20}),
        "headline": (corpora["articles"], headline),
    }


def launched(job, corpus, options, folder, count=2):
    """As torchrun and `accelerate launch` start them."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    flags = [
        f"--profiles={value}" if name == "profiles" else f"--set={name}={value}" for name, value in options.items()
    ]
    team = {
        "WORLD_SIZE": count,
        "LOCAL_WORLD_SIZE": count,
        "MASTER_ADDR": "127.0.0.1",
        "MASTER_PORT": port,
        "OMP_NUM_THREADS": 1,
    }
    command = [sys.executable, "-c", EVERY_UPDATE, "train", job, corpus, "-o", folder, *flags]
    places = ({"RANK": rank, "LOCAL_RANK": rank} for rank in range(count))
    return [
        subprocess.Popen(command, env=os.environ | {name: str(value) for name, value in (team | own).items()})
        for own in places
    ]


def finished(processes, folder):
    assert [process.wait(300) for process in processes] == [0] * len(processes)
    return load_file(folder / "weights.safetensors")


@pytest.fixture(scope="module")
def on_two(tmp_path_factory, jobs):
    folders = {job: tmp_path_factory.mktemp("two") / job for job in jobs}
    return {job: finished(launched(job, *jobs[job], folder), folder) for job, folder in folders.items()}


@pytest.mark.parametrize("job", ["bio", "headline"])
def test_two_processes_match_one(tmp_path, jobs, on_two, job):
    corpus, options = jobs[job]
    one, other_seed = (
        load_file(byline.train(job, corpus, tmp_path / str(seed), **options, seed=seed) / "weights.safetensors")
        for seed in (0, 1)
    )

    def distance(weights):
        return float(torch.cat([(weights[name] - one[name]).flatten().float() for name in one]).abs().mean())

    # Sums in another order round otherwise, and Adam enlarges that where a gradient is near zero.
    assert distance(on_two[job]) < distance(other_seed) / 50


def test_two_killed_processes_resume_to_the_same_weights(tmp_path, jobs, on_two):
    folder = tmp_path / "model"
    processes = launched("headline", *jobs["headline"], folder)
    while not folder.with_suffix(".checkpoint").exists():
        assert all(process.poll() is None for process in processes)
        time.sleep(0.02)
    for process in processes:
        process.kill()
        process.wait()
    assert not folder.exists()
    resumed = finished(launched("headline", *jobs["headline"], folder), folder)
    assert all(torch.equal(resumed[name], value) for name, value in on_two["headline"].items())


@pytest.mark.parametrize("job", ["bio", "headline"])
def test_a_cache_spares_a_second_run_the_corpuss_work(tmp_path, monkeypatch, jobs, job):
    corpus, options = jobs[job]
    options = options | {"epochs": 1, "cache": tmp_path / "cache"}
    first = byline.train(job, corpus, tmp_path / "first", **options)
    real = SentenceEncoder._embed
    monkeypatch.setattr(
        SentenceEncoder, "_embed", lambda self, texts: pytest.fail("embedded") if texts else real(self, texts)
    )
    monkeypatch.delattr(History, "of")
    monkeypatch.delattr(Buzzwords, "at")
    second = byline.train(job, corpus, tmp_path / "second", **options)
    assert (second / "weights.safetensors").read_bytes() == (first / "weights.safetensors").read_bytes()
