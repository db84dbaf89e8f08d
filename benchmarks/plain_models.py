"""The baselines: a transformers cross-encoder in float32, used the usual way."""

import time
from collections.abc import Sequence
from typing import Any

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from ml.labels.config import LabelConfig
from ml.labels.examples import Pair

BATCH = 32


class CrossEncoder:
    def __init__(self, name: str, config: LabelConfig) -> None:
        options = {"num_labels": 3, "ignore_mismatched_sizes": True, "dtype": torch.float32}
        self.model = AutoModelForSequenceClassification.from_pretrained(name, **options)
        self.tokenizer, self.config = AutoTokenizer.from_pretrained(name), config

    def labelled_per_second(self, pairs: Sequence[Pair]) -> float:
        self.model.eval()
        with torch.inference_mode():
            self.model(**self._padded(self._tokenized(pairs[:4])))
            started = time.perf_counter()
            rows = sorted(self._tokenized(pairs), key=lambda row: len(row["input_ids"]))
            for start in range(0, len(rows), BATCH):
                self.model(**self._padded(rows[start : start + BATCH])).logits.softmax(-1)
        return len(pairs) / (time.perf_counter() - started)

    def trained_per_second(self, pairs: Sequence[Pair]) -> float:
        self.model.train()
        optimizer, started = torch.optim.AdamW(self.model.parameters(), 3e-5), time.perf_counter()
        rows = self._tokenized(pairs)
        for places in torch.randperm(len(rows)).split(BATCH):
            optimizer.zero_grad()
            self.model(**self._padded([rows[place] for place in places]), labels=places % 3).loss.backward()
            optimizer.step()
        return len(pairs) / (time.perf_counter() - started)

    def _tokenized(self, pairs: Sequence[Pair]) -> list[dict[str, list[int]]]:
        def cut(texts: list[str], limit: int) -> list[list[int]]:
            return list(self.tokenizer(texts, truncation=True, max_length=limit + 2)["input_ids"])

        questions = cut([pair.question for pair in pairs], self.config.question_tokens)
        replies = cut([pair.reply for pair in pairs], self.config.reply_tokens)
        return [
            {"input_ids": question + reply[1:], "token_type_ids": [0] * len(question) + [1] * len(reply[1:])}
            for question, reply in zip(questions, replies, strict=True)
        ]

    def _padded(self, rows: list[dict[str, list[int]]]) -> Any:
        return self.tokenizer.pad(rows, return_tensors="pt")
