"""What must hold on a CUDA GPU. Without one, these skip."""

from random import Random

import pytest
import tiny
import torch

import byline
from byline.evaluation.run import evaluate
from byline.evaluation.scores import scores_of

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
POSTS = [tiny.post_about("chess", Random(seed)) for seed in range(12)]


def on_both(monkeypatch, folder, write):
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.memory_allocated()
    on_gpu = write(byline.Writer(folder, precision="float32"))
    assert torch.cuda.max_memory_allocated() > before
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    on_cpu = write(byline.Writer(folder, precision="float32"))
    assert (on_gpu.text, on_gpu.score) == (on_cpu.text, pytest.approx(on_cpu.score, abs=0.02))
    return on_gpu.text


def test_a_headline_model_learns_a_habit_and_writes_as_on_the_cpu(monkeypatch, headline_folder):
    text = on_both(
        monkeypatch,
        headline_folder,
        lambda writer: writer.headlines(f"chess {POSTS[0]}", history=["Diary about bees"] * 4, n=1)[0],
    )
    assert text == "Diary about chess"


@pytest.mark.parametrize("guidance", ["lift", "gradient"])
def test_a_bio_model_learns_and_writes_as_on_the_cpu(monkeypatch, bio_folder, guidance):
    assert "chess" in on_both(monkeypatch, bio_folder, lambda writer: writer.bios(POSTS, n=1, guidance=guidance)[0])


def test_plans_and_adapters(monkeypatch, tmp_path, corpora, bio_options):
    options = bio_options | {"plan": True, "lora_rank": 2, "planner_epochs": 2, "epochs": 1}
    folder = byline.train("bio", corpora["accounts"], tmp_path / "model", **options)
    assert "chess" in on_both(monkeypatch, folder, lambda writer: writer.bios(POSTS, n=1)[0]).lower()


def test_the_trained_baselines(monkeypatch, corpora, backbones):
    monkeypatch.setattr("byline.evaluation.baselines.gsum._SCORER", backbones["sentences"])
    options = tiny.QUICK | {"backbone": backbones["bart"], "precision": "float32", "limit": 8, "models": []}
    results = evaluate("headline", corpora["articles"], baselines=["gsum", "brio"], **options)
    assert all(row.rouge1 > 50 for row in scores_of(results).systems)
