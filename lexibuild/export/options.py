"""The choices of an export. Free of heavy imports, for the command line."""

from enum import StrEnum


class Format(StrEnum):
    TSV = "tsv"
    CSV = "csv"
    JSONL = "jsonl"
    XLSX = "xlsx"
    AFINN = "afinn"
    SPACY = "spacy"
    QUANTEDA = "quanteda"
