"""The ranked queue and the guards on its answers."""

from playwright.sync_api import expect

from browser.app import button, option
from browser.panes import asking, quiet
from browser.scene import repository
from rig import replay, wait_until

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


def test_the_longest_wait_comes_first_then_errors_working_and_idle(tmux, vmux, phone):
    expect(phone.page.get_by_text("No agents yet")).to_be_visible()
    idle = replay(tmux, "claude/idle-fresh-120x40")
    working = replay(tmux, "claude/working-spinner-120x40")
    failed = replay(tmux, "claude/error-api-120x40")
    newer = quiet(vmux)
    older = asking(vmux)
    asking(vmux, pane=newer)

    wait_until(lambda: phone.order() == [pane.id for pane in (older, newer, failed, working, idle)], "the ranking")
    expect(phone.page).to_have_title("(2) vmux")


def test_an_error_card_says_what_went_wrong(tmux, vmux, phone):
    agent, program = replay(tmux, "claude/error-api-120x40"), quiet(vmux)
    program.show(f"Error: {MARKUP}\n" + "cleaning up\n" * 8)

    expect(phone.card(agent)).to_contain_text("API Error: 400 Scripted failure")
    expect(phone.card(program)).to_contain_text(f"Error: {MARKUP}")


def test_a_card_leads_with_repository_branch_and_title_and_markup_stays_text(home, tmux, vmux, phone):
    pane = replay(tmux, "claude/permission-bash-120x40", cwd=repository(home, "shop-api", "checkout"))
    pane.show(f"\x1b]2;✳ {MARKUP}\x07")
    plain = asking(vmux, f"{MARKUP}?")

    expect(phone.card(pane).locator(".place")).to_have_text("shop-apicheckout")
    expect(phone.card(pane).locator(".card-title")).to_have_text(MARKUP)
    expect(phone.card(plain).locator(".question")).to_contain_text(MARKUP)
    expect(phone.page.locator(".queue img")).to_have_count(0)


def test_a_clipped_approval_and_a_mode_switch_take_a_second_tap(tmux, phone):
    for screen, label, key in (("write-tall-80x24", "Yes", b"1"), ("bash-120x40", "switch to auto mode", b"3")):
        pane = replay(tmux, f"claude/permission-{screen}", record=True)
        answer = option(phone.card(pane), label)

        answer.tap()
        expect(answer).to_contain_text("Tap again")
        expect(phone.card(pane).get_by_text("Incomplete.")).to_have_count(int("tall" in screen))
        assert pane.received() == b""
        answer.tap()
        assert wait_until(pane.peek, "the answer").startswith(key)


def test_cards_hold_still_under_a_finger_and_a_stale_tap_types_nothing(vmux, desktop):
    other, pane = quiet(vmux), asking(vmux, "Deploy now?")
    yes = button(desktop.card(pane), "Yes")
    expect(yes).to_be_enabled()
    yes.hover()
    desktop.page.mouse.down()

    asking(vmux, "Restart the worker?", other)
    asking(vmux, "Drop the database?", pane)
    expect(desktop.page).to_have_title("(2) vmux")
    assert desktop.order() == [pane.id, other.id]
    expect(desktop.card(pane)).to_contain_text("Deploy now?")
    desktop.page.mouse.up()

    expect(desktop.toast).to_contain_text("prompt")
    expect(desktop.card(pane)).to_contain_text("Drop the database?")
    assert pane.received() == b""


def test_a_tap_in_the_instant_that_a_prompt_appears_does_nothing(vmux, phone):
    pane = quiet(vmux)
    phone.page.evaluate(
        """() => new MutationObserver((_, observer) => {
            const answer = document.querySelector(".answer");
            if (!answer) return;
            observer.disconnect();
            answer.click();
        }).observe(document.body, {childList: true, subtree: true})"""
    )
    asking(vmux, pane=pane)

    button(phone.card(pane), "No").tap()

    wait_until(pane.peek, "the answer")
    assert pane.received() == b"n\r"


def test_a_password_is_typed_in_a_masked_field(vmux, phone):
    pane = quiet(vmux)
    pane.show("[sudo] password for dev: ")
    field = phone.card(pane).get_by_label("Your answer")
    expect(field).to_have_attribute("type", "password")

    field.fill("hunter2")
    assert "hunter2" not in phone.stored()
    field.press("Enter")

    wait_until(lambda: pane.peek() == b"hunter2\r", "the password")


def test_search_star_snooze_and_the_tree(vmux, phone):
    first, second = asking(vmux, "Deploy now?"), asking(vmux, "Rotate the keys?")
    search = phone.page.get_by_label("Search panes")
    search.fill("rotate")
    wait_until(lambda: phone.order() == [second.id], "the search")
    search.fill("")

    button(phone.card(second), "More").tap()
    button(phone.dialog, "Star").tap()
    vmux.wait_pane(second, starred=True)
    expect(phone.card(second).get_by_label("Starred")).to_be_visible()

    button(phone.card(first), "More").tap()
    button(phone.dialog, "Snooze for 1 hour").tap()
    expect(phone.dialog).to_have_count(0)
    phone.page.reload()
    wait_until(lambda: phone.order() == [second.id, first.id], "the snoozed card to sink")
    expect(phone.card(first).locator(".answers")).to_have_count(0)

    button(phone.page, "Session tree").tap()
    expect(phone.page.locator(".tree", has_text="work").get_by_role("link")).to_have_count(2)


def test_the_keyboard_moves_through_the_queue_and_the_palette_finds_a_pane(vmux, desktop):
    first, second = asking(vmux, "Deploy now?"), asking(vmux, "Rotate the keys?")
    expect(desktop.card(second)).to_be_visible()
    keyboard = desktop.page.keyboard

    for key, pane in (("j", first), ("j", second), ("k", first)):
        keyboard.press(key)
        expect(desktop.card(pane)).to_have_attribute("data-current", "true")
    keyboard.press("Control+k")
    expect(desktop.dialog.get_by_role("combobox")).to_be_focused()
    keyboard.type("rotate")
    keyboard.press("Enter")
    expect(desktop.main.locator(".question")).to_contain_text("Rotate the keys?")
    expect(button(desktop.main, "No")).to_be_enabled()
    keyboard.press("2")

    wait_until(lambda: second.peek() == b"n\r", "the answer")
    assert first.received() == b""
