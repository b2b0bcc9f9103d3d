"""The service worker, and how the gateway serves the app."""

import json
import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from browser.app import button
from browser.panes import asking
from rig import wait_until

NOTIFICATIONS = "async () => (await registration.getNotifications()).map(shown => shown.title)"
# No protocol lets a test tap a notification, so the event is made in the worker, with a `waitUntil` of its own.
TAP = """async action => {
    const [notification] = await registration.getNotifications();
    const event = new NotificationEvent("notificationclick", {notification, action});
    await new Promise(resolve => {
        event.waitUntil = work => work.then(resolve, resolve);
        dispatchEvent(event);
    });
}"""

# Headless Chromium never makes the offer.
OFFER_TO_INSTALL = """() => dispatchEvent(
    Object.assign(new Event("beforeinstallprompt"), {prompt: async () => { window.prompted = true }})
)"""


@pytest.fixture
def installed(make_app, vmux):
    app = make_app(vmux, service_workers="allow", permissions=["notifications"]).sign_in()
    wait_until(lambda: app.page.evaluate("!!navigator.serviceWorker.controller"), "the worker to take over")
    return app


def notify(app, pane):
    """Pushes the pane's prompt as the gateway would, and returns the worker once it shows."""
    fingerprint = app.vmux.wait_pane(pane)["prompt_fingerprint"]
    payload = {
        "title": "Deploy now?",
        "url": f"/#/pane/{quote(pane.id)}?prompt={fingerprint}",
        "paneId": pane.id,
        "promptFingerprint": fingerprint,
        "actions": [{"key": "y", "title": "Yes"}],
    }
    return push(app, json.dumps(payload), "Deploy now?")


def push(app, data, title):
    devtools, registrations = app.context.new_cdp_session(app.page), []
    devtools.on("ServiceWorker.workerRegistrationUpdated", lambda event: registrations.extend(event["registrations"]))
    devtools.send("ServiceWorker.enable")
    wait_until(lambda: app.page.title() and registrations, "the registration")
    message = {"origin": app.url, "registrationId": registrations[0]["registrationId"], "data": data}
    [worker] = app.context.service_workers

    def shown():
        # Sent again if it does not show: listing notifications just as one is being shown can lose it.
        devtools.send("ServiceWorker.deliverPushMessage", message)
        return wait_until(lambda: worker.evaluate(NOTIFICATIONS) == [title], "the notification", 3)

    wait_until(shown, "the notification")
    return worker


def test_files_are_precompressed_and_only_hashed_ones_are_cached_for_good(vmux):
    anyone = vmux.with_token(None)
    page = anyone.get("/", headers={"Accept-Encoding": "identity"})
    script = re.search(r'src="(/assets/[^"]+\.js)"', page.text)[1]

    assert (page.headers["cache-control"], page.headers.get("content-encoding")) == ("no-cache", None)
    assert anyone.get("/", headers={"If-None-Match": page.headers["etag"]}).status_code == 304
    assert anyone.get("/sw.js").headers["cache-control"] == "no-cache"
    for accepted, coding in (("gzip, br", "br"), ("gzip", "gzip"), ("br;q=0, gzip;q=0.5", "gzip")):
        headers = anyone.http.head(script, headers={"Accept-Encoding": accepted}).headers
        assert headers["content-encoding"] == coding
        assert "immutable" in headers["cache-control"] and "javascript" in headers["content-type"]
    for icon in anyone.get("/manifest.webmanifest").json()["icons"]:
        assert anyone.get(icon["src"]).headers["content-type"] == "image/png"
    assert anyone.get("/assets/missing.js").status_code == 404


def test_the_shell_starts_with_the_server_gone_and_no_pane_text_was_stored(vmux, installed):
    pane = asking(vmux, "Reveal the canary?")
    expect(installed.open_pane(pane)).to_contain_text("canary")
    assert "canary" not in installed.stored()

    vmux.stop()
    installed.go("")
    installed.page.reload()

    expect(installed.page.locator(".banner")).to_contain_text("Can’t reach vmux")
    installed.go("settings")
    expect(installed.main.get_by_role("link", name="Appearance")).to_be_visible()


def test_a_new_version_waits_until_it_is_accepted(installed):
    # To a browser, another address for the script is another version.
    installed.page.evaluate("async () => { await navigator.serviceWorker.register('/sw.js?next') }")
    expect(installed.page.locator(".banner")).to_contain_text("A new version")
    assert installed.page.evaluate("navigator.serviceWorker.controller.scriptURL").endswith("/sw.js")

    with installed.page.expect_event("load"):
        button(installed.page, "Update").tap()

    installed.wait_live()


def test_a_notification_answers_its_own_prompt_and_no_later_one(vmux, installed):
    pane = asking(vmux)
    installed.set_hidden(True)
    notify(installed, pane).evaluate(TAP, "y")
    assert pane.received() == b"y\r"

    worker = notify(installed, asking(vmux, "Deploy again?", pane))
    asking(vmux, "Drop the database?", pane)
    worker.evaluate(TAP, "y")

    wait_until(lambda: worker.evaluate(NOTIFICATIONS) == ["Your answer was not sent"], "the refusal")
    assert pane.received() == b"y\r"


@pytest.mark.parametrize(("data", "title"), [('{"title": "shop"}', "shop"), ("not JSON", "vmux"), ("", "vmux")])
def test_every_push_shows_a_notification_with_the_server_gone(vmux, installed, data, title):
    vmux.stop()

    assert push(installed, data, title).evaluate(NOTIFICATIONS) == [title]


def test_the_browsers_offer_to_install_is_shown_until_it_is_taken(phone):
    phone.go("settings")
    install = button(phone.main, "Install the app")
    expect(phone.main.get_by_role("link", name="Appearance")).to_be_visible()
    expect(install).to_have_count(0)

    phone.page.evaluate(OFFER_TO_INSTALL)
    install.tap()

    expect(install).to_have_count(0)
    assert phone.page.evaluate("window.prompted")


def test_a_cold_start_that_drops_the_link_still_opens_the_prompt(vmux, installed):
    worker = notify(installed, asking(vmux))
    installed.page.goto("about:blank")

    worker.evaluate(TAP, "")
    installed.page.goto(installed.url)

    expect(installed.main.locator(".question")).to_contain_text("Deploy now?")


def test_a_cold_start_that_drops_the_link_says_that_its_prompt_was_answered(vmux, installed):
    pane = asking(vmux)
    worker = notify(installed, pane)
    installed.page.goto("about:blank")
    pane.show("y\nDeployed\n")
    vmux.wait_pane(pane, status="idle")

    worker.evaluate(TAP, "")
    installed.page.goto(installed.url)

    expect(installed.main).to_contain_text("That prompt was already answered")


def test_a_notification_is_withdrawn_when_its_prompt_is_answered_at_the_desk(vmux, installed):
    pane = asking(vmux)
    expect(installed.card(pane)).to_contain_text("Deploy now?")
    worker = notify(installed, pane)

    pane.show("y\nDeployed\n")

    wait_until(lambda: worker.evaluate(NOTIFICATIONS) == [], "the notification to close")


def test_the_app_badge_counts_the_panes_that_wait(tmux, vmux, make_app):
    app = make_app(vmux, service_workers="allow")
    app.page.add_init_script("navigator.setAppBadge = async count => { window.badge = count }")
    app.sign_in()
    for _ in range(2):
        tmux.pane().show("Deploy? (y/n) ")
    wait_until(lambda: app.page.evaluate("window.badge") == 2, "the badge")
