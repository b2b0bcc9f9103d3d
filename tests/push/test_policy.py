"""The policy through the real processes. Its exact times are tested on a given clock, beside its code."""

import datetime
import time

from push.scenes import ASK, ask, asking, device, pushed_so_far, wait_recorded
from push.services import Browser
from rig import draw, replay, stopped, wait_until


def test_a_hundred_messages_and_one_question_make_one_push_while_a_client_is_connected(vmux, browser, tmux):
    pane = tmux.pane()
    with vmux.socket():
        for number in range(100):
            pane.show(f"message {number}\n")
        ask(vmux, pane, "Go on?")
        browser.wait()
        assert pushed_so_far(vmux, browser) == [pane.id]


def test_a_prompt_answered_within_the_grace_period_makes_no_push(start, service):
    vmux = start(grace=5)
    browser = Browser(service).subscribe(vmux)
    asking(vmux).show("y\ndeploying\n")
    assert pushed_so_far(vmux, browser) == []


def test_a_second_prompt_inside_the_cooldown_is_pushed_when_it_ends(vmux, browser):
    pane = asking(vmux, "First?")
    first = browser.wait()
    ask(vmux, pane, "Second?")
    second = browser.wait(2)
    assert "Second?" in second["body"] and second["tag"] == first["tag"]


def test_restarts_repeat_no_push_and_drop_none(start, service, tmux):
    vmux = start(separate=True)
    browser = Browser(service).subscribe(vmux)
    told = asking(vmux)
    wait_recorded(vmux, browser.id)
    vmux.kill("gateway")
    missed = tmux.pane()
    missed.show(ASK.format("While it was down?"))
    vmux.start("gateway")
    browser.wait(2)
    vmux.restart("broker")
    assert pushed_so_far(vmux, browser) == [told.id, missed.id]
    assert "Deploy" not in (vmux.state_dir / "vmux-data/gateway/push.json").read_text() + vmux.log()


def test_a_push_in_flight_at_a_crash_is_resent_under_the_same_collapse_id(vmux, browser, service):
    service.open.clear()
    asking(vmux)
    first = service.wait()
    vmux.restart("gateway")
    assert service.wait(2).headers["topic"] == first.headers["topic"]


def test_snooze_quiet_hours_and_events_hold_one_device_and_not_the_others(vmux, browser, service, tmux):
    pane, now = tmux.pane(), datetime.datetime.now(datetime.timezone(datetime.timedelta(hours=9)))
    start, end = (f"{now + datetime.timedelta(hours=hours):%H:%M}" for hours in (-1, 1))
    later = int(time.time() + 3600) * 1000
    holds = [
        ({"snoozedUntil": later}, {"snoozedUntil": None}),
        ({"snoozedPanes": {pane.id: later}}, {"snoozedPanes": {pane.id: None}}),
        ({"quietHours": {"start": start, "end": end, "timeZone": "Asia/Tokyo"}}, {"quietHours": None}),
        ({"events": ["done"]}, {"events": ["needs_input"]}),
    ]
    held = [Browser(service).subscribe(vmux) for _ in holds]
    for other, (hold, _) in zip(held, holds, strict=True):
        vmux.ok("PATCH", other.route, hold)
    ask(vmux, pane, "Go on?")
    wait_recorded(vmux, browser.id)
    for other, (hold, release) in zip(held, holds, strict=True):
        assert other.pushes() == [] and device(vmux, other.id)["lastDelivery"] is None, hold
        vmux.ok("PATCH", other.route, release)
        assert other.wait()["paneId"] == pane.id


def test_agents_that_finish_while_the_person_types_make_one_push_when_they_leave(start, service, tmux):
    tmux.pane(session="desk")
    vmux = start(desk_idle=6)
    browser = Browser(service).subscribe(vmux)
    agents = [replay(tmux, "claude/working-spinner-120x40") for _ in range(20)]
    for agent in agents:
        vmux.wait_pane(agent, status="working")
    with tmux.attach("-t", "desk") as desk:
        # Keystrokes are learnt of from the next listing, which the default grace period outlasts and this one does not.
        desk.type("x")
        vmux.wait_pane(tmux.pane(session="later"))
        for agent in agents:
            desk.type("x")
            draw(agent, "claude/idle-after-reply-120x40")

        def typing_until_all_are_done():
            desk.type("x")
            panes = vmux.panes()
            return all(panes[agent.id]["lifecycle"]["state"] == "done" for agent in agents)

        wait_until(typing_until_all_are_done, "every agent to finish")
        assert browser.pushes() == []
        push = browser.wait()
    assert (push["event"], push["count"], push["title"]) == ("done", 20, "Agents: 20 finished")
    assert pushed_so_far(vmux, browser) == [None]


def test_an_error_is_pushed_only_to_a_device_that_asks_for_it(vmux, browser, service, tmux):
    curious = Browser(service).subscribe(vmux, events=["error"])
    pane = tmux.pane()
    pane.show("fatal: no such remote\n")
    assert (curious.wait()["event"], curious.wait()["paneId"]) == ("error", pane.id)
    assert pushed_so_far(vmux, browser) == []


def test_a_finish_is_pushed_once_whichever_process_restarts(start, service, tmux):
    vmux = start(separate=True)
    browser = Browser(service).subscribe(vmux)
    agent = replay(tmux, "claude/working-spinner-120x40")
    vmux.wait_pane(agent, status="working")
    vmux.kill("gateway")
    draw(agent, "claude/idle-after-reply-120x40")
    vmux.start("gateway")
    assert browser.wait()["event"] == "done"
    wait_recorded(vmux, browser.id)
    vmux.restart()
    vmux.wait_pane(agent, lambda pane: pane["lifecycle"]["state"] == "done")
    # A second push for another pane comes only when a cooldown as long as this one's has ended.
    other = asking(vmux, "First?")
    browser.wait(2)
    ask(vmux, other, "Second?")
    browser.wait(3)
    assert browser.panes() == [agent.id, other.id, other.id]


def test_a_turn_that_ends_right_after_its_question_is_pushed_as_done(vmux, browser, tmux):
    """No capture sees the agent at work between the answer and the end."""
    agent = replay(tmux, "claude/working-spinner-120x40")
    vmux.wait_pane(agent, status="working")
    draw(agent, "claude/ask-described-120x40")
    assert browser.wait()["event"] == "needs_input"
    with stopped(vmux.process("broker")):
        draw(agent, "claude/idle-ask-answered-120x40")
    assert browser.wait(2)["event"] == "done"
