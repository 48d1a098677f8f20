"""Scripts that rebuild the shipped models from public data."""
