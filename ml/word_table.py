"""A fixed vector for each known word: word2vec's, GloVe's, or a word's spread over topics."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from ml.errors import BadFile
from ml.manifest import WORDS
from ml.text import words

MAX_WORDS = 50_000
LEAST_SPREAD = 0.1


class WordTable(nn.Module):
    """Row 0, for padding and unknown words, is zero."""

    vectors: Tensor

    def __init__(self, vocabulary: Sequence[str], vectors: np.ndarray) -> None:
        super().__init__()
        self.rows = {word: row for row, word in enumerate(vocabulary, 1)}
        self.width: int = vectors.shape[1]
        stored = torch.from_numpy(np.vstack([np.zeros(self.width), vectors])).half()  # as it will be saved
        self.register_buffer("vectors", stored.float())

    def ids(self, text: str) -> list[int]:
        return [self.rows.get(word, 0) for word in words(text)]

    def known_ids(self, text: str) -> list[int]:
        return [row for row in self.ids(text) if row]

    def save_words(self, folder: Path) -> None:
        described = {"width": self.width, "words": list(self.rows)}
        (folder / WORDS).write_text(json.dumps(described, ensure_ascii=False), encoding="utf-8")

    @classmethod
    def blank(cls, folder: Path) -> Self:
        """The words saved in a folder. Their vectors arrive with the model's other weights."""
        described = json.loads((folder / WORDS).read_bytes())
        return cls(described["words"], np.zeros((len(described["words"]), described["width"])))

    @classmethod
    def empty(cls, width: int = 1) -> Self:
        return cls([], np.zeros((0, width)))


def train_word_vectors(texts: Sequence[str], dimensions: int, seed: int) -> WordTable:
    from gensim.models import Word2Vec  # slow to import, and serving never needs it

    sentences = [words(text) for text in texts]
    # One worker, since more make the result differ from run to run.
    model = Word2Vec(vector_size=dimensions, min_count=2, max_final_vocab=MAX_WORDS, sg=1, seed=seed, workers=1)
    model.build_vocab(sentences)
    if not len(model.wv):
        return WordTable.empty(dimensions)
    model.train(sentences, total_examples=len(sentences), epochs=5)
    centred = model.wv.vectors - model.wv.vectors.mean(0)
    # On little text the vectors stay close together, too faint for a network to start from.
    return WordTable(model.wv.index_to_key, centred * max(1, LEAST_SPREAD / (centred.std() + 1e-6)))


def read_word_vectors(path: Path) -> WordTable:
    """A word2vec file, binary or text, or a GloVe file, which is the text form without its header."""
    from gensim.models import KeyedVectors

    binary = ".bin" in path.suffixes
    try:
        with path.open("rb") as file:
            has_header = binary or len(file.readline().split()) == 2
        vectors = KeyedVectors.load_word2vec_format(path, binary=binary, no_header=not has_header, limit=2 * MAX_WORDS)
    except (OSError, ValueError, EOFError) as error:
        raise BadFile(f"{path} cannot be read as word vectors: {error}") from error
    rows = {word.casefold(): row for word, row in reversed(vectors.key_to_index.items())}  # the commonest case wins
    return WordTable(list(rows), vectors.vectors[list(rows.values())])
