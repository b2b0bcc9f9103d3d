"""Logs as they come in the field, and what is kept of them."""

import json
import os
import random
import sqlite3
import stat
import time

from rig import CORPUS, wait_until
from workspace.stand_in import CANARY, StandIn, assistant, captured, lines, peak_mb, stored, tool, user


def test_captured_logs_survive_kills_at_random_points_and_leak_nothing(start_vmux):
    vmux, chance = start_vmux(separate=True), random.Random(7)
    names = ["tasks-and-tools", "subagent", "queued-pasted-errors", "compact-resume"]
    agents = {name: StandIn(vmux, name) for name in names}
    unwritten = {name: captured(name) for name in names}
    while any(unwritten.values()):
        for name, rest in unwritten.items():
            size = chance.randrange(1, 20_000)
            agents[name].write(rest[:size])
            unwritten[name] = rest[size:]
        vmux.restart("observer")
        wait_until(lambda: vmux.get("/api/agents").is_success)

    for name, agent in agents.items():
        expected = json.loads((CORPUS / f"claude/logs/{name}.expected.json").read_text())
        agent.wait_texts([message["text"] for message in expected["messages"]])
        tasks = [(task["id"], task["title"], task["status"]) for task in agent.get()["context"]["tasks"]]
        assert tasks == [(task["id"], task["subject"], task["status"]) for task in expected["tasks"]]
        routes = [agent.path + suffix for suffix in ("", "/resume", "/timeline", "/messages")]
        answers = "".join(vmux.get(route).text for route in [*routes, "/api/review", "/api/timeline"])
        assert CANARY not in answers and ".jsonl" not in answers and ".claude" not in answers
    assert CANARY.encode() not in stored(vmux)
    files = (vmux.state_dir / "vmux-data/observer").glob("observer.sqlite3*")
    assert {stat.S_IMODE(path.stat().st_mode) for path in files} == {0o600}


def test_captured_codex_logs_of_both_formats_give_their_messages_and_plans(vmux):
    for name in ("compact-resume", "plan-code-mode", "v120-legacy", "tools"):
        expected = json.loads((CORPUS / f"codex/logs/{name}.expected.json").read_text())
        log = vmux.home.write(f".codex/sessions/2027/01/04/{expected['file_name']}", captured(name, "codex").decode())
        # Without its daemon, Codex holds its log open.
        vmux.tmux.pane("sh", "-c", 'exec "$0" - 3>>"$1"', vmux.home.stand_in("codex"), log)

        def read(expected=expected):
            agents = {agent["native_session_id"]: agent for agent in vmux.ok("GET", "/api/agents")["agents"]}
            session = agents[expected["session_id"]]
            messages = vmux.ok("GET", f"/api/agents/{session['id']}/messages")["messages"]
            assert [{"role": m["role"], "text": m["content"]} for m in messages] == expected["messages"]
            assert [{"step": t["title"], "status": t["status"]} for t in session["context"]["tasks"]] == expected[
                "plan"
            ]
            return session

        assert wait_until(read)["capabilities"]["parser_version"] == "codex-jsonl-v1"
    assert CANARY.encode() not in stored(vmux)


def test_a_log_that_ends_in_half_a_line_is_cut_or_is_replaced_loses_and_repeats_nothing(vmux):
    agent, first, second = StandIn(vmux), lines(user("one")), lines(user("two"))
    agent.write(first + second[:30])
    agent.wait_texts(["one"])
    agent.write(second[30:])
    agent.wait_texts(["one", "two"])

    replacement = agent.log.with_suffix(".new")
    replacement.write_bytes(second + first + lines(user("three")))
    replacement.rename(agent.log)
    agent.wait_texts(["one", "two", "three"])
    agent.log.write_bytes(lines(user("four")))
    agent.wait_texts(["one", "two", "three", "four"])

    agent.log.unlink()
    agent.log.parent.rmdir()
    agent.write(lines(user("five")))
    agent.wait_texts(["one", "two", "three", "four", "five"])
    assert agent.get()["extraction_health"] == "ok"


def test_a_bad_record_degrades_health_and_nothing_else(vmux):
    agent = StandIn(vmux)
    agent.write(lines(user("before"), {"type": "new-in-a-later-release", "message": 7}))
    agent.wait_texts(["before"])
    assert agent.get()["extraction_health"] == "ok"
    agent.write(lines(tool("Write", content="x" * 9_000_000), user("after")))
    agent.wait_texts(["before", "after"])
    session = agent.get()
    assert session["extraction_health"] == "degraded:oversized_line_discarded"
    assert (session["context"]["extraction_health"], session["association"]) == ("degraded", "confirmed")
    assert "extraction_degraded" in vmux.ok("GET", "/api/review")["groups"][0]["attention_reasons"]


def sparse_log(agent, size):
    native_id, log = agent.new_log(lines(user("The first request")))
    os.truncate(log, size)
    with log.open("ab") as file:
        file.write(lines(assistant("The last reply")))
    return native_id, log


def test_a_sparse_75_gb_log_gives_its_tail(vmux):
    agent = StandIn(vmux)
    agent.begin(*sparse_log(agent, 75 << 30))
    agent.wait_texts(["The first request", "The last reply"])
    assert agent.get("/messages")["history_truncated"]
    assert agent.get()["context"]["message_history_truncated"]


def test_three_logs_of_2_gb_give_their_current_state_and_are_followed_in_flat_memory(vmux):
    agents = [StandIn(vmux, f"project-{n}") for n in range(3)]
    for agent in agents:
        agent.begin(*sparse_log(agent, 2 << 30))
    for agent in agents:
        agent.wait_texts(["The first request", "The last reply"])
        agent.turn("One more")
    assert peak_mb(vmux) < 100


def test_something_that_is_not_a_file_in_a_logs_place_holds_up_no_other_log(vmux):
    odd, plain = StandIn(vmux, "odd"), StandIn(vmux, "plain")
    odd.log.parent.mkdir(parents=True, exist_ok=True)
    os.mkfifo(odd.log)
    odd.wait(lambda session: session["extraction_health"] == "degraded:log_unreadable")
    plain.turn("still read")
    odd.log.unlink()
    assert odd.turn("now a file")["extraction_health"] == "ok"


def test_deleting_history_leaves_no_text_in_the_files(vmux):
    agent, other = StandIn(vmux, "one"), StandIn(vmux, "two")
    agent.write(lines(*(user(f"private-remark {n}") for n in range(200))))
    agent.turn("private-remark, the last")
    other.turn("somebody else")
    snapshot = agent.snapshot()
    for baseline in ("visit", "review"):
        vmux.ok("PUT", f"{agent.path}/{baseline}", {"snapshot_id": snapshot})
    assert b"private-remark" in stored(vmux)

    assert vmux.ok("DELETE", f"{agent.path}/history") == {"ok": True}
    assert b"private-remark" not in stored(vmux)
    vmux.restart("observer")
    wait_until(lambda: vmux.get("/api/agents").is_success)
    agent.turn("afresh")
    assert (agent.texts(), other.texts()[0]) == (["afresh", "Done: afresh"], "somebody else")
    assert agent.get("/resume")["baseline_snapshot_id"] is agent.get("/messages")["reviewed_at"] is None
    assert snapshot not in vmux.get("/api/timeline").text


def test_messages_older_than_the_retention_are_dropped(start_vmux):
    vmux = start_vmux({"agents": {"retention_days": 2}})
    agent = StandIn(vmux, log=lines(user("old"), at=time.time() - 3 * 86400) + lines(user("recent")))
    wait_until(lambda: "recent" in agent.texts())
    vmux.restart("observer")
    agent.wait_texts(["recent"])
    assert agent.get("/messages")["history_truncated"]


def test_a_corrupt_or_newer_database_is_reported_and_kept(start_vmux):
    vmux = start_vmux(separate=True)
    database = vmux.state_dir / "vmux-data/observer/observer.sqlite3"

    def reported(reason):
        before = database.read_bytes()
        vmux.start("observer")
        capability = lambda: vmux.ok("GET", "/api/config")["_info"]["capabilities"]["agent_context_v1"]  # noqa: E731
        wait_until(lambda: reason in capability()["degraded_reason"])
        response = vmux.get("/api/agents")
        assert (response.status_code, vmux.get("/api/state").status_code) == (503, 200)
        assert reason in response.text and str(database.parent) not in response.text
        vmux.kill("observer")
        assert database.read_bytes() == before

    wait_until(lambda: vmux.get("/api/agents").is_success)
    vmux.kill("observer")
    connection = sqlite3.connect(database)
    connection.execute("PRAGMA user_version = 999")
    connection.close()
    reported("newer")
    database.write_bytes(b"damaged" * 1000)
    reported("damaged")
