import numpy as np
from numpy.typing import NDArray

class KernelError(RuntimeError):
    """An item of a kernel failed. The message has the item and the line."""

def device() -> str:
    """The name of the device, which PRECAST_DEVICE chooses at the first call."""

def smooth(
    values: NDArray[np.float32],
    neighbours: NDArray[np.uint32],
    out: NDArray[np.float32],
) -> float:
    """Sets `out[i]` to the mean of `values[neighbours[:, i]]`.

    The shapes are (n,), (k, n) and (n,), with k > 0. No array is converted, and on
    the CPU none is copied. The GIL is released, so other threads must not write
    these arrays, or read `out`, until the call returns.

    Returns:
        The greatest `abs(out[i] - values[i])` that is not NaN, or 0.

    Raises:
        TypeError: An argument is no array, or has another dtype or rank. Or `out`
            is read-only, or another call is using it or writing an input.
        ValueError: The shapes don't fit, an array is not C-contiguous and aligned,
            or `out` shares memory with an input.
        KernelError: A neighbour is out of bounds. `out` may be partly written.
        RuntimeError: The device is missing or misconfigured.
    """
