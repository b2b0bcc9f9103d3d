"""Settings and usage."""

import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed

from browser.app import button
from browser.panes import quiet
from browser.scene import write_past_usage
from rig import wait_until


def test_server_settings_patterns_and_overrides_are_saved_and_audited(vmux, desktop):
    pane, main = quiet(vmux), desktop.main

    def saved(name, test):
        wait_until(lambda: test(vmux.ok("GET", "/api/config")[name]), f"{name} to be saved")

    desktop.go("settings/server")
    main.get_by_role("switch", name="Show idle shells").click()
    saved("include_shells", bool)
    main.get_by_label("Lines of scrollback").fill("99999")
    desktop.page.keyboard.press("Enter")
    saved("capture_lines", lambda lines: lines == 2000)

    desktop.go("settings/patterns")
    for pattern in ("(unclosed", "kaboom"):
        main.get_by_label("New error pattern").fill(pattern)
        button(main, "Add error pattern").click()
        expect(desktop.toast).to_contain_text("error_patterns", ignore_case=True)
    saved("error_patterns", lambda patterns: patterns[-1] == "kaboom" and "(unclosed" not in patterns)

    desktop.go("settings/overrides")
    button(main, "Add an override").click()
    desktop.dialog.get_by_label("Target").fill(pane.target)
    desktop.dialog.get_by_label("Name").fill("Nightly build")
    button(desktop.dialog, "Save").click()
    expect(desktop.card(pane)).to_contain_text("Nightly build")

    desktop.go("settings/audit")
    expect(main.locator(".row", has_text="PATCH /api/config")).to_have_count(5)


def test_the_theme_and_the_key_bar_are_kept_on_the_device(vmux, phone):
    phone.go("settings/appearance")
    button(phone.main, "Dark").tap()
    phone.go("settings/keys")
    button(phone.main, "Control D").tap()

    phone.page.reload()
    phone.open_pane(quiet(vmux))

    expect(phone.page.locator("body")).to_have_css("background-color", "rgb(14, 15, 18)")
    expect(button(phone.main, "Control D")).to_be_enabled()


def test_a_device_is_paired_from_settings_and_revoked(make_app, vmux, desktop):
    desktop.go("settings/devices")
    button(desktop.main, "Pair a device").click()
    button(desktop.dialog, "Answer").click()
    button(desktop.dialog, "Make a code").click()
    expect(desktop.dialog.get_by_role("img", name="QR code")).to_be_visible()

    phone = make_app(vmux)
    phone.page.goto(f"{phone.url}/#pair={desktop.dialog.locator('.pair-code').inner_text()}")
    button(phone.page, "Pair this device").tap()
    phone.wait_live()
    phone.go("settings/server")
    expect(phone.main).to_contain_text("vmux pair --admin")

    button(desktop.dialog, "Close").click()
    desktop.main.get_by_role("button", name="Revoke").click()
    button(desktop.dialog, "Revoke").click()
    expect(phone.main).to_contain_text("You were signed out")


def test_a_setting_changed_on_another_device_appears_at_once(vmux, desktop):
    desktop.go("settings/server")
    shells = desktop.main.get_by_role("switch", name="Show idle shells")
    expect(shells).not_to_be_checked()

    vmux.ok("PATCH", "/api/config", {"include_shells": True})

    expect(shells).to_be_checked()


def test_disconnect_closes_that_client_alone(vmux, desktop):
    with vmux.socket(user_agent_header="Mozilla/5.0 (iPhone) Safari/604.1") as other, vmux.socket() as kept:
        assert (other.next()["type"], kept.next()["type"]) == ("hello", "hello")
        desktop.go("settings/devices")
        row = desktop.main.locator(".row", has_text="iPhone")

        button(row, "Disconnect").click()

        expect(row).to_have_count(0)
        with pytest.raises(ConnectionClosed, match="4001"):
            other.until(lambda _: False)
        expect(button(desktop.main, "Disconnect")).to_have_count(2)


def test_usage_is_switched_on_and_charted(home, phone):
    write_past_usage(home, days=3)
    phone.page.get_by_role("link", name="Usage").tap()

    button(phone.main, "Switch on").tap()

    expect(phone.main.locator(".figures")).to_contain_text("1.7M")
    expect(phone.main.locator(".bars i:not(.none)")).to_have_count(3)
    expect(phone.main.locator(".row", has_text="claude-opus-4-5")).to_contain_text("$")
    expect(phone.main.get_by_role("meter").first).to_be_visible()
