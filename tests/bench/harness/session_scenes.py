"""The scenes of `routes` that need an agent's session."""

import itertools
import uuid

from bench.harness.trials import Scene, command, route
from rig import Lab, Vmux, wait_until
from rig.loads import build_panes
from sessions.workspace import idle, interaction, pending, prompt, session_on, wait
from workspace.stand_in import TURN_END, StandIn, assistant, lines, todos, user


def conversation(vmux: Vmux, count: int) -> Scene:
    """One session, behind a dialog so that prompts stay in its queue."""
    vmux.configure({"usage": {"enabled": True}})
    agent = StandIn(vmux.start())
    for start in range(0, count, 1000):
        steps = range(start, start + 1000, 2)
        agent.write(lines(*(part for n in steps for part in (user(f"Do step {n}"), assistant(f"Step {n} is done.")))))
    agent.write(lines(todos(Build="completed", Ship="pending"), assistant("The end."), TURN_END))
    wait_until(lambda: agent.get()["context"]["progress_summary"] == "The end.", timeout=600)
    wait_until(lambda: "message_history_truncated" not in agent.get()["context"], timeout=600)
    agent.show("permission-bash-120x40")
    interaction(vmux, "permissions")
    minutes = itertools.count(10)

    def about(**body: object) -> dict[str, object]:
        return {"id": agent.id} | ({"json": body} if body else {})

    def queued() -> dict[str, object]:
        prompt(vmux, {"id": agent.id}, "Go on", delivery="queue")
        return about()

    def binding() -> dict[str, object]:
        return {"expected_binding_revision": agent.get()["binding_revision"]}

    def bound() -> dict[str, object]:
        vmux.ok("PUT", f"{agent.path}/binding", {"pane_id": agent.pane.id} | binding())
        return about() | {"params": binding()}

    for name in (
        "GET /api/agents/{id}",
        "GET /api/agents/{id}/messages",
        "GET /api/agents/{id}/resume",
        "GET /api/agents/{id}/timeline",
        "GET /api/usage",
        "GET /api/usage/history",
        "GET /v2/sessions",
        "GET /v2/sessions/{id}",
        "GET /v2/sessions/{id}/children",
        "GET /v2/sessions/{id}/messages",
        "GET /v2/sessions/{id}/todos",
        "GET /v2/sessions/{id}/queue",
        "GET /v2/interactions/permissions",
        "GET /v2/interactions/questions",
        "POST /v2/sessions/{id}/wait",
    ):
        yield route(vmux, name, about)
    yield route(vmux, "GET /api/agents/{id}/messages, a search that finds nothing", about, params={"q": "zeppelin"})
    yield route(vmux, "PUT /api/agents/{id}/visit", lambda: about(snapshot_id=agent.snapshot()))
    yield route(vmux, "PUT /api/agents/{id}/review", lambda: about(snapshot_id=agent.snapshot()))
    yield route(vmux, "PATCH /api/review/settings", lambda: {"json": {"interval_minutes": next(minutes)}})
    yield route(vmux, "POST /v2/sessions/{id}/prompt", lambda: about(prompt="Go on", delivery="queue"))
    yield route(vmux, "POST /v2/sessions/{id}/queue/pop", queued)
    yield route(vmux, "DELETE /v2/sessions/{id}/queue", queued)
    yield route(vmux, "PUT /api/agents/{id}/binding", lambda: about(pane_id=agent.pane.id, **binding()))
    yield route(vmux, "DELETE /api/agents/{id}/binding", bound)
    yield route(vmux, "DELETE /api/agents/{id}/history", about, once=True)


def real_agent(vmux: Vmux, count: int) -> Scene:
    """Times include Claude Code's own, and the 0.3 s in which a new dialog ignores keys."""
    build_panes(vmux.tmux, count - 1)
    with Lab(vmux.tmux) as lab:
        pane, numbers = lab.claude(), itertools.count()
        roots, runtimes = [{"label": "Work", "path": pane.cwd}], {"claude": lab.command("claude")}
        vmux.configure({"creation": {"enabled": True, "roots": roots, "runtimes": runtimes}})
        session = session_on(vmux.start(), pane, idle)

        def begin(text: str) -> None:
            wait_until(lambda: wait(vmux, session) == "idle")
            prompt(vmux, session, text, delivery="queue")

        def message() -> dict[str, object]:
            wait_until(lambda: wait(vmux, session) == "idle")
            guard = {"expected_binding_revision": session_on(vmux, pane, idle)["binding_revision"]}
            return {"id": session["id"], "json": {"text": "Hello", "client_message_id": uuid.uuid4().hex} | guard}

        def draft() -> dict[str, object]:
            wait_until(lambda: wait(vmux, session) == "idle")
            pane.paste("Hello")
            vmux.wait_pane(pane, draft="Hello")
            return {"json": {"id": pane.id, "draft": "Hello", "action": "send"}}

        def created() -> dict[str, object]:
            return {"id": vmux.ok("POST", "/v2/sessions", params={"directory": str(pane.cwd)})["id"]}

        def working() -> dict[str, object]:
            begin(lab.script({"text": "Never sent.", "hold": "for ever"}))
            vmux.wait_pane(pane, status="working")
            return {"id": session["id"]}

        def permission() -> dict[str, object]:
            begin(lab.script({"tool": "Bash", "args": {"command": f"touch stamp-{next(numbers)}"}}))
            return {"id": interaction(vmux, "permissions")["id"], "json": {"reply": "once"}}

        def question() -> dict[str, object]:
            begin("lab:ask")
            return {"id": interaction(vmux, "questions")["id"]}

        def decision() -> dict[str, object]:
            question()
            asked = pending(vmux, session)
            guards = {f"expected_{name}": asked[name] for name in ("revision", "binding_revision")}
            choice = {"option_id": asked["options"][0]["id"], "idempotency_key": uuid.uuid4().hex}
            return {"id": asked["id"], "json": choice | guards | {"prompt_fingerprint": asked["prompt_fingerprint"]}}

        yield route(vmux, "POST /api/agents/{id}/messages", message)
        yield route(vmux, "POST /api/draft", draft)
        yield route(vmux, "POST /v2/interactions/permissions/{id}/reply", permission)
        yield route(vmux, "POST /v2/interactions/questions/{id}/reply", question, json={"answers": [["MySQL"]]})
        yield route(vmux, "POST /v2/interactions/questions/{id}/reject", question)
        yield route(vmux, "POST /api/decisions/{id}/reply", decision)
        answered = vmux.ok("GET", "/api/decisions")["decisions"][0]["id"]
        yield route(vmux, "GET /api/decisions/{id}", lambda: {"id": answered})
        yield route(vmux, "POST /v2/sessions/{id}/abort", working)
        yield route(vmux, "DELETE /v2/sessions/{id}", created)
        yield route(vmux, "POST /v2/sessions", params={"directory": str(pane.cwd)})
        yield command(vmux, "vmux new", str(pane.cwd))
