"""tBERT's steps 1 and 3: a transformer reads each reply with its question, and its output is pooled.

A whole batch is one unpadded run of tokens, cut into segments. A segment attends to itself and, when packed, to its
question's segment, so a question is encoded once and no reply ever sees another.
"""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface

from ml.devices import fast_dtype, has_fast_integers, mixed_precision
from ml.labels.backbone import SEGMENT_ATTENTION, Backbone
from ml.labels.config import LabelConfig
from ml.labels.examples import Pair
from ml.labels.quantised import quantise

TOKENIZING = threading.Lock()  # a call sets its limit on the tokenizer that all threads share


@dataclass
class Segments:
    tokens: list[int] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)
    types: list[int] = field(default_factory=list)
    lengths: list[int] = field(default_factory=list)
    contexts: list[int | None] = field(default_factory=list)

    def add(self, tokens: list[int], positions: Sequence[int], types: list[int], context: int | None = None) -> int:
        self.tokens += tokens
        self.positions += positions
        self.types += types
        self.lengths.append(len(tokens))
        self.contexts.append(context)
        return len(self.lengths) - 1


def _attend_within_segments(
    _module: nn.Module, query: Tensor, key: Tensor, value: Tensor, _mask: None, *, segments: Segments, **_: Any
) -> tuple[Tensor, None]:
    # Each of the three is [1, heads, tokens, head size].
    dtype = torch.float32 if query.is_cpu else query.dtype  # on a CPU, it is the quicker for matrices this small
    queries, keys, values = (states.to(dtype).split(segments.lengths, dim=2) for states in (query, key, value))
    outputs = []
    with torch.autocast(query.device.type, enabled=False):
        for index, context in enumerate(segments.contexts):
            seen_keys, seen_values = keys[index], values[index]
            if context is not None:
                seen_keys = torch.cat([keys[context], seen_keys], dim=2)
                seen_values = torch.cat([values[context], seen_values], dim=2)
            outputs.append(_attention(queries[index], seen_keys, seen_values).transpose(1, 2))
        return torch.cat(outputs, dim=1).to(query.dtype), None


def _attention(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
    if query.requires_grad and query.is_cpu:  # the CPU's fused kernel has a slow backward pass
        return ((query * query.size(-1) ** -0.5) @ key.mT).softmax(-1) @ value
    return scaled_dot_product_attention(query, key, value)


AttentionInterface.register(SEGMENT_ATTENTION, _attend_within_segments)


class PairEncoder(nn.Module):
    def __init__(self, config: LabelConfig, backbone: Backbone) -> None:
        super().__init__()
        self.config = config
        self.backbone = backbone.model
        self.tokenizer = backbone.tokenizer
        self.width: int = self.backbone.config.hidden_size
        # RoBERTa's family counts positions from after its padding index.
        self.first_position = getattr(self.backbone.embeddings, "padding_idx", -1) + 1
        self.reply_type = min(1, getattr(self.backbone.config, "type_vocab_size", 1) - 1)
        self.backbone.get_input_embeddings().requires_grad_(False)
        layers = next(module for module in self.backbone.modules() if isinstance(module, nn.ModuleList))
        if frozen := layers[: int(config.frozen_share * len(layers))]:
            frozen.requires_grad_(False)
            self.backbone.embeddings.requires_grad_(False)  # or the backward pass would still cross those layers
        for module in self.backbone.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0.0

    def serve_on(self, device: torch.device) -> None:
        """It can be neither trained nor saved after this."""
        if has_fast_integers(device):
            quantise(self.backbone, fast_dtype(device))
        self.to(fast_dtype(device))

    def forward(self, pairs: Sequence[Pair]) -> Tensor:
        segments, of_pair = self._lay_out(pairs)
        device = self.backbone.device
        tokens, positions, types = torch.tensor([[segments.tokens], [segments.positions], [segments.types]]).to(device)
        inputs = {"input_ids": tokens, "position_ids": positions + self.first_position}
        if hasattr(self.backbone.config, "type_vocab_size"):
            inputs["token_type_ids"] = types
        with mixed_precision(device):
            states = self.backbone(**inputs, segments=segments).last_hidden_state[0]  # [tokens, width]
        by_segment = states.float().split(segments.lengths)
        mean = self.config.mean_pooling
        return torch.stack([by_segment[index].mean(0) if mean else by_segment[index][0] for index in of_pair])

    def _lay_out(self, pairs: Sequence[Pair]) -> tuple[Segments, list[int]]:
        start, end = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        texts = list(dict.fromkeys(pair.question for pair in pairs))
        questions = dict(zip(texts, self._tokens(texts, self.config.question_tokens), strict=True))
        replies = self._tokens([pair.reply for pair in pairs], self.config.reply_tokens)
        segments, of_pair = Segments(), []
        of_question: dict[str, int] = {}
        for pair, reply_tokens in zip(pairs, replies, strict=True):
            question, reply = [start, *questions[pair.question], end], [*reply_tokens, end]
            question_types, reply_types = [0] * len(question), [self.reply_type] * len(reply)
            positions = range(len(question) + len(reply))
            if not self.config.packed:
                of_pair.append(segments.add(question + reply, positions, question_types + reply_types))
                continue
            if pair.question not in of_question:
                of_question[pair.question] = segments.add(question, positions[: len(question)], question_types)
            # The question's [CLS] cannot see the reply, so each reply brings one that sees both.
            own_positions = [0, *positions[len(question) :]]
            of_pair.append(segments.add([start, *reply], own_positions, [0, *reply_types], of_question[pair.question]))
        return segments, of_pair

    def _tokens(self, texts: list[str], limit: int) -> list[list[int]]:
        options = {"add_special_tokens": False, "split_special_tokens": True, "truncation": True, "max_length": limit}
        with TOKENIZING:
            return list(self.tokenizer(texts, **options)["input_ids"])
