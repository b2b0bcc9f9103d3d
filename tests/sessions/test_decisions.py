"""Questions, plans and permissions, answered on the real CLIs' screens."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from rig import stopped, wait_until
from sessions.workspace import idle, interaction, pending, prompt, reply, session_on, wait, wait_resolved


def answer(vmux, decision, label):
    response = reply(vmux, decision, label)
    assert response.status_code == 202, response.json()["detail"]["message"]
    assert response.json()["decision"]["status"] in ("submitting", "resolved")


def answer_all(vmux, *answers):
    vmux.ok("POST", f"/v2/interactions/questions/{interaction(vmux, 'questions')['id']}/reply", {"answers": answers})


def logged(home, text):
    wait_until(lambda: any(text in log.read_text() for log in home.path.glob(".c*/**/*.jsonl")), f"{text!r} in a log")


def test_claude_s_questions_of_every_shape_are_answered(lab, vmux, home):
    pane = lab.claude(cols=60, rows=24)
    session = session_on(vmux, pane, idle)

    prompt(vmux, session, "lab:ask-several", delivery="queue")
    for about, label in [("database", "MySQL"), ("checks", "Lint"), ("Deploy", "No")]:
        answer(vmux, decision := pending(vmux, session, about), label)
    wait_resolved(vmux, decision)
    logged(home, 'commit?":"Lint","Deploy to staging now?":"No"')

    prompt(vmux, session, "lab:ask-several again", delivery="queue")
    assert [each["multiple"] for each in interaction(vmux, "questions")["questions"]] == [False, True, False]
    answer_all(vmux, ["Mongo; 日本語"], ["Format", "Tests", "Audit"], ["Yes"])
    logged(home, 'use?":"Mongo; 日本語","Which checks should run before each commit?":"Format, Tests, Audit"')

    options = [
        {"label": f"候補 {n}: " + "a long label " * 6, "description": "Why it might suit. " * 9} for n in range(4)
    ]
    tall = {"question": "どれにしますか？", "header": "選択", "options": options, "multiSelect": False}
    prompt(vmux, session, lab.script({"tool": "AskUserQuestion", "args": {"questions": [tall]}}), delivery="queue")
    answer(vmux, pending(vmux, session, "どれ"), "候補 2")
    logged(home, '"どれにしますか？":"候補 2')

    several = {"questions": [tall | {"multiSelect": True}]}
    prompt(vmux, session, lab.script({"tool": "AskUserQuestion", "args": several}), delivery="queue")
    answer_all(vmux, [options[0]["label"], options[3]["label"]])
    logged(home, ", 候補 3")

    prompt(vmux, session, "lab:ask-plain", delivery="queue")
    pending(vmux, session, "Deploy")
    vmux.ok("POST", f"/v2/interactions/questions/{interaction(vmux, 'questions')['id']}/reject")
    logged(home, "user-rejected")

    prompt(vmux, session, "lab:plan", delivery="queue")
    plan = pending(vmux, session)
    assert plan["kind"] == "plan_approval"
    shown = [row["label"] for row in vmux.panes()[pane.id]["menu"]]
    assert [option["label"] for option in plan["options"]] == [*shown[:2], "No, keep planning"]
    answer(vmux, plan, "Yes, manually")
    wait_resolved(vmux, plan)


def test_a_reply_types_once_and_only_into_the_question_it_names(lab, vmux, tmux):
    pane = lab.claude()
    pane.submit("lab:ask")
    session = session_on(vmux, pane)
    decision = pending(vmux, session)
    review = vmux.ok("GET", "/api/review")
    assert (review["counts"]["total_cards"], review["terminal_items"]) == (1, [])
    for stale in [{"expected_revision": 99}, {"expected_binding_revision": 99}, {"prompt_fingerprint": "other"}]:
        refused = reply(vmux, decision, "SQLite", **stale)
        assert refused.status_code == 409 and refused.json()["detail"]["current"]["id"] in (
            decision["id"],
            session["id"],
        )
    assert reply(vmux, decision, "SQLite", option_id="none").status_code == 400
    assert reply(vmux, decision, "SQLite", custom_text="why?").status_code == 409

    pane.keys("Down")
    tmux("resize-window", "-t", pane.id, "-x", "50", "-y", "30")
    with ThreadPoolExecutor() as pool:
        replies = list(pool.map(lambda key: reply(vmux, decision, "MySQL", idempotency_key=key), "ab"))
    assert sorted(each.status_code for each in replies) == [202, 409], [each.text for each in replies]
    pane.wait_for("→ MySQL")

    session_on(vmux, pane, idle)
    pane.submit("lab:ask again")
    again = wait_until(lambda: (found := pending(vmux, session))["id"] != decision["id"] and found)
    vmux.kill("observer")
    pending(vmux, session)
    winner = "ab"[replies[1].status_code == 202]
    assert reply(vmux, decision, "MySQL", idempotency_key=winner).status_code == 202
    assert reply(vmux, again, "MySQL", idempotency_key=winner).status_code == 409
    assert reply(vmux, decision, "MySQL").status_code == 409
    # A dialog ignores keys for a moment after it is drawn, and those that choose for longest.
    wait_until(lambda: (pane.keys("Down"), pane.wait_for("❯ 2.", 3)), "the highlight to move")
    wait_until(lambda: (pane.keys("Enter"), pane.wait_for("→ SQLite", 1)), "the answer to be taken")
    wait_resolved(vmux, again)

    session_on(vmux, pane, idle)
    pane.submit("lab:ask-plain")
    orphan = pending(vmux, session, "Deploy")
    tmux("respawn-pane", "-k", "-t", pane.id, "cat")
    assert reply(vmux, orphan, "Yes").status_code == 409
    pane.keys("marker")
    pane.wait_for("marker")
    assert pane.screen().strip() == "marker"


def test_a_reply_that_the_observer_dies_in_is_not_typed_again(lab, vmux, tmux):
    pane = lab.claude()
    pane.submit("lab:ask")
    session = session_on(vmux, pane)
    decision = pending(vmux, session)

    with ThreadPoolExecutor() as pool, stopped(tmux.server):
        lost = pool.submit(reply, vmux, decision, "MySQL", idempotency_key="first")
        wait_until(lambda: vmux.ok("GET", f"/api/decisions/{decision['id']}")["status"] != "pending", "the reply")
        vmux.kill("observer")
    assert lost.result().status_code in (409, 503)

    wait_until(lambda: reply(vmux, decision, "MySQL", idempotency_key="first").status_code == 202, "the retry")
    assert reply(vmux, decision, "SQLite").status_code == 409
    pane.wait_for("→ MySQL")
    wait_resolved(vmux, decision)
    assert vmux.wait_pane(pane, status="idle")["draft"] is None


def test_codex_s_blocking_and_async_questions_and_its_plan_are_answered(lab, vmux, home):
    pane = lab.codex()
    session = session_on(vmux, pane, idle)
    questions = [{"title": "Which database?", "options": ["PostgreSQL", "SQLite"]}, {"title": "Which table name?"}]
    steps = [{"tool": "request_user_input_async", "args": {"questions": questions}}, {"text": "Done", "hold": "async"}]
    prompt(vmux, session, lab.script(*steps))
    answer(vmux, first := pending(vmux, session, "database"), "SQLite")
    answer_all(vmux, ["orders"])
    lab.release("async")
    pane.wait_for("Re: Which table name?")
    wait_resolved(vmux, first)
    assert wait(vmux, session) == "idle"

    pane.keys("BTab")
    pane.wait_for("Plan mode")
    prompt(vmux, session, "lab:ask-many", delivery="queue")
    answer(vmux, pending(vmux, session, "database"), "MySQL")
    answer(vmux, pending(vmux, session, "released"), "All at once")
    pane.wait_for("answer: All at once")

    prompt(vmux, session, "lab:ask", delivery="queue")
    answer_all(vmux, ["Use Mongo"])
    logged(home, json.dumps(json.dumps(["None of the above", "user_note: Use Mongo"], separators=",:"))[1:-1])

    prompt(vmux, session, "lab:plan", delivery="queue")
    plan = pending(vmux, session)
    answer(vmux, plan, "No, stay")
    wait_resolved(vmux, plan)


@pytest.mark.parametrize("cli", ["claude", "codex"])
def test_a_permission_is_refused_then_allowed(lab, vmux, cli):
    pane = lab.agent(cli)
    session = session_on(vmux, pane, idle)
    done = {"claude": "Done.", "codex": "The command finished."}[cli]
    for choice in ["reject", "once"]:
        assert done not in pane.screen()
        prompt(vmux, session, "lab:bash", delivery="queue")
        assert wait(vmux, session) == "blocked"
        permission = interaction(vmux, "permissions")
        assert permission["sessionID"] == session["id"] and permission["detail"]
        path = f"/v2/interactions/permissions/{permission['id']}/reply"
        vmux.ok("POST", path, {"reply": choice})
        assert vmux.post(path, {"reply": "once"}).status_code in (404, 409)
        assert wait(vmux, session) == "idle"
    pane.wait_for(done)


def test_always_allows_the_command_from_now_on(lab, vmux):
    pane = lab.claude()
    session = session_on(vmux, pane, idle)
    for name, first_outcome in [("first", "blocked"), ("second", "idle")]:
        script = lab.script({"tool": "Bash", "args": {"command": f"git init -q {name}"}}, {"text": "Done."})
        prompt(vmux, session, script, delivery="queue")
        assert wait(vmux, session) == first_outcome
        if first_outcome == "blocked":
            path = f"/v2/interactions/permissions/{interaction(vmux, 'permissions')['id']}/reply"
            vmux.ok("POST", path, {"reply": "always"})
            assert wait(vmux, session) == "idle"
        assert (pane.cwd / name).exists()
