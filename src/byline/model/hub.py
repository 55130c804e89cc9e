"""Loading pretrained models: from disk where they are cached, and from the hub only where they are not."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache
from safetensors import SafetensorError
from transformers import AutoTokenizer, BertTokenizer
from transformers.utils import logging as transformers_logging

from byline.errors import BylineError

log = logging.getLogger(__name__)
_LOAD_ERRORS = (OSError, ValueError, SafetensorError)


def load_pretrained[Loaded](
    load: Callable[..., Loaded], name: str, *, probe: str = "config.json", **options: Any
) -> Loaded:
    """Call a `from_pretrained`-style loader, with no request to the network if the cache can answer.

    `probe` is a file that the hub repository must have.
    """
    try:
        # By its folder: given a hub name, the libraries make requests even with local_files_only.
        with _no_progress_bars():
            return load(str(local_folder(name, probe)), **options)
    except _LOAD_ERRORS as error:
        if _is_folder(name):
            raise BylineError(
                f"The folder {name} does not hold a whole pretrained model ({_gist(error)}). Copy or save it again."
            ) from error
    try:
        # One request with no retries: a download would go on trying for half a minute where there is no network.
        get_hf_file_metadata(hf_hub_url(name, probe))
        _announce_download(name)
        return load(name, **options)
    # Network errors come from whichever HTTP library the hub's release uses, and share no base class.
    except Exception as error:
        raise BylineError(
            f"The model {name} is not on this machine and could not be downloaded ({_gist(error)}). "
            "Check the name, and connect to the network for one run: it is then kept for use offline."
        ) from error


def local_folder(name: str, probe: str = "config.json") -> Path:
    """Where a model's files are on this machine."""
    return Path(name).absolute() if _is_folder(name) else _cached_file(name, probe).parent


def load_tokenizer(name: str) -> Any:
    tokenizer = load_pretrained(_whole_tokenizer, name)
    if not hasattr(tokenizer, "backend_tokenizer"):
        raise BylineError(f"The tokenizer of {name} has no form for the tokenizers library. Choose another model.")
    return tokenizer


def download_folder(name: str, files: Sequence[str]) -> Path:
    """The cache folder that holds these files of a hub repository. No other file of it is fetched."""

    def fetch(location: str) -> Path:
        paths = [Path(hf_hub_download(name, file)) if location == name else _cached_file(name, file) for file in files]
        return paths[0].parent

    return load_pretrained(fetch, name, probe=files[0])


@cache
def _announce_download(name: str) -> None:
    """Once for a model, though its config, tokenizer and weights are fetched one after another."""
    log.info("Downloading %s. This happens once.", name)


def _is_folder(name: str) -> bool:
    return Path(name).is_dir() or Path(name).is_absolute()


def _cached_file(name: str, file: str) -> Path:
    path = try_to_load_from_cache(name, file)
    if not isinstance(path, str):
        raise FileNotFoundError(file)
    return Path(path)


def _whole_tokenizer(name: str) -> Any:
    # Some Chinese BARTs ship BERT's vocab.txt without naming the tokenizer that reads it.
    for kind in (AutoTokenizer, BertTokenizer):
        tokenizer = kind.from_pretrained(name, trust_remote_code=False)
        # Where its vocabulary is missing, transformers builds an empty tokenizer without complaint.
        if len(tokenizer) > len(tokenizer.all_special_ids):
            return tokenizer
    raise OSError("the tokenizer's vocabulary is missing")


@contextmanager
def _no_progress_bars() -> Iterator[None]:
    were_on = transformers_logging.is_progress_bar_enabled()
    transformers_logging.disable_progress_bar()
    try:
        yield
    finally:
        if were_on:
            transformers_logging.enable_progress_bar()


def _gist(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".")
