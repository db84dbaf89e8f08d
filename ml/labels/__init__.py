"""Reply labels: HNNMA, the improved tBERT and their fusion."""
