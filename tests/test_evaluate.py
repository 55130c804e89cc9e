import json
import shutil
from random import Random

import numpy as np
import pytest
import tiny
from scipy.stats import t

import byline
from byline.evaluation import baselines
from byline.evaluation.results import Case, Output, Results
from byline.evaluation.run import evaluate
from byline.evaluation.scores import paired_p, scores_of
from byline.evaluation.topics import coherence
from byline.text.tables import Table

QUICKLY = ("--baseline", "lead", "--precision", "float32")


def results_of(cases, **outputs):
    written = {name: [Output(text=text) for text in own] for name, own in outputs.items()}
    return Results(job="headline", split="test", cases=cases, outputs=written)


def test_models_are_scored_beside_baselines(run, tmp_path, corpora, headline_folder):
    saved = tmp_path / "results.json"
    command = ("evaluate", "headline", corpora["articles"], "--model", headline_folder, *QUICKLY, "--limit", 8)
    status, out, err = run(*command, "--unchecked", "--json", "--save", saved)
    found = json.loads(out)
    model, lead = found["systems"]
    assert (status, found["items"], model["system"], lead["system"]) == (0, 8, str(headline_folder), "lead"), err
    assert model["rougeL"] > 90 > 40 > lead["rougeL"] > 0 == lead["rouge2"]
    assert (model["p_value"], lead["p_value"] < 0.001) == (None, True)
    assert len(Results.load(saved).cases) == 8
    assert "| lead | " in run(*command, "--markdown", "--against", "lead")[1]


def test_no_system_is_scored_on_rows_that_one_was_trained_on(tmp_path, corpora, headline_folder):
    rows = [json.loads(line) for line in corpora["articles"].read_text().splitlines()]
    # Dated backwards and under other names, the model's training rows become this table's test split.
    backwards = [row | {"time": other["time"], "author": "new"} for row, other in zip(rows, rows[::-1], strict=True)]
    (table := tmp_path / "backwards.jsonl").write_text("\n".join(map(json.dumps, backwards)))
    options = {"models": [headline_folder], "baselines": ["lead"], "precision": "float32", "checked": False}
    with pytest.raises(byline.BylineError, match="trained on them all"):
        evaluate("headline", table, **options)
    scored = evaluate("headline", table, split="all", **options)
    assert {case.units[0] for case in scored.cases} == {row["text"] for row in rows[270:]}


def test_a_model_with_no_record_is_scored_on_a_test_split_alone(run, tmp_path, corpora, headline_folder):
    old = shutil.copytree(headline_folder, tmp_path / "old")
    manifest = json.loads((old / "byline.json").read_text())
    del manifest["sha256"]["rows.safetensors"]
    (old / "byline.json").write_text(json.dumps(manifest | {"format_version": 3}))
    command = ("evaluate", "headline", corpora["articles"], "--model", old, *QUICKLY, "--limit", 2)
    status, _, err = run(*command)
    assert (status, "no record" in err) == (0, True)
    assert run(*command, "--split", "all")[0] == 2


def test_a_refusal_scores_nothing_and_is_counted(tmp_path, bio_folder):
    (table := tmp_path / "thin.csv").write_text("author,text\nuser1,honey today\n")
    (profiles := tmp_path / "profiles.csv").write_text("author,bio\nuser1,Mostly honey\n")
    (row,) = scores_of(
        evaluate("bio", table, profiles=profiles, models=[bio_folder], baselines=[], split="all")
    ).systems
    assert (row.rouge1, row.empty) == (0, 1)


def test_a_run_resumes_from_its_work_folder(tmp_path, monkeypatch, corpora):
    def outputs(limit, **changes):
        options = {"models": [], "baselines": ["lead"], "work": tmp_path, "limit": limit}
        return [each.text for each in evaluate("headline", corpora["articles"], **options, **changes).outputs["lead"]]

    first = outputs(5)
    monkeypatch.setattr(f"{baselines.__name__}.extractive.first_words", lambda *_: "anew")
    assert outputs(7) == [*first, "anew", "anew"]
    assert outputs(2, test_share=0.2) == ["anew", "anew"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--baseline", "oracle-a"], "no headline baseline called 'oracle-a'"),
        (["--baseline", "lead=bert"], "has no backbone"),
        (["--baseline", "lead,lead", "--model", "none"], "named twice"),
        (["--baseline", "none", "--model", "none"], "nothing to score"),
        (["--against", "bart"], "no system called 'bart'"),
        (["--limit", "0"], "1 or more"),
        (["--split", "train"], "no split called"),
        (["--set", "test_share=0", "--model", "none"], "test split is empty"),
        (["--json", "--markdown"], "not both"),
        (["--save", __file__], "is no saved evaluation"),
        (["--profiles", "bios.csv"], "only for bios"),
    ],
)
def test_a_mistake_gets_one_message(run, corpora, options, message):
    status, out, err = run("evaluate", "headline", corpora["articles"], *options)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_the_t_test_is_paired():
    first, second = np.array([10.0, 50, 90, 30]), np.array([9.0, 47, 88, 28])
    gaps = first - second
    assert paired_p(first, second) == pytest.approx(2 * t.sf(gaps.mean() / (gaps.std(ddof=1) / 2), 3))
    assert (paired_p(first, first), paired_p(first, first - 1), paired_p(first[:1], second[:1])) == (1, 0, 1)


def test_an_interval_is_as_wide_as_the_standard_error_says():
    random = Random(0)
    texts = [random.choice(["bees", "boats"]) for _ in range(400)]
    cases = [Case(name="", units=["text"], references=["bees"])] * 400
    half, same, whole = scores_of(results_of(cases, half=texts, same=texts, whole=["bees"] * 400)).systems
    low, high = half.intervals["rouge1"]
    assert high - low == pytest.approx(2 * 1.96 * 50 / 400**0.5, rel=0.1)
    assert (same.gain, same.intervals["gain"], same.p_value) == (0, (0, 0), 1)
    assert whole.gain == pytest.approx(100 / half.rouge1 - 1)


def test_style_buzzwords_and_unsupported_names():
    case = Case(name="", units=["Anna has 3 hives."], references=["x"], earlier=["Bee diary"], buzzwords=["hive"])
    texts = {
        "true": "Three hives for Anna",
        "styled": "Bee diary",
        "number": "Anna has 4",
        "name": "A visit to Oslo",
        "title": "Anna Visits Xylvania",
    }
    rows = scores_of(results_of([case], **{name: [text] for name, text in texts.items()})).systems
    assert [row.unsupported for row in rows] == [0, 0, 1, 1, 1]
    assert [(row.style, row.buzzwords) for row in rows[:2]] == [(0, 1), (1, 0)]


def test_text_stays_text_in_a_table():
    table = Table("[red]title", ["a"], [["x | <b>y</b>\n[bold]z\x1b[2J"]])
    assert table.markdown().splitlines()[-1] == r"| x \| \<b\>y\</b\> \[bold\]z \[2J |"
    assert "[red]title" in table.terminal()
    assert "[bold]z [2J" in table.terminal()


def test_coherence_is_npmi():
    accounts = [set(tiny.INTERESTS["bees"].split()), {"sail", "mast"}, {"hive", "honey", "sail"}, {"mast"}]
    assert coherence(["hive", "honey"], accounts) == pytest.approx(1)
    assert coherence(["hive", "sail"], accounts) == pytest.approx(0)
    assert coherence(["hive", "mast"], accounts) == -1
