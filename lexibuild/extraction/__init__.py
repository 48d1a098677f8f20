"""Candidate phrases and their corpus features."""
