"""The plugin's Django settings, with their defaults."""

from pathlib import Path

from django.conf import settings

from ml.manifest import STARTER

MODEL_STORAGE = "cqa_models"  # a key of STORAGES; not the default storage, which is often public
DEVICES = ("auto", "cpu", "cuda")


def device() -> str:
    return getattr(settings, "CQA_DEVICE", "auto")


def starter() -> Path | None:
    folder = getattr(settings, "CQA_STARTER", STARTER)
    return Path(folder) if folder else None


def local_backbones() -> Path | None:
    folder = getattr(settings, "CQA_BACKBONE_DIR", None)
    return Path(folder) if folder else None


def work_folder() -> Path:
    """This machine's copies of models, and its checkpoints. Safe to delete."""
    return Path(getattr(settings, "CQA_WORK_DIR", Path.home() / ".cache" / "cqa"))
