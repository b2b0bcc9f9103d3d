"""The client commands on plain panes and replayed screens."""

import json
import os
import subprocess

import pytest

from clients.commands import Background, run, run_json
from rig import REPOSITORY, VMUX, replay, wait_until

PERMISSION = "claude/permission-bash-120x40"


def ask(vmux, pane, question="Deploy?"):
    pane.show(f"\x1b[H\x1b[2J{question} (y/n) ")
    return vmux.wait_pane(pane, status="needs_input")


def connections(vmux):
    return vmux.ok("GET", "/api/sessions")["sessions"]


def test_ls_and_show_give_a_panes_state_prompt_and_text(vmux, tmux):
    quiet, asking = tmux.pane(), replay(tmux, PERMISSION)
    quiet.show("one\ntwo\nthree\n")
    vmux.wait_pane(quiet, lambda pane: "three" in pane["preview"], status="idle")
    state = vmux.wait_pane(asking, status="needs_input")

    heading, *rows = run(vmux, "ls").splitlines()
    assert heading.split()[:2] == ["ID", "STATUS"]
    assert sorted(row.split()[0] for row in rows) == sorted([quiet.id, asking.id])
    assert [pane["id"] for pane in run_json(vmux, "ls", "--status", "needs_input,error")] == [asking.id]

    shown = run(vmux, "show", asking.id)
    assert state["prompt_fingerprint"] in shown and "1) Yes" in shown and state["prompt_detail"] in shown
    for name in (quiet.id, quiet.target, vmux.panes()[quiet.id]["name"]):
        assert run_json(vmux, "show", name, "-n", "2")["lines"] == ["two", "three"]
    run(vmux, "show", "%999", code=3)


def test_a_name_is_harmless_to_the_terminal_and_refused_if_two_panes_have_it(start_vmux, tmux, home):
    panes = [tmux.recorder(cwd=home.mkdir("a\x1b[31m\nb")), tmux.recorder()]
    vmux = start_vmux({"panes": [{"target": pane.target, "name": "twin"} for pane in panes]})
    for pane in panes:
        vmux.wait_pane(pane, name="twin")
    listed = run(vmux, "ls")
    assert "\x1b" not in listed and len(listed.splitlines()) == 3
    run(vmux, "send", "twin", "hello", code=2)
    assert [pane.received() for pane in panes] == [b"", b""]


def test_send_types_text_keys_and_standard_input(vmux, tmux):
    pane = tmux.recorder()
    vmux.wait_pane(pane)
    run(vmux, "send", pane.id, "a;", "#(id)", "日本語")
    run(vmux, "send", pane.id, "--no-enter", "--", "--force")
    run(vmux, "send", pane.id, "--key", "Tab", "--key", "C-c")
    run(vmux, "send", pane.id, "-", input="piped\n")
    run(vmux, "send", pane.id, "--key", "F13", code=2)
    run(vmux, "send", pane.id, "--queue", "later", code=4)
    run(vmux, "send", pane.id, "-", input="x" * 2**20 + "x", code=2)
    assert pane.received().decode() == "a; #(id) 日本語\r--force\t\x03piped\r"


@pytest.mark.parametrize(("choice", "key"), [("1", b"1"), ("yes", b"1"), ("once", b"1"), ("always", b"2")])
def test_answer_takes_a_key_a_label_or_an_effect(vmux, tmux, choice, key):
    pane = replay(tmux, PERMISSION, record=True)
    fingerprint = vmux.wait_pane(pane, status="needs_input")["prompt_fingerprint"]
    run(vmux, "answer", pane.id, choice, "--fingerprint", fingerprint)
    assert pane.received() == key


def test_a_refused_answer_or_text_types_nothing(vmux, tmux):
    pane, quiet = replay(tmux, PERMISSION, record=True), tmux.recorder()
    vmux.wait_pane(pane, status="needs_input")
    vmux.wait_pane(quiet)
    run(vmux, "answer", pane.id, "9", code=2)
    run(vmux, "answer", pane.id, "1", "--text", "why", code=2)
    run(vmux, "answer", pane.id, "1", "--fingerprint", "stale", code=4)
    run(vmux, "answer", quiet.id, "1", code=4)
    run(vmux, "send", pane.id, "--raw", "1", code=4)
    assert pane.received() == quiet.received() == b""


def test_the_exit_code_of_wait_says_how_it_ended(vmux, tmux):
    idle, asking, failed, leaving = (tmux.pane() for _ in range(4))
    failed.show("fatal: no such remote\n")
    fingerprint = ask(vmux, asking)["prompt_fingerprint"]
    vmux.wait_pane(failed, status="error")
    vmux.wait_pane(leaving)
    assert run(vmux, "wait", idle.id) == "idle\n"
    assert run_json(vmux, "wait", asking.id, code=10)["pane"]["prompt_fingerprint"] == fingerprint
    assert run(vmux, "wait", failed.id, code=11) == "failed\n"
    run(vmux, "wait", idle.id, "--until", "error", "--timeout", "0.2", code=124)
    run(vmux, "wait", idle.id, "--timeout", "-1", code=2)
    run(vmux, "send", idle.id, "go", "--timeout", "1", code=2)
    wait_until(lambda: not connections(vmux), "the earlier waits to go")
    with Background.command(vmux, "wait", leaving.id, "--until", "needs_input") as waiting:
        wait_until(lambda: connections(vmux), "the wait to connect")
        leaving.kill()
        assert waiting.finish() == (12, ["gone"])


def test_wait_and_events_outlast_the_gateway_and_the_broker(vmux, tmux):
    pane = tmux.pane()
    vmux.wait_pane(pane)
    with (
        Background.command(vmux, "wait", pane.id, "--until", "needs_input") as waiting,
        Background.command(vmux, "events", "--panes", "--json") as events,
    ):
        wait_until(lambda: len(connections(vmux)) == 2, "both to connect")
        vmux.restart("gateway")
        vmux.restart("broker")
        ask(vmux, pane)
        code, lines = waiting.finish()
        assert (code, lines[0]) == (0, "blocked")
        assert json.loads(events.until(lambda line: "Deploy?" in line)[0])["type"] == "pane.snapshot"


def test_status_counts_and_the_documented_binding_jumps_to_the_longest_wait(vmux, tmux, home):
    later, earlier = tmux.pane(), tmux.pane(session="other")
    vmux.wait_pane(earlier)
    assert run(vmux, "status") == "idle\n"
    assert run(vmux, "next", code=3) == ""
    ask(vmux, earlier)
    ask(vmux, later)
    assert run(vmux, "status") == "2 waiting\n"
    assert run_json(vmux, "status") == {"needs_input": 2, "error": 0, "done": 0, "working": 0, "idle": 0}
    assert run(vmux, "next") == f"{earlier.id}\n"

    (home.bin / "vmux").symlink_to(VMUX)
    manual = (REPOSITORY / "docs/cli.md").read_text()
    tmux("source-file", str(home.write("tmux.conf", manual.split("```tmux\n")[1].split("```")[0])))
    with tmux.attach("-t", "work") as desk:
        desk.type("\x02a")
        wait_until(lambda: tmux("list-clients", "-F", "#{pane_id}").strip() == earlier.id, "the jump")
        wait_until(lambda: b"2 waiting" in desk.output, "the status bar")

    vmux.stop()
    assert run(vmux, "status", code=6) == "vmux down\n"
    run(vmux, "ls", code=6)


def test_url_takes_only_the_token_that_it_is_given(vmux, tmux, home):
    inside, outside = tmux.recorder(cwd=home.mkdir("shop")), tmux.pane()
    vmux.wait_pane(outside)
    made = vmux.ok("POST", "/v2/tokens", {"name": "ci", "scopes": ["read"], "directoryPrefixes": [f"{home.path}/shop"]})
    run(vmux, "ls", "--url", vmux.url, code=5)
    env = vmux.env | {"VMUX_URL": vmux.url, "VMUX_TOKEN": made["token"]}
    assert [pane["id"] for pane in run_json(vmux, "ls", env=env)] == [inside.id]
    run(vmux, "show", outside.id, env=env, code=3)
    run(vmux, "send", inside.id, "hello", env=env, code=5)
    run(vmux, "ls", "--url", "desk:8787", code=2)
    assert inside.received() == b""


def test_a_generated_token_and_a_port_from_a_flag_are_found(make_vmux):
    vmux = make_vmux({"server": {"token": None}})
    vmux.flags = ["--port", str(vmux.port)]
    vmux.configure({"server": {"port": 1}})
    assert run_json(vmux.start(), "ls") == []


def test_a_reader_that_has_left_is_no_error(vmux):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([VMUX, "ls"], env=vmux.env, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_over_https_our_own_gateway_is_trusted_and_one_named_by_url_is_verified(make_vmux, home):
    cert, key = home.root / "cert.pem", home.root / "key.pem"
    openssl = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=desk.example.com"
    subprocess.run([*openssl.split(), "-keyout", key, "-out", cert], check=True, capture_output=True)
    vmux = make_vmux({"server": {"tls_cert": cert, "tls_key": key}}).start(wait=False)
    assert wait_until(lambda: run(vmux, "status")) == "idle\n"
    refused = vmux.cli("ls", "--url", f"https://127.0.0.1:{vmux.port}", "--token", vmux.token)
    assert refused.returncode == 6 and "certificate" in refused.stderr
