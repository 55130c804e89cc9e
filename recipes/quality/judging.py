"""Blind sheets for a judge, and the count of its verdicts: python judging.py {sheets,count} {bios,headlines} WORK.

`sheets` reads WORK/JOB.json and writes WORK/JOB-sheets/*.md. The judge follows rubric.md, and writes
WORK/JOB-verdicts/*.tsv.
"""

import json
import sys
from collections import defaultdict
from math import sqrt
from pathlib import Path
from random import Random

from byline.posts import evenly_spread

CASES_ON_A_SHEET = 20
POSTS, POST_CHARACTERS, DRAFT_CHARACTERS = 40, 200, 4_000
LETTERS = "ABCDEFGHIJKL"


def shuffled(case: dict) -> list[str]:
    texts = sorted({text for own in case["systems"].values() for text in own})
    Random(case["id"]).shuffle(texts)
    return texts


def write_sheets(cases: list[dict], job: str, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    Random(0).shuffle(cases)
    cut = POST_CHARACTERS if job == "bios" else DRAFT_CHARACTERS
    for start in range(0, len(cases), CASES_ON_A_SHEET):
        lines = []
        for case in cases[start : start + CASES_ON_A_SHEET]:
            lines += [f"## {case['id']}", *(f"- {text[:cut]}" for text in evenly_spread(case["input"], POSTS)), ""]
            lines += [*(f"{letter}. {text}" for letter, text in zip(LETTERS, shuffled(case), strict=False)), ""]
        (folder / f"{start // CASES_ON_A_SHEET + 1}.md").write_text("\n".join(lines))


def share(hits: list[bool]) -> str:
    """With Wilson's 95% interval."""
    count, mean, z = len(hits), sum(hits) / len(hits), 1.96
    middle, spread = mean + z**2 / (2 * count), z * sqrt(mean * (1 - mean) / count + z**2 / (4 * count**2))
    low, high = ((middle + sign * spread) / (1 + z**2 / count) for sign in (-1, 1))
    return f"{sum(hits)} of {count} ({abs(low):.0%} to {high:.0%})"


def count(cases: list[dict], folder: Path) -> None:
    rows = [line.split("\t") for path in folder.glob("*.tsv") for line in path.read_text().splitlines() if line]
    verdicts = {(case, letter): verdict for case, letter, verdict, *_ in rows}
    found = defaultdict(list)
    for case in cases:
        verdict_of = {text: verdicts[case["id"], letter] for letter, text in zip(LETTERS, shuffled(case), strict=False)}
        kind = case["group"] if case["group"] in ("fiction", "xkit") else "public"
        for system, texts in case["systems"].items():
            # Where Byline refuses, it has given nothing usable.
            if texts or system == "Byline":
                for group in {kind, case["group"]} if system == "Byline" else {kind}:
                    found[group, system].append([verdict_of[text] for text in texts])
    print("| Cases | System | First is usable | One is usable | First invents |\n| --- | --- | --- | --- | --- |")
    for (group, system), own in sorted(found.items()):
        tests = (
            [each[:1] == ["usable"] for each in own],
            ["usable" in each for each in own],
            [each[:1] == ["invents"] for each in own],
        )
        print(f"| {group} | {system} | " + " | ".join(map(share, tests)) + " |")


if __name__ == "__main__":
    action, job, work = sys.argv[1], sys.argv[2], Path(sys.argv[3])
    cases = json.loads((work / f"{job}.json").read_text())
    if action == "sheets":
        write_sheets(cases, job, work / f"{job}-sheets")
    else:
        count(cases, work / f"{job}-verdicts")
