"""Lexicons: making, storing and applying them."""

MIN_CONFIDENCE = 0.8  # below this probability that its label is right, a phrase is left out
LEAST_ANNOTATED_SCORE = 0.5  # of a phrase that someone has called polar
