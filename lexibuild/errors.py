"""The one error that lexibuild raises on purpose."""


class InputError(ValueError):
    """Input that cannot be used. The message names the file, the place and the remedy."""
