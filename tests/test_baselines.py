import json
import runpy
import sys
from pathlib import Path

import pytest
import tiny
import torch
import transformers

from byline.bios.history import History
from byline.evaluation.baselines import BASELINES
from byline.evaluation.baselines.brio import ranking_loss
from byline.evaluation.baselines.extractive import first_words, most_linked
from byline.evaluation.baselines.gsum import add_guidance, guided_inputs
from byline.evaluation.baselines.prompted import headline_prompt, styled_headline_prompt
from byline.evaluation.baselines.seq2seq import Seq2Seq
from byline.evaluation.bench import Bench
from byline.evaluation.results import Case
from byline.evaluation.run import evaluate
from byline.evaluation.scores import scores_of
from byline.evaluation.views import latest_posts, oracle_posts, shortlist_words
from byline.headlines.settings import HeadlineSettings
from byline.sources.hints import Hints
from byline.training.dataset import Dataset
from byline.training.presets import choose_settings

RECIPES = Path(__file__).parent.parent / "recipes" / "papers"
BRIEFLY = tiny.QUICK | {"epochs": 3, "batch_size": 8, "validation_items": 2, "beams": 2, "target_tokens": 6}


@pytest.fixture(scope="module")
def others(tmp_path_factory, backbones):
    """Tiny, untrained models of the other architectures."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(backbones["bart"])
    ids = {"vocab_size": len(tokenizer), "pad_token_id": 1, "eos_token_id": 2, "decoder_start_token_id": 1}
    configs = {
        "t5": transformers.T5Config(d_model=32, d_kv=8, d_ff=64, num_layers=1, num_heads=4, dropout_rate=0, **ids),
        "pegasus": transformers.PegasusConfig(**tiny.SIZES | {"init_std": 0.2}, scale_embedding=True, **ids),
        "pegasus-x": transformers.PegasusXConfig(**tiny.SIZES, **ids, block_size=8, num_global_tokens=2),
    }
    folder = tmp_path_factory.mktemp("others")
    for name, config in configs.items():
        torch.manual_seed(0)
        transformers.AutoModelForSeq2SeqLM.from_config(config).save_pretrained(folder / name)
        tokenizer.save_pretrained(folder / name)
    return {name: folder / name for name in configs} | dict.fromkeys(("bart", "gsum", "brio"), backbones["bart"])


def headline_rows(corpus, *baselines, **changes):
    options = {"models": [], "baselines": baselines, "limit": 8, "precision": "float32"}
    return scores_of(evaluate("headline", corpus, **options, **BRIEFLY | changes)).systems


@pytest.mark.parametrize("name", ["bart", "t5", "pegasus", "pegasus-x", "gsum", "brio"])
def test_an_abstractive_baseline_learns_the_task(monkeypatch, corpora, backbones, others, name):
    monkeypatch.setattr("byline.evaluation.baselines.gsum._SCORER", backbones["sentences"])
    (row,) = headline_rows(corpora["articles"], f"{name}={others[name]}")
    # "about" alone would score 50 at best.
    assert row.rouge1 > 55


def test_a_baseline_with_adapters_is_trained_once(tmp_path, monkeypatch, corpora, others):
    options = {"work": tmp_path, "lora_rank": 2, "epochs": 1, "training_examples": 16}
    first = headline_rows(corpora["articles"], f"t5={others['t5']}", **options)
    for path in (tmp_path / "outputs").iterdir():
        path.unlink()
    monkeypatch.delattr("byline.training.loop.Trainer.update")
    assert headline_rows(corpora["articles"], f"t5={others['t5']}", **options) == first


def test_bertext_learns_which_sentence_to_pick(tmp_path, backbones):
    rows = [
        {"title": "honey queen", "text": " ".join(["Sail mast.", "Flour oven.", "Honey queen."][number % 3 :])}
        for number in range(120)
    ]
    (table := tmp_path / "posts.jsonl").write_text(
        "\n".join(json.dumps(row | {"text": f"{row['text']} Rook {number}."}) for number, row in enumerate(rows))
    )
    trained, lead = headline_rows(table, f"bertext={backbones['sentences']}", "lead", epochs=8)
    assert trained.rouge1 == 100 > lead.rouge1


def test_consen_picks_the_central_sentence_and_the_oracle_the_references(tmp_path):
    text = "My train was late. Bees make honey. The bees fill their hive with honey. A hive has one queen bee."
    (table := tmp_path / "posts.csv").write_text(f"title,text\nDelays on the railway,{text}\n")
    found = evaluate("headline", table, models=[], baselines=["consen", "oracle-e"], precision="float32")
    assert [own[0].text for own in found.outputs.values()] == [
        "The bees fill their hive with honey.",
        "My train was late.",
    ]


def test_textrank_picks_the_sentence_that_links_the_others():
    assert (
        most_linked(["Hive day", "A late train", "Hive, honey and wax", "Honey jar", "Wax candle"])
        == "Hive, honey and wax"
    )
    assert most_linked(["the", "a"]) == "the"


def test_a_lead_is_cut_in_every_script():
    assert (first_words("one, two three", 2), first_words("我爱吃火锅和面条", 2)) == ("one, two", "我爱吃火")


def test_brios_loss_is_zero_only_in_the_order_of_rouge():
    assert ranking_loss(torch.tensor([-1.0, -2.0, -3.0])) == 0 == ranking_loss(torch.tensor([-1.0]))
    assert ranking_loss(torch.tensor([-2.0, -1.0])) == pytest.approx(1.1)


def test_gsum_reads_its_guidance_and_decodes_as_it_was_trained(tmp_path, corpora, backbones):
    settings = HeadlineSettings(**tiny.QUICK)
    bench = Bench(Dataset.read("headline", corpora["articles"], None, settings, Hints(None, {})), tmp_path)
    model, cases = Seq2Seq(backbones["bart"], settings), [Case(name="", units=["hive honey"], references=[])]
    add_guidance(model.model)
    bees, boats = (guided_inputs(model, bench, lambda _, text=text: [text])(cases) for text in ("wax", "sail mast"))
    written = model.model.generate(**bees, max_length=5, min_length=5, output_logits=True, return_dict_in_generate=True)
    with_bees, with_boats = (
        model.model(**own, decoder_input_ids=written.sequences[:, :-1]).logits for own in (bees, boats)
    )
    assert torch.allclose(torch.stack(written.logits, 1), with_bees, atol=1e-4)
    assert not torch.allclose(with_bees, with_boats, atol=1e-3)
    own, source = model.model.guidance_encoder.layers, model.model.get_encoder().layers
    assert [one is other for one, other in zip(own, source, strict=True)] == [True, False]


def test_only_one_prompt_has_the_earlier_headlines():
    case = Case(name="", units=["Hive day."], references=["The reference"], earlier=["Newer", "Older"])
    assert styled_headline_prompt(case) == "Earlier titles by this author: Older; Newer\n\n" + headline_prompt(case)
    assert "reference" not in headline_prompt(case)


def test_the_views_of_an_account(corpora):
    settings = choose_settings("bio", "default", [], {"plan": False})
    account = Dataset.read("bio", corpora["accounts"], corpora["profiles"], settings, Hints(None, {})).labelled("test")[
        0
    ]
    texts = ["Sailed my boat out of the harbour", "The hive is full of honey", "The hive is full of honey!"]
    account = account._replace(history=History(texts, account.history.uses), bios=["Sailor"])
    assert oracle_posts(settings).change(account).history.texts[-1] == texts[0]
    assert shortlist_words(settings).change(account).history.uses["hive"] == 1
    assert latest_posts(2).change(account).history.uses == {"hive": 2, "full": 2, "honey": 2}


@pytest.mark.parametrize("paper", ["utged", "mebart"])
def test_a_papers_recipe_writes_every_table(tmp_path, monkeypatch, corpora, backbones, others, paper):
    changes = BRIEFLY | {"backbone": backbones["bart"], "epochs": 1, "training_examples": 8, "target_tokens": 3}
    arguments = [corpora["articles"], "--skip=gsum"]
    if paper == "utged":
        changes |= {"sentence_encoder": backbones["sentences"], "topic_count": 6, "topic_epochs": 0, "plan": False}
        arguments = [corpora["accounts"], "--profiles", corpora["profiles"], "--values", 4]
    encoders = dict.fromkeys(("consen", "oracle-e", "bertext"), backbones["sentences"])
    chosen = others | encoders | dict.fromkeys(("flan", "flan-history"), others["t5"])
    arguments += [f"--set={name}={value}" for name, value in changes.items()]
    arguments += [f"--baseline={name}={backbone}" for name, backbone in chosen.items()]
    monkeypatch.syspath_prepend(RECIPES)
    monkeypatch.setattr(
        sys, "argv", [paper, "all", *map(str, arguments), f"-o{tmp_path}", "--limit=2", "--precision=float32"]
    )
    runpy.run_path(str(RECIPES / f"{paper}.py"), run_name="__main__")

    rows = json.loads((tmp_path / "baselines-test.json").read_text())["systems"]
    left_out = {
        "utged": {"pegasus", "flan-history", "bart-pasted"},
        "mebart": {"pegasus-x", "gsum", "oracle-a", "oracle-a+topic"},
    }
    assert set(BASELINES) - {row["system"].partition("=")[0].lower() for row in rows} == left_out[paper]
    assert "The reference" in (tmp_path / "ablation-test-cases.md").read_text()
    assert len(list(tmp_path.glob("*.png"))) == {"utged": 4, "mebart": 0}[paper]
