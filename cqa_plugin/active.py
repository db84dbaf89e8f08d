"""The model a worker serves with. It follows promotions without a restart."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from cqa_plugin import versions
from cqa_plugin.models import AbilityState, ModelVersion
from ml.errors import BackboneMissing, BadModel

Model = TypeVar("Model")


@dataclass
class Active(Generic[Model]):
    model: Model
    number: int  # 0 for what serves before any version is promoted


class ActiveModel(Generic[Model]):
    def __init__(self, kind: str, load: Callable[[Path], Model], untrained: Callable[[], Model]) -> None:
        self.kind, self.load, self.untrained = kind, load, untrained
        self._loaded: dict[str, Active[Model]] = {}

    def get(self) -> Active[Model]:
        """An unusable version is reported to the admin, and the one before it serves."""
        problems = []
        for version in ModelVersion.objects.promoted(self.kind).defer("manifest"):
            try:
                active = self._loaded.get(version.folder) or Active(self.load(versions.fetch(version)), version.number)
                self._loaded = {version.folder: active}
                break
            except BackboneMissing:
                raise
            except BadModel as error:
                problems.append(f"{error} An earlier model serves instead.")
        else:
            active = self._loaded.get("") or Active(self.untrained(), 0)
            self._loaded = {"": active}
        AbilityState.change(self.kind, problem=" ".join(problems))
        return active
