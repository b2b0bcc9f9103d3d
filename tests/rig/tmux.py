"""A private tmux server and its panes. VMUX_TEST_TMUX picks the binary."""

import contextlib
import os
import secrets
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import psutil

from rig.home import Home
from rig.process import has_ended
from rig.terminal import Terminal
from rig.wait import DEADLINE_S, wait_until


@dataclass(frozen=True)
class Pane:
    tmux: "Tmux"
    id: str
    pid: int
    tty: Path
    target: str

    def show(self, text: str) -> None:
        """Writes to the pane's terminal, as its program would."""
        with open(os.open(self.tty, os.O_WRONLY | os.O_NOCTTY), "wb") as terminal:
            terminal.write(text.encode())

    def format(self, template: str) -> str:
        return self.tmux("display-message", "-p", "-t", self.id, template).removesuffix("\n")

    def screen(self) -> str:
        return self.tmux("capture-pane", "-pJ", "-t", self.id)

    def wait_for(self, text: str, timeout: float = DEADLINE_S) -> None:
        def shown() -> bool:
            screen = self.screen()
            assert text in screen, screen
            return True

        wait_until(shown, f"{text!r} on the screen", timeout)

    def keys(self, *keys: str) -> None:
        """Presses keys at the desk, bypassing vmux."""
        self.tmux("send-keys", "-t", self.id, *keys)

    def paste(self, text: str, bracketed: bool = True) -> None:
        paste = ["paste-buffer", "-dp" if bracketed else "-d", "-b", "rig", "-t", self.id]
        self.tmux("load-buffer", "-b", "rig", "-", ";", *paste, stdin=text)

    def kill(self) -> None:
        self.tmux("kill-pane", "-t", self.id)


@dataclass(frozen=True)
class Recorder(Pane):
    """A pane in raw mode whose program saves every byte that it reads. Enter arrives as `\\r`."""

    file: Path
    mark: str

    def received(self) -> bytes:
        """Everything sent so far. A mark goes in behind it, so `b""` proves that nothing is on its way."""
        mark = self.mark.encode()
        marks = self.file.read_bytes().count(mark)
        self.paste(self.mark, bracketed=False)
        wait_until(lambda: self.file.read_bytes().count(mark) > marks, "the pane to read its input")
        return self.peek()

    def peek(self) -> bytes:
        """What has arrived, without sending anything."""
        return self.file.read_bytes().replace(self.mark.encode(), b"")


class Tmux:
    """`tmux("list-panes", "-a")` runs a command and returns its output."""

    def __init__(self, home: Home) -> None:
        self.home = home
        binary = shutil.which(os.environ.get("VMUX_TEST_TMUX", "tmux"))
        assert binary, "tmux is not installed"
        self.binary = home.bin / "tmux"
        self.binary.symlink_to(Path(binary).resolve())
        # Also the default socket of this home, so that a plain `tmux` in a pane finds the same server.
        self.socket = home.root / f"tmux-{os.getuid()}" / "default"
        self.socket.parent.mkdir(mode=0o700)
        self.argv = [str(self.binary), "-u", "-f", "/dev/null", "-S", str(self.socket)]
        self.server: psutil.Process | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.server:
            with contextlib.suppress(psutil.NoSuchProcess):
                self.server.kill()

    def __call__(self, *args: str, stdin: str = "") -> str:
        done = self.run(*args, stdin=stdin)
        assert done.returncode == 0, f"tmux {shlex.join(args)}: {done.stderr}"
        return done.stdout

    def run(self, *args: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
        """For a command that may fail."""
        options = {"capture_output": True, "text": True, "errors": "replace", "timeout": DEADLINE_S}
        return subprocess.run([*self.argv, *args], env=self.home.env, cwd=self.home.path, input=stdin, **options)

    def pane(
        self, *argv: str | Path, session: str = "work", cols: int = 120, rows: int = 40, cwd: Path | None = None
    ) -> Pane:
        """Runs a program in a new window; by default one that is silent. A session's first pane sets its size."""
        described = "#{pid} #{pane_id} #{pane_pid} #{pane_tty} #{session_name}:#{window_index}.#{pane_index}"
        command = ["env", *map(str, argv or ("sleep", "86400"))]
        rest = ["-d", "-c", str(cwd or self.home.path), "-PF", described, *command]
        made = self.run("new-window", "-t", f"={session}:", *rest).stdout if self.server else ""
        if not made:
            size, window = ["-x", str(cols), "-y", str(rows)], ["-t", f"={session}:"]
            # tmux 3.2a gives a session's first window its own default size.
            resize = [";", "resize-window", *window, *size, ";", "set", "-wu", *window, "window-size"]
            made = self("new-session", "-s", session, *size, *rest, *resize)
        server, pane_id, pid, tty, target = made.removesuffix("\n").split(" ", 4)
        self.server = psutil.Process(int(server))
        return Pane(self, pane_id, int(pid), Path(tty), target)

    def shell(self, **where: Any) -> Pane:
        """An interactive bash at its prompt, `$ `."""
        pane = self.pane("PS1=$ ", "bash", "--norc", "--noprofile", **where)
        pane.wait_for("$")
        return pane

    def recorder(self, *argv: str | Path, name: str = "cat", bracketed: bool = False, **where: Any) -> Recorder:
        """A recording pane whose process is called `name`, or is `argv`, which must copy stdin to stdout."""
        mark = secrets.token_hex(8)
        file = self.home.root / f"received-{mark}"
        program = shlex.join(map(str, argv or [self.home.stand_in(name)]))
        modes = r"printf '\033[?2004hready\r';" if bracketed else ""
        pane = self.pane("sh", "-c", f"stty raw -echo opost; {modes} exec {program} >{file}", **where)
        wait_until(file.exists, "the recorder to start")
        if bracketed:
            pane.wait_for("ready")
            pane.show("\x1b[K")
        return Recorder(**vars(pane), file=file, mark=f"<{mark}>")

    def attach(self, *flags: str) -> Terminal:
        """A person's client. Use it in a `with`."""
        terminal = Terminal([*self.argv, "attach-session", *flags], self.home.env)
        wait_until(lambda: str(terminal.process.pid) in self("list-clients", "-F", "#{client_pid}").split())
        return terminal

    def kill_server(self) -> None:
        """Returns once the server has gone. The next pane starts another, with ids from `%0`."""
        self("kill-server")
        self.wait_for_exit()

    def wait_for_exit(self) -> None:
        wait_until(lambda: has_ended(self.server), "tmux to exit")
        self.server = None

    def snapshot(self) -> dict[str, str]:
        """What must be the same after vmux has come and gone."""
        pane = "#{pane_id} #{pane_pid} #{pane_dead} #{pane_in_mode} #{pane_width}x#{pane_height} #{pane_pipe}"
        commands = [
            ("display-message", "-p", "#{pid}"),
            ("list-sessions", "-F", "#{session_name} #{session_attached} #{session_last_attached} #{window_id}"),
            ("list-panes", "-a", "-F", pane),
            ("list-buffers",),
            ("list-clients",),
            *(("show-options", flags) for flags in ("-s", "-g", "-gw")),
            *(("show-hooks", flags) for flags in ("-g", "-gw")),
        ]
        for pane_id in self("list-panes", "-a", "-F", "#{pane_id}").split():
            commands += [("show-options", flags, "-t", pane_id) for flags in ("-H", "-Hw", "-Hp")]
        return {" ".join(command): self(*command) for command in commands}
