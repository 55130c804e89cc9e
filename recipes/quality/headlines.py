"""Measure the headline starter: python headlines.py DATA WORK [--split validation].

It writes WORK/headlines.json, from which judging.py makes its sheets.
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import prompted
import samples
from flaws import report_flaws, report_recitation
from habits import report_habits

import byline
from byline.headlines.briefs import draft_text
from byline.posts import by_community
from byline.text.rouge import rouge
from byline.text.sentences import sentences
from byline.training.splits import split_by_time

POSTS = {samples.LEFT_OUT_CORPUS: 500, "tech_articles": 150, "reddit": 60}
JUDGED, PLATFORM, LIMIT = 100, "medium", 100
PROMPTED = "flan-t5-base, with earlier headlines"


def written_for(writer: byline.Writer, draft: samples.Draft, **context: object) -> list[str]:
    (found,) = writer.many_headlines([draft.post.text], at=draft.post.time, platform=PLATFORM, **context)
    return [each.text for each in found]


def firsts(written: Sequence[Sequence[str]]) -> list[str]:
    return [next(iter(own), "") for own in written]


def report_ratio(name: str, ours: Sequence[str], theirs: Sequence[str], titles: Sequence[str]) -> None:
    """With a 95% interval, from resampling the posts."""
    scores = np.array(
        [[rouge([text], [title])["rougeL"] for text, title in zip(own, titles, strict=True)] for own in (ours, theirs)]
    )
    means = scores[:, np.random.default_rng(0).integers(len(titles), size=(2_000, len(titles)))].mean(2)
    low, high = np.quantile(means[0] / means[1], [0.025, 0.975])
    print(f"ROUGE-L {name}: {scores[0].mean() / scores[1].mean():.2f} times ({low:.2f} to {high:.2f})", flush=True)


def measure(writer: byline.Writer, path: Path, drafts: Sequence[samples.Draft], work: Path) -> list[list[str]]:
    """Report one corpus's scores, and return the suggestions that were written with a history."""
    titles, communities = [each.post.title for each in drafts], by_community(byline.read(path))
    written = [written_for(writer, each, history=each.history) for each in drafts]
    systems = {
        "The first 12 words": [" ".join(each.post.text.split()[:12]) for each in drafts],
        "Byline, on the draft alone": firsts([written_for(writer, each) for each in drafts]),
        "with history": firsts(written),
    }
    if path.stem == samples.LEFT_OUT_CORPUS:
        systems[PROMPTED] = prompted.headlines(drafts, work)
    else:
        systems["with history and trends"] = firsts(
            [
                written_for(writer, each, history=each.history, trends=communities[each.post.community])
                for each in drafts
            ]
        )
    print(f"| **`{path.stem}`, {len(drafts)} posts** | | | |")
    for name, outputs in systems.items():
        print(f"| {name} | " + " | ".join(f"{score:.1f}" for score in rouge(outputs, titles).values()) + " |")
    for other in systems.keys() & {"Byline, on the draft alone", PROMPTED}:
        report_ratio(f"with history, over {other}", systems["with history"], systems[other], titles)
    return written


def main(data: Path, work: Path, split: samples.Split, model: str | None) -> None:
    writer = byline.Writer(*filter(None, [model]))
    # No setting may be chosen on the corpus that training leaves out.
    paths = [
        data / "headlines" / f"{name}.parquet" for name in POSTS if split == "test" or name != samples.LEFT_OUT_CORPUS
    ]
    drafts = {path.stem: samples.drafts(path, split, POSTS[path.stem]) for path in paths}
    written = {path.stem: measure(writer, path, drafts[path.stem], work) for path in paths}
    drafts["fiction"] = samples.drafts(work / "fictional-blogs.parquet", split, JUDGED)
    written["fiction"] = [written_for(writer, each, history=each.history) for each in drafts["fiction"]]

    every = [pair for name in drafts for pair in zip(drafts[name], written[name], strict=True)]
    print(f"{sum(not own for _, own in every)} of {len(every)} drafts got no headline")
    report_flaws([text for _, own in every for text in own], LIMIT)
    report_habits(
        [(each, own[0]) for each, own in every if own], lambda each: written_for(writer, each, history=each.history)
    )
    trained_on = (list(byline.read(path)) for path in paths if path.stem != samples.LEFT_OUT_CORPUS)
    report_recitation(
        [(text, [each.post.text, *(post.title for post in each.history)]) for each, own in every for text in own],
        (
            f"{post.title}\n{post.text}"
            for posts in trained_on
            for post, own in zip(posts, split_by_time(posts), strict=True)
            if own == "train"
        ),
    )

    cases = []
    for name in (paths[0].stem, "fiction"):
        judged = drafts[name][:JUDGED]
        baselines = prompted.headlines(judged, work) if split == "test" else [""] * len(judged)
        for each, own, baseline in zip(judged, written[name], baselines, strict=False):
            text = draft_text(each.post.text)
            systems = {
                "Byline": own[:1],
                "The real headline": [each.post.title],
                "The first sentence": sentences(text)[:1],
            }
            systems |= {PROMPTED: [baseline]} if baseline else {}
            earlier = [f"(earlier headline) {post.title}" for post in each.history[-3:]]
            cases.append({"id": f"{name}-{len(cases)}", "group": name, "input": [*earlier, text], "systems": systems})
    (work / "headlines.json").write_text(json.dumps(cases, ensure_ascii=False, indent=1))


if __name__ == "__main__":
    main(**vars(samples.arguments(argparse.ArgumentParser(description=__doc__))))
