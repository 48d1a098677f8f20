"""Reviews and their labels, from the files that users have."""
