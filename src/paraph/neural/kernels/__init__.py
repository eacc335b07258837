"""Compiled loops over arrays that have been checked already. Imported only when first needed.

Numba renews a kernel's cache only when the kernel's own file changes. After editing a file that
kernels call into, delete this folder's `__pycache__`.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit

F = TypeVar("F", bound=Callable[..., Any])

# Kernels allocate nothing, so they do without reference counts, which cost more than a small layer.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


#: Makes a constant a plain integer. Numba would compile a part again for each literal passed to it.
variable = cast(Callable[[int], int], np.int64)


def kernel(function: F) -> F:
    """Compile a function that Python calls."""
    return cast(F, njit(cache=True, nogil=True, **_OPTIONS)(function))


def summing(function: F) -> F:
    """Compile a function that Python calls, letting its sums be reordered into vectors."""
    return cast(
        F, njit(cache=True, nogil=True, fastmath={"reassoc", "contract"}, **_OPTIONS)(function)
    )


def part(function: F) -> F:
    """Compile a function that only kernels call."""
    return cast(F, njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))
