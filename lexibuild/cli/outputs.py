"""Outputs that need a place in a folder."""

from pathlib import Path

from lexibuild.errors import InputError


def refuse_stream(output: Path, reason: str) -> None:
    """Stop at standard output, a pipe or a device, even one that the shell has pointed at a file."""
    is_descriptor = str(output) in ("-", "/dev/stdout") or output.parent == Path("/dev/fd")
    if is_descriptor or (output.exists() and not output.is_file()):
        raise InputError(f"{output}: {reason}. Give -o a file name.")
