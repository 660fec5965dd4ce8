"""The method: text, WordNet, expansion, ranking, selection, ordering and ROUGE."""
