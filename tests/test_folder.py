import hashlib
import json
import shutil
from random import Random

import numpy as np
import pytest
import released
import tiny
from safetensors.numpy import load_file, save

import byline
from byline import BylineError, Writer
from byline.bios.settings import BioSettings
from byline.headlines.settings import HeadlineSettings
from byline.model.folder import FORMAT_VERSION, ModelFolder, check_destination
from byline.text.words import words

DRAFT = "bees hive honey queen wax morning"
ADDED_IN_FORMAT_3 = {
    "bio": ("plan", "planner_epochs", "sentence_tokens"),
    "headline": ("similar_headlines", "attention", "habits", "whole_draft", "least_support"),
}


@pytest.fixture
def folder(tmp_path, headline_folder):
    return shutil.copytree(headline_folder, tmp_path / "model")


def edit_manifest(folder, change):
    manifest = json.loads((folder / "byline.json").read_text())
    change(manifest)
    (folder / "byline.json").write_text(json.dumps(manifest))


def flip_last_byte(path):
    content = path.read_bytes()
    path.write_bytes(content[:-1] + bytes([content[-1] ^ 1]))


DAMAGE = {
    "byline.json: No such file": lambda folder: (folder / "byline.json").unlink(),
    "byline.json cannot be read": lambda folder: (folder / "byline.json").write_text('{"format_version": 1'),
    "weights.safetensors: No such file": lambda folder: (folder / "weights.safetensors").unlink(),
    "weights.safetensors is not the file that was saved": lambda folder: flip_last_byte(folder / "weights.safetensors"),
    "newer Byline": lambda folder: edit_manifest(folder, lambda stored: stored.update(format_version=99)),
    "the setting beams": lambda folder: edit_manifest(folder, lambda stored: stored["settings"].update(beams=0)),
    "do not fit": lambda folder: edit_manifest(folder, lambda stored: stored["settings"].update(style=False)),
}


@pytest.mark.parametrize("message", DAMAGE)
def test_a_damaged_folder_gets_a_message_that_names_the_damage(folder, message):
    DAMAGE[message](folder)
    with pytest.raises(BylineError, match=message):
        Writer(folder).headlines(DRAFT)


def test_a_folder_holds_no_pickle_and_works_from_anywhere(folder, headline_folder):
    names = sorted(path.name for path in folder.iterdir())
    assert names == ["README.md", "byline.json", "rows.safetensors", "vocabulary.json", "weights.safetensors"]
    assert Writer(folder).headlines(DRAFT, n=1) == Writer(headline_folder).headlines(DRAFT, n=1)


@pytest.mark.parametrize("lost", ["model.safetensors", "tokenizer.json", "config.json"])
def test_a_backbone_folder_with_a_file_missing(tmp_path, folder, backbones, lost):
    backbone = shutil.copytree(backbones["bart"], tmp_path / "backbone")
    (backbone / lost).unlink()
    edit_manifest(folder, lambda stored: stored["settings"].update(backbone=str(backbone)))
    with pytest.raises(BylineError, match="does not hold a whole pretrained model"):
        Writer(folder).headlines(DRAFT)


def test_training_replaces_a_model_only_when_asked_and_other_files_never(folder, corpora, backbones):
    with pytest.raises(BylineError, match="--overwrite"):
        byline.train("headline", corpora["articles"], folder)
    options = {"backbone": backbones["bart"], "without": ["pretraining"], "epochs": 1, "validation_items": 1}
    byline.train("headline", corpora["articles"], folder, overwrite=True, **options)
    assert "LoRA" in (folder / "README.md").read_text()
    assert [path.name for path in folder.parent.iterdir()] == ["model"]

    (folder / "notes.txt").write_text("mine")
    for path in (folder, folder / "notes.txt", folder.parent):
        with pytest.raises(BylineError, match="something other than a Byline model"):
            check_destination(path, overwrite=True)


def test_a_bio_folder_of_format_1_keeps_its_gradient_guidance(tmp_path, bio_folder):
    def as_format_1(stored):
        stored["format_version"] = 1
        for name in ("guidance", "guidance_lift", *ADDED_IN_FORMAT_3["bio"]):
            del stored["settings"][name]

    old = shutil.copytree(bio_folder, tmp_path / "old")
    edit_manifest(old, as_format_1)
    posts = [tiny.post_about("bees", Random(seed)) for seed in range(12)]
    writer = Writer(bio_folder, precision="float32")
    assert Writer(old).bios(posts, n=1) == writer.bios(posts, n=1, guidance="gradient") != writer.bios(posts, n=1)


@pytest.mark.parametrize(("job", "kind"), [("bio", BioSettings), ("headline", HeadlineSettings)])
def test_a_folder_of_format_2_gains_no_part(tmp_path, request, job, kind):
    def as_format_2(stored):
        stored["format_version"] = 2
        del stored["languages"]
        for name in ADDED_IN_FORMAT_3[job]:
            del stored["settings"][name]

    new = request.getfixturevalue(f"{job}_folder")
    old = shutil.copytree(new, tmp_path / "old")
    edit_manifest(old, as_format_2)
    before = {"sentence_tokens": 128} if job == "bio" else {"whole_draft": False}
    assert ModelFolder(old).settings(kind) == ModelFolder(new).settings(kind).model_copy(update=before)
    posts = [tiny.post_about("bees", Random(seed)) for seed in range(12)]
    writers = (Writer(folder, precision="float32") for folder in (old, new))
    first, second = (each.bios(posts, n=1) if job == "bio" else each.headlines(DRAFT, n=1) for each in writers)
    assert first == second


@pytest.mark.usefixtures("kept_embeddings")
def test_a_planning_folder_of_format_3_writes_as_it_did(tmp_path, corpora, bio_options):
    options = bio_options | {"plan": True, "rating": False, "prompt_length": 0, "planner_epochs": 1, "epochs": 1}
    new = byline.train("bio", corpora["accounts"], tmp_path / "new", **options)
    old = shutil.copytree(new, tmp_path / "old")
    weights = save(load_file(old / "weights.safetensors") | {"topics.background": np.zeros(3, np.float32)})
    (old / "weights.safetensors").write_bytes(weights)
    (old / "rows.safetensors").unlink()

    def as_format_3(stored):
        stored["format_version"] = 3
        stored["sha256"]["weights.safetensors"] = hashlib.sha256(weights).hexdigest()
        del stored["settings"]["rating"], stored["settings"]["prompt_with_plan"], stored["sha256"]["rows.safetensors"]

    edit_manifest(old, as_format_3)
    posts = [tiny.post_about("chess", Random(seed)) for seed in range(12)]
    first, second = (Writer(folder, precision="float32").bios(posts, n=1) for folder in (old, new))
    assert first == second


def test_a_headline_folder_of_format_3_keeps_its_trend_extractor(folder):
    edit_manifest(folder, lambda stored: (stored.update(format_version=3), stored["settings"].pop("trend_extractor")))
    assert ModelFolder(folder).settings(HeadlineSettings).has_trend_extractor


@pytest.mark.parametrize("job", ["bio", "headline"])
@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_folder_that_each_release_saved_writes_what_it_did(tmp_path, version, job):
    folder = released.opened(version, job, tmp_path)
    expected = json.loads((released.STORED / str(version) / "written.json").read_text())[job]
    assert ModelFolder(folder).manifest.format_version == version
    assert words(released.written(Writer(folder, precision="float32"), job)) == words(expected)


def test_another_backbone_of_the_same_shape_is_refused(tmp_path, folder, backbones):
    backbone = shutil.copytree(backbones["bart"], tmp_path / "backbone")
    weights = {name: value * 2 for name, value in load_file(backbone / "model.safetensors").items()}
    (backbone / "model.safetensors").write_bytes(save(weights, {"format": "pt"}))
    edit_manifest(folder, lambda manifest: manifest["settings"].update(backbone=str(backbone)))
    with pytest.raises(BylineError, match="trained on another backbone"):
        Writer(folder).headlines(DRAFT)


def test_a_model_opens_by_its_hub_name_from_the_cache(tmp_path, monkeypatch, headline_folder):
    repository, commit = tmp_path / "models--someone--headlines", "0" * 40
    shutil.copytree(headline_folder, repository / "snapshots" / commit)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(commit)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert Writer("someone/headlines").headlines(DRAFT, n=1) == Writer(headline_folder).headlines(DRAFT, n=1)
