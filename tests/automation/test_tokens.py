"""Named tokens, pairing, quotas and the audit trail."""

import json
import os
import socket
import subprocess
import time

import pytest
from websockets.exceptions import ConnectionClosed

from rig import VMUX, Client, free_port, wait_until
from rig.events import Events


def issue(client, **wanted):
    made = client.ok("POST", "/v2/tokens", {"name": "script", **wanted})
    return client.with_token(made["token"]), made


def test_a_token_works_at_once_survives_restarts_and_is_stored_as_a_digest(vmux):
    reader, made = issue(vmux)
    assert reader.ok("GET", "/v2/me")["scopes"] == ["read"]
    vmux.restart()
    assert reader.get("/api/state").status_code == 200
    assert [token["id"] for token in vmux.ok("GET", "/v2/tokens")["items"]] == [made["id"]]
    stored = b"".join(path.read_bytes() for path in vmux.state_dir.rglob("*") if path.is_file())
    assert made["token"].encode() not in stored + vmux.get("/v2/tokens").content + vmux.log().encode()


@pytest.mark.parametrize(
    "wanted",
    [
        {"scopes": []},
        {"scopes": ["root"]},
        {"scopes": ["admin"], "directoryPrefixes": ["/"]},
        {"directoryPrefixes": ["relative"]},
        {"directoryPrefixes": ["/no/such/directory"]},
        {"directoryPrefix": ["/"]},
        {"requestsPerMinute": 0},
        {"expiresAt": 5},
    ],
)
def test_a_bad_grant_makes_no_token(vmux, wanted):
    refused = vmux.post("/v2/tokens", wanted)
    assert (refused.status_code, refused.json()["code"]) == (400, "request.invalid")
    assert vmux.ok("GET", "/v2/tokens")["items"] == []


def test_no_token_can_widen_itself(vmux):
    admin, _ = issue(vmux, scopes=["read", "admin"], requestsPerMinute=500)
    _, wider = issue(vmux, scopes=["input"])
    for path in ("/v2/tokens", "/v2/pairings", f"/v2/tokens/{wider['id']}/rotate", "/v2/tokens/owner/rotate"):
        refused = admin.post(path, {"scopes": ["input"]})
        assert (refused.status_code, refused.json()["code"]) == (403, "auth.scope_forbidden"), path
    assert issue(admin, requestsPerMinute=9000)[1]["requestsPerMinute"] == 500


@pytest.mark.parametrize("ending", ["revoke", "rotate", "expire"])
def test_the_end_of_a_token_closes_its_streams(vmux, ending):
    client, made = issue(vmux, **({"expiresAt": int(time.time() * 1000) + 4000} if ending == "expire" else {}))
    with client.socket() as stream, Events(client, panes=True) as events:
        events.until("pane.snapshot")
        if ending != "expire":
            assert vmux.cli("token", ending, made["id"]).returncode == 0
        with pytest.raises(ConnectionClosed) as closed:
            stream.until(lambda _: False)
        assert closed.value.rcvd.code == 1008
        assert list(events) == []
    assert client.get("/v2/me").json()["code"] == "auth.invalid_token"


def test_a_pairing_code_works_once_however_it_is_typed(start_vmux):
    vmux = start_vmux({"server": {"public_url": "https://desk.example"}})
    pairing, phone = vmux.ok("POST", "/v2/pairings", {}), vmux.with_token(None)
    assert pairing["url"] == f"https://desk.example/#pair={pairing['code']}"
    vmux.restart("broker")
    typed = pairing["code"].lower().replace("-", " ")
    device = phone.ok("POST", "/v2/pair", {"code": typed, "name": "Phone"})
    assert (device["name"], device["scopes"]) == ("Phone", ["read", "answer", "prompt", "input", "create"])
    assert phone.with_token(device["token"]).get("/api/state").status_code == 200
    assert phone.post("/v2/pair", {"code": typed}).status_code == 401


def test_guessing_codes_is_throttled(vmux):
    statuses = [vmux.with_token(None).post("/v2/pair", {"code": f"{n:012}"}).status_code for n in range(12)]
    assert statuses == [401] * 10 + [429] * 2


def test_a_caller_with_no_token_can_send_only_a_small_body(vmux):
    assert vmux.with_token(None).post("/v2/pair", {"code": "0" * 5000}).status_code == 413


def test_the_command_line_pairs_without_admin_unless_asked(vmux):
    def scopes(*flags):
        return vmux.ok("POST", "/v2/pair", {"code": vmux.cli("pair", *flags).stdout})["scopes"]

    assert "admin" not in scopes()
    assert "admin" in scopes("--admin")


def test_a_terminal_gets_a_link_to_the_running_server_with_a_code_and_never_the_token(tmux, make_vmux):
    port = free_port()
    vmux = make_vmux({}, "--port", str(port)).start(wait=False)
    wait_until(lambda: Client(port, vmux.token).ok("GET", "/api/state"), "vmux to answer")
    pane = tmux.pane("sh", "-c", '"$0" pair; sleep 86400', VMUX, rows=60)
    pane.wait_for("It works once")
    assert f":{port}/#pair=" in pane.screen() and "█" in pane.screen() and vmux.token not in pane.screen()


@pytest.mark.parametrize("command", [("token", "list"), ("openapi",), ("explain", "%0")])
def test_a_reader_that_has_gone_is_no_error(tmux, vmux, command):
    issue(vmux)
    vmux.wait_pane(tmux.pane())
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([VMUX, *command], env=vmux.env, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


def test_the_command_line_manages_tokens(home, vmux):
    limits = ["--scopes", "read,prompt", "--directory", str(home.path), "--expires-in", "30d"]
    client = vmux.with_token(vmux.cli("token", "create", "bot", *limits).stdout.strip())
    grant = wait_until(lambda: client.ok("GET", "/v2/me"), "the token")
    assert (grant["scopes"], grant["directoryPrefixes"]) == (["read", "prompt"], [str(home.path)])
    assert json.loads(vmux.cli("token", "list", "--json").stdout) == [grant]
    unnamed, _ = issue(vmux, name="")
    assert vmux.cli("token", "revoke", "").returncode == 1 and unnamed.ok("GET", "/v2/me")
    assert vmux.cli("token", "revoke", "bot").returncode == 0
    assert "no such token" in vmux.cli("token", "revoke", "bot").stderr


def test_rotating_the_generated_token_ends_the_old_one(start_vmux):
    vmux = start_vmux({"server": {"token": None}})
    fresh = vmux.with_token(vmux.cli("token", "rotate").stdout.strip())
    wait_until(lambda: vmux.get("/api/state").status_code == 401, "the old token to end")
    assert fresh.ok("GET", "/v2/me")["id"] == "owner"


def test_open_mode_makes_no_tokens(start_vmux):
    vmux = start_vmux({"server": {"token": ""}})
    assert [vmux.post(path, {}).status_code for path in ("/v2/tokens", "/v2/pairings")] == [409, 409]


def test_a_rate_limit_gives_a_retryable_429(vmux):
    client, _ = issue(vmux, requestsPerMinute=3)
    *allowed, refused = [client.get("/v2/panes") for _ in range(4)]
    assert all(response.status_code == 200 for response in allowed)
    assert (refused.json()["code"], refused.json()["retryable"]) == ("quota.exceeded", True)
    assert 1 <= int(refused.headers["Retry-After"]) <= 61


def test_requests_in_flight_are_limited(vmux):
    client, _ = issue(vmux, scopes=["read", "input"], maxInFlight=1)
    with client.raw("POST", "/api/text", {"Content-Length": 10, "Expect": "100-continue"}) as slow:
        assert b"100" in slow.recv(100)
        assert client.get("/v2/panes").status_code == 429
    wait_until(lambda: client.ok("GET", "/v2/panes"), "the slot to come back")


def test_the_audit_trail_has_changes_and_refusals_and_no_text(tmux, vmux):
    pane = tmux.recorder()
    reader, made = issue(vmux)
    vmux.ok("POST", "/api/text?note=secret-query", {"id": pane.id, "text": "secret-body"})
    reader.get("/api/state")
    reader.post("/api/key", {"id": pane.id, "key": "Enter"})
    vmux.with_token("unknown").post("/api/key", {})
    vmux.restart("broker")
    first = vmux.ok("GET", "/v2/audit?limit=2")
    entries = first["items"] + vmux.ok("GET", f"/v2/audit?cursor={first['cursor']['next']}")["items"]
    assert [(entry["subject"], entry["path"], entry["status"], entry["pane"]) for entry in entries] == [
        (made["id"], "/api/key", 403, None),
        ("owner", "/api/text", 200, pane.id),
        ("owner", "/v2/tokens", 201, None),
    ]
    assert "secret" not in json.dumps(entries)


@pytest.mark.skipif(os.geteuid() != 0, reason="it needs a second user")
def test_the_owners_token_is_not_sent_to_a_socket_that_another_user_listens_on(home, vmux):
    [path] = home.runtime.glob("vmux/*/broker.sock")
    vmux.stop()
    path.unlink()
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(path))
        listen = f"import socket; socket.socket(fileno={listener.fileno()}).listen()"
        subprocess.run(["/usr/bin/python3", "-c", listen], user="nobody", pass_fds=[listener.fileno()], check=True)
        assert vmux.cli("token", "list").returncode == 1
        with listener.accept()[0] as connection:
            assert connection.recv(100) == b""
