"""Chat messages, the prompt queue and the events of a turn, with the real CLIs.

VMUX_TEST_PROMPTS sets how many prompts are queued between kills.
"""

import base64
import os
import random
from concurrent import futures

import psutil
import pytest

from rig import ROLES, stopped, wait_until
from sessions.workspace import (
    chat,
    events,
    idle,
    messages,
    prompt,
    queue,
    session_on,
    until,
    wait,
    wait_observed,
)

PROMPTS = int(os.environ.get("VMUX_TEST_PROMPTS", "12"))
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="


def held_because(vmux, session, reason):
    wait_until(lambda: queue(vmux, session)["reason"] == reason, f"the queue to wait for {reason}")


def send_once_idle(vmux, session, text):
    """The lab's model is so quick that Codex can draw a turn's spinner after the turn has ended."""

    def send():
        sent = chat(vmux, session, text, client_message_id=text[:20])
        assert sent.status_code == 202, sent.text
        return sent

    return wait_until(send, "the message to be taken")


@pytest.mark.parametrize("cli", ["claude", "codex"])
def test_chat_is_always_one_message(lab, vmux, cli):
    pane = lab.agent(cli)
    texts = ["!touch ran", "a; #(id) $HOME 日本語 🎉 @READ", "ends in \\", "\n".join(f"line {n}" for n in range(800))]
    for text in texts:
        session = session_on(vmux, pane, idle)
        sent = send_once_idle(vmux, session, text)
        wait_observed(vmux, session, sent.json()["message"])
        assert wait(vmux, session) == "idle"
    repeated = chat(vmux, session, texts[0], client_message_id=texts[0], expected_binding_revision=99)
    assert repeated.status_code == 202 and repeated.json()["message"]["status"] == "observed"
    assert len(lab.prompts()) == len(texts) and all(map(str.__contains__, lab.prompts(), texts))
    assert not (pane.cwd / "ran").exists()
    if cli == "claude":
        assert [chat(vmux, session, text).status_code for text in ("/model", "exit")] == [400, 400]

    pane.paste("half a thought")
    vmux.wait_pane(pane, draft="half a thought")
    assert chat(vmux, session, "interrupting").status_code == 409
    prompt(vmux, session, "after the draft")
    held_because(vmux, session, "draft")
    pane.keys("C-u")
    wait_until(lambda: lab.prompts()[-1].strip() == "after the draft", "the held prompt")


@pytest.mark.parametrize("cli", ["claude", "codex"])
def test_a_created_session_is_prompted_queued_aborted_and_deleted(lab, start_vmux, home, cli):
    directory = home.mkdir("shop-api")
    creation = {"enabled": True, "roots": [{"label": "Home", "path": home.path}], "runtimes": {cli: lab.command(cli)}}
    vmux = start_vmux({"creation": creation})
    session = vmux.ok("POST", "/v2/sessions", {"agent": cli, "title": "Scripted"}, params={"directory": str(directory)})
    path = f"/v2/sessions/{session['id']}"
    assert (session["title"], session["directory"]) == ("Scripted", str(directory))

    with events(vmux, sessionId=session["id"], tail="true") as stream:
        for _ in range(2):
            prompt(vmux, session, "Hello there", messageId="one")
        until(stream, lambda event: event["data"].get("status") == {"type": "busy"})
        turn = until(stream, lambda event: event["data"].get("status") == {"type": "idle"})
    parts = [event["data"]["part"] for event in turn if event["type"] == "message.part.updated"]
    [delta] = [event for event in turn if event["type"] == "message.part.delta"]
    assert delta["cursor"] is None and delta["data"]["delta"] in [part.get("text") for part in parts]
    assert any(part["type"] == "step-finish" and part["tokens"]["output"] for part in parts)
    assert vmux.post(f"{path}/prompt", {"prompt": "Other words", "messageId": "one"}).status_code == 409
    assert vmux.post(f"{path}/prompt", {"prompt": "x", "model": {"modelID": "other"}}).status_code == 400
    listed = vmux.ok("GET", f"{path}/messages?order=asc")["items"]
    assert [item["info"]["role"] for item in listed] == ["user", "assistant"]

    image = vmux.ok("POST", "/api/images", content=base64.b64decode(PIXEL), headers={"Content-Type": "image/png"})
    parts = [{"type": "text", "text": "What is this?"}, {"type": "image", "id": image["id"]}]
    vmux.ok("POST", f"{path}/prompt", {"parts": parts})
    assert wait(vmux, session) == "idle"
    assert "[Image #1]" in lab.prompts()[-1] and messages(vmux, session, "user")[-1]["client_message_id"]

    prompt(vmux, session, lab.script({"text": "Never sent", "hold": "forever"}))
    for text in ("dropped", "kept"):
        prompt(vmux, session, text, delivery="queue")
    held_because(vmux, session, "busy")
    assert [item["text"] for item in vmux.ok("POST", f"{path}/queue/pop")["queue"]["items"]] == ["kept"]
    vmux.ok("POST", f"{path}/abort")
    assert wait(vmux, session) == "idle"
    assert lab.prompts()[-1].strip() == "kept"

    vmux.ok("DELETE", path)
    wait_until(lambda: wait(vmux, session) == "offline", "the pane to close")


def test_an_abort_stops_a_turn_that_the_screen_does_not_show_yet(lab, vmux):
    pane = lab.codex("--no-daemon")
    session = session_on(vmux, pane, idle)
    with futures.ThreadPoolExecutor() as pool, stopped(psutil.Process(pane.pid).children()[0]):
        prompt(vmux, session, lab.script({"text": "Never sent", "hold": "forever"}))
        wait_until(lambda: messages(vmux, session, "user")[0]["status"] == "sent", "the prompt to be typed")
        abort = pool.submit(vmux.post, f"/v2/sessions/{session['id']}/abort")
        early, _ = futures.wait([abort], timeout=0.3)
    assert not early and abort.result().is_success
    assert wait(vmux, session) == "idle"
    pane.wait_for("interrupted")


def test_queued_prompts_arrive_once_and_in_order_whatever_is_killed(lab, vmux):
    pane = lab.claude()
    session = session_on(vmux, pane, idle)
    chance = random.Random(6)
    texts = [f"prompt number {n}" for n in range(PROMPTS)]
    for text in texts:
        body = {"prompt": text, "messageId": text, "delivery": "queue"}
        wait_until(lambda body=body: vmux.post(f"/v2/sessions/{session['id']}/prompt", body).status_code == 204)
    while waiting := wait_until(lambda: [sum(item["state"] == "queued" for item in queue(vmux, session)["items"])])[0]:
        wait_until(lambda: sum(item["state"] == "queued" for item in queue(vmux, session)["items"]) < waiting)
        vmux.kill(chance.choice(ROLES))
    wait_until(lambda: wait(vmux, session) == "idle", "the last turn")

    arrived = [text.strip() for text in lab.prompts()]
    unknown = {message["content"] for message in messages(vmux, session, "user") if message["status"] == "unknown"}
    print(f"{len(arrived)} of {PROMPTS} arrived; {len(unknown)} unknown")
    assert arrived == [text for text in texts if text not in unknown]


@pytest.mark.parametrize("cli", ["claude", "codex"])
def test_steering_joins_a_running_turn_ahead_of_the_queue(lab, vmux, cli):
    pane = lab.agent(cli)
    session = session_on(vmux, pane, idle)
    prompt(vmux, session, first := lab.script({"text": "At last", "hold": "turn"}))
    prompt(vmux, session, "afterwards", delivery="queue")
    held_because(vmux, session, "busy")
    prompt(vmux, session, "meanwhile")
    pane.wait_for("meanwhile")
    lab.release("turn")
    assert wait(vmux, session) == "idle"
    sent = [(message["content"], message["status"]) for message in messages(vmux, session, "user")]
    assert sent == [(first, "observed"), ("meanwhile", "observed"), ("afterwards", "observed")]
