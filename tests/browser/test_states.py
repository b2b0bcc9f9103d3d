"""Signing in, and saying honestly when something is missing."""

from urllib.parse import quote

from playwright.sync_api import expect

from browser.app import PLAIN_HOST, button
from browser.panes import asking, quiet
from rig import stopped, wait_until

IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 Version/18.0 Safari/604.1"


def pairing_code(vmux, *scopes):
    return vmux.ok("POST", "/v2/pairings", {"scopes": scopes})["code"]


def test_a_pairing_link_is_spent_by_a_tap_and_revoking_signs_the_device_out(make_app, vmux):
    app = make_app(vmux)
    link = f"{app.url}/#pair={pairing_code(vmux, 'read', 'answer')}"
    app.page.goto(link)
    expect(button(app.page, "Pair this device")).to_be_visible()
    assert "pair=" not in app.page.url
    assert vmux.ok("GET", "/v2/tokens")["items"] == []

    button(app.page, "Pair this device").tap()
    app.wait_live()
    [device] = vmux.ok("GET", "/v2/tokens")["items"]
    vmux.ok("DELETE", f"/v2/tokens/{device['id']}")

    expect(app.main).to_contain_text("You were signed out")
    app.page.goto(link)
    button(app.page, "Pair this device").tap()
    expect(app.main).to_contain_text("wrong, used or expired")


def test_safari_on_an_iphone_keeps_the_code_for_the_installed_app(make_app, vmux):
    safari, installed = make_app(vmux, user_agent=IPHONE), make_app(vmux)
    safari.page.goto(f"{safari.url}/#pair={pairing_code(vmux, 'read')}")
    expect(safari.main).to_contain_text("Add to Home Screen")

    installed.page.goto(installed.url)
    installed.page.get_by_label("Pairing code").fill(safari.page.locator(".pair-code").inner_text())
    button(installed.page, "Sign in").tap()

    expect(installed.page.get_by_text("Read-only")).to_be_visible()
    expect(button(installed.card(asking(vmux)), "Yes")).to_be_disabled()


def test_a_server_with_no_token_needs_no_sign_in(make_app, start_vmux):
    app = make_app(start_vmux({"server": {"token": ""}}))
    pane = asking(app.vmux)
    app.page.goto(app.url)

    button(app.card(pane), "Yes").tap()

    wait_until(lambda: pane.peek() == b"y\r", "the answer")


def test_each_process_that_is_down_is_named_and_the_app_recovers(make_app, start_vmux):
    vmux = start_vmux(separate=True)
    app = make_app(vmux, "desktop").sign_in()
    yes = button(app.card(asking(vmux)), "Yes")

    for role, words in (("broker", "The broker is not running"), ("gateway", "Can’t reach vmux")):
        expect(yes).to_be_enabled()
        vmux.kill(role)
        expect(app.page.locator(".banner")).to_contain_text(words)
        expect(yes).to_be_disabled()
        vmux.start(role)

    expect(yes).to_be_enabled()
    vmux.kill("observer")
    app.go("agents")
    expect(app.main).to_contain_text("The observer is down")
    expect(yes).to_be_enabled()
    vmux.start("observer")
    expect(app.main).to_contain_text("No sessions yet")


def test_twenty_hide_and_show_cycles_leave_one_connection_and_no_action_on_old_state(make_app, vmux):
    app = make_app(vmux)
    streams = set()
    app.page.on("request", lambda request: "/v2/events" in request.url and streams.add(request))
    for ending in ("requestfailed", "requestfinished"):
        app.page.on(ending, lambda request: streams.discard(request))
    yes = button(app.sign_in().card(asking(vmux)), "Yes")
    expect(yes).to_be_enabled()

    app.set_hidden(True)
    expect(yes).to_be_disabled()
    for _ in range(20):
        app.set_hidden(True)
        app.set_hidden(False)

    expect(yes).to_be_enabled()
    wait_until(lambda: app.page.title() and len(streams) == 1, "one connection")


def test_a_connection_that_is_open_but_dead_is_replaced_on_return(vmux, phone):
    yes = button(phone.card(asking(vmux)), "Yes")
    expect(yes).to_be_enabled()

    with stopped(vmux.process("gateway")):
        with phone.page.expect_request("**/v2/events?*"):
            phone.set_hidden(False)
        expect(yes).to_be_disabled()

    expect(yes).to_be_enabled()


def test_a_connection_that_is_stuck_opening_is_replaced_on_return(make_app, vmux):
    app = make_app(vmux).sign_in()
    yes, held = button(app.card(asking(vmux)), "Yes"), []
    expect(yes).to_be_enabled()
    app.page.route("**/v2/events?*", lambda route: route.continue_() if held else held.append(route))
    app.set_hidden(False)
    wait_until(lambda: app.page.title() and held, "the connection to be held")
    expect(yes).to_be_disabled()

    # Sooner than the app would give up on it by itself.
    with app.page.expect_request("**/v2/events?*", timeout=10_000):
        app.set_hidden(True)
        app.set_hidden(False)

    expect(yes).to_be_enabled()


def test_a_connection_that_falls_silent_is_replaced_while_the_app_is_in_view(make_app, vmux):
    app = make_app(vmux)
    app.page.clock.install()
    yes = button(app.sign_in().card(asking(vmux)), "Yes")
    expect(yes).to_be_enabled()

    with stopped(vmux.process("gateway")), app.page.expect_request("**/v2/events?*"):
        app.page.clock.fast_forward(30_000)
        expect(yes).to_be_disabled()

    expect(yes).to_be_enabled()


def test_signing_out_leaves_no_token_draft_or_connection(vmux, phone):
    phone.open_pane(quiet(vmux))
    phone.main.get_by_label("Type in the terminal").fill("an unsent canary")
    phone.go("settings")

    button(phone.main, "Sign out").tap()
    button(phone.dialog, "Sign out").tap()

    expect(phone.page.get_by_label("Pairing code")).to_be_visible()
    assert not any(secret in phone.stored() for secret in (vmux.token, "canary"))
    wait_until(lambda: vmux.ok("GET", "/api/sessions")["sessions"] == [], "the connection to close")
    phone.page.reload()
    expect(phone.page.get_by_label("Pairing code")).to_be_visible()


def test_a_link_to_a_prompt_that_has_gone_says_so(vmux, phone):
    pane = quiet(vmux)

    phone.go(f"pane/{quote(pane.id)}?prompt=earlier")
    expect(phone.main).to_contain_text("That prompt was already answered")
    pane.kill()
    expect(phone.main).to_contain_text("This pane has closed")


def test_plain_http_works_and_says_what_https_would_add(make_app, vmux):
    app = make_app(vmux, host=PLAIN_HOST).sign_in()
    pane = asking(vmux)

    button(app.card(pane), "Yes").tap()
    wait_until(lambda: pane.peek() == b"y\r", "the answer")
    app.go("settings")

    expect(app.main).to_contain_text("HTTPS would add notifications")
