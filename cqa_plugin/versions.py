"""Numbered, immutable models in Django's storage: saving, fetching, promoting, rolling back and deleting."""

import shutil
from pathlib import Path
from uuid import uuid4

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import storages
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from cqa_plugin import conf, nudges
from cqa_plugin.access import require_admin
from cqa_plugin.host import Viewer
from cqa_plugin.models import AbilityState, ModelVersion, Priority
from ml.errors import BadModel
from ml.files import replacing
from ml.manifest import FILES, read_manifest


def save(kind: str, folder: Path) -> ModelVersion:
    manifest, name = read_manifest(folder), f"{kind}/{uuid4().hex}"
    for file_name in FILES:
        with (folder / file_name).open("rb") as file:
            storages[conf.MODEL_STORAGE].save(f"{name}/{file_name}", File(file))
    with transaction.atomic():
        state = _locked_state(kind)
        state.last_version += 1
        state.save(update_fields=["last_version"])
        described = manifest.model_dump(mode="json")
        return ModelVersion.objects.create(kind=kind, number=state.last_version, folder=name, manifest=described)


def fetch(version: ModelVersion) -> Path:
    """A checked copy of the version on this machine."""
    folder = conf.work_folder() / "models" / version.folder
    try:
        read_manifest(folder)
    except BadModel:
        try:
            for file_name in FILES:
                with (
                    storages[conf.MODEL_STORAGE].open(f"{version.folder}/{file_name}") as source,
                    replacing(folder / file_name) as draft,
                    draft.open("wb") as copy,
                ):
                    shutil.copyfileobj(source, copy)
            read_manifest(folder)
        except (OSError, BadModel) as error:
            raise BadModel(f"{version} ({version.folder} in the models' storage) is unusable. {error}") from error
    return folder


@transaction.atomic
def activate(version: ModelVersion) -> None:
    _locked_state(version.kind)
    ModelVersion.objects.filter(pk=version.pk).update(promoted_at=timezone.now())
    _rescore(version.kind)


def promote(admin: Viewer, version: ModelVersion) -> None:
    require_admin(admin)
    try:
        fetch(version)
    except BadModel as error:
        raise ValidationError(str(error)) from error
    activate(version)


@transaction.atomic
def roll_back(admin: Viewer, version: ModelVersion) -> None:
    """Names the version to leave, so that a second click does not go back two."""
    require_admin(admin)
    _locked_state(version.kind)
    if version != ModelVersion.objects.promoted(version.kind).first():
        raise ValidationError(_("That version is not the active one."))
    ModelVersion.objects.filter(pk=version.pk).update(promoted_at=None)
    _rescore(version.kind)


def delete(admin: Viewer, version: ModelVersion) -> None:
    require_admin(admin)
    with transaction.atomic():
        _locked_state(version.kind)
        if version == ModelVersion.objects.promoted(version.kind).first():
            raise ValidationError(_("The active version cannot be deleted. Roll it back first."))
        version.delete()
    for file_name in FILES:
        storages[conf.MODEL_STORAGE].delete(f"{version.folder}/{file_name}")
    shutil.rmtree(conf.work_folder() / "models" / version.folder, ignore_errors=True)


def _locked_state(kind: str) -> AbilityState:
    return AbilityState.objects.select_for_update().get(pk=AbilityState.of(kind).pk)


def _rescore(kind: str) -> None:
    AbilityState.change(kind, needs_rescoring=True)
    nudges.to_score(kind, Priority.BULK)
