"""The terminal, the key bar and the composer."""

import re
from pathlib import Path

from playwright.sync_api import expect

from browser.app import button
from browser.panes import quiet
from rig import REPOSITORY, replay, wait_until

IMAGE = REPOSITORY / "gateway/web/public/icon-192.png"
PASTE_IMAGE = """async area => {
    const clipboardData = new DataTransfer();
    const image = await (await fetch("/icon-192.png")).blob();
    clipboardData.items.add(new File([image], "pasted.png", {type: "image/png"}));
    area.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true}));
}"""


def test_the_terminal_has_colour_and_safe_links_and_leaves_tmux_alone(tmux, vmux, phone):
    pane = quiet(vmux)
    before = tmux.snapshot()
    terminal = phone.open_pane(pane)

    pane.show("\x1b[38;2;255;0;0mred\x1b[0m <script>alert(1)</script> https://example.com/a. javascript:alert(1)\n")
    pane.show("\x1b]8;;javascript:alert(1)\x1b\\disguised\x1b]8;;\x1b\\\n")

    expect(terminal).to_contain_text("disguised")
    expect(terminal.get_by_text("red", exact=True)).to_have_css("color", "rgb(255, 0, 0)")
    expect(terminal).to_contain_text("<script>alert(1)</script>")
    expect(terminal.get_by_role("link")).to_have_attribute("href", "https://example.com/a")
    assert "\x1b" not in terminal.inner_text()
    assert tmux.snapshot() == before


def test_the_terminal_wraps_or_pans_follows_the_tail_and_keeps_a_selection(vmux, phone):
    pane = quiet(vmux)
    terminal = phone.open_pane(pane)
    overflows = "view => view.scrollWidth > view.clientWidth"
    pane.show("".join(f"line {n} {'x' * 100}\n" for n in range(80)))
    expect(terminal.get_by_text("line 79")).to_be_in_viewport()
    assert not terminal.evaluate(overflows)
    button(phone.main, "Wrap lines").tap()
    wait_until(lambda: terminal.evaluate(overflows), "the terminal to pan")

    terminal.evaluate("view => view.scrollTo(0, 0)")
    expect(button(phone.main, "Follow the output")).to_be_visible()
    pane.show("newest\n")
    expect(terminal.get_by_text("newest")).to_be_attached()
    expect(terminal.get_by_text("newest")).not_to_be_in_viewport()
    button(phone.main, "Follow the output").tap()
    expect(terminal.get_by_text("newest")).to_be_in_viewport()

    terminal.get_by_text("newest").select_text()
    expect(phone.main.get_by_text("Paused while text is selected")).to_be_visible()
    pane.show("\x1b[A\x1b[2Kreplaced\n")
    vmux.wait_pane(pane, lambda state: "replaced" in state["lines"])
    assert phone.page.evaluate("getSelection().toString()").strip() == "newest"
    phone.page.evaluate("getSelection().removeAllRanges()")
    expect(terminal).to_contain_text("replaced")


def test_keys_snippets_and_a_kept_draft_reach_the_pane_as_typed(vmux, phone):
    pane = quiet(vmux)
    phone.open_pane(pane)
    composer = phone.main.get_by_label("Type in the terminal")
    for attribute, value in (("autocorrect", "off"), ("autocapitalize", "off"), ("spellcheck", "false")):
        expect(composer).to_have_attribute(attribute, value)

    composer.fill("git push --force '日本語';")
    phone.set_hidden(True)
    phone.set_hidden(False)
    phone.wait_live()
    expect(composer).to_have_value("git push --force '日本語';")
    phone.page.reload()
    button(phone.main, "Add image or snippet").tap()
    button(phone.dialog, "Continue").tap()
    button(phone.main, "Send").tap()
    expect(composer).to_have_value("")
    button(phone.main, "Tab").tap()
    button(phone.main, "Up").tap()

    wait_until(lambda: pane.peek().decode() == "git push --force '日本語'; Continue\r\t\x1b[A", "the input")


def test_enter_sends_unless_it_confirms_composed_text(vmux, desktop):
    pane = quiet(vmux)
    desktop.open_pane(pane)
    composer = desktop.main.get_by_label("Type in the terminal")

    composer.fill("にほん")
    composer.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    composer.dispatch_event("keydown", {"key": "Enter", "keyCode": 229})
    composer.fill("日本")
    composer.press("Enter")

    expect(composer).to_have_value("")
    assert pane.received().decode() == "日本\r"


def test_an_image_can_fail_be_retried_cancelled_and_pasted_without_losing_the_draft(vmux, phone):
    pane = quiet(vmux)
    phone.open_pane(pane)
    composer, picker = phone.main.get_by_label("Type in the terminal"), phone.main.locator("input[type=file]")
    composer.fill("see")

    picker.set_input_files({"name": "fake.png", "mimeType": "image/png", "buffer": b"not an image"})
    expect(button(phone.main, "Retry upload")).to_be_visible()
    held = []
    phone.page.route("**/api/images", lambda route: held.append(route))
    picker.set_input_files(IMAGE)
    expect(phone.main.get_by_role("meter", name="Upload progress")).to_be_visible()
    with phone.page.expect_event("requestfailed"):
        button(phone.main, "Cancel upload").tap()
    expect(composer).to_have_value("see")

    phone.page.route("**/api/images", lambda route: route.abort())
    composer.evaluate(PASTE_IMAGE)
    expect(button(phone.main, "Retry upload")).to_be_visible()
    phone.page.route("**/api/images", lambda route: route.continue_())
    button(phone.main, "Retry upload").tap()

    expect(composer).to_have_value(re.compile(r"see /\S+\.png"))
    assert Path(composer.input_value().split()[1]).read_bytes() == IMAGE.read_bytes()
    assert pane.received() == b""


def test_a_broadcast_reports_each_pane_and_approves_nothing(tmux, vmux, phone):
    plain, blocked = quiet(vmux), replay(tmux, "claude/permission-bash-120x40", record=True)
    expect(phone.card(blocked)).to_contain_text("Do you want to proceed?")
    phone.page.get_by_role("link", name="Broadcast").tap()
    expect(phone.main.get_by_role("checkbox")).to_have_count(2)
    for box in phone.main.get_by_role("checkbox").all():
        box.check()

    phone.main.get_by_label("Text for every chosen pane").fill("run the tests")
    button(phone.main, "Send").tap()

    expect(phone.main.locator(".row", has_text="Not sent")).to_contain_text("shows a menu")
    expect(phone.main.get_by_text("Sent", exact=True)).to_have_count(1)
    expect(phone.main.get_by_role("checkbox", checked=True)).to_have_count(1)
    assert (plain.received(), blocked.received()) == (b"run the tests\r", b"")
