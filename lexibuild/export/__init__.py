"""Lexicons on their way out: in the formats of other tools, with a data card, or set against each other."""
