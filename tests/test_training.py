import json
import time
from collections import Counter
from random import Random

import pytest
import tiny
import torch
from safetensors.torch import load_file

import byline
from byline.bios.network import BioModel
from byline.headlines.masking import corrupt
from byline.headlines.network import HeadlineModel
from byline.headlines.settings import HeadlineSettings
from byline.model.folder import ModelFolder
from byline.posts import by_author
from byline.sources import read_profiles
from byline.training import headline_stages, loop
from byline.training.bio_lessons import Lessons
from byline.training.bio_stages import joint_stage, new_bio_model
from byline.training.corpus import bio_examples, headline_examples
from byline.training.headline_stages import pretraining_stage, top_headlines
from byline.training.loop import Trainer
from byline.training.presets import PARTS, choose_settings
from byline.training.stage import Stage, adamw

pytestmark = pytest.mark.usefixtures("kept_embeddings")
MEBART = {"trend_extractor": True, "pretraining_epochs": 1}


def snapshot(model):
    return {name: value.detach().clone() for name, value in model.named_parameters(remove_duplicate=False)}


def changed_since(before, model):
    return {name for name, value in snapshot(model).items() if not torch.equal(value, before[name])}


def habit_share(folder, corpus):
    model = HeadlineModel.load(ModelFolder(folder))
    examples = headline_examples([byline.read(corpus)], model.settings)["test"]
    written = top_headlines(model, [example.brief() for example in examples])
    hits = [text.startswith(tiny.habit_of(each.post.author)) for text, each in zip(written, examples, strict=True)]
    return sum(hits) / len(hits)


def test_a_habit_is_learned_only_with_the_style_extractor(tmp_path, backbones, corpora, headline_folder):
    settings = ModelFolder(headline_folder).manifest.settings | {"style": False}
    without = byline.train("headline", corpora["articles"], tmp_path / "model", **settings)
    assert habit_share(headline_folder, corpora["articles"]) >= 0.95
    assert 0.25 <= habit_share(without, corpora["articles"]) <= 0.75


@pytest.mark.parametrize("rank", [0, 4])
def test_pretraining_changes_the_extractors_and_nothing_else(tmp_path, backbones, corpora, rank):
    settings = HeadlineSettings(
        backbone=backbones["bart"], lora_rank=rank, weight_decay=0.1, least_recent_headlines=5, **MEBART
    )
    model = HeadlineModel(settings)
    examples = headline_examples([byline.read(corpora["articles"])], settings)
    before, trainable = snapshot(model), [parameter.requires_grad for parameter in model.parameters()]
    Trainer(model, tmp_path / "checkpoint", "", None).run(
        pretraining_stage(model, examples["train"], examples["validation"])
    )
    changed = changed_since(before, model)
    assert {name.split(".")[0] for name in changed} == {"style", "trend", "attention"}
    assert not any("embed" in name and "positions" not in name and "layernorm" not in name for name in changed)
    assert [parameter.requires_grad for parameter in model.parameters()] == trainable


def test_extractors_share_only_the_token_embeddings(backbones):
    model = HeadlineModel(HeadlineSettings(backbone=backbones["bart"], lora_rank=0, **MEBART))
    style, trend, backbone = (set(part.parameters()) for part in (model.style, model.trend, model.backbone))
    assert style & trend == style & backbone == trend & backbone == {model.backbone.encoder.embed_tokens.weight}


def test_pretraining_scores_only_the_chosen_tokens(backbones, corpora, monkeypatch):
    model = HeadlineModel(HeadlineSettings(backbone=backbones["bart"]))
    examples = headline_examples([byline.read(corpora["articles"])], model.settings)["train"][:2]
    monkeypatch.setattr(headline_stages, "corrupt", lambda ids, *_: (ids, [place == 2 for place in range(len(ids))]))
    scored = []
    monkeypatch.setattr(headline_stages, "cross_entropy", lambda _, labels: scored.extend(labels.tolist()))
    pretraining_stage(model, examples, []).loss(examples, Random(0))
    assert scored == [model.backbone.tokens.encode(example.headline)[2] for example in examples]


def test_corruption_is_berts(backbones):
    backbone = HeadlineModel(HeadlineSettings(backbone=backbones["bart"])).backbone
    corrupted, chosen = corrupt([100] * 20_000, backbone.tokens, Random(0))
    fates = Counter(token for token, pick in zip(corrupted, chosen, strict=True) if pick)
    assert {token for token, pick in zip(corrupted, chosen, strict=True) if not pick} == {100}
    assert fates.total() / 20_000 == pytest.approx(0.15, abs=0.01)
    assert (fates[backbone.tokens.mask] / fates.total(), fates[100] / fates.total()) == pytest.approx(
        (0.8, 0.1), abs=0.02
    )


@pytest.mark.parametrize("joint", [True, False])
def test_joint_training_moves_the_topic_model_only_when_on(tmp_path, corpora, bio_options, joint):
    options = {name: value for name, value in bio_options.items() if name != "profiles"}
    settings = choose_settings(
        "bio", "default", [], options | {"epochs": 1, "joint": joint, "topic_learning_rate": 0.1}
    )
    examples = bio_examples(
        by_author(byline.read(corpora["accounts"])).items(), read_profiles(corpora["profiles"]), settings
    )["train"]
    model, entries = new_bio_model(settings, examples)
    before = snapshot(model)
    Trainer(model, tmp_path / "checkpoint", "", None).run(joint_stage(model, Lessons(model, entries), examples, []))
    changed = changed_since(before, model)
    assert {name.split(".")[0] for name in changed} == {"backbone", "prompt"} | ({"topics"} if joint else set())
    # Only the topic model's own loss reaches its decoder.
    assert ("topics.to_words.weight" in changed) == joint


@pytest.mark.parametrize(("job", "stop_at"), [("bio", 4), ("bio", 23), ("bio", 38), ("headline", 5), ("headline", 35)])
def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path, monkeypatch, corpora, bio_options, job, stop_at):
    corpus, options = corpora["accounts"], bio_options | {"topic_epochs": 20, "plan": True, "planner_epochs": 2}
    options |= {"prompt_with_plan": True} if job == "bio" else {}
    if job == "headline":
        corpus, options = (
            corpora["articles"],
            tiny.QUICK | MEBART | {"backbone": bio_options["backbone"], "validate_every": 10},
        )
    options |= {"epochs": 2, "dropout": 0.1, "lora_rank": 2, "validation_items": 4}
    unbroken = byline.train(job, corpus, tmp_path / "unbroken", **options)

    updates = []

    def update(*arguments, real=Trainer.update):
        updates.append(1)
        if len(updates) == stop_at:
            raise KeyboardInterrupt
        return real(*arguments)

    monkeypatch.setattr(Trainer, "update", update)
    monkeypatch.setattr(loop, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    monkeypatch.setattr(loop, "_MOST_TIME_SAVING", 1e9)
    with pytest.raises(KeyboardInterrupt):
        byline.train(job, corpus, tmp_path / "resumed", **options)
    with pytest.raises(byline.BylineError, match="other data or settings"):
        byline.train(job, corpus, tmp_path / "resumed", **options, seed=1)
    resumed = byline.train(job, corpus, tmp_path / "resumed", **options)

    assert (resumed / "weights.safetensors").read_bytes() == (unbroken / "weights.safetensors").read_bytes()
    assert len(updates) == {"bio": 20 + 8 + 16, "headline": 15 + 30}[job] + 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["resumed", "unbroken"]


def counting_stage(model, **fields):
    """Each update raises the model's one weight."""
    settings = HeadlineSettings(epochs=5, batch_size=1, schedule="constant", warmup_steps=0, validate_every=None)
    optimizers = [torch.optim.SGD(model.parameters(), lr=1.0)]
    return Stage("count", fields.pop("settings", settings), optimizers, [0], lambda *_: -model.weight.sum(), **fields)


def test_a_stage_ends_on_its_best_checkpoint(tmp_path):
    model = torch.nn.Linear(1, 1, bias=False)
    model.weight.data.zero_()
    trainer = Trainer(model, tmp_path / "checkpoint", "", None)
    trainer.run(counting_stage(model, validation=[0], score=lambda _: -abs(model.weight.item() - 3)))
    assert model.weight.item() == pytest.approx(3, abs=1e-3)
    assert (trainer.record.stages[0].steps, trainer.record.stages[0].best_step) == (5, 3)


def test_minutes_end_a_run(tmp_path, monkeypatch):
    model = torch.nn.Linear(1, 1, bias=False)
    model.weight.data.zero_()
    # The clock gains ten seconds with each update.
    monkeypatch.setattr(time, "monotonic", lambda: 10.0 * round(model.weight.item()))
    trainer = Trainer(model, tmp_path / "checkpoint", "", minutes=0.5)
    trainer.run(counting_stage(model))
    assert trainer.record.stages[0].steps == 3


def test_the_paper_presets_have_the_papers_settings():
    bio, headline = (choose_settings(job, "paper", [], {}) for job in ("bio", "headline"))
    assert (bio.lora_rank, bio.source_tokens, bio.learning_rate, bio.batch_size, bio.epochs) == (0, 1024, 5e-5, 8, 5)
    assert (bio.vocabulary_size, bio.topic_hidden_size, bio.topic_count, bio.topic_epochs) == (10_000, 200, 100, 100)
    assert (bio.prompt_length, bio.guide_words, bio.guidance_step, bio.guidance_gamma) == (7, 30, 0.25, 1.5)
    assert not any((bio.plan, headline.similar_headlines, headline.attention, headline.habits, headline.whole_draft))
    assert (headline.lora_rank, headline.batch_size, headline.beams, headline.pasted_headlines) == (0, 256, 4, 0)
    model = torch.nn.Linear(1, 1)
    stage = Stage("", headline, [adamw(model.parameters(), headline)], [], None)
    rates = [headline.learning_rate * stage.rate_factor(step, 0.5) for step in (50, 100, 400)]
    assert rates == pytest.approx([1e-4, 2e-4, 1e-4])


@pytest.mark.parametrize(
    ("job", "preset", "without", "stored"),
    [
        ("bio", "paper", [], {"backbone", "topics", "prompt"}),
        ("bio", "default", ["rating"], {"backbone", "planner", "entries"}),
        ("bio", "default", ["plan"], {"backbone", "topics", "prompt"}),
        ("bio", "default", list(PARTS["bio"]), {"backbone"}),
        ("headline", "paper", [], {"backbone", "style", "trend"}),
        ("headline", "paper", ["style"], {"backbone", "trend"}),
        ("headline", "default", [], {"backbone", "style", "attention"}),
        ("headline", "default", list(PARTS["headline"]), {"backbone"}),
    ],
)
def test_presets_and_switches_from_the_command_line(run, tmp_path, backbones, corpora, job, preset, without, stored):
    changes = ["epochs=1", "target_tokens=6", "micro_batch_size=64"]
    inputs = [corpora["articles"]]
    if job == "bio":
        changes += [f"sentence_encoder={backbones['sentences']}", "topic_count=6", "planner_epochs=1"]
        changes += ["least_posts=8", "least_similarity=none"]
        inputs = [corpora["accounts"], "--profiles", corpora["profiles"]]
    options = [f"--set={change}" for change in changes] + [f"--without={part}" for part in without]
    folder = tmp_path / "new" / "model"
    status, out, err = run(
        "train", job, *inputs, "-o", folder, "--preset", preset, "--backbone", backbones["bart"], *options
    )
    assert (status, out) == (0, ""), err
    assert "100%" in err
    names = load_file(folder / "weights.safetensors")
    assert {name.split(".")[0] for name in names} == stored
    assert all("lora_" in name for name in names if name.startswith("backbone")) == (preset == "default")
    model = (BioModel if job == "bio" else HeadlineModel).load(ModelFolder(folder))
    assert all(
        torch.equal(model.state_dict()[name], value.to(model.state_dict()[name].dtype)) for name, value in names.items()
    )


def test_a_chinese_backbone_with_a_bert_tokenizer(tmp_path, backbones, corpora):
    folder = byline.train(
        "headline", corpora["chinese"], tmp_path / "model", **tiny.QUICK, backbone=backbones["chinese"], epochs=8
    )
    (best,) = byline.Writer(folder).headlines(
        "旅行，海边公园", history=["我的美食日记"] * 2, platform="xiaohongshu", n=1
    )
    assert (best.text, best.length) == ("我的旅行日记", 6)
    assert json.loads((folder / "byline.json").read_text())["scripts"] == ["Han"]
    assert "ROUGE-L 100.00" in (folder / "README.md").read_text()


def test_a_short_run_on_bios_that_name_no_interest_still_plans_true_ones(tmp_path, corpora, bio_options):
    profiles = tmp_path / "profiles.jsonl"
    rows = ({"author": f"user{number}", "bio": f"Proud father of {number} in the town"} for number in range(80))
    profiles.write_text("\n".join(map(json.dumps, rows)))
    options = {"profiles": profiles, "plan": True, "planner_epochs": 1, "epochs": 1, "topic_epochs": 0}
    folder = byline.train("bio", corpora["accounts"], tmp_path / "model", **bio_options | options)
    posts = [tiny.post_about("chess", Random(seed)) for seed in range(12)]
    (best,) = byline.Writer(folder, precision="float32").bios(posts, n=1)
    assert "chess" in best.evidence["interests"]


def test_ratings_teach_the_planner_what_the_bios_do_not(tmp_path, corpora, bio_options):
    ratings = tmp_path / "ratings.csv"
    rows = (f"user{number},{row}" for number in range(80) for row in ("Chess,Absent", "coffee,main"))
    ratings.write_text("\n".join(["author,subject,rating", *rows]))
    options = bio_options | {"plan": True, "epochs": 1}
    folder = byline.train("bio", corpora["accounts"], tmp_path / "model", ratings=ratings, **options)
    posts = [tiny.post_about("chess", Random(seed)) + " coffee" * (seed % 2) for seed in range(12)]
    (best,) = byline.Writer(folder, precision="float32").bios(posts, n=1)
    assert "coffee" in best.evidence["interests"] and "chess" not in best.evidence["interests"]

    ratings.write_text("author,subject,rating\nuser1,chess,great")
    with pytest.raises(byline.BylineError, match="no rating called 'great'"):
        byline.train("bio", corpora["accounts"], tmp_path / "other", ratings=ratings, **options)
