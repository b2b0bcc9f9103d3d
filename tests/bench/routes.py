"""Times the routes and commands that `wide` and `workspace` leave out, each at a small and a large size.

    scripts/bench routes [--only GROUP...]

Times are medians in milliseconds. A row that grows while its answer does not is a fault. It exits 1 if the OpenAPI
document has a route, or `vmux --help` a command, that no benchmark names.
"""

import argparse
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from bench.harness.latency import timed_ms
from bench.harness.scenes import GROUPS
from bench.harness.table import print_table
from bench.harness.trials import Trial
from rig import REPOSITORY, VMUX, Home, Tmux, Vmux

# They run until they are stopped, or need systemd; `speed` times their start.
UNTIMED_COMMANDS = {"broker", "observer", "gateway", "service", "help"}


def measure(group: str, size: int, trials: int) -> dict[str, float]:
    def once(trial: Trial) -> float:
        prepared = trial.prepare()
        return timed_ms(lambda: trial.run(prepared))

    with Home() as home, Tmux(home) as tmux, Vmux(tmux) as vmux:
        scene = GROUPS[group].scene(vmux, size)
        return {name: median(once(trial) for _ in range(1 if trial.once else trials)) for name, trial in scene}


def rows(groups: list[str], trials: int) -> Iterator[list[object]]:
    for group in groups:
        unit, sizes, _ = GROUPS[group]
        small, large = (measure(group, size, trials) for size in sizes)
        for name in small:
            yield [name, "{:,} and {:,} ".format(*sizes) + unit, small[name], large[name]]


def unnamed() -> list[str]:
    """The routes and commands that are on no line of any benchmark. A path with several methods needs each."""
    source = "".join(path.read_text() for path in Path(__file__).parent.rglob("*.py"))
    missing = []
    for path, methods in json.loads((REPOSITORY / "docs/openapi.json").read_text())["paths"].items():
        pattern = re.escape(path).replace(r"\{id\}", r"\{[^}]*\}") + r"(?![\w/])"
        lines = "\n".join(re.findall(f".*{pattern}.*", source)).upper()
        for method in map(str.upper, methods):
            if not lines or (method != "GET" and len(methods) > 1 and method not in lines):
                missing.append(f"{method} {path}")
    usage = subprocess.run([VMUX, "--help"], capture_output=True, text=True, check=True).stdout
    commands = set(re.findall(r"^  ([a-z]+) ", usage.partition("Options:")[0], re.MULTILINE)) - UNTIMED_COMMANDS
    return missing + [f"vmux {command}" for command in sorted(commands) if f'"vmux {command}' not in source]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", nargs="*", choices=GROUPS, default=list(GROUPS))
    parser.add_argument("--trials", type=int, default=5, choices=range(1, 6))
    args = parser.parse_args()
    print_table(["Route or command", "Sizes", "Small", "Large"], rows(args.only, args.trials))
    if missing := unnamed():
        sys.exit("No benchmark times these: " + ", ".join(missing))
