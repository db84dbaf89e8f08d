"""What each part above the transformer adds. The starter's transformer is frozen, and the rest is trained anew."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

import torch
from torch import Tensor, nn

from benchmarks.labels import against_labels
from ml.devices import choose_device
from ml.formats import read_threads
from ml.labels.examples import Pair
from ml.labels.files import read_lessons
from ml.labels.labeller import Labeller, Machine
from ml.labels.loop import Loop
from ml.labels.tbert import PairFeatures
from ml.labels.training import finish
from ml.manifest import STARTER
from ml.progress import ignore

VARIANTS: dict[str, dict[str, Any]] = {
    "all": {},
    "no thread layer": {"thread_layer": False},
    "no user history": {"user_history": False},
    "no topics": {"topics": False},
    "no facts": {"facts": False},
    "none of the four": {"thread_layer": False, "user_history": False, "topics": False, "facts": False},
    "no adversarial step": {"adversarial_bound": 0.0},
    "no ranking loss": {"ranking_weight": 0.0},
    "topics side by side": {"topic_interaction": False},
    "tanh activation": {"steep_activation": False},
}


class Remembered(nn.Module):
    def __init__(self, encoder: nn.Module) -> None:
        super().__init__()
        self.encode = encoder.eval().__call__  # not a submodule, so its weights are not trained
        self.vectors: dict[Pair, Tensor] = {}

    @torch.no_grad()
    def forward(self, pairs: Sequence[Pair]) -> Tensor:
        if new := [pair for pair in pairs if pair not in self.vectors]:
            self.vectors.update(zip(new, self.encode(new), strict=True))
        return torch.stack([self.vectors[pair] for pair in pairs])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, nargs="+", required=True)
    parser.add_argument("--dev", type=Path, nargs="+", required=True)
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    starter = Labeller.load(STARTER, Machine(choose_device()))
    assert isinstance(starter.network, PairFeatures)
    base = starter.network.config.model_copy(update={"epochs": 1, "staged_follow_ups": False})
    encoder: Any = Remembered(starter.network.encoder)
    training, development = read_lessons(base, options.data, options.dev)
    threads = [thread for path in options.dev for thread in read_threads(path) if thread.replies]
    for name, changes in VARIANTS.items():
        results = []
        for seed in range(options.seeds):
            torch.manual_seed(seed)
            config = base.model_copy(update=changes | {"seed": seed})
            model = Labeller.untrained(config, starter.network.words, starter.machine)
            model.network.encoder, model.manifest.languages = encoder, starter.manifest.languages
            Loop(model.network.to(starter.machine.device), config, training, ignore).run(development, None)
            finish(model, development)
            results.append(against_labels(threads, model.predict([lesson.example for lesson in development])))
        columns = {key: [100 * result[key] for result in results] for key in ("macro_f1", "map", "accuracy")}
        print(name, json.dumps({key: f"{fmean(v):.1f} +- {stdev(v):.1f}" for key, v in columns.items()}), flush=True)


if __name__ == "__main__":
    main()
