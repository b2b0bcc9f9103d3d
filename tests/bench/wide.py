"""Times the pane routes and commands as panes, history and clients grow, and beside neighbours that misbehave.

    scripts/bench wide [--only sizes neighbours]

Times are medians in milliseconds. A row that grows faster than the snapshot does is a fault.
"""

import argparse
import contextlib
import itertools
import selectors
import threading
import time
from collections.abc import Callable, Iterator
from statistics import median

from bench.harness.cost import cpu_percent, memory_mb
from bench.harness.latency import Watcher, attention_ms, timed_ms, until_full_state
from bench.harness.table import print_table
from rig import Home, Pane, Tmux, Vmux, stopped
from rig.loads import build_panes
from rig.process import in_background

# Panes, lines of history, /ws clients.
SIZES = [(50, 200, 1), (500, 200, 1), (50, 2000, 1), (50, 200, 100), (500, 2000, 100)]


@contextlib.contextmanager
def clients(vmux: Vmux, count: int, reading: bool = True) -> Iterator[None]:
    """Sockets whose frames are thrown away unparsed, or never read."""

    def drain(stop: threading.Event) -> None:
        buffer = bytearray(1 << 20)
        while reading and not stop.is_set():
            for key, _ in selector.select(0.1):
                if not key.fileobj.recv_into(buffer):
                    selector.unregister(key.fileobj)

    with contextlib.ExitStack() as stack, selectors.DefaultSelector() as selector:
        for _ in range(count):
            selector.register(stack.enter_context(vmux.raw_websocket()), selectors.EVENT_READ)
        with in_background(drain):
            yield


def actions(vmux: Vmux, panes: list[Pane]) -> dict[str, Callable[[], object]]:
    def call(method: str, path: str, body: object = None) -> Callable[[], object]:
        return lambda: vmux.http.request(method, path, json=body).raise_for_status()

    pane, turns = panes[-1], itertools.count()
    reads = ["/api/state", "/api/config", "/api/sessions", "/api/review", "/v2/panes"]
    return {f"GET {path}": call("GET", path) for path in reads} | {
        "GET /api/panes/lifecycle": call("GET", f"/api/panes/lifecycle?id={pane.target}"),
        "POST /api/key": call("POST", "/api/key", {"id": pane.id, "key": "Space"}),
        "POST /api/text": call("POST", "/api/text", {"id": pane.id, "text": "go", "enter": True}),
        "POST /api/broadcast, to all": call("POST", "/api/broadcast", {"ids": [p.id for p in panes], "text": "go"}),
        "POST /api/star": lambda: call("POST", "/api/star", {"target": pane.target, "starred": next(turns) % 2 == 0})(),
        "vmux explain": lambda: vmux.cli("explain", pane.id).check_returncode(),
    }


def at_size(count: int, lines: int, readers: int) -> dict[str, float]:
    with Home() as home, Tmux(home) as tmux, Vmux(tmux, {"capture_lines": lines}) as vmux:
        tmux.pane(session="setup")
        tmux("set-option", "-g", "history-limit", "5000")
        panes = build_panes(tmux, count - 1, lines + 60)
        figures = {"Start, until the full state": timed_ms(lambda: until_full_state(vmux.start(wait=False), count))}
        figures["Snapshot (MB)"] = len(vmux.get("/api/state").content) / 1e6
        with clients(vmux, readers - 1), vmux.socket() as socket:
            watcher = Watcher.of(socket)
            time.sleep(2)
            figures["Idle CPU (%)"] = cpu_percent(lambda: [tmux.server, *vmux.processes()], 4)
            figures["A pane asks"] = median(attention_ms(watcher, pane) for pane in panes[: args.trials])
            for name, action in actions(vmux, panes).items():
                figures[name] = median(timed_ms(action) for _ in range(args.trials))
            return figures | {"Memory, PSS (MB)": memory_mb(vmux.processes())}


@contextlib.contextmanager
def flooding(tmux: Tmux) -> Iterator[None]:
    pane = tmux.pane("seq", "inf")
    yield
    pane.kill()


def beside_neighbours() -> Iterator[list[object]]:
    with Home() as home, Tmux(home) as tmux, Vmux(tmux) as vmux:
        panes = build_panes(tmux, 50)
        neighbours = {
            "Nothing": contextlib.nullcontext,
            "A pane that floods": lambda: flooding(tmux),
            "50 clients that never read": lambda: clients(vmux, 50, reading=False),
            "A stopped observer": lambda: stopped(vmux.process("observer")),
        }
        with vmux.start().socket() as socket:
            watcher, alone = Watcher.of(socket), None
            for name, neighbour in neighbours.items():
                with neighbour():
                    time.sleep(3)
                    latency = median(attention_ms(watcher, pane) for pane in panes[: args.trials * 3])
                    alone = alone or latency
                    yield [name, latency, f"{latency / alone:.1f}x", memory_mb(vmux.processes())]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=["sizes", "neighbours"], default=["sizes", "neighbours"])
    parser.add_argument("--trials", type=int, default=5)
    parser.add_argument("--size", type=int, nargs=3, action="append", metavar=("PANES", "LINES", "CLIENTS"))
    args = parser.parse_args()
    sizes = args.size or SIZES
    if "sizes" in args.only:
        columns = [at_size(*size) for size in sizes]
        head = ["Panes, lines, clients", *(", ".join(map(str, size)) for size in sizes)]
        print_table(head, ([name, *(column[name] for column in columns)] for name in columns[0]))
    if "neighbours" in args.only:
        print_table(["50 panes beside", "A pane asks", "Slowdown (target 2x)", "Memory (MB)"], beside_neighbours())
