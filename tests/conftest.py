import os
from pathlib import Path

import pytest
import tiny
from hypothesis import settings
from serving import served

import byline
from byline.cli.main import main

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BYLINE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def shared_data():
    data = ROOT.parent / "shared" / "data"
    if not data.is_dir():
        if os.environ.get("BYLINE_REQUIRE_SHARED"):
            pytest.fail(f"{data} is missing")
        pytest.skip("needs the corpora in ../shared/data")
    return data


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples"


@pytest.fixture(scope="session")
def backbones(tmp_path_factory):
    """Folders of tiny, untrained models: "bart", "mbart", "chinese", and the sentence encoder "sentences"."""
    return tiny.save_backbones(tmp_path_factory.mktemp("backbones"))


@pytest.fixture(scope="session")
def corpora(tmp_path_factory):
    return tiny.save_corpora(tmp_path_factory.mktemp("corpora"))


@pytest.fixture(scope="session")
def bio_options(backbones, corpora):
    """Keywords for byline.train that suit the tiny backbone."""
    return {
        **tiny.QUICK,
        "profiles": corpora["profiles"],
        "backbone": backbones["bart"],
        "sentence_encoder": backbones["sentences"],
        "plan": False,
        "redundancy_threshold": 0.999,
        "topic_count": 6,
        "topic_hidden_size": 32,
    }


@pytest.fixture(scope="session")
def bio_folder(tmp_path_factory, corpora, bio_options):
    folder = tmp_path_factory.mktemp("models") / "bio"
    return byline.train("bio", corpora["accounts"], folder, **bio_options, epochs=25, guidance_step=0.01)


@pytest.fixture(scope="session")
def headline_folder(tmp_path_factory, backbones, corpora):
    folder = tmp_path_factory.mktemp("models") / "headline"
    options = {"backbone": backbones["bart"], "without": ["pasting", "attention", "habits"], "epochs": 14}
    options |= {"trend_extractor": True, "pretraining_epochs": 1}
    return byline.train("headline", corpora["articles"], folder, **tiny.QUICK, **options)


@pytest.fixture
def run(capsys):
    """Runs the command line in this process, and returns its status, standard output and standard error."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return stop.value.code, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def server(examples):
    """The address of a server of the starters."""
    with served("--trends", examples / "trends.csv") as running:
        yield running.url


@pytest.fixture(scope="session")
def _embeddings():
    return {}


@pytest.fixture
def kept_embeddings(monkeypatch, _embeddings):
    """Every model that plans would otherwise embed the whole list of interests again."""
    monkeypatch.setattr("byline.bios.sentences.current_store", lambda: _embeddings)
