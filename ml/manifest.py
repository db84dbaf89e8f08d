"""A model is a folder that describes itself: a manifest beside its weights and words."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from ml.errors import BadModel
from ml.files import replacing

MANIFEST, WEIGHTS, WORDS = "manifest.json", "weights.safetensors", "words.json"
FILES = (WEIGHTS, WORDS, MANIFEST)
STARTER = Path(__file__).parent / "starter"


class BackboneIdentity(BaseModel):
    name: str
    revision: str | None
    fingerprint: str


class Manifest(BaseModel):
    format_version: Literal[1] = 1
    kind: str
    config: dict[str, Any]
    backbone: BackboneIdentity | None = None
    languages: list[str] = []
    parent: str | None = None
    trained_on: list[str] = []
    tuned: dict[str, Any] = {}
    figures: dict[str, float] = {}
    checksums: dict[str, str] = {}


def read_manifest(folder: Path) -> Manifest:
    """The manifest of a folder whose files are all as they were written."""
    try:
        manifest = Manifest.model_validate_json((folder / MANIFEST).read_bytes())
        for name, checksum in manifest.checksums.items():
            if _checksum(folder / name) != checksum:
                raise BadModel(f"The model in {folder} is damaged: {name} has changed since it was saved.")
    except OSError as error:
        raise BadModel(f"The model in {folder} cannot be read: {error}") from error
    except ValidationError as error:
        first = error.errors()[0]
        problem = " ".join([*map(str, first["loc"]), first["msg"]])
        raise BadModel(f"The manifest in {folder} is damaged or from a newer release: {problem}") from error
    return manifest


@contextmanager
def new_model_folder(folder: Path, manifest: Manifest) -> Iterator[Path]:
    """Yield a draft to write weights and words into. It becomes `folder` only once it is whole."""
    with replacing(folder) as draft:
        draft.mkdir()
        yield draft
        manifest.checksums = {name: _checksum(draft / name) for name in (WEIGHTS, WORDS)}
        (draft / MANIFEST).write_text(manifest.model_dump_json(indent=1) + "\n", encoding="utf-8")


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
