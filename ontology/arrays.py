"""The project's one name for a NumPy array. It lives apart so that importing it loads neither Numba nor SciPy."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
