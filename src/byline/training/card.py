"""The model card that training writes into a model folder."""

from collections.abc import Sequence

from byline.model.settings import Job, Settings
from byline.training.checkpoint import RunRecord, StageRecord


def model_card(job: Job, settings: Settings, corpora: Sequence[str], examples: int, record: RunRecord) -> str:
    weights = f"LoRA adapters of rank {settings.lora_rank}" if settings.lora_rank else "all weights"
    lines = [
        f"# A Byline {job} model",
        "",
        f"- Backbone: `{settings.backbone}`, with {weights} trained. `byline.json` holds every setting.",
        f"- Data: {examples:,} training examples from {', '.join(f'`{name}`' for name in corpora)}.",
        "",
        "| Stage | Updates | Examples seen | Minutes | Weights kept |",
        "| --- | --- | --- | --- | --- |",
        *(
            f"| {stage.name} | {stage.steps:,} | {stage.examples:,} | {stage.seconds / 60:.1f} | {_kept(stage)} |"
            for stage in record.stages
        ),
    ]
    return "\n".join(lines) + "\n"


def _kept(stage: StageRecord) -> str:
    if stage.best_score is None:
        return "the last"
    score = f"{stage.metric} {stage.best_score:.2f} on {stage.validation_items} validation items"
    return f"update {stage.best_step:,}: {score}"
