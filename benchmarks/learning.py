"""The contenders at training: one update of the default preset, on the same examples."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from made_up import BACKBONE, Work, text

from byline import Post
from byline.bios.history import History
from byline.bios.settings import BioSettings
from byline.headlines.settings import HeadlineSettings
from byline.model.settings import Job
from byline.training.corpus import BioExample, HeadlineExample, headline_examples

# With no plan, so that both loops read whole inputs.
SETTINGS = {"bio": BioSettings(plan=False), "headline": HeadlineSettings(trend_extractor=True)}
_UPDATES = 8


def _headline_examples() -> list[HeadlineExample]:
    """Drafts of 40 to 400 words, by authors who all have earlier headlines."""
    start = datetime(2025, 1, 1, tzinfo=UTC)
    posts = [
        Post(text(40 + row * 97 % 360, row), title=text(9, -row), author=str(row % 20), time=start + timedelta(row))
        for row in range(500)
    ]
    return headline_examples([posts], SETTINGS["headline"])["train"][-_UPDATES * SETTINGS["headline"].batch_size :]


def _bio_examples() -> list[BioExample]:
    """Accounts of 30 posts and one bio."""
    histories = [
        History.of(Post(text(20, (account, post))) for post in range(30))
        for account in range(_UPDATES * SETTINGS["bio"].batch_size)
    ]
    return [BioExample(str(row), history, [text(15, row)]) for row, history in enumerate(histories)]


def byline_loop(job: Job, scratch: Path, *, bfloat16: bool = True) -> Work:
    """Without `bfloat16`, it runs as on a CPU that lacks it."""
    import torch

    from byline.headlines.network import HeadlineModel
    from byline.model.tensors import best_device
    from byline.training.bio_lessons import Lessons
    from byline.training.bio_stages import joint_stage, new_bio_model
    from byline.training.checkpoint import StageRecord
    from byline.training.headline_stages import writing_stage
    from byline.training.loop import Trainer

    if not bfloat16:
        lacking = {**torch.cpu.get_capabilities(), "avx512_bf16": False}
        torch.cpu.get_capabilities = lambda: lacking
    if job == "bio":
        examples = _bio_examples()
        model, entries = new_bio_model(SETTINGS[job], examples)
        model.to(best_device())
        stage = joint_stage(model, Lessons(model, entries), examples, [])
        # An account's posts are selected once, when it is first met. The plain loop is handed them too.
        with torch.no_grad():
            model.eval()
            stage.score(examples)
    else:
        model = HeadlineModel(SETTINGS[job]).to(best_device())
        stage = writing_stage(model, _headline_examples(), [])
    trainer, record = Trainer(model, scratch / "unused", "", None), StageRecord(name=stage.name, metric="")
    return lambda _: trainer.update(stage, record)


def plain_loop(job: Job, *, bfloat16: bool) -> Work:
    """The backbone alone, with the same adapters, batches and dropout. Its inputs are made beforehand."""
    import torch
    from peft import LoraConfig, get_peft_model
    from transformers import AutoModelForSeq2SeqLM, DataCollatorForSeq2Seq

    from byline.bios.accounts import AccountReader
    from byline.headlines.inputs import HeadlineInputs
    from byline.model.adapters import ADAPTED_LAYERS
    from byline.model.hub import load_pretrained, load_tokenizer
    from byline.model.tensors import best_device
    from byline.model.tokens import Tokens
    from byline.training.stage import chunks

    settings, tokenizer = SETTINGS[job], load_tokenizer(BACKBONE)
    rates = {"dropout": settings.dropout, "attention_dropout": 0.0, "activation_dropout": 0.0}
    base: Any = load_pretrained(AutoModelForSeq2SeqLM.from_pretrained, BACKBONE, **rates)
    tokens = Tokens.of(tokenizer, base.config)
    if job == "bio":
        read = AccountReader(settings, tokens, "int8")
        pairs = [(read(example.history).source, example.bios[0]) for example in _bio_examples()]
    else:
        inputs = HeadlineInputs(settings, tokens)
        pairs = [(inputs.source(example.brief()), example.headline) for example in _headline_examples()]
    rows = [{"input_ids": source, "labels": tokenizer(target)["input_ids"]} for source, target in pairs]
    batches, collate = list(chunks(rows, settings.batch_size)), DataCollatorForSeq2Seq(tokenizer)
    model = get_peft_model(base, LoraConfig(r=settings.lora_rank, target_modules=ADAPTED_LAYERS)).train()
    device = best_device()
    model.to(device)
    optimizer = torch.optim.AdamW([parameter for parameter in model.parameters() if parameter.requires_grad])

    def work(seed: int) -> None:
        for part in chunks(batches[seed % len(batches)], settings.micro_batch_size):
            with torch.autocast(device.type, torch.bfloat16, enabled=bfloat16):
                loss = model(**collate(list(part)).to(device)).loss
            loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        loss.item()  # Waits for a GPU to finish.

    return work
