"""A stand-in for Claude Code whose log a test writes, and the workspace's view of it."""

import itertools
import json
import re
import time
import uuid
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from rig import CORPUS, Vmux, draw, replay, wait_until
from rig.client import Json
from rig.screens import write_session_file

IDLE = "idle-after-reply-120x40"
CANARY = "CANARY-SECRET-7f3a"
TURN_END = {"type": "system", "subtype": "turn_duration"}


def user(text: str) -> Json:
    return {"type": "user", "origin": {"kind": "human"}, "message": {"role": "user", "content": text}}


def assistant(content: str | Json) -> Json:
    block = {"type": "text", "text": content} if isinstance(content, str) else content
    return {"type": "assistant", "message": {"id": f"msg_{uuid.uuid4().hex}", "role": "assistant", "content": [block]}}


def tool(name: str, **arguments: Any) -> Json:
    return assistant({"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", "name": name, "input": arguments})


def todos(**steps: str) -> Json:
    return tool("TodoWrite", todos=[{"content": title, "status": status} for title, status in steps.items()])


def lines(*records: Json, at: float | None = None) -> bytes:
    """The records as Claude Code logs them, a millisecond apart."""
    times = (datetime.fromtimestamp((at or time.time()) + n / 1000, UTC).isoformat() for n in itertools.count())
    stamped = (record | {"uuid": str(uuid.uuid4()), "timestamp": next(times)} for record in records)
    return "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in stamped).encode()


def captured(name: str, runtime: str = "claude") -> bytes:
    """A log of the corpus, dated today so that retention leaves it alone."""
    today = datetime.now(UTC).strftime('"timestamp":"%Y-%m-%d').encode()
    return re.sub(rb'"timestamp":"\d{4}-\d\d-\d\d', today, (CORPUS / f"{runtime}/logs/{name}.jsonl").read_bytes())


def pages(vmux: Vmux, path: str, key: str, **query: Any) -> list[list[Json]]:
    found = []
    while True:
        page = vmux.ok("GET", path, params=query)
        found.append(page[key])
        if not page["next_cursor"]:
            return found
        query["cursor"] = page["next_cursor"]


class StandIn:
    """Idle at its composer. `path` is its session's route."""

    def __init__(self, vmux: Vmux, directory: str = "project", log: bytes | None = None) -> None:
        self.vmux, self.cwd = vmux, vmux.home.mkdir(directory)
        self.pane = replay(vmux.tmux, self.bare(IDLE)[0], cwd=self.cwd)
        self.begin(*self.new_log(log))

    def new_log(self, content: bytes | None = None) -> tuple[str, Path]:
        """The id and the log of a session that no pane runs yet. Without content the file is not made."""
        native_id = str(uuid.uuid4())
        folder = re.sub("[^A-Za-z0-9]", "-", str(self.cwd))
        log = self.vmux.home.path / f".claude/projects/{folder}/{native_id}.jsonl"
        if content is not None:
            log.parent.mkdir(parents=True, exist_ok=True)
            log.write_bytes(content)
        return native_id, log

    def begin(self, native_id: str, log: Path) -> None:
        """Moves to a session, as `/resume` does, and waits until it is listed."""
        self.native_id, self.log = native_id, log
        write_session_file(self.pane, {"status": "idle", "sessionId": native_id})

        def listed() -> str | None:
            agents = self.vmux.ok("GET", "/api/agents", params={"limit": 20})["agents"]
            return next((a["id"] for a in agents if a["native_session_id"] == native_id and a["pane_id"]), None)

        self.id = wait_until(listed, "the session to be bound")
        self.path = f"/api/agents/{self.id}"

    def bare(self, screen: str) -> tuple[Path, Json]:
        """A screen of the corpus apart from its status, which would name another session."""
        label = json.loads((CORPUS / f"claude/screens/{screen}.json").read_text())
        status, label["session_file"] = label["session_file"], None
        copy = self.vmux.home.write(f"screens/{screen}.json", json.dumps(label))
        copy.with_suffix(".ansi").write_bytes((CORPUS / f"claude/screens/{screen}.ansi").read_bytes())
        return copy, status

    def show(self, screen: str) -> None:
        label, status = self.bare(screen)
        write_session_file(self.pane, status | {"sessionId": self.native_id})
        draw(self.pane, label)

    def write(self, data: bytes) -> None:
        self.log.parent.mkdir(parents=True, exist_ok=True)
        with self.log.open("ab") as log:
            log.write(data)

    def turn(self, request: str, *steps: Json, reply: str | None = None) -> Json:
        """Logs a whole turn, and returns the session once it has been read."""
        reply = reply or f"Done: {request}"
        self.write(lines(user(request), *steps, assistant(reply), TURN_END))
        return self.wait(lambda s: s["context"]["progress_summary"] == reply and s["lifecycle"] != "working")

    def get(self, suffix: str = "", **query: Any) -> Json:
        return self.vmux.ok("GET", self.path + suffix, params=query)

    def wait(self, wanted: Any) -> Json:
        def matching() -> Json:
            session = self.get()
            assert wanted(session), json.dumps(session)
            return session

        return wait_until(matching, "the session")

    def texts(self, **query: Any) -> list[str]:
        newest_first = pages(self.vmux, f"{self.path}/messages", "messages", **{"limit": 200} | query)
        return [message["content"] for page in reversed(newest_first) for message in page]

    def wait_texts(self, expected: list[str]) -> None:
        def matching() -> bool:
            assert self.texts() == expected
            return True

        wait_until(matching, "the messages")

    def snapshot(self) -> str:
        return self.get("/resume")["as_of_snapshot_id"]


def stored(vmux: Vmux) -> bytes:
    """Every byte that the observer keeps."""
    return b"".join(path.read_bytes() for path in (vmux.state_dir / "vmux-data/observer").iterdir() if path.is_file())


def peak_mb(vmux: Vmux) -> float:
    """The most memory that the observer has had resident."""
    status = Path(f"/proc/{vmux.process('observer').pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1000
