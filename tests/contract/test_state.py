import time

from contract.support import ASK
from rig import replay

FIELDS = {
    "id": str, "target": str, "name": str, "kind": str, "status": str, "title": str, "window": str,
    "question": str | None, "menu": list, "lines": list, "preview": list, "updated": float | int, "changed": bool,
    "starred": bool, "interacted": float | int, "lifecycle": dict,
    "prompt_fingerprint": str | None, "prompt_detail": str | None, "prompt_clipped": bool, "draft": str | None,
    "cwd": str, "repository": str | None, "branch": str | None, "agent": str | None,
}  # fmt: skip


def text_of(shown):
    return [line.rstrip() for line in shown["lines"] if line.strip()]


def test_state_with_no_panes_is_an_empty_snapshot(vmux):
    assert vmux.ok("GET", "/api/state") == {"type": "state", "panes": []}


def test_every_field_is_present_with_its_type(tmux, start_vmux):
    tmux.pane().show(ASK)
    tmux.pane()
    panes = start_vmux({"panes": [{"target": "gone:0.0", "star": True}]}).panes()
    assert len(panes) == 3
    for shown in panes.values():
        assert [name for name, kind in FIELDS.items() if not isinstance(shown[name], kind)] == []


def test_pane_describes_its_place_in_tmux(home, tmux, vmux):
    pane = tmux.pane(session="shop", cwd=home.mkdir("api"))
    tmux("rename-window", "-t", pane.id, "build", ";", "select-pane", "-t", pane.id, "-T", "✳ Café")
    shown = vmux.wait_pane(pane, window="build", title="✳ Café", status="idle", kind="generic")
    expected = {"target": "shop:0.0", "cwd": str(home.path / "api"), "question": None, "menu": [], "starred": False}
    expected |= {"interacted": 0, "prompt_fingerprint": None, "repository": None, "branch": None, "draft": None}
    assert {name: shown[name] for name in expected} == expected


def test_repository_and_branch_follow_the_checkout(home, tmux, vmux):
    home.write("shop/.git/HEAD", "ref: refs/heads/feature/cart\n")
    pane = tmux.pane(cwd=home.mkdir("shop/src"))
    assert vmux.wait_pane(pane, branch="feature/cart")["repository"].endswith("shop")
    home.write("shop/.git/HEAD", "ref: refs/heads/main\n")
    vmux.wait_pane(pane, branch="main")


def test_panes_come_in_tmux_order_and_placeholders_last(tmux, start_vmux):
    for session in ("b", "a", "c", "a"):
        tmux.pane(session=session)
    vmux = start_vmux({"panes": [{"target": "0:0.0", "name": "first by name"}]})
    assert list(vmux.panes()) == [*tmux("list-panes", "-a", "-F", "#{pane_id}").split(), "cfg:0:0.0"]


def test_lines_have_no_escapes_and_wrapped_rows_are_joined(tmux, vmux):
    pane = tmux.pane(cols=40)
    link = "\x1b]8;;https://example.com\x1b\\link\x1b]8;;\x1b\\"
    pane.show(f"\x1b[1;31mred\x1b[0m {link} 日本語 🎉\n{'x' * 100}\nend")
    assert text_of(vmux.wait_pane(pane, lambda p: "end" in text_of(p))) == ["red link 日本語 🎉", "x" * 100, "end"]


def test_line_that_wraps_from_history_onto_the_screen_is_joined(tmux, vmux):
    pane = tmux.pane(cols=40, rows=5)
    pane.show(f"{'x' * 100}\na\nb\nend")
    vmux.wait_pane(pane, lambda shown: text_of(shown) == ["x" * 100, "a", "b", "end"])


def test_lines_are_the_screen_and_capture_lines_of_history(tmux, vmux):
    pane = tmux.pane(rows=10)
    numbers = [str(n) for n in range(1000)]
    pane.show("\n".join(numbers))
    vmux.wait_pane(pane, lambda shown: text_of(shown) == numbers[-210:])
    for count in (40, 500):
        vmux.ok("PATCH", "/api/config", {"capture_lines": count})
        vmux.wait_pane(pane, lambda shown, count=count: text_of(shown) == numbers[-count - 10 :])


def test_state_can_be_asked_for_one_pane(tmux, vmux):
    panes = [tmux.pane() for _ in range(3)]
    for pane in panes:
        vmux.wait_pane(pane)
    for wanted, expected in [(panes[1].id, [panes[1].id]), ("%999", [])]:
        assert [shown["id"] for shown in vmux.ok("GET", "/api/state", params={"id": wanted})["panes"]] == expected


def test_preview_is_the_last_six_lines_that_are_not_blank(tmux, vmux):
    pane = tmux.pane(rows=4)
    pane.show("".join(f"line {n}\n\n   \n" for n in range(9)))
    vmux.wait_pane(pane, preview=[f"line {n}" for n in range(3, 9)])


def test_updated_moves_only_when_the_text_does(tmux, vmux):
    pane = tmux.pane()
    pane.show("one")
    first = vmux.wait_pane(pane, preview=["one"], changed=False)["updated"]
    pane.show("\rone\x1b]2;retitled\x07")
    assert vmux.wait_pane(pane, title="retitled")["updated"] == first
    before = time.time()
    pane.show("\ntwo")
    assert before - 0.001 <= vmux.wait_pane(pane, preview=["one", "two"])["updated"] <= time.time() + 0.001


def test_yes_no_prompt_offers_yes_and_no_until_it_is_answered(tmux, vmux):
    pane = tmux.pane()
    pane.show("Overwrite the file? [y/N] ")
    shown = vmux.wait_pane(pane, status="needs_input")
    assert "Overwrite the file?" in shown["question"] and shown["prompt_fingerprint"]
    options = [(o["key"], o["label"], o["description"], o["selected"], o["freeform"]) for o in shown["menu"]]
    assert options == [("y", "Yes", "", False, False), ("n", "No", "", True, False)]
    pane.show("y\nwritten\n")
    vmux.wait_pane(pane, status="idle", question=None, menu=[], prompt_fingerprint=None)


def test_press_enter_prompt_offers_continue(tmux, vmux):
    pane = tmux.pane()
    pane.show("Press enter to continue")
    menu = vmux.wait_pane(pane, status="needs_input")["menu"]
    assert [(option["key"], option["label"]) for option in menu] == [("enter", "Continue")]


def test_failure_on_screen_is_an_error(tmux, vmux):
    pane = tmux.pane()
    pane.show("fatal: not a git repository\n")
    vmux.wait_pane(pane, status="error")


def test_agent_outside_the_closed_set_is_generic_and_named_by_agent(tmux, vmux):
    vmux.wait_pane(replay(tmux, "gemini/idle-after-reply-120x40"), kind="generic", agent="gemini")


def test_fingerprint_survives_a_resize_and_differs_when_the_question_comes_again(tmux, vmux):
    pane = tmux.pane()
    pane.show(ASK)
    first = vmux.wait_pane(pane, status="needs_input")["prompt_fingerprint"]
    tmux("resize-window", "-t", pane.id, "-x", "60", "-y", "20", ";", "rename-window", "-t", pane.id, "resized")
    assert vmux.wait_pane(pane, window="resized")["prompt_fingerprint"] == first
    pane.show(f"y\n{ASK}")
    vmux.wait_pane(pane, lambda shown: shown["prompt_fingerprint"] not in (first, None))
