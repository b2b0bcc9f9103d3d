"""Any process can die, and any can start first."""

import itertools
import signal

import pytest
from websockets.exceptions import ConnectionClosed

from contract.support import ASK, ROUTES, is_state, pane_in, refused
from rig import ROLES, VMUX, Terminal, has_ended, wait_until


@pytest.mark.parametrize("role", ROLES)
def test_killed_process_comes_back_and_tmux_is_as_before(tmux, start_vmux, role):
    pane = tmux.recorder()
    pane.show(ASK)
    tmux("set-buffer", "copied", ";", "set-hook", "-g", "after-new-window", "set-option -g @made yes")
    with tmux.attach():
        before = tmux.snapshot()
        vmux = start_vmux()
        shown = vmux.wait_pane(pane, status="needs_input")
        others = {other: vmux.process(other).pid for other in ROLES if other != role}
        vmux.restart(role)
        assert tmux.snapshot() == before
    vmux.ok("POST", "/api/select", {"id": pane.id, "key": "y", "prompt_fingerprint": shown["prompt_fingerprint"]})
    assert pane.received() == b"y\r"
    assert {other: vmux.process(other).pid for other in others} == others


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGKILL], ids=lambda s: s.name)
def test_nothing_outlives_the_launcher(tmux, make_vmux, how):
    tmux.pane()
    before = tmux.snapshot()
    vmux = make_vmux()
    vmux.wrapper = ["env", "--default-signal"]  # under nohup, it would inherit an ignored SIGHUP
    processes = vmux.start().processes()
    vmux.kill("launcher", how)
    wait_until(lambda: all(map(has_ended, processes)), "every process and the tmux client to end")
    assert how not in (signal.SIGTERM, signal.SIGINT) or processes[0].returncode == 0
    assert tmux.snapshot() == before


def test_ctrl_c_stops_everything_cleanly(home, make_vmux):
    vmux = make_vmux()
    with Terminal([VMUX], vmux.env) as terminal:
        vmux.wait_ready()
        terminal.type("\x03")
        wait_until(lambda: terminal.process.poll() is not None, "vmux to exit")
    assert terminal.process.returncode == 0
    wait_until(lambda: home.processes() == [], "every process to end")


@pytest.mark.parametrize("order", list(itertools.permutations(ROLES)), ids="-".join)
def test_processes_start_in_any_order(tmux, make_vmux, order):
    pane = tmux.pane()
    vmux = make_vmux(separate=True)
    for role in order:
        vmux.start(role)
    assert list(vmux.panes()) == [pane.id]
    wait_until(lambda: vmux.ok("GET", "/api/agents"), "all three to be up")


def test_gateway_that_has_not_met_the_broker_answers_503_never_401(make_vmux):
    vmux = make_vmux(separate=True).start("gateway")
    refused(wait_until(lambda: [vmux.get("/api/state")])[0], 503)
    refused(vmux.with_token("wrong").get("/api/state"), 503)


def test_without_the_broker_old_state_is_not_served(tmux, start_vmux):
    pane = tmux.recorder()
    vmux = start_vmux(separate=True)
    with vmux.socket() as socket:
        socket.until(is_state)
        vmux.kill("broker")
        with pytest.raises(ConnectionClosed):
            socket.until(lambda _: False)
    for method, path, body in ROUTES:
        if not path.startswith("/api/sessions"):
            refused(vmux.http.request(method, path, json=body), 503)
    pane.show(ASK)
    vmux.start("broker")
    with vmux.socket() as socket:
        assert pane_in(socket.until(is_state), pane)["status"] == "needs_input"
    assert pane.received() == b""


def test_panes_work_without_the_observer(tmux, make_vmux):
    pane = tmux.recorder()
    pane.show(ASK)
    vmux = make_vmux(separate=True).start("broker", "gateway")
    vmux.wait_pane(pane, status="needs_input")
    vmux.ok("GET", "/api/config")
    vmux.ok("POST", "/api/select", {"id": pane.id, "key": "y"})
    assert pane.received() == b"y\r"


def test_restart_keeps_when_each_pane_changed_and_was_used(tmux, vmux):
    pane = tmux.recorder()
    pane.show("some text")
    vmux.wait_pane(pane, preview=["some text"])
    vmux.ok("POST", "/api/text", {"id": pane.id, "text": "x"})
    before = vmux.wait_pane(pane, lambda shown: shown["interacted"])
    vmux.restart()
    vmux.wait_pane(pane, updated=before["updated"], interacted=before["interacted"])
