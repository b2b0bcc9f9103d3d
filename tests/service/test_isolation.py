"""The sandbox and the broker's authority, under plain `vmux`. shared/tests/sandbox.rs probes the sandbox itself."""

import base64
import hashlib
import json
import re
import secrets
import subprocess
from pathlib import Path

import psutil
import pytest

from rig import DEADLINE_S, ROLES, VMUX, wait_until
from rig.loads import LoggingAgent

UNAVAILABLE, UNAUTHENTICATED, UNIMPLEMENTED = 14, 16, 12


def grpc(vmux, socket, method, *strings, credential=None, agent="test"):
    """Calls a method whose message is these strings, numbered from 1. Returns the status and all headers."""
    message = b"".join(bytes([number << 3 | 2, len(text)]) + text.encode() for number, text in enumerate(strings, 1))
    headers = ["content-type: application/grpc", "te: trailers", f"user-agent: {agent}"]
    if credential is not None:
        headers.append(f"credential-bin: {base64.b64encode(credential).decode()}")
    path = next(vmux.home.runtime.glob(f"vmux/*/{socket}.sock"))
    argv = ["curl", "-s", "--http2-prior-knowledge", "--unix-socket", path, "-D-", "-o/dev/null", "--data-binary", "@-"]
    argv += [*(f"-H{header}" for header in headers), f"http://vmux/vmux.{method}"]
    frame = b"\0" + len(message).to_bytes(4) + message

    def call():
        # curl can drop a refusal that comes before it has sent the body.
        shown = subprocess.run(argv, input=frame, env=vmux.env, capture_output=True, timeout=DEADLINE_S).stdout.decode()
        return int(re.findall(r"grpc-status: (\d+)", shown)[0]), shown

    return wait_until(call, "a gRPC status")


def test_a_changing_call_with_no_valid_credential_types_nothing(vmux, tmux):
    pane = tmux.recorder()
    vmux.wait_pane(pane)
    # The digest is all that a gateway holds.
    for credential in (None, b"wrong", hashlib.sha256(vmux.token.encode()).digest()):
        for method, text in [("SendKey", "Enter"), ("SendText", "x"), ("Select", "y"), ("Broadcast", "x")]:
            assert grpc(vmux, "broker", f"Panes/{method}", pane.id, text, credential=credential)[0] == UNAUTHENTICATED
    assert grpc(vmux, "agents", "Panes/SendText", pane.id, "x", credential=vmux.token.encode())[0] == UNIMPLEMENTED
    assert pane.received() == b""
    assert grpc(vmux, "broker", "Panes/SendText", pane.id, "x", credential=vmux.token.encode())[0] == 0
    assert pane.received() == b"x"


def test_a_process_of_another_version_is_told_so(vmux):
    status, shown = grpc(vmux, "broker", "Health/Check", agent="vmux/0.0.1 tonic/0.14")
    assert status == UNAVAILABLE and "0.0.1" in shown and vmux.cli("--version").stdout.split()[1] in shown


def test_plain_vmux_confines_two_processes_and_only_the_gateway_has_an_ip_socket(vmux):
    for role in ("gateway", "observer"):
        status = Path(f"/proc/{vmux.process(role).pid}/status")
        wait_until(lambda: re.search(r"NoNewPrivs:\s1\nSeccomp:\s2", status.read_text()))  # noqa: B023
    assert "Landlock" in json.dumps(vmux.ok("GET", "/v2/runtime"))
    assert [process for process in vmux.processes() if process.net_connections("inet")] == [vmux.process("gateway")]


def test_losing_a_keeper_or_its_process_replaces_both(vmux):
    [keeper] = vmux.process("gateway").children()
    vmux.restart("gateway")
    wait_until(lambda: not keeper.is_running() or keeper.status() == psutil.STATUS_ZOMBIE, "the keeper to end")

    gateway = vmux.process("gateway")
    gateway.children()[0].kill()
    vmux.restart("broker")
    assert vmux.process("gateway") != gateway


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        ("landlock_create_ruleset", "ENOSYS", "Linux 5.13"),
        ("landlock_create_ruleset", "EOPNOTSUPP", "lsm="),
        ("seccomp", "EINVAL", "seccomp"),
    ],
)
def test_a_kernel_without_the_sandbox_stops_the_start_and_names_the_way_out(make_vmux, call, error, cause):
    vmux = make_vmux()
    argv = ["strace", "-o/dev/null", f"-einject={call}:error={error}", VMUX, "gateway"]
    done = subprocess.run(argv, env=vmux.env, capture_output=True, text=True, timeout=DEADLINE_S)
    assert done.returncode != 0 and cause in done.stderr and "server.sandbox: false" in done.stderr


def test_the_sandbox_can_be_turned_off_and_says_so(start_vmux):
    vmux = start_vmux({"server": {"sandbox": False}})
    assert "without its sandbox" in vmux.log() and vmux.process("gateway").children() == []


def memory_of(process):
    with open(f"/proc/{process.pid}/mem", "rb", buffering=0) as memory:
        for start, end in re.findall(r"(?m)^(\w+)-(\w+) rw", Path(f"/proc/{process.pid}/maps").read_text()):
            memory.seek(int(start, 16))
            yield memory.read(int(end, 16) - int(start, 16))


@pytest.mark.parametrize("source", ["config", "file", "environment", "flag"])
def test_the_token_reaches_only_the_broker(make_vmux, home, source):
    token = secrets.token_hex(32)
    server = {
        "token": token if source == "config" else None,
        "token_file": home.write("token", f"{token}\n") if source == "file" else None,
    }
    flags = ["--token", token] if source == "flag" else []
    vmux = make_vmux({"server": server}, *flags, env={"VMUX_TOKEN": token} if source == "environment" else {})
    vmux.start(wait=False)
    wait_until(lambda: vmux.with_token("wrong").get("/api/state").status_code == 401, "vmux to answer")

    assert not any(token in " ".join(child.cmdline()) for child in vmux.processes()[1:])
    # A freed buffer loses its first bytes to the allocator, so the search is for the token's end.
    holders = [role for role in ROLES if any(token[-24:].encode() in part for part in memory_of(vmux.process(role)))]
    assert holders in ([], ["broker"])
    assert vmux.with_token(token).get("/api/state").status_code == 200


def test_an_empty_token_file_is_an_error_and_not_open_mode(make_vmux, home):
    done = make_vmux({"server": {"token": None, "token_file": home.write("token", "\n")}}).cli()
    assert done.returncode != 0 and "is empty" in done.stderr


def test_a_log_directory_that_appears_later_is_read_with_no_restart(vmux, tmux, home):
    observer = vmux.process("observer")
    wait_until(lambda: vmux.ok("GET", "/api/agents"), "the observer")
    assert not (home.path / ".claude").exists()
    agent = LoggingAgent(tmux)
    for text in ("First words.", "Later words."):
        agent.say(text)
        session = wait_until(lambda: vmux.ok("GET", "/api/agents")["agents"][0])
        wait_until(lambda: text in vmux.get(f"/api/agents/{session['id']}/messages").text, text)  # noqa: B023
    assert vmux.process("observer") == observer
