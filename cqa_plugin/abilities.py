"""What an app provides so that the plugin can score, train and promote for it."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from django.utils.module_loading import import_string

from cqa_plugin.models import KnownThread, TrainingRun
from ml.comparison import Comparison
from ml.progress import Listener
from ml.records import Reply, Thread

if TYPE_CHECKING:
    from django.db.models import QuerySet
    from django_stubs_ext import StrOrPromise


@dataclass
class Change:
    known: KnownThread
    thread: Thread | None  # None once it is gone
    is_new: bool
    affects_labels: bool
    written: list[Reply]  # new or edited
    revotes: list[Reply]


@dataclass
class Training:
    run: TrainingRun
    scratch: Path  # lasts until the run ends, through restarts
    out: Path  # where the model is to be saved
    listen: Listener


class Engine(ABC):
    """An ability's side in a worker. Only its modules may import torch."""

    @abstractmethod
    def prepare(self) -> bool:
        """Have the active model ready, or raise BadModel. False asks for another turn, after others have had theirs."""

    @abstractmethod
    def score(self, thread_ids: Collection[str]) -> Mapping[str, Any]:
        """A result per thread. Nothing is shown to anyone yet."""

    @abstractmethod
    def store(self, results: Mapping[str, Any]) -> None:
        """Called with the threads locked, and only for those that have not changed meanwhile."""

    @abstractmethod
    def train(self, training: Training) -> Comparison: ...


class Ability(ABC):
    """An ability's side in any process."""

    kind: ClassVar[str]
    title: ClassVar["StrOrPromise"]
    engine_path: ClassVar[str]
    admin_page: ClassVar[str]  # a URL name
    backbones: ClassVar[Sequence[tuple[str, "StrOrPromise"]]] = ()  # to start afresh from
    _engine: Engine | None = None

    @abstractmethod
    def threads_changed(self, changes: Sequence[Change]) -> Collection[str]:
        """React in the host's transaction, and return the threads to score."""

    @abstractmethod
    def threads_to_rescore(self) -> "QuerySet[KnownThread]":
        """Called once after the active model has changed."""

    @abstractmethod
    def untrained_name(self) -> str:
        """What serves while no version is promoted."""

    @abstractmethod
    def missing_data(self) -> str:
        """What the site lacks for training, or nothing."""

    def forget_member(self, member_id: str) -> None:  # noqa: B027 (optional)
        """Their account has been deleted."""

    def sweep(self) -> None:  # noqa: B027 (optional)
        """Periodic upkeep."""

    @property
    def engine(self) -> Engine:
        if self._engine is None:
            self._engine = import_string(self.engine_path)()
        return self._engine


ABILITIES: dict[str, Ability] = {}


def register(ability: Ability) -> None:
    ABILITIES[ability.kind] = ability
