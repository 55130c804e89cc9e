import csv
import json

import polars as pl
import pytest

from byline.evaluation.ratings import cohens_kappa
from byline.evaluation.results import Case, Output, Results
from byline.evaluation.sheets import CRITERIA

WORDS = ["bees", "boats", "bread", "chess", "maps", "moths"]


@pytest.fixture
def saved(tmp_path):
    cases = [Case(name=f"case-{word}", units=[f"=cmd() {word}"], references=[" ".join(WORDS)]) for word in WORDS]
    outputs = {
        "ours": [Output(text=" ".join(WORDS[: place + 1]), topic_words=["hive"]) for place in range(6)],
        "theirs": [Output(text=f"+poor {word}") for word in WORDS],
    }
    outputs["copy"] = outputs["ours"]
    Results(job="bio", split="test", cases=cases, outputs=outputs).save(tmp_path / "results.json")
    return tmp_path / "results.json"


@pytest.fixture
def folder(run, saved):
    assert run("review", "sheets", saved, "-o", saved.parent / "sheets", "--raters", 2)[0] == 0
    return saved.parent / "sheets"


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def filled(path):
    return [row | dict.fromkeys(CRITERIA, "2" if "poor" in row["text"] else "5") for row in rows_of(path)]


def save(path, rows, encoding="utf-8", delimiter=","):
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)


def test_cases_show_the_best_the_worst_and_others(run, saved):
    status, out, _ = run("review", "cases", saved, "-n", 1, "--markdown")
    best, worst, other = (line for line in out.splitlines() if " of ours: " in line)
    assert (status, best, worst) == (0, "Best 1 of ours: case-moths", "Worst 1 of ours: case-bees")
    assert other.split("-")[1] in WORDS[1:-1]
    assert "| Topic words of ours | hive |" in out
    assert "| theirs | +poor moths | 25.0 |" in out


def test_sheets_are_blind_shuffled_and_hold_no_formula(folder):
    first, second = (rows_of(folder / f"rater-{number}.csv") for number in (1, 2))
    items = [[row["item"] for row in own] for own in (first, second)]
    assert (len(first), sorted(items[0]) == sorted(items[1]), items[0] == items[1]) == (12, True, False)
    assert len({"poor" in row["text"] for row in [*first, *second] if row["input"]}) == 2
    cells = [cell for row in first for cell in row.values()]
    assert not any(cell.startswith(("=", "+")) or "ours" in cell or "theirs" in cell for cell in cells)


@pytest.mark.parametrize("form", ["plain", "semicolons", "utf-16", "xlsx"])
def test_ratings_come_back_however_a_sheet_was_saved(run, folder, form):
    first, second = (filled(folder / f"rater-{number}.csv") for number in (1, 2))
    second[0]["consistency"] = ""
    save(folder / "rater-1.csv", first)
    if form == "xlsx":
        pl.DataFrame(second).cast({"fluency": pl.Float64}).write_excel(folder / "rater-2.xlsx")
    else:
        options = {"plain": {}, "semicolons": {"delimiter": ";"}, "utf-16": {"encoding": "utf-16", "delimiter": "\t"}}
        save(folder / "rater-2.csv", second[::-1], **options[form])
    found = json.loads(run("review", "ratings", folder, "--json")[1])
    assert found["means"] == {
        name: dict.fromkeys(CRITERIA, mean) for name, mean in (("ours", 5), ("theirs", 2), ("copy", 5))
    }
    assert (found["kappa"], found["unrated"], len(found["raters"])) == (dict.fromkeys(CRITERIA, 1), 1, 2)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"fluency": "6"}, "fluency of '6'"),
        ({"fluency": "3.5"}, "Use 1, 2"),
        ({"item": "other"}, "no item of key.json"),
    ],
)
def test_a_bad_rating_is_named(run, folder, change, message):
    rows = filled(folder / "rater-1.csv")
    save(folder / "rater-1.csv", [rows[0] | change, *rows[1:]])
    status, _, err = run("review", "ratings", folder)
    assert (status, message in err) == (2, True)


def test_sheets_never_replace_others_and_empty_ones_are_no_ratings(run, saved, folder):
    assert "may hold ratings" in run("review", "sheets", saved, "-o", folder)[2]
    assert "No sheet" in run("review", "ratings", folder)[2]
    assert "holds no evaluation" in run("review", "cases", folder / "key.json")[2]


def test_kappa_on_a_worked_example():
    # They agree on 70%, and would on 50% by chance.
    assert cohens_kappa([(1, 1)] * 20 + [(1, 2)] * 5 + [(2, 1)] * 10 + [(2, 2)] * 15) == pytest.approx(0.4)
    assert cohens_kappa([(3, 3)] * 4) is cohens_kappa([]) is None
