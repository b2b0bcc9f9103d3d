"""Which pane runs which session, with the real CLIs."""

import json
import shlex

from rig import Agent, wait_until
from sessions.twins import twins
from sessions.workspace import (
    agent,
    agents,
    chat,
    idle,
    interaction,
    pending,
    prompt,
    reply,
    said,
    session_on,
    wait,
    wait_observed,
    wait_resolved,
)


def other_than(session):
    return lambda each: each["id"] != session["id"]


def test_four_agents_in_one_directory_are_caught_up_with_and_answered_across_an_observer_crash(lab, vmux):
    panes = [lab.claude(), lab.claude(), lab.codex(), lab.codex()]
    for number, pane in enumerate(panes):
        pane.submit(f"Look at part {number}")
    sessions = [session_on(vmux, pane, idle, saying=f": Look at part {number}") for number, pane in enumerate(panes)]
    for session in sessions:
        seen = vmux.ok("GET", f"/api/agents/{session['id']}/resume")["as_of_snapshot_id"]
        vmux.ok("PUT", f"/api/agents/{session['id']}/visit", {"snapshot_id": seen})

    vmux.kill("observer")
    panes[0].submit("lab:ask")
    panes[3].submit("Now the tests")
    decision = pending(vmux, sessions[0])
    session_on(vmux, panes[3], idle, saying="You said: Now the tests")
    changes = [vmux.ok("GET", f"/api/agents/{session['id']}/resume")["changes"] for session in sessions]
    assert changes[0]["decisions_added"] and changes[3]["current_task_changed"]["to"] == "Now the tests"
    assert "current_task_changed" not in changes[2]
    assert [agent(vmux, each)["binding_revision"] for each in sessions] == [
        each["binding_revision"] for each in sessions
    ]

    assert reply(vmux, decision, "SQLite").status_code == 202
    wait_resolved(vmux, decision)
    panes[0].wait_for("→ SQLite")
    sent = chat(vmux, sessions[2], "And the docs")
    assert sent.status_code == 202, sent.text
    wait_observed(vmux, sessions[2], sent.json()["message"])
    panes[2].wait_for("You said: And the docs")
    assert len(agents(vmux)) == 4


def test_claude_is_followed_through_clear_resume_and_fork(lab, vmux, tmux, home):
    shell = tmux.shell(cwd=home.mkdir("shop-api"))
    pane = Agent(**vars(shell), cwd=home.mkdir("shop-api"))

    def run(*args):
        shell.keys("clear; " + shlex.join(lab.command("claude", *args)), "Enter")
        shell.wait_for("❯\u00a0", 90)

    def leave(session):
        pane.submit("/exit")
        wait_until(lambda: agent(vmux, session)["lifecycle"] == "offline", "the session to go offline")

    run()
    pane.submit("First topic")
    first = session_on(vmux, pane, idle, saying=": First topic")
    pane.submit("/clear")
    cleared = session_on(vmux, pane, other_than(first))
    assert agent(vmux, first)["association"] == "unavailable"
    assert chat(vmux, first, "too late").status_code == 409
    leave(cleared)

    run("--resume", first["native_session_id"])
    resumed = session_on(vmux, pane, lambda each: each["id"] == first["id"])
    assert resumed["binding_revision"] > first["binding_revision"]
    leave(resumed)

    run("--resume", first["native_session_id"], "--fork-session")
    pane.submit("Forked topic")
    assert session_on(vmux, pane, saying="Forked topic")["id"] != first["id"]
    assert said(vmux, first, "user") == ["First topic"]


def test_a_status_file_that_names_the_log_before_clear_is_not_believed(lab, vmux, home):
    pane = lab.claude()
    pane.submit("Old topic")
    old = session_on(vmux, pane, idle, saying=": Old topic")
    vmux.stop()
    pane.submit("/clear")
    [status] = home.path.glob(".claude/sessions/*.json")
    wait_until(lambda: old["native_session_id"] not in status.read_text(), "a new session id")
    pane.submit("New topic")
    pane.wait_for(": New topic")
    report = wait_until(lambda: (read := json.loads(status.read_text()))["status"] == "idle" and read, "idle")
    status.write_text(json.dumps(report | {"sessionId": old["native_session_id"]}))
    vmux.start()
    wait_until(lambda: vmux.get("/api/agents").is_success)
    session_on(vmux, pane, other_than(old), saying="New topic")
    assert agent(vmux, old)["binding_revision"] > old["binding_revision"]


def test_a_second_account_s_home_is_followed(lab, vmux, home):
    lab.claude().kill()
    second = home.mkdir("second-account")
    (second / ".claude.json").write_text((home.path / ".claude.json").read_text())
    pane = lab.claude(env={"LAB_ENV": f"CLAUDE_CONFIG_DIR={second}"})
    pane.submit("From the other account")
    session_on(vmux, pane, saying=": From the other account")
    assert list(second.glob("projects/*/*.jsonl"))


def test_codex_behind_its_daemon_is_followed_through_fork_new_and_resume(lab, vmux):
    pane = lab.codex()
    blank = session_on(vmux, pane, idle)
    sent = chat(vmux, blank, "Explain the cart").json()["message"]
    wait_observed(vmux, blank, sent)
    first = session_on(vmux, pane, idle, saying="You said")
    assert first["id"] == blank["id"] and first["native_session_id"]

    pane.submit("/fork")
    fork = session_on(vmux, pane, other_than(first))
    pane.submit("/new")
    new = session_on(vmux, pane, other_than(fork))
    pane.submit("Something else")
    assert session_on(vmux, pane, saying="Something else")["id"] == new["id"] != first["id"]

    resumed = lab.codex("resume", first["native_session_id"])
    session_on(vmux, resumed, lambda each: each["id"] == first["id"])


def test_codex_in_its_own_process_is_followed_through_new_and_fork(lab, vmux):
    pane = lab.codex("--no-daemon")
    seen = []
    for command, text in [("/new", "First topic"), ("/fork", "Second topic"), (None, "Third topic")]:
        session = session_on(vmux, pane, lambda each: idle(each) and each["native_session_id"] not in ["", *seen])
        prompt(vmux, session, text, delivery="queue")
        assert wait(vmux, session) == "idle" and said(vmux, session) == [text, f"You said: {text}"]
        seen.append(session["native_session_id"])
        if command:
            pane.submit(command)
    assert len(agents(vmux)) == 3


def test_an_agent_that_runs_another_stays_bound(lab, vmux, home):
    pane = lab.claude()
    session = session_on(vmux, pane, idle)
    inner = f"/proc/{pane.pid}/exe -p 'Inner topic'"
    prompt(vmux, session, lab.script({"tool": "Bash", "args": {"command": inner}}, {"text": "It has answered"}))
    vmux.ok("POST", f"/v2/interactions/permissions/{interaction(vmux, 'permissions')['id']}/reply", {"reply": "once"})
    after = session_on(vmux, pane, idle, saying="It has answered")
    assert len(list(home.path.glob(".claude/projects/*/*.jsonl"))) == 2
    assert [each["id"] for each in agents(vmux)] == [session["id"]]
    assert after["binding_revision"] == session["binding_revision"]


def test_twins_are_ambiguous_until_bound_by_hand(lab, make_vmux):
    panes = twins(lab)
    vmux = make_vmux().start()
    listed = wait_until(lambda: len(found := agents(vmux)) == 2 and found, "both sessions")
    first, second = sorted(listed, key=lambda each: each["native_session_id"])
    assert [first["association"], second["association"]] == ["ambiguous", "ambiguous"]
    assert {each["pane_id"] for each in first["binding_candidates"]} == {pane.id for pane in panes}
    assert chat(vmux, first, "to whom?").status_code == 409

    path, body = f"/api/agents/{first['id']}/binding", {"pane_id": panes[0].id}
    assert vmux.put(path, body | {"expected_binding_revision": 99}).status_code == 409
    bound = vmux.ok("PUT", path, body | {"expected_binding_revision": first["binding_revision"]})
    assert session_on(vmux, panes[1])["id"] == second["id"]
    vmux.restart()
    wait_until(lambda: idle(agent(vmux, bound)), "the manual binding to take input")
    wait_observed(vmux, bound, chat(vmux, bound, "Only the first").json()["message"])
    assert "by hand" in vmux.cli("doctor").stdout
    unbound = vmux.ok("DELETE", path, params={"expected_binding_revision": bound["binding_revision"]})
    assert unbound["association"] == "unavailable"
