"""A working day to look at, and a tour of every screen of the app in it."""

import json
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from playwright.sync_api import expect

from browser.app import App, button
from rig import Home, Lab, Pane, Tmux, Vmux, replay, wait_until
from workspace.stand_in import captured

SETTINGS = ("appearance", "notifications", "keys", "server", "overrides", "patterns", "devices", "audit", "about")
# Recorded screens, each with its repository, branch and title.
EXTRAS = [
    ("claude/permission-edit-120x40", "billing", "retry-limits", "✳ Retry failed invoices"),
    ("claude/error-api-120x40", "search", "reindex", "✳ Rebuild the product index"),
    ("claude/working-tasks-120x40", "storefront", "dark-mode", "✳ Add a dark theme"),
    ("codex/working-120x40", "mobile", "offline-cart", "⠋ Keep the cart offline"),
    ("gemini/idle-after-reply-120x40", "docs", "main", "◇ Ready (docs)"),
]
REPLY = """The orders table is in, with a **migration** and an index on `customer_id`.

- Totals are stored in cents
- Deleting a customer keeps their orders

```sql
create index on orders (customer_id);
```

Next is the checkout endpoint."""


@dataclass
class Scene:
    asking: Pane
    deciding: Pane


def repository(home: Home, name: str, branch: str) -> Path:
    home.write(f"code/{name}/.git/HEAD", f"ref: refs/heads/{branch}\n")
    return home.path / "code" / name


def config(home: Home) -> dict:
    """Switches on the screens that are off by default."""
    return {
        "usage": {"enabled": True},
        "creation": {
            "enabled": True,
            "roots": [{"label": "Code", "path": home.mkdir("code")}],
            "runtimes": {name: [home.stand_in(name)] for name in ("claude", "codex")},
        },
    }


def write_past_usage(home: Home, days: int = 30) -> None:
    """A month of Claude Code's replies, and a recorded Codex log for its quota."""
    for day in range(days):
        session, cwd = str(uuid.uuid4()), str(home.path / "code" / EXTRAS[day % len(EXTRAS)][1])
        scale = 1 + (day * 7 + 5) % 11
        usage = {"input_tokens": 90_000 * scale, "output_tokens": 21_000 * scale, "cache_read_input_tokens": 10**6}
        record = {
            "type": "assistant",
            "sessionId": session,
            "cwd": cwd,
            "timestamp": (datetime.now(UTC) - timedelta(days=day)).isoformat().replace("+00:00", "Z"),
            "message": {"id": f"msg_{day}", "model": f"claude-{'sonnet' if day % 3 else 'opus'}-4-5", "usage": usage},
        }
        home.write(f".claude/projects/past/{session}.jsonl", json.dumps(record) + "\n")
    home.write(".codex/sessions/2026/01/01/rollout-after-new.jsonl", captured("after-new", "codex").decode())


def stage(tmux: Tmux, lab: Lab, vmux: Vmux) -> Scene:
    """Two real Claude Codes, one at a permission and one at a question, among recorded agents."""
    home = tmux.home
    asking = lab.claude(cwd=repository(home, "shop-api", "checkout"), cols=100, rows=30)
    tasks = ["Add the orders table", "Write the checkout endpoint", "Run integration tests"]
    command = {"command": "npm run migrate -- --env staging", "description": "Apply the migration to staging"}
    script = lab.script(
        {"tool": "ToolSearch", "args": {"query": "select:TaskCreate,TaskUpdate"}},
        *({"tool": "TaskCreate", "args": {"subject": task, "description": task}} for task in tasks),
        {"tool": "TaskUpdate", "args": {"taskId": "1", "status": "completed"}},
        {"tool": "TaskUpdate", "args": {"taskId": "2", "status": "in_progress"}},
        {"text": REPLY, "tool": "Bash", "args": command},
    )
    asking.submit(f"Build the checkout flow {script}")
    vmux.wait_pane(asking, status="needs_input")
    # Only now: a Claude Code that is starting rewrites the settings file that trusts the next directory.
    deciding = lab.claude("--name", "Set up the orders service", cwd=repository(home, "orders", "main"))
    deciding.submit("Pick a database lab:ask")
    vmux.wait_pane(deciding, status="needs_input")
    for screen, name, branch, title in EXTRAS:
        pane = replay(tmux, screen, cwd=repository(home, name, branch))
        pane.show(f"\x1b]2;{title}\x07")
        tmux("rename-session", "-t", pane.id, name)
    wait_until(lambda: len(vmux.panes()) == len(EXTRAS) + 2, "every pane to be listed")
    return Scene(asking, deciding)


def tour(app: App, scene: Scene) -> Iterator[str]:
    """Stops at each screen, once it has loaded, and yields its name."""
    for name in visit(app, scene):
        expect(app.page.locator(".loading:visible")).to_have_count(0)
        yield name
        if app.dialog.count():
            app.page.keyboard.press("Escape")


def visit(app: App, scene: Scene) -> Iterator[str]:
    page, main = app.page, app.main

    def arrive(route: str, title: str) -> None:
        app.go(route)
        expect(main.get_by_role("heading", level=1)).to_contain_text(title, ignore_case=True)

    page.goto(app.url)
    expect(page.get_by_label("Pairing code")).to_be_visible()
    yield "sign-in"
    app.sign_in()
    expect(button(app.card(scene.asking), "Yes")).to_be_enabled()
    yield "queue"
    page.locator(".queue .card").last.scroll_into_view_if_needed()
    yield "queue-end"
    button(app.card(scene.asking), "More").click()
    expect(app.dialog).to_be_visible()
    yield "pane-menu"
    button(page, "Session tree").click()
    expect(page.locator(".tree").first).to_be_visible()
    yield "tree"
    button(page, "Session tree").click()
    app.open_pane(scene.asking)
    expect(main.get_by_label("Message Claude Code")).to_be_visible()
    yield "pane"
    button(main, "Add image or snippet").click()
    yield "snippets"

    main.get_by_role("link", name="Summary and chat").click()
    for tab, text in (("Overview", "1 of 3"), ("Chat", "Totals are stored"), ("Timeline", "Add the orders table")):
        button(main, tab).click()
        expect(main).to_contain_text(text)
        yield f"agent-{tab.lower()}"
    arrive("agents", "Agents")
    yield "agents"

    arrive("review", "Review")
    yield "quick-review"
    button(main, "Plan Review").click()
    yield "plan-review"
    button(main, "Schedule").click()
    yield "schedule"
    arrive("broadcast", "Broadcast")
    yield "broadcast"
    arrive("new", "New")
    yield "new"
    main.get_by_role("button", name="Change").click()
    yield "directories"
    arrive("usage", "Usage")
    expect(main.get_by_role("slider")).to_be_visible()
    yield "usage"

    arrive("settings", "Settings")
    yield "settings"
    for section in SETTINGS:
        arrive(f"settings/{section}", section)
        yield f"settings-{section}"
    arrive("settings/devices", "Devices")
    button(main, "Pair a device").click()
    button(app.dialog, "Make a code").click()
    expect(app.dialog.get_by_role("img")).to_be_visible()
    yield "pairing"
    page.keyboard.press("Control+k")
    expect(app.dialog).to_be_visible()
    yield "palette"
    app.go("")
    app.context.set_offline(True)
    expect(page.locator(".banner")).to_contain_text("offline")
    yield "offline"
