"""What `routes` times. A scene fills an instance to a size, and yields its trials one by one, by name."""

import itertools
import json
import os
import re
import subprocess
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from bench.harness.session_scenes import conversation, real_agent
from bench.harness.trials import Scene, Trial, command, route
from push.services import Browser, Service
from rig import VMUX, Vmux, wait_until
from rig.events import Events
from rig.loads import LoggingAgent, build_panes
from uploads.images import MIB, png, upload


def allow_creation(vmux: Vmux) -> str:
    work, agent = vmux.home.mkdir("work"), [vmux.home.stand_in("claude"), "-"]
    creation = {"enabled": True, "roots": [{"label": "Work", "path": work}], "runtimes": {"claude": agent}}
    vmux.configure({"creation": creation})
    return str(work)


def panes(vmux: Vmux, count: int) -> Scene:
    tmux, work, turns = vmux.tmux, allow_creation(vmux), itertools.count()
    asker, plain, agent = tmux.pane("cat"), build_panes(tmux, count - 2)[-1], LoggingAgent(tmux)
    vmux.start().wait_pane(agent.pane)
    vmux.wait_pane(plain, status="idle")

    def state(pane_id: str) -> dict[str, Any]:
        return next(pane for pane in vmux.ok("GET", "/v2/panes")["items"] if pane["id"] == pane_id)

    def ask() -> dict[str, str]:
        question = f"Deploy {next(turns)}?"
        asker.show(f"\n{question} (y/n) ")
        shown = wait_until(lambda: question in ((shown := state(asker.id))["question"] or "") and shown)
        return {"id": asker.id, "key": "y", "prompt_fingerprint": shown["prompt_fingerprint"]}

    def revision() -> dict[str, object]:
        return {"json": {"id": plain.id, "expected_revision": state(plain.id)["lifecycle"]["revision"]}}

    def first(kind: str, **query: object) -> Trial:
        def run(_: object) -> None:
            with Events(vmux, tail=True, **query) as events:
                events.until(kind)

        return Trial(run)

    def first_line(_: object) -> None:
        with subprocess.Popen([VMUX, "events", "--panes"], env=vmux.env, stdout=subprocess.PIPE) as events:
            assert b"pane.snapshot" in events.stdout.readline()
            events.kill()

    for path in ("/v2/health", "/v2/meta", "/v2/runtime", "/v2/capabilities", "/v2/plugins", "/v2/openapi.json"):
        yield route(vmux, f"GET {path}")
    yield route(vmux, "GET /")
    script = re.search(r"/assets/[^\"]+\.js", vmux.get("/").text)[0]
    yield "GET /assets, the app's script", route(vmux, f"GET {script}")[1]
    yield route(vmux, "GET /v2/panes")
    yield "GET /v2/events, to the pane snapshot", first("pane.snapshot", panes=True)
    yield "GET /v2/events, to a pane's screen", first("pane.screen", screen=plain.id)
    yield route(vmux, "PUT /api/panes/lifecycle/acknowledge", revision)
    yield route(vmux, "PATCH /api/config, one number", lambda: {"json": {"usage_alert_threshold": next(turns)}})
    yield route(vmux, "POST /api/select", lambda: {"json": ask()})
    yield route(vmux, "GET /api/tmux/creation")
    yield command(vmux, "vmux ls")
    yield command(vmux, "vmux status")
    yield command(vmux, "vmux show", plain.id)
    yield command(vmux, "vmux wait", plain.id)
    yield command(vmux, "vmux send, text", plain.id, "go")
    yield command(vmux, "vmux send, a message", agent.pane.id, "--queue", "go")
    yield command(vmux, "vmux answer", asker.id, "y", prepare=lambda: ("--fingerprint", ask()["prompt_fingerprint"]))
    ask()
    yield command(vmux, "vmux next")
    yield "vmux events, to the first line", Trial(first_line)
    vmux.config_path.chmod(0o600)
    yield command(vmux, "vmux doctor")
    yield route(vmux, "POST /api/tmux/create, with its 300 ms wait", json={"type": "session", "cwd": work})


def history(vmux: Vmux, lines: int) -> Scene:
    vmux.tmux.pane(session="setup")
    vmux.tmux("set-option", "-g", "history-limit", "5000")
    pane = build_panes(vmux.tmux, 50, lines + 60)[-1]
    vmux.configure({"capture_lines": lines})
    vmux.start().wait_pane(pane, lambda shown: len(shown["lines"]) >= lines)

    def screen(_: object) -> None:
        with Events(vmux, tail=True, screen=pane.id) as events:
            events.until("pane.screen")

    yield "GET /v2/events, to a pane's screen", Trial(screen)
    yield route(vmux, "GET /v2/panes")
    yield command(vmux, "vmux show", pane.id)


def directories(vmux: Vmux, count: int) -> Scene:
    work = allow_creation(vmux)
    for kind, make in (("folders", os.mkdir), ("files", os.mknod)):
        folder = vmux.home.mkdir(f"work/{kind}")
        for _ in range(count):
            make(folder / os.urandom(8).hex())
    vmux.tmux.pane()
    vmux.start()
    for kind in ("folders", "files"):
        yield route(vmux, f"GET /api/tmux/directories, of {kind}", params={"path": f"{work}/{kind}"})
    yield route(vmux, "POST /api/tmux/create, with its 300 ms wait", json={"type": "session", "cwd": f"{work}/files"})


def overrides(vmux: Vmux, count: int) -> Scene:
    listed = [{"target": f"project-{n}:0.0", "name": f"Project {n}"} for n in range(count)]
    vmux.configure({"panes": listed})
    vmux.tmux.pane()
    vmux.start()
    stars = itertools.cycle([True, False])
    yield route(vmux, "GET /api/config")
    yield route(vmux, "PATCH /api/config, all overrides", json={"overrides": listed})
    yield route(vmux, "POST /api/star", lambda: {"json": {"target": "project-0:0.0", "starred": next(stars)}})
    yield command(vmux, "vmux status")
    yield command(vmux, "vmux openapi")
    yield command(vmux, "vmux completions bash")
    yield command(vmux, "vmux man", "man")
    yield command(vmux, "vmux init --yes --force")


def tokens(vmux: Vmux, count: int) -> Scene:
    vmux.start()
    for _ in range(count):
        last = vmux.ok("POST", "/v2/tokens", {"requestsPerMinute": 1000})

    def made() -> dict[str, str]:
        return {"id": vmux.ok("POST", "/v2/tokens", {})["id"]}

    yield route(vmux.with_token(last["token"]), "GET /v2/me")
    yield route(vmux, "GET /v2/tokens")
    yield route(vmux, "POST /v2/tokens", json={})
    yield route(vmux, "POST /v2/tokens/{id}/rotate", lambda: {"id": last["id"]})
    yield route(vmux, "DELETE /v2/tokens/{id}", made)
    yield route(vmux, "POST /v2/pairings", json={})
    yield route(vmux, "POST /v2/pair", lambda: {"json": vmux.ok("POST", "/v2/pairings", {})})
    yield command(vmux, "vmux token list")
    yield command(vmux, "vmux token create bot")
    yield command(vmux, "vmux pair")


def audit(vmux: Vmux, count: int) -> Scene:
    """The four files of a trail, written as the broker writes them."""
    for part, name in enumerate(["changes.1", "refusals.1", "changes", "refusals"]):
        entry = {"subject": "owner", "method": "POST", "path": "/api/text", "status": 200, "created": 1_800_000_000_000}
        ids = range(1 + part * count // 4, 1 + (part + 1) * count // 4)
        lines = (json.dumps({"id": n} | entry | {"pane": "%12", "session": None}) for n in ids)
        vmux.home.write(f".vmux/vmux-data/broker/audit-{name}.jsonl", "\n" + "\n".join(lines))
    vmux.start()
    yield route(vmux, "GET /v2/audit, the first page")
    yield route(vmux, "GET /v2/audit, a later page", params={"cursor": count // 3})
    yield route(vmux, "POST /api/usage/refresh, an audited call")


def clients(vmux: Vmux, count: int) -> Scene:
    vmux.start()
    sockets = [vmux.raw_websocket() for _ in range(count)]
    wait_until(lambda: len(vmux.ok("GET", "/api/sessions")["sessions"]) == count)
    yield route(vmux, "GET /api/sessions")
    yield route(vmux, "POST /api/sessions/kill", lambda: {"json": vmux.ok("GET", "/api/sessions")["sessions"][-1]})
    for connection in sockets:
        connection.close()


def stored_images(vmux: Vmux, count: int) -> Scene:
    for _ in range(count):
        vmux.home.write(f".vmux/uploads/{os.urandom(16).hex()}.png", "x")
    vmux.start()
    image = png(16 * MIB)

    def chunks() -> Iterator[bytes]:
        return (image[start : start + 65536] for start in range(0, len(image), 65536))

    yield "POST /api/images, 10 KB", Trial(lambda _: upload(vmux, png(10_000)).raise_for_status())
    yield "POST /api/images, 16 MiB of undeclared length", Trial(lambda _: upload(vmux, chunks()).raise_for_status())


def image_size(vmux: Vmux, size: int) -> Scene:
    vmux.start()
    yield "POST /api/images", Trial(lambda image: upload(vmux, image).raise_for_status(), lambda: png(size << 10))


def devices(vmux: Vmux, count: int) -> Scene:
    with Service() as service:
        vmux.configure({"push": {"allowed_origins": [service.url]}})
        vmux.start()
        for n in range(count):
            if n % 20 == 0:
                client = vmux.with_token(vmux.ok("POST", "/v2/tokens", {})["token"])
            browser = Browser(service).subscribe(client)
        numbers = itertools.count()

        def subscribed() -> Browser:
            return Browser(service).subscribe(vmux)

        def rename() -> dict[str, object]:
            return {"id": browser.id, "json": {"name": f"Phone {next(numbers)}"}}

        def registered() -> dict[str, object]:
            vmux.ok("POST", "/api/push/register", body := {"token": os.urandom(32).hex()})
            return {"json": body}

        yield route(vmux, "GET /v2/push/key")
        yield route(vmux, "GET /v2/push/devices")
        yield route(client, "POST /v2/push/subscribe", json=browser.subscription)
        yield route(client, "PATCH /v2/push/devices/{id}", rename)
        yield route(client, "POST /v2/push/test, one device", json={"deviceId": browser.id})
        yield route(vmux, "POST /v2/push/unsubscribe", lambda: {"json": subscribed().subscription})
        yield route(vmux, "DELETE /v2/push/devices/{id}", lambda: {"id": subscribed().id})
        yield route(vmux, "POST /api/push/unregister", registered)
        yield route(vmux, "POST /api/push/register", lambda: {"json": {"token": os.urandom(32).hex()}})


class Group(NamedTuple):
    unit: str
    sizes: tuple[int, int]
    scene: Callable[[Vmux, int], Scene]


# A large size leaves room under its limit for what the trials add.
GROUPS = {
    "panes": Group("panes", (10, 500), panes),
    "history": Group("lines in 50 panes", (40, 2000), history),
    "conversation": Group("messages", (1000, 100_000), conversation),
    "real-agent": Group("panes", (10, 500), real_agent),
    "directories": Group("entries", (100, 100_000), directories),
    "overrides": Group("overrides", (10, 2000), overrides),
    "tokens": Group("tokens", (10, 980), tokens),
    "audit": Group("audit entries", (1000, 100_000), audit),
    "clients": Group("clients", (10, 500), clients),
    "stored-images": Group("stored images", (10, 1980), stored_images),
    "image-size": Group("KiB", (200, 20 << 10), image_size),
    "devices": Group("devices", (2, 120), devices),
}
