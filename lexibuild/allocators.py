"""NumPy takes memory from glibc and Polars from jemalloc. Neither can use what the other keeps spare."""

import os
import sys

_M_ARENA_MAX = -8  # from glibc's malloc.h


def share_arenas() -> None:
    """Let threads reuse what others have freed. For a process of our own, before Polars is imported."""
    os.environ.setdefault("_RJEM_MALLOC_CONF", f"narenas:{max((os.cpu_count() or 1) // 2, 1)}")
    _glibc("mallopt", _M_ARENA_MAX, 1)


def release_memory() -> None:
    """Give glibc's spare memory back to the system."""
    _glibc("malloc_trim", 0)


def _glibc(function: str, *arguments: int) -> None:
    import ctypes

    if sys.platform == "linux" and hasattr(library := ctypes.CDLL(None), function):
        getattr(library, function)(*arguments)
