"""The UTGED paper's experiments, on any corpus of accounts."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from study import Study, main

from byline.bios.settings import Guidance
from byline.evaluation.baselines.bart import plain
from byline.evaluation.bench import System
from byline.evaluation.description import describe, distributions, similarities
from byline.evaluation.models import AS_IT_IS, View, trained_folder, trained_model
from byline.evaluation.plots import plot_distributions, plot_sweep
from byline.evaluation.scores import scores_of
from byline.evaluation.tables import score_table
from byline.evaluation.topics import topic_quality
from byline.evaluation.views import latest_posts, shortlist_words
from byline.text.tables import Table
from byline.training.presets import PAPER_METHOD, switched_off

UTGED = PAPER_METHOD["bio"]
SELECTION_ALONE = UTGED | switched_off("bio", ["prompt", "guidance"])
BANDS = (-1.0, 0.1, 0.2, 0.3, 0.4, 1.0)
TOPICS_SHOWN = 10


def utged(study: Study, name: str, guidance: Guidance | None, view: View = AS_IT_IS, **changes: int) -> System:
    """With no `guidance`, it has the preset's."""
    return trained_model(study.bench, name, UTGED | changes, view=view, guidance=guidance)


def corpus(study: Study) -> None:
    """The funnel, Table 1 and Figure 2."""
    study.report("corpus", describe(study.bench.dataset).tables())
    plot_distributions(distributions(study.bench.dataset), "Accounts", study.path("corpus", ".png"))


def ablation(study: Study) -> None:
    """BART, +S, +S+E and +S+E+D (Table 3), with both kinds of guidance."""
    systems = [
        plain(study.bench, "BART", ""),
        trained_model(study.bench, "BART+S", SELECTION_ALONE),
        utged(study, "BART+S+E", "none"),
        utged(study, "BART+S+E+lift", "lift"),
        utged(study, "BART+S+E+D (UTGED)", "gradient"),
    ]
    study.compare("ablation", "UTGED's parts.", systems, "BART")


def baselines(study: Study) -> None:
    """UTGED and Byline beside every baseline (Table 2)."""
    others = study.baselines(
        *("lead", "textrank", "consen", "bertext", "flan", "t5", "pegasus-x", "gsum", "brio"),
        *("oracle-e", "oracle-a", "oracle-a+topic"),
    )
    ours = [utged(study, "UTGED", "gradient"), trained_model(study.bench, "Byline", {}, checked=True)]
    study.compare("baselines", "Bios.", [*others, plain(study.bench, "BART", ""), *ours], "BART")


def parts(study: Study) -> None:
    """Whether the topic prompt and guidance add anything to Byline's plans."""
    systems = [
        trained_model(study.bench, name, {"prompt_with_plan": prompt}, guidance=guidance, checked=True)
        for name, prompt, guidance in (
            ("Plans", False, "none"),
            ("Plans+lift", False, "lift"),
            ("Plans+E+lift", True, "lift"),
        )
    ]
    study.compare("parts", "Byline's parts.", systems, "Plans")


def bands(study: Study) -> None:
    """Scores by the similarity of bio and posts (Table 5)."""
    results = study.bench.run([plain(study.bench, "BART", ""), utged(study, "UTGED", "gradient")])
    found = similarities([(case.references[0], case.units) for case in results.cases], study.bench.dataset.settings)
    tables = [
        score_table(scores_of(results.part(places)), f"Similarity from {low} to {high}.")
        for low, high in pairwise(BANDS)
        if (places := [place for place, value in enumerate(found) if low <= min(value, 0.99) < high])
    ]
    study.report("bands", tables)


def shortlist(study: Study) -> None:
    """The topic model on the shortlist alone (footnote 6)."""
    view = shortlist_words(study.bench.dataset.settings)
    systems = [utged(study, "Topics of all posts", None), utged(study, "Topics of the shortlist", None, view)]
    study.compare("shortlist", "What the topic model reads.", systems, systems[0].name)


def topics(study: Study) -> None:
    """Topic coherence and diversity, and some topics' words (Figure 8)."""
    accounts = [account.history.uses for own in study.bench.dataset.examples.values() for account in own]
    quality = topic_quality(trained_folder(study.bench, UTGED), accounts)
    figures = [[f"{quality.coherence:.3f}", f"{quality.diversity:.2f}"]]
    shown = [[" ".join(words)] for words in quality.topics[:TOPICS_SHOWN]]
    tables = [Table("Of the top ten words.", ["Coherence (NPMI)", "Diversity"], figures)]
    study.report("topics", [*tables, Table("The first topics.", ["Words"], shown)])


def sweep(study: Study, name: str, label: str, values: Sequence[int], pair: Callable[[int], list[System]]) -> None:
    points = [(value, system) for value in study.options.values or values for system in pair(value)]
    systems = [system._replace(name=f"{system.name} at {value}") for value, system in points]
    scores = study.compare(name, f"{label}.", systems, systems[0].name)
    lines: dict[str, dict] = {}
    for (value, system), row in zip(points, scores.systems, strict=True):
        lines.setdefault(system.name, {})[value] = row
    plot_sweep(label, lines, study.path(name, ".png"))


def with_and_without_guidance(study: Study, setting: str) -> Callable[[int], list[System]]:
    kinds: dict[str, Guidance | None] = {"BART+S+E": "none", "UTGED": None}
    return lambda value: [utged(study, name, kind, **{setting: value}) for name, kind in kinds.items()]


def sweep_topics(study: Study) -> None:
    """The number of topics, K (Figure 4a)."""
    sweep(study, "sweep-topics", "Topics", (50, 100, 150, 200), with_and_without_guidance(study, "topic_count"))


def sweep_prompt(study: Study) -> None:
    """The prompt's length, L (Figure 4b)."""
    sweep(
        study, "sweep-prompt", "Prompt vectors", (3, 7, 11, 15, 19), with_and_without_guidance(study, "prompt_length")
    )


def sweep_posts(study: Study) -> None:
    """The number of posts that are read (Figure 5)."""

    def pair(count: int) -> list[System]:
        view = latest_posts(count)
        return [trained_model(study.bench, "BART+S", SELECTION_ALONE, view=view), utged(study, "UTGED", None, view)]

    sweep(study, "sweep-posts", "Posts", (20, 40, 60, 80, 100), pair)


if __name__ == "__main__":
    every = (corpus, ablation, baselines, parts, bands, shortlist, topics, sweep_topics, sweep_prompt, sweep_posts)
    main("bio", {each.__name__.replace("_", "-"): each for each in every}, __doc__)
