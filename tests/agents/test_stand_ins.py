"""Screens that the lab cannot make a real CLI draw, shown by programs that record their input."""

import pytest

from rig import wait_until

RULE = "─" * 60
USAGE_LIMIT = f"""{RULE}
 What do you want to do?

 ❯ 1. Stop and wait for limit to reset
   2. Upgrade your plan

 Enter to confirm · Esc to cancel"""


def test_a_menu_with_no_familiar_footer_is_a_question(vmux, tmux):
    pane = tmux.recorder(name="claude")
    pane.show("Use the network?\n❯ 1. Allow\n  2. Deny (esc)\n")
    shown = vmux.wait_pane(pane, status="needs_input")
    assert [option["label"] for option in shown["menu"]] == ["Allow", "Deny (esc)"]


def test_a_menu_that_no_log_or_status_file_records_is_answered(vmux, tmux):
    pane = tmux.recorder(name="claude")
    pane.show(USAGE_LIMIT)
    vmux.wait_pane(pane, status="needs_input", question="What do you want to do?")
    vmux.ok("POST", "/api/select", {"id": pane.id, "key": "1"})
    assert pane.received() == b"1"


def test_a_spinner_is_work_without_a_title_or_the_usual_footer(vmux, tmux):
    pane = tmux.recorder(name="claude")
    pane.show(f"\x1b]2;\x07✶ Migrating… (14m 3s)\n\n{RULE}\n❯\u00a0\n{RULE}\n  main · 41% context")
    vmux.wait_pane(pane, lambda shown: shown["lifecycle"]["reason"] == "claude_spinner_visible", status="working")


@pytest.mark.parametrize("relay", ["ssh", "docker"])
def test_an_agent_behind_a_relay_takes_no_text_at_its_menu_and_leaves_a_plain_pane(vmux, tmux, relay):
    pane = tmux.recorder(name=relay)
    pane.show(USAGE_LIMIT)
    vmux.wait_pane(pane, kind="claude-code", status="needs_input")
    assert vmux.post("/api/text", {"id": pane.id, "text": "1", "enter": True}).status_code == 409
    pane.show("\nKilled\nme@box:~$ ")
    vmux.wait_pane(pane, kind="generic", status="idle", agent=None)
    assert pane.received() == b""


def test_a_manifest_takes_effect_without_a_restart(vmux, tmux):
    pane = tmux.recorder(name="acme")
    pane.show("Ship it\n» 1. Yes\n  2. No\nesc to stop")
    vmux.wait_pane(pane, lambda shown: "esc to stop" in shown["preview"], status="idle", agent=None)
    manifest = "format = 1\nid = 'acme'\n[recognise]\nprograms = ['acme']\n[dialog]\nmarkers = '»'\nfooter = 'esc'\n"
    tmux.home.write(".vmux/manifests/acme.toml", manifest)
    vmux.wait_pane(pane, status="needs_input", agent="acme", question="Ship it")
    vmux.ok("POST", "/api/select", {"id": pane.id, "key": "2"})
    assert wait_until(pane.peek) == b"2"
