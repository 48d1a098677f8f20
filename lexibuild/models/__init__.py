"""Fitted models and lexicons; `make models` rebuilds them."""
