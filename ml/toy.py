"""A tiny backbone and a made-up forum, for checking the models where nothing can be downloaded."""

import random
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from ml.records import LABELS, Label, Reply, Thread

START = datetime(2024, 1, 1, tzinfo=UTC)
BY_EXPERT = {"good": 0.8, "potential": 0.5, "bad": 0.3}
SMALL: dict[str, Any] = {
    "hidden_units": 16,
    "thread_units": 16,
    "attention_units": 8,
    "word_dimensions": 16,
    "filters": 16,
    "dropout": 0.0,
    "epochs": 8,
    "patience": 8,
    "topic_counts": (4,),
    "backbone_learning_rate": 2e-3,
    "learning_rate": 2e-2,
    "batch_replies": 16,
}


@dataclass(frozen=True)
class Language:
    subjects: Sequence[str]
    question: str
    replies: Mapping[Label, Sequence[str]]


ENGLISH = Language(
    ("printer", "router", "camera", "keyboard", "laptop", "speaker"),
    "Why does my {} stop working after the update?",
    {
        "good": ("Install the new driver and restart the {}.", "Reset the {} and then install the firmware."),
        "potential": ("Maybe the manual of the {} says something.", "Perhaps the shop knows more about that {}."),
        "bad": ("Haha, mine too, what a lovely {}!", "Welcome to the forum, and good luck with your {}!"),
    },
)


def forum(size: int, language: Language = ENGLISH, seed: int = 0) -> list[Thread]:
    """Only its words tell a reply's label. Each subject has an expert, who writes about half of its replies."""
    chance, threads = random.Random(seed), []
    for number in range(size):
        subject, asked_at = chance.choice(language.subjects), START + timedelta(hours=6 * number)
        replies = [
            Reply(
                id=f"{number}-{place}",
                body=chance.choice(language.replies[label]).format(subject),
                author=f"{subject}_expert" if chance.random() < BY_EXPERT[label] else f"member{chance.randrange(40)}",
                created_at=asked_at + timedelta(minutes=place),
                label=label,
            )
            for place, label in enumerate(chance.choices(LABELS, k=1 + number % 5), 1)
        ]
        title = language.question.format(subject)
        body = " ".join(chance.sample(title.split(), len(title.split()) // 2))
        details: dict[str, Any] = {"author": f"asker{number}", "created_at": asked_at, "tags": [subject]}
        threads.append(Thread(id=str(number), title=title, body=body, replies=replies, **details))
    return threads


def make_backbone(folder: Path, languages: Iterable[Language] = (ENGLISH,)) -> str:
    """A BERT of one narrow layer with random weights, which knows these languages' words."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    texts = [(each.question, *each.subjects, *map(" ".join, each.replies.values())) for each in languages]
    pieces = sorted(set(re.findall(r"[a-z]+|\S", " ".join(map(" ".join, texts)).lower())))
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *pieces]
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2, "num_hidden_layers": 1}
    torch.manual_seed(0)
    model = BertModel(BertConfig(vocab_size=len(vocabulary), **sizes))
    torch.nn.init.normal_(model.get_input_embeddings().weight)  # louder than the positions
    model.save_pretrained(folder)
    BertTokenizer(vocab={piece: row for row, piece in enumerate(vocabulary)}).save_pretrained(folder)
    return str(folder)
