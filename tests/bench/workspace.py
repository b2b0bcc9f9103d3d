"""The agent workspace's figures: latency, ingest, huge logs, and queries over a million messages.

    scripts/bench workspace [--only latency ingest huge queries] [--sessions 1000] [--messages 1000000]

Everything goes through the real processes: logs are written where Claude Code writes them, and read
through the API. Times are medians. Memory is the observer's peak resident size.
"""

import argparse
import contextlib
import itertools
import json
import random
import re
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from bench.harness.cost import cpu_seconds
from bench.harness.table import print_table
from rig import REPOSITORY, Home, Tmux, Vmux, wait_until
from workspace.stand_in import TURN_END, StandIn, assistant, captured, lines, peak_mb, todos, user

Row = tuple[str, float, str]
WORDS = re.findall(r"[A-Za-z_]+[,.]?", "".join(path.read_text() for path in sorted(REPOSITORY.glob("docs/*.md"))))
LONG_WAIT_S = 600


def prose(chance: random.Random, words: int) -> str:
    return " ".join(chance.choices(WORDS, k=words))


@contextlib.contextmanager
def instance() -> Iterator[Vmux]:
    with Home() as home, Tmux(home) as tmux, Vmux(tmux) as vmux:
        yield vmux.start()


def median_ms(action: Callable[[], object], times: int = 15) -> float:
    def once() -> float:
        start = time.perf_counter()
        action()
        return (time.perf_counter() - start) * 1000

    return median(once() for _ in range(times))


def latency(_: argparse.Namespace) -> Iterator[Row]:
    with instance() as vmux:
        agent, samples = StandIn(vmux), []
        with vmux.socket("/ws/agents") as socket:
            for n in range(100):
                time.sleep(0.03)
                record, start = lines(assistant(f"Step {n} is done.")), time.perf_counter()
                agent.write(record)
                socket.until(lambda frame: frame.get("event", {}).get("kind") == "message_updated")
                samples.append((time.perf_counter() - start) * 1000)
    yield "A message is logged, until /ws/agents has it (ms)", median(samples), "20 or less"


def write_realistic(log: Path, megabytes: int, growth: int = 6) -> int:
    """Repeats a captured session with fresh ids and replies of 100 words, and returns the number of copies.

    The corpus has its long vendor text cut, which made it 3 to 9 times smaller; text is put back to
    make it `growth` times its size again.
    """
    chance, template = random.Random(1), captured("tasks-and-tools").decode()
    filler_size = len(template) * (growth - 1) // template.count("[removed]")
    filler = json.dumps("\n".join(prose(chance, 12) for _ in range(filler_size))[:filler_size])[1:-1]
    template = re.sub(r'"(uuid|id|tool_use_id)":"(?=[^"]{20})', r'"\1":"@ID@', template)
    pieces = re.sub(r'("content":\[\{"type":"text","text":")', r"\1@TEXT@", template).split("@TEXT@")
    copies = 0
    with log.open("a") as file:
        while file.tell() < megabytes * 1e6:
            copies += 1
            copy = "".join(f"{piece}{prose(chance, 100)} " for piece in pieces[:-1]) + pieces[-1]
            file.write(copy.replace("@ID@", f"{chance.getrandbits(48):x}").replace("[removed]", filler))
        file.write(lines(assistant("The end."), TURN_END).decode())
    return copies


def wait_for_tail(agent: StandIn) -> None:
    wait_until(lambda: agent.get()["context"]["progress_summary"].endswith("The end."), timeout=LONG_WAIT_S)


def wait_for_history(agent: StandIn) -> None:
    wait_until(lambda: "message_history_truncated" not in agent.get()["context"], timeout=LONG_WAIT_S)


def ingest(_: argparse.Namespace) -> Iterator[Row]:
    for name, growth, target in (("a realistic log", 6, "300 or more"), ("a log of six times the density", 1, "")):
        with instance() as vmux:
            agent = StandIn(vmux)
            native_id, log = agent.new_log(b"")
            copies = write_realistic(log, 100 * growth, growth)
            observer = [vmux.process("observer")]
            start, cpu = time.perf_counter(), cpu_seconds(observer)
            agent.begin(native_id, log)
            wait_for_tail(agent)
            wait_for_history(agent)
            megabytes = log.stat().st_size / 1e6
            yield f"Ingest of {name} (MB/s)", megabytes / (time.perf_counter() - start), target
            yield "  per second of the observer's CPU (MB/s)", megabytes / (cpu_seconds(observer) - cpu), ""
            yield "  memory (MB)", peak_mb(vmux), "under 50"
            assert len(agent.texts(q="Build the checkout feature")) == copies, "some of the log was not read"


def huge(_: argparse.Namespace) -> Iterator[Row]:
    with instance() as vmux:
        agents = [StandIn(vmux, f"project-{n}") for n in range(3)]
        sessions = [agent.new_log(b"") for agent in agents]
        write_realistic(sessions[0][1], 2000)
        for _id, log in sessions[1:]:
            log.unlink()
            log.hardlink_to(sessions[0][1])
        start = time.perf_counter()
        for agent, session in zip(agents, sessions, strict=True):
            agent.begin(*session)
        for agent in agents:
            wait_for_tail(agent)
        yield "Three logs of 2 GB, until their current state (ms)", (time.perf_counter() - start) * 1000, "2000 or less"
        yield "  a request while their history is read (ms)", median_ms(agents[0].get), ""
        for agent in agents:
            wait_for_history(agent)
        yield "  memory (MB)", peak_mb(vmux), "under 50"


def queries(options: argparse.Namespace) -> Iterator[Row]:
    chance, each = random.Random(2), options.messages // options.sessions
    with instance() as vmux:
        agent = StandIn(vmux)
        for _ in range(options.sessions):
            roles = itertools.islice(itertools.cycle([(user, 12), (assistant, 50)]), each - 2)
            talk = [user("a rare xylophone"), *(role(prose(chance, words)) for role, words in roles)]
            plan = todos(**{prose(chance, 6): status for status in ["completed"] * 4 + ["in_progress", "pending"]})
            agent.begin(*agent.new_log(lines(*talk, plan, assistant(f"{prose(chance, 150)} The end."), TURN_END)))
            wait_for_tail(agent)
            wait_for_history(agent)
            agent.log.unlink()
        messages = f"{agent.path}/messages"
        routes = {
            "100 sessions": "/api/agents?limit=100",
            "100 timeline events": "/api/timeline?limit=100",
            "One session's timeline": f"{agent.path}/timeline?limit=100",
            "Decisions": "/api/decisions?limit=100",
            "200 messages": f"{messages}?limit=200",
            "Search for a common word": f"{messages}?q=the",
            "Search for a rare word": f"{messages}?q=xylophone",
            "Search for an absent word": f"{messages}?q=zeppelin",
            "Search for two absent letters": f"{messages}?q=qz",
            "Review, with every session unreviewed": "/api/review",
        }
        for name, route in routes.items():
            took = median_ms(lambda route=route: vmux.get(route).raise_for_status())
            yield f"{name} (ms)", took, "50 or less" if route == "/api/review" else "20 or less"
        yield (
            "Deleting one session's history (ms)",
            median_ms(lambda: vmux.ok("DELETE", f"{agent.path}/history"), 1),
            "",
        )
        yield "Memory (MB)", peak_mb(vmux), "under 50"
        yield "Database (MB)", (vmux.state_dir / "vmux-data/observer/observer.sqlite3").stat().st_size / 1e6, ""


def main() -> None:
    parts = {part.__name__: part for part in (latency, ingest, huge, queries)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--sessions", type=int, default=1000)
    parser.add_argument("--messages", type=int, default=1_000_000, help="in all, spread evenly over the sessions")
    options = parser.parse_args()
    for name in options.only:
        print_table([name.capitalize(), "Measured", "Target"], list(parts[name](options)))


if __name__ == "__main__":
    main()
