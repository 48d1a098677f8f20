"""Lexicons: making, storing and applying them."""
