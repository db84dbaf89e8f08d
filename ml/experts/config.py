"""Everything that is chosen, not learned, about an invitee model."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator


class ExpertConfig(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    interests: bool = True  # MDSIUR's question encoder and its two interest models
    self_attention: bool = True
    facts: bool = True  # activity and similarity
    listwise: bool = True
    word_dimensions: int = 64
    filters: int = 64
    layers: tuple[int, ...] = (64, 32)
    dropout: float = 0.1
    interest_dropout: float = 0.5

    epochs: int = Field(20, ge=1)
    most_steps: int = 2500  # so a large forum takes fewer epochs
    patience: int = 3
    learning_rate: float = 2e-3
    weight_decay: float = 0.05
    latest_questions: int = 8000  # how many are taught; earlier ones are only history
    seed: int = 0

    @model_validator(mode="after")
    def has_an_input(self) -> Self:
        if not (self.interests or self.facts):
            raise ValueError("interests and facts cannot both be off")
        return self

    @classmethod
    def of(cls, form: str, **changes: Any) -> Self:
        return cls.model_validate(FORMS[form] | changes)


FORMS: dict[str, dict[str, Any]] = {
    "default": {},
    "facts": {"interests": False},
    "paper": {
        "facts": False,
        "listwise": False,
        "layers": (1024, 512, 256, 128),
        "dropout": 0.3,
        "interest_dropout": 0.0,
        "learning_rate": 1e-3,
        "weight_decay": 0.0,
    },
}
