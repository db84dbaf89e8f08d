"""Runs a network over threads, encoding only the text whose vector is not already kept."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import Protocol

import torch
from torch import Tensor

from ml.devices import side_by_side
from ml.labels.examples import Example, Pair
from ml.labels.network import Network

BATCH_CHARACTERS = 5_000


class VectorStore(Protocol):
    """Encoded pairs of one model, as half-precision bytes keyed by the pair's digest."""

    def get(self, digests: Collection[str]) -> Mapping[str, bytes]: ...

    def put(self, vectors: Mapping[str, bytes]) -> None: ...


@torch.no_grad()
def logits(network: Network, examples: Sequence[Example], store: VectorStore | None = None) -> list[Tensor]:
    """One [replies, 3] tensor per thread."""
    network.eval()
    pairs = [pair for example in examples for pair in example.pairs]
    if network.reads_history_vectors:
        pairs += [pair for example in examples for history in example.histories for pair in history]
    known = _vectors(network, set(pairs), store)
    return [
        network(torch.stack([known[pair] for pair in example.pairs]).to(network.device).float(), [example], known).cpu()
        for example in examples
    ]


def _vectors(network: Network, pairs: set[Pair], store: VectorStore | None) -> dict[Pair, Tensor]:
    digests = {pair.digest: pair for pair in pairs}
    kept = store.get(digests) if store else {}
    vectors = {digests[key]: torch.frombuffer(bytearray(data), dtype=torch.float16) for key, data in kept.items()}
    batches = list(_batches(sorted(pairs - vectors.keys())))  # sorting brings a question's replies together
    for fresh in side_by_side(partial(_encoded, network), batches, network.device):
        vectors |= fresh
        if store:
            store.put({pair.digest: vector.numpy().tobytes() for pair, vector in fresh.items()})
    return vectors


@torch.no_grad()
def _encoded(network: Network, batch: list[Pair]) -> dict[Pair, Tensor]:
    """Rounded at once, so that a result is the same whether its vector was kept or not."""
    return dict(zip(batch, network.encode(batch).half().cpu(), strict=True))


def _batches(pairs: list[Pair]) -> Iterator[list[Pair]]:
    batch: list[Pair] = []
    characters = 0
    for pair in pairs:
        is_new_question = bool(batch) and pair.question != batch[-1].question
        if characters >= BATCH_CHARACTERS * (1 if is_new_question else 2):  # a cut thread's question is read twice
            yield batch
            batch, characters = [], 0
        batch.append(pair)
        characters += 100 + len(pair.reply)
    if batch:
        yield batch
