"""The cache of exported networks. A stand-in for the export keeps these quick."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from byline.model import prepared
from byline.model.backbone import Backbone
from byline.model.prepared import MOST_ENTRIES, prepared_folder
from byline.model.programs import Network
from byline.model.settings import Settings


@pytest.fixture
def exports(tmp_path, monkeypatch):
    made = []

    def export(_, folder):
        made.append(folder)
        (folder / "weights.bin").write_bytes(b"whole")

    monkeypatch.setenv("BYLINE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("byline.model.export.export", export)
    return made


@pytest.fixture
def network(tmp_path, backbones):
    folder = shutil.copytree(backbones["bart"], tmp_path / "backbone")
    return Network(str(folder), Backbone(Settings(backbone=str(folder))).tokens, {})


def test_an_entry_is_made_once_for_each_model_and_each_version_of_the_code(tmp_path, monkeypatch, exports, network):
    with ThreadPoolExecutor(3) as pool:
        (first,) = set(pool.map(lambda _: prepared_folder("one", lambda: network), range(3)))
    assert prepared_folder("one", pytest.fail) == first
    assert len(exports) == 1
    assert prepared_folder("two", lambda: network) != first

    code = shutil.copytree(prepared._PACKAGE / "model", tmp_path / "package" / "model")
    monkeypatch.setattr(prepared, "_PACKAGE", code.parent)
    before = prepared_folder("one", lambda: network)
    (code / "int8.py").write_text("# Another version")
    assert prepared_folder("one", lambda: network) != before


DAMAGE = {
    "a changed byte": lambda entry, _: (entry / "weights.bin").write_bytes(b"whale"),
    "a lost file": lambda entry, _: (entry / "tokenizer.json").unlink(),
    "a cut record": lambda entry, _: (entry / "prepared.json").write_text('{"files'),
    "a record of another shape": lambda entry, _: (entry / "prepared.json").write_text("[]"),
    "a changed backbone": lambda _, backbone: (backbone / "model.safetensors").write_bytes(b"other"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_entry_is_made_again(tmp_path, exports, network, damage):
    DAMAGE[damage](prepared_folder("one", lambda: network), tmp_path / "backbone")
    assert (prepared_folder("one", lambda: network) / "weights.bin").read_bytes() == b"whole"
    assert len(exports) == 2


def test_an_interrupted_export_leaves_no_entry(tmp_path, monkeypatch, exports, network):
    def interrupted(_, folder):
        (folder / "weights.bin").write_bytes(b"who")
        raise KeyboardInterrupt

    monkeypatch.setattr("byline.model.export.export", interrupted)
    with pytest.raises(KeyboardInterrupt):
        prepared_folder("one", lambda: network)
    assert not any(path.is_dir() for path in (tmp_path / "cache" / "prepared").iterdir())


def test_the_entry_unused_for_longest_makes_room(exports, network):
    entries = [prepared_folder(str(number), lambda: network) for number in range(MOST_ENTRIES)]
    prepared_folder("0", pytest.fail)
    prepared_folder("new", lambda: network)
    assert [entry for entry in entries if not entry.exists()] == [entries[1]]


def test_a_cache_that_cannot_be_written_costs_only_time(tmp_path, exports, network, caplog):
    (tmp_path / "cache").write_text("a file in the folder's place")
    assert (prepared_folder("one", lambda: network) / "weights.bin").read_bytes() == b"whole"
    assert "BYLINE_CACHE" in caplog.text
