import os
import time

import pytest

from contract.support import ASK, invalid, refused
from rig import draw, replay
from rig.screens import write_session_file

ROUTE = "/api/panes/lifecycle"
ACKNOWLEDGE = "/api/panes/lifecycle/acknowledge"
WORKING, IDLE, BLOCKED = (f"claude/{name}-120x40" for name in ("working-tool", "idle-after-reply", "permission-bash"))


def reach(vmux, pane, state):
    return vmux.wait_pane(pane, lambda shown: shown["lifecycle"]["state"] == state)


@pytest.fixture
def done(tmux, vmux):
    """An agent that worked and then stopped."""
    pane = replay(tmux, WORKING, record=True)
    reach(vmux, pane, "working")
    draw(pane, IDLE)
    reach(vmux, pane, "done")
    return pane


def test_pane_that_never_worked_is_idle_not_done(tmux, start_vmux):
    pane = replay(tmux, IDLE)
    lifecycle = reach(start_vmux(), pane, "idle")["lifecycle"]
    assert (lifecycle["version"], lifecycle["revision"], lifecycle["conflicted"]) == (1, 1, False)
    assert lifecycle["authority"] in {"process", "structured_log", "terminal_ui", "terminal_activity", "fallback"}
    assert lifecycle["confidence"] in {"high", "medium", "low"}
    assert lifecycle["freshness"] in {"fresh", "aging", "stale"}
    assert 0 < len(lifecycle["reason"]) <= 80 and lifecycle["transitioned_at"] > 0


def test_tool_that_has_been_silent_for_an_hour_is_still_working(tmux, start_vmux):
    an_hour_ago = time.time() - 3600
    pane = replay(tmux, WORKING)
    status_file = write_session_file(pane, {"status": "busy", "statusUpdatedAt": int(an_hour_ago * 1000)})
    os.utime(status_file, (an_hour_ago, an_hour_ago))
    assert start_vmux().wait_pane(pane, agent="claude", changed=False)["status"] == "working"


def test_done_shows_as_idle_and_outlives_a_restart(vmux, done):
    shown = vmux.panes()[done.id]
    assert (shown["status"], shown["lifecycle"]["reason"]) == ("idle", "work_became_idle")
    vmux.restart()
    assert reach(vmux, done, "done")["updated"] == shown["updated"]


def test_acknowledging_needs_the_current_revision(vmux, done):
    revision = vmux.panes()[done.id]["lifecycle"]["revision"]
    stale = vmux.put(ACKNOWLEDGE, {"id": done.id, "expected_revision": revision - 1})
    assert stale.status_code == 409 and "detail" not in stale.json()
    assert (stale.json()["id"], stale.json()["current"]["state"]) == (done.id, "done")

    current = vmux.ok("PUT", ACKNOWLEDGE, {"id": done.id, "expected_revision": revision})["current"]
    expected = {"state": "idle", "reason": "done_acknowledged", "authority": "user", "revision": revision + 1}
    assert current.items() >= expected.items()
    reach(vmux, done, "idle")
    assert done.received() == b""


def test_action_clears_done(vmux, done):
    vmux.ok("POST", "/api/key", {"id": done.id, "key": "Escape"})
    reach(vmux, done, "idle")


def test_question_clears_done_and_shows_as_needs_input(vmux, done):
    draw(done, BLOCKED)
    assert reach(vmux, done, "blocked")["status"] == "needs_input"


@pytest.mark.parametrize(("ending", "state"), [("idle-ask-answered", "done"), ("idle-permission-denied", "idle")])
def test_work_that_ends_unseen_after_a_dialog_is_done_unless_it_was_refused(tmux, vmux, ending, state):
    pane = replay(tmux, WORKING)
    reach(vmux, pane, "working")
    draw(pane, BLOCKED)
    reach(vmux, pane, "blocked")
    vmux.stop()
    draw(pane, f"claude/{ending}-120x40")
    vmux.start()
    assert vmux.wait_pane(pane, status="idle")["lifecycle"]["state"] == state


def test_report_gives_evidence_and_history_oldest_first(vmux, done):
    report = vmux.ok("GET", ROUTE, params={"id": done.id})
    assert report.keys() == {"id", "identity", "current", "winning_evidence", "rejected_evidence", "history"}
    assert report["identity"][0].keys() == {"reason", "authority", "confidence"}
    assert report["winning_evidence"].keys() == {*report["identity"][0], "state", "freshness", "observed_at"}
    last = report["history"][-1]
    assert last.keys() == {"from", "to", "reason", "authority", "transitioned_at", "revision"}
    assert (last["from"], last["to"], last["revision"]) == ("working", "done", report["current"]["revision"])
    assert vmux.ok("GET", ROUTE, params={"id": done.id, "limit": 1})["history"] == [last]


def test_history_keeps_the_last_32_transitions(tmux, vmux):
    pane = tmux.pane()
    for _ in range(17):
        pane.show(ASK)
        reach(vmux, pane, "blocked")
        pane.show("\x1b[H\x1b[2J")
        vmux.wait_pane(pane, menu=[])
    report = vmux.ok("GET", ROUTE, params={"id": pane.id})
    newest = report["current"]["revision"]
    assert [transition["revision"] for transition in report["history"]] == list(range(newest - 31, newest + 1))


def test_unknown_pane_is_404_and_a_bad_query_422(vmux):
    refused(vmux.get(ROUTE, params={"id": "%99"}), 404)
    refused(vmux.put(ACKNOWLEDGE, {"id": "%99", "expected_revision": 1}), 404)
    assert invalid(vmux.get(ROUTE)) == [("missing", ["query", "id"])]
    assert invalid(vmux.get(ROUTE, params={"id": "%0", "limit": 33})) == [("less_than_equal", ["query", "limit"])]
    for limit in (0, "many"):
        assert invalid(vmux.get(ROUTE, params={"id": "%0", "limit": limit}))[0][1] == ["query", "limit"]
