"""The speed table: vmux beside a polling server, a server that does nothing, and trustmux, in one run.

    scripts/bench speed [--panes 10 50 200] [--only plain agents dialog trustmux]

Latencies are medians. CPU counts the server's processes, the children they reaped and the tmux server,
less what tmux spends on the same output just before and after, with no server watching.
"""

import argparse
import contextlib
import dataclasses
import os
import random
import time
from collections.abc import Callable, Iterator, Sequence
from statistics import mean, median

from bench.harness.cost import TMUX_SERVER, cpu_percent, cpu_shares, memory_mb
from bench.harness.latency import (
    Watcher,
    attention_ms,
    input_ms,
    output_ms,
    pane_of,
    screen_stream,
    timed_ms,
    until_full_state,
    work,
    work_until_a_frame_is_due,
)
from bench.harness.servers import Yardstick, fifo, yardstick
from bench.harness.table import print_table
from bench.harness.trustmux import trustmux_output_ms
from rig import ROLES, Home, Lab, Pane, Tmux, Vmux, replay, wait_until
from rig.loads import LoggingAgent, animating, build_panes, compiling

ASKS, AFTER_WORK = "A quiet pane asks, until the client knows (ms)", "The same after an animation (ms)"
IDLE, BUSY, MEMORY = "Idle CPU, one /ws client (%)", "CPU with a fifth of the panes animating (%)", "Memory, PSS (MB)"
INPUT, OUTPUT = "POST /api/text until the program reads it (ms)", "Pane on screen until /v2/events (ms)"
START, RECOVERY = "Start, until the first full state (ms)", "kill -9, until the full state: slowest role (ms)"
DIALOG, CODEX_DIALOG = (f"{name} draws a dialog, until the client knows (ms)" for name in ("Claude Code", "Codex"))
ON_BEAT = "The same when it comes in place of the next frame (ms)"
BYTES = "Stream with one animating pane on screen, beside /ws (KB/s)"
RATIOS = {ASKS: 30, AFTER_WORK: 4, ON_BEAT: 4, IDLE: 50, BUSY: 12, INPUT: 5, MEMORY: 2, OUTPUT: 5, BYTES: 100}
CEILINGS = {START: 200, RECOVERY: 2000, DIALOG: 30, CODEX_DIALOG: 30}
# Each CLI's row, the tool that makes it ask, that tool's arguments, and words of the dialog.
ESCALATED = {"sandbox_permissions": "require_escalated", "justification": "May I?"}
DIALOGS = {
    "claude": (DIALOG, "Bash", lambda command: {"command": command}, "proceed?"),
    "codex": (CODEX_DIALOG, "exec_command", lambda command: {"cmd": command} | ESCALATED, "proceed"),
}
INPUT_ABOVE_FLOOR_MS = 2

Figures = dict[str, float]
Frames = Sequence[Callable[[], None]]
Server = Vmux | Yardstick


def polling(tmux: Tmux) -> contextlib.AbstractContextManager[Yardstick]:
    return yardstick(tmux.home, "polling_baseline.py")


@contextlib.contextmanager
def started(tmux: Tmux) -> Iterator[Vmux]:
    with Vmux(tmux) as vmux:
        yield vmux.start()


def cost_once(tmux: Tmux, contender: Callable, count: int, busy: Frames) -> dict[str, Figures]:
    """Each row, by process."""
    before = unwatched_cpu(tmux, busy)
    with contender(tmux) as server, watching(server, count):
        time.sleep(3)
        shares = {IDLE: cpu_shares(tmux.server, server.processes, args.seconds)}
        with animating(busy):
            shares[BUSY] = cpu_shares(tmux.server, server.processes, args.seconds)
        shares[MEMORY] = {"all": memory_mb(server.processes())}
    shares[BUSY][TMUX_SERVER] -= (before + unwatched_cpu(tmux, busy)) / 2
    return shares


def costs(tmux: Tmux, count: int, busy: Frames) -> list[Figures]:
    """The baseline's and ours. tmux's own work varies by as much as we add to it, so ours is a mean of rounds."""
    baseline = cost_once(tmux, polling, count, busy)
    rounds = [cost_once(tmux, started, count, busy) for _ in range(args.rounds)]
    ours = {row: {part: mean(each[row][part] for each in rounds) for part in baseline[row]} for row in baseline}
    print_table(["By process", *ours[IDLE]], ([row, *ours[row].values()] for row in (IDLE, BUSY)))
    return [{row: sum(parts.values()) for row, parts in shares.items()} for shares in (baseline, ours)]


def unwatched_cpu(tmux: Tmux, busy: Frames) -> float:
    with animating(busy):
        return cpu_percent(lambda: [tmux.server], args.seconds / 2)


@contextlib.contextmanager
def watching(server: Server, count: int) -> Iterator[Watcher]:
    until_full_state(server, count)
    with server.socket() as socket:
        yield Watcher.of(socket)


def output(server: Server, pane: Pane) -> Figures:
    with screen_stream(server, pane) as watcher:
        return {OUTPUT: median(output_ms(watcher, pane) for _ in range(args.trials))}


def stream_rates(vmux: Vmux, busy: Frames, on_screen: Pane) -> tuple[float, float]:
    """KB a second on `/ws` and on `/v2/events`, after each has sent its first snapshot."""
    with vmux.socket() as socket, screen_stream(vmux, on_screen) as events, animating(busy):
        watchers = Watcher.of(socket), events
        time.sleep(1)
        before = [watcher.bytes for watcher in watchers]
        time.sleep(args.seconds)
        return tuple((w.bytes - start) / args.seconds / 1000 for w, start in zip(watchers, before, strict=True))


def restarts(vmux: Vmux, count: int) -> Figures:
    def start_ms() -> float:
        vmux.stop()
        return timed_ms(lambda: until_full_state(vmux.start(wait=False), count))

    def recovery_ms(role: str) -> float:
        time.sleep(1)
        return timed_ms(lambda: (vmux.kill(role), vmux.process(role), until_full_state(vmux, count)))

    return {START: median(start_ms() for _ in range(5)), RECOVERY: max(map(recovery_ms, ROLES))}


def floor(home: Home, like: Pane, snapshot_bytes: int) -> Figures:
    with fifo(home, "screen") as (screen, _), fifo(home, "floor") as (received, descriptor):
        pane = dataclasses.replace(like, id="%0", tty=screen)
        argv = (home, "floor_server.py", screen, received, snapshot_bytes)
        with yardstick(*argv) as server:
            figures = output(server, pane)
        with yardstick(*argv) as server, server.socket() as socket:
            watcher = Watcher.of(socket)
            asks = median(attention_ms(watcher, pane) for _ in range(args.trials))
            figures |= dict.fromkeys((ASKS, AFTER_WORK, ON_BEAT), asks)
            return figures | {INPUT: median(input_ms(server, pane, descriptor) for _ in range(args.trials))}


def plain_programs(tmux: Tmux, count: int) -> list[Figures]:
    panes, trials = build_panes(tmux, count - 1), range(args.trials)
    busy, quiet = [compiling(pane) for pane in panes[: max(1, count // 5)]], panes[max(1, count // 5) :]
    with fifo(tmux.home, "received") as (path, received):
        reader = tmux.pane("dd", f"of={path}", "bs=4096")

        def under_load(server: Server) -> Figures:
            with watching(server, count) as watcher, animating(busy):
                figures = {ASKS: median(attention_ms(watcher, quiet[n % len(quiet)]) for n in trials)}
                for row, lead_in in ((AFTER_WORK, work), (ON_BEAT, work_until_a_frame_is_due)):
                    figures[row] = median(attention_ms(watcher, random.choice(quiet), lead_in) for _ in trials[::2])
                figures[INPUT] = median(input_ms(server, reader, received) for _ in trials)
                return figures | {MEMORY: memory_mb(server.processes())}

        baseline, ours = costs(tmux, count, busy)
        with polling(tmux) as server:
            baseline |= under_load(server)
        with started(tmux) as vmux:
            ours |= under_load(vmux)
            snapshot_bytes = len(vmux.get("/api/state").content)
            baseline[BYTES], ours[BYTES] = stream_rates(vmux, busy, panes[0])
            ours |= output(vmux, quiet[0]) | restarts(vmux, count)
    return [baseline, ours, floor(tmux.home, reader, snapshot_bytes)]


def agents(tmux: Tmux, count: int) -> list[Figures]:
    busy = [LoggingAgent(tmux).work for _ in range(max(1, count // 5))]
    for n in range(count - len(busy)):
        if n % 2:
            replay(tmux, "codex/idle-after-reply-120x40")
        else:
            LoggingAgent(tmux, "claude/idle-after-edit-120x40", "idle").say("The edit is done.")
    return costs(tmux, count, busy)


def real_dialog(tmux: Tmux, count: int, cli: str) -> Figures:
    """The drawing is timed where tmux reads it, through `pipe-pane`."""
    build_panes(tmux, count - 1)
    row, tool, arguments, words = DIALOGS[cli]
    with Lab(tmux) as lab, Vmux(tmux) as vmux, fifo(tmux.home, "drawn") as (path, descriptor):
        agent, samples = lab.agent(cli, *(["--no-daemon"] if cli == "codex" else [])), []
        tmux("pipe-pane", "-t", agent.id, f"exec cat >{path}")
        drawn = Watcher(lambda: os.read(descriptor, 1 << 16))
        with watching(vmux.start(), count) as watcher:
            for n in range(max(args.trials // 2, 1)):
                agent.submit(lab.script({"tool": tool, "args": arguments(f"touch stamp-{n}"), "hold": f"h{n}"}))
                time.sleep(random.uniform(1, 1.3))
                drawn.look_for(words)
                watcher.look_for(words)
                lab.release(f"h{n}")
                time.sleep(1)
                samples.append(watcher.arrival(lambda frame: pane_of(frame, agent)["menu"]) - drawn.arrival())
                vmux.ok("POST", "/api/select", {"id": agent.id, "key": vmux.wait_pane(agent)["menu"][0]["key"]})
                wait_until((agent.cwd / f"stamp-{n}").exists)
                vmux.wait_pane(agent, status="idle")
        return {row: median(samples) * 1000}


def report(title: str, baseline: Figures, ours: Figures, floor: Figures | None = None) -> None:
    def row(name: str) -> list[object]:
        ratio = baseline[name] / max(ours[name], 0.01) if name in baseline else None
        least = (floor or {}).get(name)
        if name in CEILINGS:
            target, met = f"{CEILINGS[name]} ms", ours[name] <= CEILINGS[name]
        else:
            target, met = f"{RATIOS[name]}x", ratio and ratio >= RATIOS[name]
        if name == INPUT:
            target += f", floor + {INPUT_ABOVE_FLOOR_MS}"
            met = met and ours[name] <= least + INPUT_ABOVE_FLOOR_MS
        verdict = {True: "met", False: "MISSED", None: ""}[met]
        label = f"{name}, beside trustmux" if name == OUTPUT else name
        return [label, baseline.get(name), least, ours[name], ratio and f"{ratio:.1f}x", target, verdict]

    names = [name for name in RATIOS | CEILINGS if name in ours]
    print_table([title, "Baseline", "Floor", "vmux", "Ratio", "Target", ""], map(row, names))


def on_fresh_tmux(run: Callable, *arguments: object):
    with Home() as home, Tmux(home) as tmux:
        return run(tmux, *arguments)


if __name__ == "__main__":
    parts = ["plain", "agents", "dialog", "trustmux"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--panes", type=int, nargs="+", default=[10, 50, 200])
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--trials", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=8, help="length of each CPU sample")
    parser.add_argument("--rounds", type=int, default=3, help="of vmux's CPU samples")
    args = parser.parse_args()
    rival = {OUTPUT: trustmux_output_ms(args.trials)} if "trustmux" in args.only else {}
    for count in args.panes:
        if "plain" in args.only:
            baseline, ours, least = on_fresh_tmux(plain_programs, count)
            report(f"{count} plain programs", baseline | rival, ours, least)
        if "agents" in args.only:
            report(f"{count} agents' screens, growing logs", *on_fresh_tmux(agents, count))
    if "dialog" in args.only:
        claude, codex = (on_fresh_tmux(real_dialog, 50, cli) for cli in DIALOGS)
        report("The real CLI among 50 panes", {}, claude | codex)
