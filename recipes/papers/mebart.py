"""The MEBART paper's experiments, on any corpus of headlined posts."""

from study import Study, main

from byline.evaluation.baselines.bart import plain
from byline.evaluation.bench import System
from byline.evaluation.models import trained_model
from byline.training.presets import PAPER_METHOD, switched_off

EXTRACTORS = {"style": True, "trend_extractor": True, "pretraining_epochs": 1}


def mebart(study: Study, *without: str) -> System:
    name = "MEBART" + "".join(f" without {part}" for part in without)
    epochs = {"pretraining_epochs": study.bench.dataset.settings.pretraining_epochs or 1}
    return trained_model(study.bench, name, PAPER_METHOD["headline"] | epochs | switched_off("headline", without))


def byline(study: Study, name: str = "Byline", **changes: object) -> System:
    return trained_model(study.bench, name, changes, checked=True)


def pair(study: Study) -> None:
    """MEBART beside BART alone."""
    study.compare("pair", "MEBART.", [plain(study.bench, "BART", ""), mebart(study)], "BART")


def ablation(study: Study) -> None:
    """MEBART whole, and without style, trends or pre-training (Tables 2 and 3)."""
    variants = [mebart(study, part) for part in ("style", "trends", "pretraining")]
    study.compare("ablation", "MEBART's parts.", [plain(study.bench, "BART", ""), *variants, mebart(study)], "BART")


def baselines(study: Study) -> None:
    """MEBART and Byline beside every baseline (Table 1)."""
    others = study.baselines(
        *("lead", "textrank", "consen", "bertext", "oracle-e", "flan", "flan-history"),
        *("t5", "pegasus", "gsum", "brio", "bart-pasted"),
    )
    systems = [*others, plain(study.bench, "BART", ""), mebart(study), byline(study)]
    study.compare("baselines", "Headlines.", systems, "BART")


def parts(study: Study) -> None:
    """Whether the extractors add anything to Byline's other parts."""
    lean = {"style": False, "trend_extractor": False, "pretraining_epochs": 0}
    systems = [byline(study, "No extractor", **lean), byline(study, "Both, pre-trained", **EXTRACTORS)]
    study.compare("parts", "Byline's parts.", systems, systems[0].name)


if __name__ == "__main__":
    main("headline", {each.__name__: each for each in (pair, ablation, baselines, parts)}, __doc__)
