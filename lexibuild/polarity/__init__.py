"""Polar words, and how negation, degree and contrast change them."""
