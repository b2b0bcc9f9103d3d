"""Binding a Codex whose process holds neither a log nor a lock."""

import json
import uuid

from rig import CORPUS, replay, wait_until
from sessions.workspace import agents, session_on
from workspace.stand_in import captured

IDLE = "codex/idle-fresh-80x24"


def logged(home):
    """The id of a new log of a session in the home directory."""
    original, native_id = json.loads((CORPUS / "codex/logs/chat.expected.json").read_text()), str(uuid.uuid4())
    text = captured("chat", "codex").decode().replace(original["session_id"], native_id)
    path = f".codex/sessions/2027/01/04/rollout-2027-01-04T18-00-00-{native_id}.jsonl"
    home.write(path, text.replace(original["cwd"], str(home.path)))
    return native_id


def test_an_id_in_the_title_binds_exactly(vmux, tmux, home):
    native_id, _ = logged(home), logged(home)
    pane = replay(tmux, IDLE)
    pane.show(f"\x1b]2;{native_id[:29]}...\x07")
    session_on(vmux, pane, lambda session: session["native_session_id"] == native_id)


def test_a_session_in_doubt_is_offered_every_unbound_pane_of_its_directory(start_vmux, tmux, home):
    logged(home)
    first = replay(tmux, IDLE)
    vmux = start_vmux()
    logged(home)
    second = replay(tmux, IDLE)

    def offered():
        doubted = [session for session in agents(vmux) if session["association"] in ("probable", "ambiguous")]
        return [{candidate["pane_id"] for candidate in session["binding_candidates"]} for session in doubted]

    wait_until(lambda: offered() == [{first.id, second.id}] * 2, "both panes for both sessions")


def test_a_log_that_appears_beside_a_quiet_pane_is_offered_to_it(vmux, tmux, home):
    pane = replay(tmux, IDLE)
    session_on(vmux, pane)
    native_id = logged(home)

    def offered():
        return [each["binding_candidates"] for each in agents(vmux) if each["native_session_id"] == native_id]

    [[candidate]] = wait_until(offered, "the session to be listed")
    assert candidate["pane_id"] == pane.id
