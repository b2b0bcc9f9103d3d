"""A line that ends in a colon or a question mark asks only if its program may be reading."""

import signal
import sys

import pytest

POLLING = "import select, time\nwhile not select.select([0], [], [], 0)[0]: time.sleep(0.05)"


def has_settled(shown):
    return shown["lifecycle"]["state"] in ("idle", "done") and any(shown["preview"])


@pytest.mark.parametrize("line", ["Copying files:", "Is the database up?"])
def test_a_program_that_sleeps_is_not_asking_until_it_reads(start_vmux, tmux, line):
    vmux = start_vmux({"discovery": {"include_shells": True}})
    pane = tmux.pane("sh", "-c", f"printf '{line} '; sleep 86400; read -r answer")
    vmux.wait_pane(pane, has_settled, question=None)

    [sleep] = [process for process in tmux.server.children(recursive=True) if process.ppid() == pane.pid]
    # Unlike most signals, this one ends it without a word from the shell.
    sleep.send_signal(signal.SIGPIPE)

    vmux.wait_pane(pane, status="needs_input", question=line)


def test_a_program_that_polls_between_sleeps_is_asking(vmux, tmux):
    pane = tmux.pane(sys.executable, "-c", f"print('Name: ', end='', flush=True)\n{POLLING}")
    vmux.wait_pane(pane, status="needs_input", question="Name:")
