"""One timed call of a route or a command."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from rig import Client, Vmux


class Trial(NamedTuple):
    """Only `run` is timed. It is given what `prepare` returns."""

    run: Callable[[Any], object]
    prepare: Callable[[], object] = dict
    # It uses up what it measures.
    once: bool = False


Row = tuple[str, Trial]
Scene = Iterator[Row]


def route(client: Client, name: str, prepare: Callable[[], object] = dict, once: bool = False, **fixed: Any) -> Row:
    """`name` is `METHOD /path`, and then any remark. `prepare` gives more of httpx's options, and the path's `id`."""
    method, path = name.partition(",")[0].split()

    def run(options: dict[str, Any]) -> None:
        response = client.http.request(method, path.format(id=options.pop("id", None)), **fixed | options)
        assert response.is_success, f"{name}: {response.text}"

    return name, Trial(run, prepare, once)


def command(vmux: Vmux, name: str, *more: str, prepare: Callable[[], object] = tuple) -> Row:
    """`name` is the start of the command line. `prepare` gives its last arguments."""

    def run(last: tuple[str, ...]) -> None:
        done = vmux.cli(*name.partition(",")[0].split()[1:], *more, *last)
        assert done.returncode == 0, f"{name}: {done.stdout}{done.stderr}"

    return name, Trial(run, prepare)
