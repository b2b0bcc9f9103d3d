"""Pushes that come from the observer: decisions, Review digests and quotas."""

import contextlib
import json
import sqlite3
import time

from push.scenes import asking, pushed_so_far, wait_recorded
from push.services import Browser
from rig import wait_until
from workspace.stand_in import StandIn, assistant, lines


def test_a_real_agents_question_makes_one_push_and_its_finish_another(start, service, lab):
    vmux = start(grace=3)
    browser = Browser(service).subscribe(vmux)
    agent = lab.claude()
    options = [{"label": name, "description": "A database"} for name in ("MySQL", "SQLite")]
    question = {"question": "Which one?", "header": "Database", "multiSelect": False, "options": options}
    ask = {"tool": "AskUserQuestion", "args": {"questions": [question]}, "hold": "ask"}
    agent.submit(lab.script(ask, {"text": "Noted."}))
    vmux.wait_pane(agent, lambda shown: shown["lifecycle"]["reason"] == "claude_reports_busy")
    lab.release("ask")
    push = browser.wait()
    [decision] = vmux.ok("GET", "/api/decisions")["decisions"]
    assert (push["event"], push["decisionId"], push["paneId"]) == ("decision", decision["id"], agent.id)
    assert decision["description"] in push["body"]
    agent.keys("1")
    assert browser.wait(2)["event"] == "done"
    assert pushed_so_far(vmux, browser) == [agent.id, agent.id]


def test_a_hundred_logged_messages_and_one_question_make_one_push(start, service):
    vmux = start(grace=3)
    browser = Browser(service).subscribe(vmux)
    agent, steps = StandIn(vmux), [f"Step {number}" for number in range(100)]
    agent.show("working-spinner-120x40")
    vmux.wait_pane(agent.pane, status="working")
    for step in steps:
        agent.write(lines(assistant(step)))
    agent.wait_texts(steps)
    agent.show("permission-bash-120x40")
    assert browser.wait()["event"] == "needs_input"
    assert pushed_so_far(vmux, browser) == [agent.pane.id]


def test_batching_holds_a_prompt_for_a_digest_that_outlasts_the_gateway(start, service):
    vmux = start(separate=True)
    wait_until(lambda: vmux.ok("PATCH", "/api/review/settings", {"interval_minutes": 5}))
    browser = Browser(service).subscribe(vmux)
    pane = asking(vmux)
    vmux.kill("gateway")
    vmux.kill("observer")
    # The shortest window is five minutes, so time passes in the database instead.
    with contextlib.closing(sqlite3.connect(vmux.state_dir / "vmux-data/observer/observer.sqlite3")) as db, db:
        overdue = json.dumps({"interval_minutes": 5, "next_due_at": time.time() - 60})
        db.execute("UPDATE settings SET value = ? WHERE name = 'review_timer'", [overdue])
    vmux.start("observer", "gateway")
    assert (browser.wait()["event"], browser.wait()["url"]) == ("digest", "/#/review")

    vmux.ok("PATCH", "/api/review/settings", {"interval_minutes": None})
    assert pushed_so_far(vmux, browser) == [None, pane.id]


def test_a_prompt_is_pushed_while_the_observer_is_down(start, service):
    vmux = start(separate=True)
    vmux.kill("observer")
    browser = Browser(service).subscribe(vmux)
    assert asking(vmux).id == browser.wait()["paneId"]


def test_a_quota_is_pushed_once_when_it_falls_to_the_threshold(start, service, home):
    def report(left):
        home.write(
            "quota.json",
            json.dumps([{"provider": "Claude", "metrics": [{"label": "Week", "remaining_percent": left}]}]),
        )

    def refresh(left):
        report(left)
        wait_until(
            lambda: vmux.ok("POST", "/api/usage/refresh")["quotas"][0]["metrics"][0]["remaining_percent"] == left
        )

    report(50)
    tool = home.write("quota", "#!/bin/sh\ncat ~/quota.json\n", 0o700)
    vmux = start(config={"usage": {"enabled": True, "command": str(tool)}})
    browser = Browser(service).subscribe(vmux)
    refresh(50)
    refresh(15)
    assert (browser.wait()["event"], browser.wait()["body"]) == ("quota", "Claude Week: 15% left")
    wait_recorded(vmux, browser.id)
    vmux.restart()
    refresh(10)
    assert pushed_so_far(vmux, browser) == [None]
