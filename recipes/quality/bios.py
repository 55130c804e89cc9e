"""Measure the bio starter: python bios.py DATA WORK [--split validation].

It writes WORK/bios.json, from which judging.py makes its sheets.
"""

import argparse
import json
from collections import Counter
from collections.abc import Sequence
from math import log, sqrt
from pathlib import Path

import prompted
import samples
from flaws import report_flaws, report_recitation

import byline
from byline.text.cleaning import clean
from byline.text.rouge import rouge
from byline.text.words import content_words

ACCOUNTS, TOP, PLATFORM, LIMIT = 100, 5, "x", 160
# Reported apart, since failures on its test accounts were read while the starter was made.
APART = "xkit"


def finds_own_account(bios: Sequence[str], accounts: Sequence[samples.Account]) -> float:
    """The share of bios whose own account is among the five nearest by TF-IDF. A tie counts against the bio."""
    counts = [Counter(content_words(clean(" ".join(post.text for post in each.posts)))) for each in accounts]
    users = Counter(word for own in counts for word in own)

    def vector(uses: Counter[str]) -> dict[str, float]:
        weights = {
            word: count * (1 + log((1 + len(counts)) / (1 + users[word])))
            for word, count in uses.items()
            if users[word]
        }
        length = sqrt(sum(weight**2 for weight in weights.values()))
        return {word: weight / length for word, weight in weights.items()}

    documents, found = list(map(vector, counts)), 0
    for place, bio in enumerate(bios):
        query = vector(Counter(content_words(clean(bio))))
        cosines = [sum(weight * each.get(word, 0) for word, weight in query.items()) for each in documents]
        found += cosines[place] > 0 and sum(cosine >= cosines[place] for cosine in cosines) <= TOP
    return found / len(bios)


def written_for(writer: byline.Writer, account: samples.Account) -> list[str]:
    try:
        return [each.text for each in writer.bios(account.posts, platform=PLATFORM)]
    except byline.BylineError as error:
        print(f"{account.author} was refused: {error}")
        return []


def main(data: Path, work: Path, split: samples.Split, model: str | None) -> None:
    every = samples.accounts(data, split)
    public = [each for each in every if each.source != APART][-ACCOUNTS:]
    accounts = [*public, *(each for each in every if each.source == APART), *samples.fictional_accounts(split)]
    writer = byline.Writer(*filter(None, [model]))
    written = [written_for(writer, account) for account in accounts]
    real = [each.bio for each in public]
    systems = {
        "The real bio": real,
        "Another account's real bio": real[1:] + real[:1],
        "Byline": [next(iter(own), "") for own in written[: len(public)]],
    }
    baselines = prompted.bios(accounts, work) if split == "test" else []
    if baselines:
        systems["flan-t5-base, prompted"] = baselines[: len(public)]
    print("| First bio | Finds its account | ROUGE-1 |\n| --- | --- | --- |")
    for name, bios in systems.items():
        print(f"| {name} | {finds_own_account(bios, public):.0%} | {rouge(bios, real)['rouge1']:.1f} |")
    print(f"Accounts by their number of bios: {dict(Counter(map(len, written)))}")
    report_flaws([text for own in written for text in own], LIMIT)
    report_recitation(
        [
            (text, [post.text for post in each.posts])
            for each, own in zip(accounts, written, strict=True)
            for text in own
        ],
        (post.text for each in samples.accounts(data, "train") for post in each.posts),
    )
    cases = [
        {
            "id": account.author,
            "group": account.source,
            "input": [clean(post.text) for post in account.posts],
            "systems": {"Byline": own, "The real bio": [clean(account.bio)] if account.bio else []}
            | ({"flan-t5-base, prompted": [baselines[place]]} if baselines else {}),
        }
        for place, (account, own) in enumerate(zip(accounts, written, strict=True))
    ]
    (work / "bios.json").write_text(json.dumps(cases, ensure_ascii=False, indent=1))


if __name__ == "__main__":
    main(**vars(samples.arguments(argparse.ArgumentParser(description=__doc__))))
