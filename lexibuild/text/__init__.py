"""Languages, sentences, tokens and keys."""
