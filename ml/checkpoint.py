"""A training run's state, kept so that a run that was killed goes on where it stopped."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from ml.files import replacing


@dataclass
class Position:
    epoch: int = 0
    threads_done: int = 0
    best_loss: float = float("inf")
    best_epoch: int = -1


@dataclass
class TrainingState:
    network: nn.Module
    optimizer: torch.optim.Optimizer
    identity: str  # of the configuration and data; a checkpoint of anything else is ignored
    position: Position = field(default_factory=Position)
    best: dict[str, Tensor] = field(default_factory=dict)

    def trained_weights(self) -> dict[str, Tensor]:
        parameters = self.network.named_parameters()
        return {name: weights.detach().cpu().clone() for name, weights in parameters if weights.requires_grad}

    def save(self, path: Path) -> None:
        tensors = {f"now/{name}": weights for name, weights in self.trained_weights().items()}
        tensors |= {f"best/{name}": weights for name, weights in self.best.items()}
        for index, moments in self.optimizer.state_dict()["state"].items():
            tensors |= {f"{index}/{name}": moment.cpu() for name, moment in moments.items()}
        with replacing(path) as draft:
            save_file(tensors, draft, {"identity": self.identity, "position": json.dumps(asdict(self.position))})

    def resume(self, path: Path) -> bool:
        if not path.exists():
            return False
        groups: dict[str, dict[str, Tensor]] = {"best": {}}
        with safe_open(path, "pt") as file:
            if file.metadata()["identity"] != self.identity:
                return False
            self.position = Position(**json.loads(file.metadata()["position"]))
            for key in file.keys():  # noqa: SIM118 (not a mapping)
                group, name = key.split("/")
                groups.setdefault(group, {})[name] = file.get_tensor(key).clone()
        self.network.load_state_dict(groups.pop("now"), strict=False)
        self.best = groups.pop("best")
        moments = {int(index): state for index, state in groups.items()}
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": moments})
        return True
