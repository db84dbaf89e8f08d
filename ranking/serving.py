"""Finds the label model that is active."""

from pathlib import Path

from cqa_plugin import conf
from cqa_plugin.active import ActiveModel
from ml.devices import choose_device, return_freed_memory
from ml.labels.labeller import Labeller, Machine
from ranking.models import KIND


def this_machine() -> Machine:
    return Machine(choose_device(conf.device()), conf.local_backbones())


def active_labeller(machine: Machine, *, to_train: bool = False) -> ActiveModel[Labeller | None]:
    """None serves on a site that has turned the starter off and not yet trained its own."""

    def load(folder: Path) -> Labeller | None:
        model = Labeller.load(folder, machine, to_train=to_train)
        return_freed_memory()  # loading makes several copies of the weights
        return model

    return ActiveModel(KIND, load, lambda: load(starter) if (starter := conf.starter()) else None)
