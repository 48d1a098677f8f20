"""Lexicons: making, storing and applying them."""

MIN_CONFIDENCE = 0.75  # below this probability that its label is right, a phrase is left out
