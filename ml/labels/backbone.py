"""The pretrained encoder: finding it, fetching it, and knowing it again."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx2
import torch
from huggingface_hub import snapshot_download
from huggingface_hub.errors import HFValidationError
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from ml.errors import BackboneMissing, BadModel

FILES = ["config.json", "model.safetensors", "tokenizer*.json", "special_tokens_map.json", "vocab.txt"]
SEGMENT_ATTENTION = "cqa_segments"


@dataclass
class Backbone:
    model: Any
    tokenizer: Any
    revision: str | None
    fingerprint: str


def download(name: str, revision: str | None) -> None:
    try:
        snapshot_download(name, revision=revision, allow_patterns=FILES)
    except (OSError, HFValidationError, httpx2.HTTPError) as error:
        raise BadModel(f"The backbone {name} could not be downloaded: {str(error).splitlines()[0]}") from error


def load(name: str, revision: str | None, local_backbones: Path | None, *, may_download: bool) -> Backbone:
    """`name` is a folder, a model under `local_backbones`, or a model on the Hugging Face hub."""
    folder = _local_folder(name, local_backbones)
    if not folder:
        folder = _cached(name, revision)
        if not folder and may_download:
            download(name, revision)
            folder = _cached(name, revision)
        if not folder:
            raise BackboneMissing(name, revision)
        revision = folder.name
    logging.set_verbosity_error()  # it reports the task head that we leave behind
    logging.disable_progress_bar()
    try:
        model = AutoModel.from_pretrained(
            folder, attn_implementation=SEGMENT_ATTENTION, use_safetensors=True, dtype=torch.float32
        )
        tokenizer = AutoTokenizer.from_pretrained(folder)
    except (OSError, ValueError, KeyError) as error:
        raise BadModel(f"The backbone in {folder} cannot be loaded: {error}") from error
    model.pooler = None
    return Backbone(model, tokenizer, revision, _fingerprint(model))


def _local_folder(name: str, local_backbones: Path | None) -> Path | None:
    places = [Path(name)]
    if local_backbones:
        places += [local_backbones / name, local_backbones / Path(name).name, local_backbones]
    return next((place for place in places if (place / "config.json").exists()), None)


def _cached(name: str, revision: str | None) -> Path | None:
    try:
        folder = Path(snapshot_download(name, revision=revision, allow_patterns=FILES, local_files_only=True))
    except (OSError, HFValidationError):
        return None
    # A download that is under way has made the folder already.
    is_whole = all(any(folder.glob(file)) for file in ("config.json", "model.safetensors", "[tv]o*"))
    return folder if is_whole else None


def _fingerprint(model: torch.nn.Module) -> str:
    """A saved model holds only its changes to the backbone, which mean nothing on other weights."""
    digest = hashlib.sha256()
    for _, weights in sorted(model.named_parameters()):
        digest.update(weights.detach().flatten()[:256].numpy().tobytes())
    return digest.hexdigest()[:16]
