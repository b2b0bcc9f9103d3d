"""A page on another site must not reach vmux through the browser of the person who runs it."""

from socket import create_connection

import pytest
from websockets.exceptions import InvalidStatus

from contract.support import OPEN_MODE, refused
from rig import Socket

PUBLIC = "https://devbox.example.net"


@pytest.mark.parametrize("config", [{}, OPEN_MODE], ids=["token", "open"])
def test_foreign_origin_is_refused(tmux, start_vmux, config):
    pane = tmux.recorder()
    vmux = start_vmux(config)
    vmux.wait_pane(pane)
    for origin in ("https://other.example", "null", f"http://127.0.0.1:{vmux.port + 1}", f"{vmux.url}.other.example"):
        headers = {"Origin": origin}
        refused(vmux.post("/api/text", {"id": pane.id, "text": "x"}, headers=headers), 403)
        refused(vmux.post("/api/usage/refresh", headers=headers), 403)
        refused(vmux.get("/api/state", headers=headers), 403)
        with pytest.raises(InvalidStatus):
            vmux.socket(origin=origin)
    assert pane.received() == b""


def test_own_origin_is_accepted(vmux):
    for host in (f"127.0.0.1:{vmux.port}", f"localhost:{vmux.port}", f"devbox.lan:{vmux.port}"):
        vmux.ok("PATCH", "/api/config", {}, headers={"Origin": f"http://{host}", "Host": host})
    with vmux.socket(origin=vmux.url) as socket:
        assert socket.next()["type"] == "hello"


def test_public_origin_is_accepted_with_a_loopback_host_or_the_public_one(start_vmux):
    vmux = start_vmux({"server": {"public_url": PUBLIC}})
    for host in (f"127.0.0.1:{vmux.port}", "devbox.example.net"):
        vmux.ok("PATCH", "/api/config", {}, headers={"Origin": PUBLIC, "Host": host, "X-Forwarded-Proto": "https"})
        # The address gives only the Host header, since the connection is already made.
        connection = create_connection(("127.0.0.1", vmux.port))
        with Socket(f"ws://{host}/ws?token={vmux.token}", sock=connection, origin=PUBLIC) as socket:
            assert socket.next()["type"] == "hello"
    refused(vmux.get("/api/state", headers={"Origin": "http://devbox.example.net"}), 403)


def test_request_through_a_local_proxy_still_needs_the_token(vmux):
    response = vmux.with_token(None).get("/api/state", headers={"X-Forwarded-For": "127.0.0.1"})
    refused(response, 401)


def test_open_mode_answers_only_to_a_loopback_host(start_vmux):
    vmux = start_vmux(OPEN_MODE)
    for host in ("localhost", "127.0.0.1", "[::1]"):
        vmux.ok("GET", "/api/state", headers={"Host": f"{host}:{vmux.port}"})
    for host in ("rebound.example", "localhost.rebound.example", "127.0.0.1.rebound.example"):
        refused(vmux.get("/api/state", headers={"Host": f"{host}:{vmux.port}"}), 403)


def test_open_mode_refuses_forwarded_requests(start_vmux):
    vmux = start_vmux(OPEN_MODE)
    for name in ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP"):
        refused(vmux.get("/api/state", headers={name: "192.0.2.1"}), 403)
    with pytest.raises(InvalidStatus):
        vmux.socket(additional_headers={"X-Forwarded-For": "192.0.2.1"})


def test_cross_origin_sharing_is_off(vmux):
    asking = {"Origin": "https://other.example", "Access-Control-Request-Method": "POST"}
    responses = [vmux.http.options("/api/text", headers=asking), vmux.get("/api/state", headers={"Origin": vmux.url})]
    assert not [name for response in responses for name in response.headers if name.startswith("access-control-")]


def test_app_is_served_without_a_token_under_a_strict_policy(vmux):
    page = vmux.with_token(None).get("/")
    assert page.status_code == 200
    policy = page.headers["content-security-policy"]
    assert "default-src" in policy and "frame-ancestors 'none'" in policy
    assert "unsafe-" not in policy and "*" not in policy
    assert page.headers["x-content-type-options"] == "nosniff"


def test_pane_text_is_never_cached(vmux):
    assert "no-store" in vmux.get("/api/state").headers["cache-control"]
