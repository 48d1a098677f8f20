"""Labelled phrases and word lists, installed as lexibuild.annotations."""
