"""Pausing a process, telling that one has ended, and working beside a block."""

import contextlib
import threading
from collections.abc import Callable, Iterator

import psutil


@contextlib.contextmanager
def stopped(process: psutil.Process) -> Iterator[None]:
    """Freezes a process for the length of a block."""
    process.suspend()
    try:
        yield
    finally:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.resume()


def has_ended(process: psutil.Process) -> bool:
    """A zombie counts: where PID 1 does not reap, a daemon stays one."""
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@contextlib.contextmanager
def in_background(work: Callable[[threading.Event], None]) -> Iterator[None]:
    """Runs `work` on a thread for the length of a block. It must return once its event is set."""
    stop = threading.Event()
    thread = threading.Thread(target=work, args=[stop])
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
