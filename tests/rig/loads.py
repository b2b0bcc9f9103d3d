"""Panes that look like a day's work, and that keep changing."""

import contextlib
import itertools
import json
import random
import threading
import time
import uuid
from collections.abc import Callable, Sequence
from datetime import UTC, datetime

from rig.process import in_background
from rig.screens import replay, write_session_file
from rig.tmux import Pane, Tmux


def build_panes(tmux: Tmux, count: int, lines: int = 260) -> list[Pane]:
    """Plain programs, each with a screen and a history of its own."""
    panes = [tmux.pane(session=f"s{n % 5}") for n in range(count)]
    for pane in panes:
        rows = (f"{n:4} src/module_{random.getrandbits(64):x}.rs: checked 12 items in 0.4 s\n" for n in range(lines))
        pane.show("".join(rows))
    return panes


class LoggingAgent:
    """A stand-in for Claude Code, with its screen, its session file and a log that grows."""

    def __init__(self, tmux: Tmux, screen: str = "claude/working-spinner-120x40", status: str = "busy") -> None:
        self.pane = replay(tmux, screen)
        self.session = json.loads(write_session_file(self.pane, {"status": status}).read_text())
        folder = self.session["cwd"].replace("/", "-")
        self.log = tmux.home.write(f".claude/projects/{folder}/{self.session['sessionId']}.jsonl", "")
        self.frames = itertools.count()

    def say(self, text: str) -> None:
        usage = {"input_tokens": 100, "output_tokens": 50}
        message = {"id": f"msg_{uuid.uuid4().hex}", "role": "assistant", "model": "claude-lab", "usage": usage}
        self.append({"type": "assistant", "message": message | {"content": [{"type": "text", "text": text}]}})

    def append(self, record: dict[str, object]) -> None:
        common = {name: self.session[name] for name in ("sessionId", "cwd", "version")}
        stamp = {"uuid": str(uuid.uuid4()), "timestamp": datetime.now(UTC).isoformat(), "isSidechain": False}
        with self.log.open("a") as log:
            log.write(json.dumps(record | common | stamp) + "\n")

    def work(self) -> None:
        """One frame of the spinner. Every thirtieth logs a message, beside the bulk that the CLI logs with it."""
        frame = next(self.frames)
        if frame == 0:
            self.row = next(n for n, row in enumerate(self.pane.screen().split("\n"), 1) if "…" in row)
        self.pane.show(f"\x1b7\x1b[{self.row};1H\x1b[38;5;174m{'·✢*✶✻✽'[frame % 6]}\x1b8")
        if frame % 30 == 0:
            self.append({"type": "api-request", "request": "the prompt and the tools' schemas " * 600})
            self.say(f"Step {frame} is done.")


def compiling(pane: Pane) -> Callable[[], None]:
    return lambda: pane.show(f"\r\x1b[Kcompiling unit {time.monotonic_ns()}")


def animating(frames: Sequence[Callable[[], None]]) -> contextlib.AbstractContextManager[None]:
    """Calls each function ten times a second, as often as a working agent redraws."""

    def animate(stop: threading.Event) -> None:
        due = time.monotonic()
        for frame in itertools.cycle(frames):
            due += 0.1 / len(frames)
            if stop.wait(max(due - time.monotonic(), 0)):
                return
            frame()

    return in_background(animate)
