"""NumPy takes memory from glibc and Polars from jemalloc. Neither can use what the other keeps spare."""

import os
import sys

_M_TRIM_THRESHOLD, _M_TOP_PAD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -2, -3, -8  # from glibc's malloc.h


def share_arenas() -> None:
    """Let threads reuse what others have freed. For a process of our own, before Polars is imported."""
    os.environ.setdefault("_RJEM_MALLOC_CONF", f"narenas:{max((os.cpu_count() or 1) // 2, 1)}")
    _glibc("mallopt", _M_ARENA_MAX, 1)
    # Otherwise each large array is fresh memory from the system, whose page faults take a tenth of a run.
    _glibc("mallopt", _M_MMAP_THRESHOLD, 32 << 20)
    _glibc("mallopt", _M_TRIM_THRESHOLD, 256 << 20)
    _glibc("mallopt", _M_TOP_PAD, 16 << 20)


def release_memory() -> None:
    """Give glibc's spare memory back to the system."""
    _glibc("malloc_trim", 0)


def _glibc(function: str, *arguments: int) -> None:
    import ctypes

    if sys.platform == "linux" and hasattr(library := ctypes.CDLL(None), function):
        getattr(library, function)(*arguments)
