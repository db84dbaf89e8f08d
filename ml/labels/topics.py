"""tBERT's step 4: LDA topics, kept as each word's distribution over them."""

import logging
from collections.abc import Sequence

from ml.text import words
from ml.word_table import WordTable

MAX_WORDS = 12_000
MAX_DOCUMENTS = 5_000


def fit_topics(documents: Sequence[str], counts: Sequence[int], seed: int) -> WordTable:
    """Fit one model per topic count, and keep the one that is least perplexed by held-out documents."""
    from gensim.corpora import Dictionary  # slow to import, and serving never needs it
    from gensim.models import LdaModel

    logging.getLogger("gensim.models.ldamodel").setLevel(logging.ERROR)  # its advice names options that users lack
    texts = [words(document) for document in documents[:: 1 + len(documents) // MAX_DOCUMENTS]]
    dictionary = Dictionary(texts)
    dictionary.filter_extremes(no_below=3, no_above=0.2, keep_n=MAX_WORDS)
    bags = [bag for text in texts if (bag := dictionary.doc2bow(text))]
    if len(bags) < 2:
        return WordTable.empty(counts[0])
    held_out, training = bags[::10], [bag for index, bag in enumerate(bags) if index % 10]
    options = {"chunksize": 500, "passes": max(3, min(30, 5000 // len(bags))), "eval_every": None}
    models = (LdaModel(training, count, dictionary, random_state=seed, **options) for count in counts)
    best = max(models, key=lambda model: model.log_perplexity(held_out))  # a bound on the likelihood: higher is better
    weights = best.state.get_lambda().T  # [words, topics]
    return WordTable([dictionary[row] for row in range(len(dictionary))], weights / weights.sum(1, keepdims=True))
