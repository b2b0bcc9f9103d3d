"""Messages, the agent screen, Review and creation, with the real CLIs."""

import re
from datetime import datetime, timedelta

from playwright.sync_api import expect

from browser.app import button, option
from browser.panes import quiet
from rig import wait_until
from rig.loads import LoggingAgent
from sessions.twins import twins

HOSTILE = "**Strong** <img src=x onerror=alert(1)> [tap](javascript:alert(1)) ![pixel](https://example.com/p.png)"


def test_a_working_agent_can_be_queued_for_stopped_and_read_back(lab, phone):
    claude = lab.claude()
    phone.open_pane(claude)
    main, composer = phone.main, phone.main.get_by_label("Message Claude Code")
    queued = main.get_by_role("region", name="Queued messages")

    def send(text, how="Send"):
        composer.fill(text)
        button(main, how).tap()
        expect(composer).to_have_value("")

    send(f"Start {lab.script({'text': 'Never sent.', 'hold': 'for ever'})}")
    expect(button(main, "Stop")).to_be_enabled()
    composer.fill("One more thing")
    for name in ("Send", "Stop"):
        expect(button(main, name)).to_be_enabled()
    for attribute, value in (("autocorrect", "on"), ("autocapitalize", "sentences"), ("spellcheck", "true")):
        expect(composer).to_have_attribute(attribute, value)
    for number in "123":
        send(f"Never mind {number}", "Queue for later")
    expect(queued).to_contain_text("3 queued, sent when the agent is idle")
    button(queued, "Remove from queue").nth(1).tap()
    expect(queued.get_by_role("listitem")).to_have_text(["Never mind 1", "Never mind 3"])
    button(queued, "Clear").tap()
    expect(queued).to_have_count(0)
    button(main, "Stop").tap()
    expect(button(main, "Stop")).to_have_count(0)

    send(f"Work {lab.script({'text': HOSTILE, 'hold': 'reply'})}")
    send("Then tidy up", "Queue for later")
    lab.release("reply")
    wait_until(lambda: any("Then tidy up" in prompt for prompt in lab.prompts()), "the queued message")
    assert not any("Never mind" in prompt for prompt in lab.prompts())

    main.get_by_role("link", name="Summary and chat").tap()
    button(main, "Chat").tap()
    expect(main.locator(".message.user", has_text="Then tidy up")).to_contain_text("Delivered")
    main.get_by_label("Search messages").fill("onerror")
    expect(main.locator(".message")).to_have_count(1)
    expect(main.locator(".message b")).to_have_text("Strong")
    expect(main.locator(".message")).to_contain_text("<img src=x onerror=alert(1)>")
    expect(main.locator(".message :is(img, a:not([href^='https:']))")).to_have_count(0)

    button(main, "Manage").tap()
    button(phone.dialog, "Delete history").tap()
    button(phone.dialog, "Delete").tap()
    expect(main.locator(".message")).to_have_count(0)


def test_a_message_that_the_agent_never_logs_is_not_called_delivered(tmux, vmux, phone):
    agent = LoggingAgent(tmux, "claude/idle-fresh-120x40", "idle")
    phone.open_pane(agent.pane)
    phone.main.get_by_role("link", name="Summary and chat").tap()
    expect(button(phone.main, "Chat")).to_be_visible()

    phone.main.get_by_label("Message Claude Code").fill("Are you there?")
    button(phone.main, "Send").tap()
    expect(phone.main.locator(".message")).to_contain_text(re.compile("Sent|May not have arrived"))
    phone.page.clock.set_system_time(datetime.now() + timedelta(minutes=1))

    expect(phone.main.locator(".message .problem")).to_contain_text(re.compile("not taken it|not have arrived"))


def test_an_ambiguous_session_takes_messages_once_it_is_linked_by_hand(lab, make_app, start_vmux):
    pane = twins(lab)[0]
    app = make_app(start_vmux()).sign_in()
    app.go("agents")
    app.main.get_by_role("link").first.tap()
    expect(app.main).to_contain_text("Link this session to its pane")

    app.main.get_by_role("button", name=f"Link to {pane.target}").tap()
    expect(app.main.get_by_label("Message Codex")).to_be_visible()
    button(app.main, "Manage").tap()
    app.dialog.get_by_role("button", name=f"Unlink from {pane.target}").tap()

    expect(app.main.get_by_label("Message Codex")).to_have_count(0)


def test_plan_review_sends_only_the_answers_whose_question_still_stands(lab, vmux, phone):
    first = lab.claude()
    first.submit("lab:ask")
    vmux.wait_pane(first, status="needs_input")
    second = lab.claude()
    second.submit("lab:ask-plain")
    main = phone.main
    phone.go("review")
    button(main, "Plan Review").tap()

    expect(main.locator(".answers")).to_have_count(2)
    option(main, "SQLite").tap()
    button(main, "No").tap()
    expect(button(main, "Send 2 answers")).to_be_enabled()
    assert not re.search("SQLite|database", phone.stored())
    second.keys("1")
    expect(main.locator(".answers")).to_have_count(1)
    phone.page.reload()
    button(main, "Send 2 answers").tap()

    expect(main.locator(".row .tag")).to_have_text(["Sent", "Not sent"])
    first.wait_for("→ SQLite")
    second.wait_for("→ Yes")


def test_quick_review_answers_a_question_and_acknowledges_only_on_request(lab, vmux, phone):
    claude = lab.claude()
    claude.submit("Pick a database lab:ask")
    main = phone.main
    phone.go("review")

    option(main, "MySQL").tap()
    claude.wait_for("→ MySQL")
    expect(main.locator(".markdown")).to_contain_text("Thanks, noted.")
    wait_until(lambda: vmux.ok("GET", "/api/agents")["agents"][0]["lifecycle"] == "idle", "the turn to end")
    assert vmux.ok("GET", "/api/review")["groups"][0]["reviewed_at"] is None
    phone.page.reload()
    button(main, "Mark as reviewed").tap()
    expect(main).to_contain_text("all caught up")

    button(main, "Schedule").tap()
    button(phone.dialog, "Every 30m").tap()
    expect(main.locator(".header")).to_contain_text("next digest")
    assert vmux.ok("GET", "/api/review")["settings"]["interval_minutes"] == 30


def test_an_agent_is_started_in_a_browsed_directory_with_its_first_prompt(home, lab, make_app, start_vmux):
    project = home.mkdir("code/shop/api")
    creation = {"enabled": True, "roots": [{"label": "Code", "path": home.path / "code"}]}
    vmux = start_vmux({"creation": creation | {"runtimes": {"claude": lab.command("claude")}}})
    app = make_app(vmux).sign_in()
    app.page.get_by_role("link", name="New").tap()

    app.main.get_by_role("button", name="Change").tap()
    for step in ("Code", "shop", "api", "Use this directory"):
        app.dialog.get_by_role("button", name=re.compile(f"^{step}")).tap()
    app.main.get_by_label("First prompt").fill("Add an orders table")
    button(app.main, "Start").tap()

    expect(app.page.get_by_role("region", name="Terminal")).to_contain_text("Add an orders table")
    assert [prompt.strip() for prompt in wait_until(lab.prompts, "the first prompt")] == ["Add an orders table"]
    assert [pane["cwd"] for pane in vmux.panes().values()] == [str(project)]


def test_a_window_and_a_pane_are_created_where_they_were_asked_for(home, tmux, make_app, start_vmux):
    vmux = start_vmux({"creation": {"enabled": True, "roots": [{"label": "Home", "path": home.path}]}})
    app = make_app(vmux, "desktop").sign_in()
    pane, terminal = quiet(vmux), app.page.get_by_role("region", name="Terminal")

    button(app.card(pane), "More").click()
    app.dialog.get_by_role("link", name="New pane beside this one").click()
    button(app.main, "Shell").click()
    app.main.get_by_label("Split").select_option("stacked")
    button(app.main, "Start").click()
    expect(terminal).to_be_visible()
    app.go("new")
    button(app.main, "Window").click()
    app.main.get_by_label("Name").fill("no spaces")
    expect(button(app.main, "Start")).to_be_disabled()
    app.main.get_by_label("Name").fill("logs")
    button(app.main, "Start").click()
    expect(terminal).to_be_visible()

    assert tmux("list-panes", "-t", pane.id, "-F", "#{pane_left}").split() == ["0", "0"]
    assert "logs" in tmux("list-windows", "-t", "work", "-F", "#{window_name}").split()
