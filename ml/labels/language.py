"""Whether a thread is in a language that a model was trained on."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from ml.labels.examples import Example

SAMPLE_CHARACTERS = 1000
NOT_PROSE = re.compile(r"\[code\].{0,60}|\[link\] \S+|\[quote\]|\[image\]")
TIMES_LIKELIER = 20  # so that a few ambiguous words do not make a thread foreign
LEAST_SHARE = 0.05  # of the training threads, for a language to count as learned


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def _ranking(example: Example) -> list[tuple[str, float]]:
    """A thread is judged whole, since one short reply is too little to go on."""
    texts = [example.pairs[0].question, *(pair.reply for pair in example.pairs[:10])]
    sample = " ".join(NOT_PROSE.sub("", text)[: SAMPLE_CHARACTERS // 3] for text in texts)
    return list(_identifier().rank(sample[:SAMPLE_CHARACTERS].lower()))


def is_foreign(example: Example, languages: Collection[str]) -> bool:
    ranking = _ranking(example)
    return ranking[0][1] > TIMES_LIKELIER * max(chance for language, chance in ranking if language in languages)


def main_languages(examples: Sequence[Example]) -> list[str]:
    sample = examples[:: 1 + len(examples) // 1000]
    counts = Counter(_ranking(example)[0][0] for example in sample)
    commonest = counts.most_common(1)[0][0]
    return sorted({commonest} | {name for name, count in counts.items() if count >= LEAST_SHARE * len(sample)})
