"""Fixtures for every suite. Each test gets its own home, tmux server and vmux, so tests can run in parallel."""

import contextlib

import pytest

pytest.register_assert_rewrite("rig")

from rig import Home, Lab, Tmux, Vmux  # noqa: E402


def pytest_addoption(parser):
    parser.addoption("--fault-seconds", type=float, default=8, help="length of each open-ended run in tests/faults")
    parser.addoption("--fault-seed", type=int, default=1, help="seed of their random choices")


@pytest.fixture
def home():
    with Home() as home:
        yield home


@pytest.fixture
def tmux(home):
    """A private tmux server, which starts with its first pane."""
    with Tmux(home) as tmux:
        yield tmux


@pytest.fixture
def make_vmux(tmux):
    """`make_vmux(config, *flags, **options)` gives a `Vmux` that has not started."""
    with contextlib.ExitStack() as stack:
        yield lambda *args, **options: stack.enter_context(Vmux(tmux, *args, **options))


@pytest.fixture
def start_vmux(make_vmux):
    """As `make_vmux`, started and answering."""
    return lambda *args, **options: make_vmux(*args, **options).start()


@pytest.fixture
def vmux(start_vmux):
    return start_vmux()


@pytest.fixture
def lab(tmux):
    """Starts the real Claude Code and Codex in panes, offline."""
    with Lab(tmux) as lab:
        yield lab
        # pytest shows these only with a failure.
        for pane in tmux.run("list-panes", "-a", "-F", "#{pane_id}").stdout.split():
            print(tmux.run("capture-pane", "-p", "-t", pane).stdout)
