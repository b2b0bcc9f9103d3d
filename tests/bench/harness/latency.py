"""Single samples of each latency, in milliseconds."""

import contextlib
import http.client
import json
import os
import random
import sys
import threading
import time
from collections.abc import Callable, Iterator

from websockets.exceptions import ConnectionClosed

from rig import Client, Pane, Socket, wait_until
from rig.client import Json
from rig.loads import animating, compiling

# The default lets this process's own threads add 5 ms to a sample.
sys.setswitchinterval(0.0002)


class Watcher:
    """Reads a stream, noting when each piece that holds `mark` arrived, and parsing none until asked."""

    def __init__(self, receive: Callable[[], bytes]) -> None:
        self.bytes, self.mark = 0, b""
        self.seen: list[tuple[float, bytes]] = []
        threading.Thread(target=self.read, args=[receive], daemon=True).start()

    @classmethod
    def of(cls, socket: Socket) -> "Watcher":
        return cls(lambda: socket.connection.recv(decode=False))

    def read(self, receive: Callable[[], bytes]) -> None:
        with contextlib.suppress(ConnectionClosed, OSError):
            while piece := receive():
                arrived = time.perf_counter()
                self.bytes += len(piece)
                if self.mark and self.mark in piece:
                    self.seen.append((arrived, piece))

    def look_for(self, mark: str = "") -> str:
        mark = mark or f"build-{random.getrandbits(48):x}"
        self.mark, self.seen = mark.encode(), []
        return mark

    def arrival(self, wanted: Callable[[bytes], object] = bool) -> float:
        time.sleep(0.05)  # stays off the CPU while the server works
        arrived = wait_until(lambda: next((at for at, piece in self.seen if wanted(piece)), None), "the mark", 120)
        self.mark = b""
        return arrived


def pane_of(frame: bytes, pane: Pane) -> Json:
    return next(shown for shown in json.loads(frame)["panes"] if shown["id"] == pane.id)


def rest(_: Pane) -> None:
    time.sleep(random.uniform(0.05, 0.75))


def work(pane: Pane) -> None:
    with animating([compiling(pane)]):
        time.sleep(random.uniform(1.05, 1.75))


def work_until_a_frame_is_due(pane: Pane) -> None:
    """The hardest moment for a prompt: its timing does not tell it from the animation."""
    for _ in range(random.randint(11, 17)):
        compiling(pane)()
        time.sleep(0.1)


def attention_ms(watcher: Watcher, pane: Pane, lead_in: Callable[[Pane], None] = rest) -> float:
    """From a prompt being printed, after the lead-in, to the client knowing."""
    lead_in(pane)
    mark = watcher.look_for()

    def asks(frame: bytes) -> bool:
        shown = pane_of(frame, pane)
        return shown["status"] == "needs_input" and mark in "".join(shown["preview"])

    started = time.perf_counter()
    pane.show(f"\nDeploy {mark}? (y/n) ")
    arrived = watcher.arrival(asks)
    pane.show("y\n" + "deploying\n" * 45)
    return (arrived - started) * 1000


def output_ms(watcher: Watcher, pane: Pane) -> float:
    """From a line being printed in the pane on screen to the client having it."""
    time.sleep(random.uniform(0, 0.2))
    mark = watcher.look_for()
    started = time.perf_counter()
    pane.show(f"{mark}\n")
    return (watcher.arrival() - started) * 1000


@contextlib.contextmanager
def screen_stream(server: Client, pane: Pane) -> Iterator[Watcher]:
    with server.raw("GET", f"/v2/events?tail=true&panes=true&screen={pane.id.replace('%', '%25')}") as stream:
        assert b" 200 " in stream.recv(65536).partition(b"\r\n")[0]
        yield Watcher(lambda: stream.recv(1 << 20))


def input_ms(server: Client, pane: Pane, received: int) -> float:
    """From `POST /api/text` on a new connection to the program having read the line."""
    body = json.dumps({"id": pane.id, "text": "go", "enter": True}).encode()
    headers = {"Authorization": f"Bearer {server.token}", "Content-Type": "application/json"}
    time.sleep(random.uniform(0.02, 0.1))
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
        started = time.perf_counter()
        connection.request("POST", "/api/text", body, headers)
        line = os.read(received, 100)
        elapsed = time.perf_counter() - started
        assert (line, connection.getresponse().status) == (b"go\n", 200)
    return elapsed * 1000


def timed_ms(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return (time.perf_counter() - started) * 1000


def until_full_state(server: Client, count: int) -> None:
    """Asks without pause, since `wait_until` backs off by more than is being measured."""
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline:
        with contextlib.suppress(OSError), server.raw("GET", "/api/state", {"Connection": "close"}) as connection:
            reply = connection.makefile("rb").read()
            if reply.count(b'"preview"') == count:
                return
        time.sleep(0.002)
    raise TimeoutError("no full state")
