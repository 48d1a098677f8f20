"""Labelling phrases, comparing labels, and fitting a cascade to them."""
