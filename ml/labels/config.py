"""Everything that is chosen, not learned, about a label model."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from ml.errors import Refusal

Kind = Literal["fused", "tbert", "hnnma"]


class LabelConfig(BaseModel):
    """The defaults are the fused model's; `PAPERS` holds what the other two change."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: Kind = "fused"
    backbone: str = "cross-encoder/ms-marco-MiniLM-L12-v2"
    question_tokens: int = Field(80, ge=1, le=250)
    reply_tokens: int = Field(112, ge=1, le=250)
    packed: bool = True
    hidden_units: int = 128
    dropout: float = 0.1

    # tBERT's four improvements, and its topics
    adversarial_bound: float = 0.02  # 0 turns the step off
    mean_pooling: bool = True
    topic_interaction: bool = True
    steep_activation: bool = True
    topics: bool = True
    topic_counts: tuple[int, ...] = (20, 40, 70)

    # HNNMA's two branches: CRNN has no user history, and UCNN no thread layer
    thread_layer: bool = True
    thread_units: int = 64
    user_history: bool = True
    history_replies: int = Field(4, ge=1)
    history_words: int = 400
    attention_units: int = 32

    facts: bool = True
    word_vectors: str | None = None  # a GloVe or word2vec file; without one they are trained
    word_dimensions: int = 300
    filters: int = 250

    staged_follow_ups: bool = False  # when training on English files; see staging.py
    optimizer: Literal["adamw", "adagrad"] = "adamw"
    epochs: int = Field(2, ge=1)
    patience: int = 2
    batch_replies: int = Field(32, ge=1)
    learning_rate: float = 1e-3
    backbone_learning_rate: float = 8e-5  # 0 freezes the backbone
    frozen_share: float = Field(0.25, ge=0, le=1)  # of the backbone's layers, from the bottom
    ranking_weight: float = Field(2.0, ge=0)  # of the loss for a thread's order, beside cross-entropy
    weight_decay: float = 0.01
    seed: int = 0

    @classmethod
    def of(cls, kind: str, **changes: Any) -> Self:
        return cls.model_validate({"kind": kind} | PAPERS.get(kind, {}) | changes)

    def continued(self, **changes: Any) -> Self:
        """For training a model further: gently, and with its shape left as it is."""
        if (
            fixed := changes.keys()
            - FURTHER_TRAINING.keys()
            - {"weight_decay", "patience", "seed", "adversarial_bound"}
        ):
            raise Refusal(f"A model that is trained further cannot change its {', '.join(sorted(fixed))}.")
        return self.model_validate(self.model_dump() | FURTHER_TRAINING | changes)


FURTHER_TRAINING = {"epochs": 3, "batch_replies": 16, "learning_rate": 5e-4, "backbone_learning_rate": 3e-5}

PAPERS: dict[str, dict[str, Any]] = {
    "tbert": {
        "packed": False,
        "question_tokens": 64,
        "reply_tokens": 96,
        "thread_layer": False,
        "user_history": False,
        "facts": False,
        "frozen_share": 0.0,
        "ranking_weight": 0.0,
    },
    "hnnma": {
        "question_tokens": 100,
        "reply_tokens": 100,
        "hidden_units": 250,
        "dropout": 0.3,
        "adversarial_bound": 0.0,
        "topics": False,
        "facts": False,
        "ranking_weight": 0.0,
        "thread_units": 360,
        "history_replies": 20,
        "attention_units": 64,
        "optimizer": "adagrad",
        "learning_rate": 0.01,
        "epochs": 6,
        "batch_replies": 64,
    },
}
