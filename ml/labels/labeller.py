"""A trained label model: loads from a folder, saves to one, and labels threads."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import torch
from safetensors.torch import load_file, save_file

from ml.devices import CPU
from ml.errors import BadModel
from ml.labels import backbone, inference, weights
from ml.labels.config import LabelConfig
from ml.labels.examples import Example, History, to_examples
from ml.labels.fused import Fused
from ml.labels.hnnma import Hnnma
from ml.labels.language import is_foreign
from ml.labels.network import Network
from ml.labels.prediction import Prediction
from ml.labels.tbert import PairFeatures, TBert
from ml.labels.tuning import Tuning
from ml.manifest import WEIGHTS, BackboneIdentity, Manifest, new_model_folder, read_manifest
from ml.records import LABELS, Thread
from ml.word_table import WordTable


@dataclass(frozen=True)
class Machine:
    """What differs between the places a model runs."""

    device: torch.device = CPU
    local_backbones: Path | None = None
    may_download: bool = True

    def backbone(self, name: str, revision: str | None) -> backbone.Backbone:
        return backbone.load(name, revision, self.local_backbones, may_download=self.may_download)


@dataclass
class Labeller:
    network: Network
    manifest: Manifest
    machine: Machine

    @classmethod
    def untrained(cls, config: LabelConfig, words: WordTable, machine: Machine, revision: str | None = None) -> Self:
        manifest = Manifest(kind=config.kind, config=config.model_dump(mode="json"))
        if config.kind == "hnnma":
            return cls(Hnnma(config, words), manifest, machine)
        bare = machine.backbone(config.backbone, revision)
        manifest.backbone = BackboneIdentity(name=config.backbone, revision=bare.revision, fingerprint=bare.fingerprint)
        return cls((Fused if config.kind == "fused" else TBert)(config, words, bare), manifest, machine)

    @classmethod
    def load(cls, folder: Path, machine: Machine, *, to_train: bool = False) -> Self:
        manifest = read_manifest(folder)
        if manifest.kind not in ("fused", "tbert", "hnnma"):
            raise BadModel(f"The model in {folder} is {manifest.kind}, which does not label replies.")
        wanted = manifest.backbone
        config = LabelConfig.model_validate(manifest.config)
        blank = cls.untrained(config, WordTable.blank(folder), machine, wanted.revision if wanted else None)
        if wanted and blank.manifest.backbone and wanted.fingerprint != blank.manifest.backbone.fingerprint:
            raise BadModel(f"The model in {folder} needs {wanted.name}, and the backbone found has other weights.")
        network = blank.network
        network.load_state_dict(weights.expand(load_file(folder / WEIGHTS), network.state_dict()))
        if isinstance(network, PairFeatures) and not to_train:
            network.encoder.serve_on(machine.device)
        return cls(network.to(machine.device), manifest, machine)

    def save(self, folder: Path) -> None:
        identity = self.manifest.backbone
        bare = self.machine.backbone(identity.name, identity.revision).model.state_dict() if identity else {}
        with new_model_folder(folder, self.manifest) as draft:
            save_file(weights.compress(self.network.state_dict(), bare), draft / WEIGHTS)
            self.network.words.save_words(draft)

    @property
    def history_replies(self) -> int:
        return self.network.config.history_replies if self.network.config.user_history else 0

    @property
    def tuning(self) -> Tuning:
        return Tuning.model_validate(self.manifest.tuned)

    def label(
        self, threads: Sequence[Thread], history: History | None = None, store: inference.VectorStore | None = None
    ) -> list[list[Prediction]]:
        """One prediction per reply. Labels, votes and accepted marks in the threads are not looked at."""
        return self.predict(to_examples(threads, self.history_replies, history), store)

    def predict(
        self, examples: Sequence[Example], store: inference.VectorStore | None = None
    ) -> list[list[Prediction]]:
        predictions = [[Prediction.abstention(place) for place in range(len(example.pairs))] for example in examples]
        readable = {
            index: example
            for index, example in enumerate(examples)
            if example.pairs and not is_foreign(example, self.manifest.languages)
        }
        tuning = self.tuning
        for index, logits in zip(readable, inference.logits(self.network, list(readable.values()), store), strict=True):
            chances = tuning.probabilities(logits)
            columns = (
                tuning.labels(chances).tolist(),
                chances.tolist(),
                tuning.scores(chances, readable[index]).tolist(),
            )
            predictions[index] = [
                Prediction(LABELS[label], good, potential, bad, score)
                for label, (good, potential, bad), score in zip(*columns, strict=True)
            ]
        return predictions
