"""The transient events of `/v2/events`."""

from rig.events import Events


def test_a_snapshot_is_followed_by_updates_and_removals(tmux, vmux):
    first = tmux.pane()
    vmux.wait_pane(first)
    with Events(vmux, panes=True, tail=True) as events:
        [shown] = events.until("pane.snapshot")["panes"]
        assert shown["id"] == first.id and "lines" not in shown
        second = tmux.pane()
        second.show("Deploy? (y/n) ")
        asking = events.until("pane.updated", lambda data: data["pane"]["status"] == "needs_input")
        assert asking["pane"]["id"] == second.id
        tmux("kill-pane", "-t", second.id)
        assert events.until("pane.removed") == {"id": second.id}


def test_screen_changes_rebuild_the_text_with_its_colours(tmux, vmux):
    pane, lines = tmux.pane(rows=10), []
    vmux.wait_pane(pane)

    def shows(last):
        def apply(data):
            lines[:] = (lines[data["drop"] :] + [""] * data["length"])[: data["length"]]
            for change in data["changes"]:
                lines[change["index"]] = change["line"]
            return len(lines) == last[0] and last[1] in lines[-1]

        return apply

    with Events(vmux, screen=pane.id, tail=True) as events:
        pane.show("".join(f"line {n}\n" for n in range(30)))
        events.until("pane.screen", shows((30, "line 29")))
        pane.show("\x1b[31mred\nstill red\x1b[0m")
        events.until("pane.screen", shows((32, "still red")))
    assert [line.rstrip() for line in lines[:30]] == [f"line {n}" for n in range(30)]
    assert lines[31].startswith("\x1b[31mstill red")


def test_the_stream_says_when_the_broker_is_down_and_starts_afresh(tmux, start_vmux):
    pane = tmux.pane()
    vmux = start_vmux(separate=True)
    vmux.kill("observer")
    with Events(vmux, panes=True, screen=pane.id, tail=True) as events:
        events.until("pane.snapshot")
        vmux.kill("broker")
        events.until("pane.unavailable")
        assert vmux.with_token(None).ok("GET", "/v2/health") == {
            "healthy": False,
            "broker": False,
            "observer": False,
            "gateway": True,
        }
        vmux.start("broker")
        assert len(events.until("pane.snapshot")["panes"]) == 1
        pane.show("back")
        events.until("pane.screen", lambda data: "back" in str(data["changes"]))
