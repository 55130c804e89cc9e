"""Store a tiny model of each job in the current folder format, with what it writes: python tests/released.py."""

import json
import shutil
import tempfile
from pathlib import Path
from random import Random

import tiny

import byline
from byline.model.folder import FORMAT_VERSION

STORED = Path(__file__).parent / "formats"
BACKBONES = {"backbone": STORED / "backbones" / "bart", "sentence_encoder": STORED / "backbones" / "sentences"}


def opened(version, job, scratch):
    """A copy that finds its backbones in this checkout."""
    folder = shutil.copytree(STORED / str(version) / job, scratch / job)
    manifest = json.loads((folder / "byline.json").read_text())
    manifest["settings"] |= {name: str(path) for name, path in BACKBONES.items() if name in manifest["settings"]}
    (folder / "byline.json").write_text(json.dumps(manifest))
    return folder


def written(writer, job):
    posts = [tiny.post_about("chess", Random(seed)) for seed in range(12)]
    if job == "bio":
        return writer.bios(posts, n=1)[0].text
    return writer.headlines(f"chess {posts[0]}", history=["Letter about bees", "Letter about boats"] * 2, n=1)[0].text


def store(scratch, **precision):
    corpora, folder, texts = tiny.save_corpora(scratch), STORED / str(FORMAT_VERSION), {}
    options = tiny.QUICK | {"backbone": str(BACKBONES["backbone"]), "validation_items": 4}
    bio = {"sentence_encoder": str(BACKBONES["sentence_encoder"]), "redundancy_threshold": 0.999, "topic_count": 6}
    bio |= {"profiles": corpora["profiles"], "topic_hidden_size": 32, "guidance_step": 0.01, "epochs": 25}
    for job, corpus, own in (("bio", "accounts", bio), ("headline", "articles", {"epochs": 6})):
        trained = byline.train(job, corpora[corpus], folder / job, **options | own)
        texts[job] = written(byline.Writer(trained, **precision), job)
        for name in ("byline.json", "README.md"):
            (trained / name).write_text((trained / name).read_text().replace(f"{STORED}/", ""))
    (folder / "written.json").write_text(json.dumps(texts, indent=1) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        store(Path(scratch), precision="float32")
