"""The public corpora: where they are, and how they become files that lexibuild reads."""
