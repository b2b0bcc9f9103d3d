"""CPU and memory of a set of processes."""

import contextlib
import ctypes
import time
from collections.abc import Callable, Sequence

import psutil

from rig import ROLES

LIBC = ctypes.CDLL(None)
TMUX_SERVER = "tmux server"


def cpu_seconds(processes: Sequence[psutil.Process]) -> float:
    """Reads each process's CPU clock, which is exact where /proc counts in 10 ms ticks. Reaped children count."""
    total = 0.0
    for process in processes:
        clock = ctypes.c_int()
        with contextlib.suppress(psutil.NoSuchProcess, OSError):
            if LIBC.clock_getcpuclockid(process.pid, ctypes.byref(clock)) == 0:
                times = process.cpu_times()
                total += time.clock_gettime(clock.value) + times.children_user + times.children_system
    return total


def cpu_percent(processes: Callable[[], Sequence[psutil.Process]], seconds: float) -> float:
    before = cpu_seconds(processes())
    time.sleep(seconds)
    return (cpu_seconds(processes()) - before) / seconds * 100


def cpu_shares(
    tmux: psutil.Process, processes: Callable[[], Sequence[psutil.Process]], seconds: float
) -> dict[str, float]:
    """The percentage that tmux's server takes, each of vmux's roles, and the rest, such as a tmux client."""

    def used() -> dict[str, float]:
        parts = {TMUX_SERVER: cpu_seconds([tmux])} | dict.fromkeys([*ROLES, "others"], 0.0)
        for process in processes():
            with contextlib.suppress(psutil.NoSuchProcess):
                parts[next((role for role in ROLES if role in process.cmdline()), "others")] += cpu_seconds([process])
        return parts

    before = used()
    time.sleep(seconds)
    return {name: (after - before[name]) / seconds * 100 for name, after in used().items()}


def memory_mb(processes: Sequence[psutil.Process]) -> float:
    """PSS, which counts a shared page once."""
    total = 0
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss
    return total / 1e6
