"""A model on disk: byline.json, weights.safetensors, its words and a card. Nothing here imports torch."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Sequence
from io import BufferedReader
from pathlib import Path
from typing import Any, Self

import regex
from pydantic import BaseModel, ValidationError

from byline.errors import BylineError
from byline.model.settings import Job, Settings
from byline.storing import write_whole

FORMAT_VERSION = 4
MANIFEST, WEIGHTS, VOCABULARY, CARD = "byline.json", "weights.safetensors", "vocabulary.json", "README.md"
INTERESTS = "interests.json"  # Only a bio model that plans has it.
ROWS = "rows.safetensors"  # Formats 1 to 3 lack it.
_FILES = (MANIFEST, WEIGHTS, VOCABULARY, INTERESTS, ROWS, CARD)
_HUB_NAME = regex.compile(r"\w[\w.-]*/\w[\w.-]*")
# The settings that each format added, with the values that describe a model from before it.
_BEFORE_FORMAT: dict[int, dict[Job, dict[str, Any]]] = {
    2: {"bio": {"guidance": "gradient"}, "headline": {}},
    3: {
        "bio": {"plan": False, "sentence_tokens": 128},
        "headline": {"similar_headlines": 0, "attention": False, "habits": False, "whole_draft": False},
    },
    4: {"bio": {"rating": False, "prompt_with_plan": True}, "headline": {"trend_extractor": True}},
}


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    job: Job
    scripts: list[str]  # The writing systems that the model was trained to write.
    languages: list[str] = []  # Their ISO 639 codes. Formats 1 and 2 do not record them.
    backbone_mark: str | None = None  # Tells its backbone from another of the same shape. Formats 1 to 3 lack it.
    settings: dict[str, Any]
    sha256: dict[str, str]

    @property
    def language(self) -> str:
        """The one whose words the checks look for in what the model writes."""
        return "en" if "en" in self.languages else next(iter(self.languages), "en")


class ModelFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            with self._open(MANIFEST) as file:
                stored = json.load(file)
            if stored["format_version"] > FORMAT_VERSION:
                raise BylineError(f"The model in {path} was saved by a newer Byline. Upgrade Byline to use it.")
            self.manifest = _migrated(Manifest.model_validate(stored))
        except (ValueError, KeyError, TypeError) as error:
            raise self._damaged(f"{MANIFEST} cannot be read") from error

    @classmethod
    def open(cls, name: str | os.PathLike[str]) -> Self:
        """A folder by its path or, where there is none, by its name on the Hugging Face hub."""
        path = Path(name).expanduser()
        if path.is_dir():
            return cls(path)
        if isinstance(name, str) and _HUB_NAME.fullmatch(name) and not path.parent.exists():
            from byline.model.hub import download_folder

            listed = cls(download_folder(name, [MANIFEST])).manifest.sha256
            return cls(download_folder(name, [MANIFEST, *(file for file in _FILES if file in listed)]))
        raise BylineError(f"There is no model folder at {path}. Give a folder that `byline train` wrote.")

    @property
    def backbone(self) -> str:
        return str(self.manifest.settings.get("backbone"))

    def identity(self) -> str:
        """What sets this model apart from every other, once its weights are found to be the ones that were saved."""
        self.weights()
        return self.manifest.model_dump_json()

    def settings[JobSettings: Settings](self, kind: type[JobSettings]) -> JobSettings:
        try:
            return kind.model_validate(self.manifest.settings)
        except ValidationError as error:
            raise self._damaged(f"the setting {error.errors()[0]['loc'][0]} in {MANIFEST} is not valid") from error

    def weights(self) -> Path:
        return self._verified(WEIGHTS)

    def vocabulary(self) -> list[str]:
        words: list[str] = json.loads(self._verified(VOCABULARY).read_bytes())
        return words

    def interests(self) -> list[Any]:
        rows: list[Any] = json.loads(self._verified(INTERESTS).read_bytes())
        return rows

    def rows(self) -> bytes | None:
        """The record of what it was trained on, where it has one."""
        return self._verified(ROWS).read_bytes() if ROWS in self.manifest.sha256 else None

    def _verified(self, name: str) -> Path:
        with self._open(name) as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != self.manifest.sha256.get(name):
                raise self._damaged(f"{name} is not the file that was saved")
        return self.path / name

    def _open(self, name: str) -> BufferedReader:
        try:
            return (self.path / name).open("rb")
        except OSError as error:
            raise self._damaged(f"{name}: {error.strerror}") from error

    def _damaged(self, cause: str) -> BylineError:
        return BylineError(
            f"{self.path} is damaged or is not a Byline model ({cause}). Copy the folder again, or train it again."
        )


def check_destination(path: Path, *, overwrite: bool) -> None:
    """Refuse a destination where saving would destroy something."""
    if not path.exists() or (path.is_dir() and not any(path.iterdir())):
        return
    if not (path / MANIFEST).is_file() or any(entry.name not in _FILES for entry in path.iterdir()):
        raise BylineError(f"{path} exists and holds something other than a Byline model. Choose another output folder.")
    if not overwrite:
        raise BylineError(f"{path} already holds a model. Choose another folder, or replace it with --overwrite.")


def write_folder(
    path: Path,
    job: Job,
    settings: Settings,
    *,
    scripts: Sequence[str],
    languages: Sequence[str],
    weights: bytes,
    vocabulary: Sequence[str],
    interests: Sequence[Any] = (),
    backbone_mark: str,
    rows: bytes,
    card: str,
) -> None:
    """Build the folder beside its destination and move it into place, so that no half-written model is ever there."""
    files = {WEIGHTS: weights, ROWS: rows, VOCABULARY: json.dumps(list(vocabulary), ensure_ascii=False).encode()}
    if interests:
        files[INTERESTS] = json.dumps(list(interests), ensure_ascii=False, separators=(",", ":")).encode()
    digests = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    manifest = Manifest(
        job=job,
        scripts=list(scripts),
        languages=list(languages),
        backbone_mark=backbone_mark,
        settings=settings.model_dump(),
        sha256=digests,
    )
    files |= {MANIFEST: manifest.model_dump_json(indent=2).encode() + b"\n", CARD: card.encode()}
    scratch = Path(tempfile.mkdtemp(prefix=f".{path.name}.", dir=path.parent))
    try:
        (scratch / "new").mkdir()
        for name, content in files.items():
            write_whole(scratch / "new" / name, content)
    except OSError:
        shutil.rmtree(scratch)
        raise
    if path.exists():
        path.rename(scratch / "old")
    (scratch / "new").rename(path)
    shutil.rmtree(scratch)


def _migrated(manifest: Manifest) -> Manifest:
    for version, before in _BEFORE_FORMAT.items():
        if manifest.format_version < version:
            manifest.settings = before[manifest.job] | manifest.settings
    return manifest
