"""Orders a question's candidates: by a trained MDSIUR, or by the plain rule on a site too new to have one."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np
import torch
from safetensors.torch import load_file, save_file

from ml.errors import BadModel
from ml.experts.candidates import Candidates, Followed, Search
from ml.experts.config import ExpertConfig
from ml.experts.mdsiur import Mdsiur
from ml.manifest import WEIGHTS, Manifest, new_model_folder, read_manifest
from ml.word_table import WordTable

KIND = "mdsiur"


class Ranker:
    """The plain rule: recent answers, counting more the closer their question is."""

    def scores(self, candidates: Candidates) -> np.ndarray:
        return candidates.plain_scores

    def rank(self, search: Search, followed: Followed) -> list[tuple[str, float]]:
        """Members with their scores, best first. Followers of its tags are considered beside the shortlist."""
        candidates = search.candidates([*search.shortlist(), *search.some_followers(followed)], followed)
        scores = self.scores(candidates).tolist() if candidates.members else []
        return sorted(zip(candidates.members, scores, strict=True), key=lambda scored: -scored[1])


@dataclass
class TrainedRanker(Ranker):
    network: Mdsiur
    manifest: Manifest

    def __post_init__(self) -> None:
        self.network.eval()
        if self.network.match:
            self.network.match.kept = WeakKeyDictionary()  # a member who answers gets a new Interests

    @torch.no_grad()
    def scores(self, candidates: Candidates) -> np.ndarray:
        return np.asarray(self.network([candidates]).cpu())

    def save(self, folder: Path) -> None:
        with new_model_folder(folder, self.manifest) as draft:
            weights = {name: tensor.cpu().clone() for name, tensor in self.network.state_dict().items()}
            save_file(weights, draft / WEIGHTS)
            self.network.words.save_words(draft)

    @classmethod
    def load(cls, folder: Path, device: torch.device) -> Self:
        manifest = read_manifest(folder)
        if manifest.kind != KIND:
            raise BadModel(f"The model in {folder} is {manifest.kind}, which does not rank members.")
        network = Mdsiur(ExpertConfig.model_validate(manifest.config), WordTable.blank(folder))
        network.load_state_dict(load_file(folder / WEIGHTS))
        return cls(network.to(device), manifest)
