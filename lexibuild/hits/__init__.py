"""Hit counts from a source that the user names, and their way into the well-formed stage."""
