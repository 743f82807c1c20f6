"""Calls the installed wheel, on the device that PRECAST_DEVICE names."""

import os
import subprocess
import sys
import threading
import time
import unittest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from smoothing import KernelError, device, smooth


def problem(
    n: int,
) -> tuple[NDArray[np.float32], NDArray[np.uint32], NDArray[np.float32]]:
    """Whole numbers and four neighbours, so that the means are exact."""
    random = np.random.default_rng(n)
    values = random.integers(100, size=n).astype(np.float32)
    neighbours = random.integers(max(n, 1), size=(4, n), dtype=np.uint32)
    return values, neighbours, np.full(n, -1, np.float32)


def run(code: str, device: str) -> subprocess.CompletedProcess[str]:
    """In a new process, which chooses its device anew."""
    return subprocess.run(
        [sys.executable, "-c", f"import numpy as np, smoothing\n{code}"],
        env=os.environ | {"PRECAST_DEVICE": device},
        capture_output=True,
        text=True,
        check=False,
    )


class Results(unittest.TestCase):
    def test_it_agrees_with_numpy(self) -> None:
        for n in [0, 1, 37, 20_001]:
            values, neighbours, out = problem(n)
            values.flags.writeable = False
            change = smooth(values, neighbours, out)
            np.testing.assert_array_equal(out, values[neighbours].mean(axis=0))
            self.assertEqual(change, np.abs(out - values).max(initial=0))

    def test_rows_of_one_array_may_be_input_and_output(self) -> None:
        values, neighbours, out = problem(37)
        both = np.stack([values, out])
        smooth(both[0], neighbours, both[1])
        np.testing.assert_array_equal(both, [values, values[neighbours].mean(axis=0)])

    @unittest.skipUnless(sys.platform == "linux", "it needs ru_maxrss in KiB")
    def test_no_array_is_copied(self) -> None:
        code = """
from resource import RUSAGE_SELF, getrusage
values, out = np.ones((2, 1 << 24), np.float32)
neighbours = np.ones((1, 1 << 24), np.uint32)
before = getrusage(RUSAGE_SELF).ru_maxrss
smoothing.smooth(values, neighbours, out)
print(getrusage(RUSAGE_SELF).ru_maxrss - before)
"""
        # Each has 64 MiB.
        self.assertLess(int(run(code, "cpu").stdout), 32 << 10)

    def test_other_threads_run_meanwhile(self) -> None:
        # Python then never takes the GIL away, so only the call can let the thread go.
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)
        arrays, start = problem(1000), threading.Event()
        thread = threading.Thread(target=start.wait)
        thread.start()
        start.set()
        deadline = time.monotonic() + 20
        while thread in threading.enumerate() and time.monotonic() < deadline:
            smooth(*arrays)
        self.assertNotIn(thread, threading.enumerate())

    def test_the_variable_names_the_device(self) -> None:
        self.assertEqual(device(), os.environ.get("PRECAST_DEVICE") or "cpu")


class Errors(unittest.TestCase):
    def refuses(self, error: type[Exception], message: str, **changed: Any) -> None:
        values, neighbours, out = problem(6)
        arguments: dict[str, Any] = {
            "values": values,
            "neighbours": neighbours,
            "out": out,
        }
        with self.assertRaisesRegex(error, message):
            smooth(**arguments | changed)
        np.testing.assert_array_equal(out, -1)

    def test_other_types_and_ranks(self) -> None:
        self.refuses(TypeError, "ndarray", values=[0.0] * 6)
        self.refuses(TypeError, "`values` .* float32, not .*64", values=np.zeros(6))
        swapped = np.dtype(np.float32).newbyteorder()
        self.refuses(TypeError, "`out` .* float32, not", out=np.zeros(6, swapped))
        self.refuses(TypeError, "2-D .* not a 1-D", neighbours=np.zeros(6, np.uint32))

    def test_shapes_that_do_not_fit(self) -> None:
        self.refuses(ValueError, r"not \[5\],", values=np.zeros(5, np.float32))
        self.refuses(ValueError, r"and \[7\]", out=np.zeros(7, np.float32))
        self.refuses(ValueError, r"\[0, 6\]", neighbours=np.zeros((0, 6), np.uint32))

    def test_layouts_that_would_need_a_copy(self) -> None:
        message = "must be C-contiguous and aligned"
        self.refuses(ValueError, message, out=np.zeros(12, np.float32)[::2])
        self.refuses(ValueError, message, neighbours=np.zeros((6, 4), np.uint32).T)
        unaligned = np.zeros(25, np.uint8)[1:].view(np.float32)
        self.refuses(ValueError, message, values=unaligned)

    def test_an_output_that_is_read_only(self) -> None:
        out = np.frombuffer(bytes(24), np.float32)
        self.refuses(TypeError, "not writeable", out=out)

    def test_an_output_that_overlaps_an_input(self) -> None:
        memory, message = bytearray(28), "shares memory"
        a, b = (np.frombuffer(memory, np.float32) for _ in range(2))
        self.refuses(ValueError, message, values=a[:6], out=a[:6])
        self.refuses(ValueError, message, values=a[:6], out=b[1:])
        indices = b[None, 1:].view(np.uint32)
        self.refuses(ValueError, message, neighbours=indices, out=a[:6])

    def test_a_bad_index_names_its_item_and_leaves_the_device_usable(self) -> None:
        values, neighbours, out = problem(100)
        neighbours[2, 70] = 123
        with self.assertRaisesRegex(KernelError, r"lib\.rs:.* item \[70\].* 123"):
            smooth(values, neighbours, out)
        neighbours[2, 70] = 0
        smooth(values, neighbours, out)
        np.testing.assert_array_equal(out, values[neighbours].mean(axis=0))

    def test_an_unknown_device(self) -> None:
        code = (
            "x = np.zeros((3, 1), 'f'); smoothing.smooth(x[0], x[1:2].view('I'), x[2])"
        )
        self.assertRegex(run(code, "abacus").stderr, "RuntimeError: .*abacus")
