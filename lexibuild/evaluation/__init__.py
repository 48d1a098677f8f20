"""How much a lexicon helps on labelled sentences."""
