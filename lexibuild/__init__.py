"""Turn raw reviews into a lexicon of positive and negative phrases."""

__version__ = "0.1.0"
