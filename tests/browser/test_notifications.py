"""The app's push subscription, against a loopback push service."""

import json

import pytest
from playwright.sync_api import expect

from browser.app import button
from browser.panes import asking
from push.services import Browser, Service
from rig import wait_until

# Chromium can subscribe only at Google's push service, so its side of that is stood in for.
PUSH_MANAGER = """
const read = name => {
    const json = JSON.parse(localStorage.getItem(name));
    const unsubscribe = async () => localStorage.removeItem("subscribed");
    return json && {...json, toJSON: () => json, unsubscribe, options: {}};
};
PushManager.prototype.getSubscription = async () => read("subscribed");
PushManager.prototype.subscribe = async () => {
    localStorage.subscribed ??= localStorage.offered;
    return read("subscribed");
};
"""


@pytest.fixture
def service():
    with Service() as service:
        yield service


@pytest.fixture
def vmux(start_vmux, service):
    return start_vmux({"push": {"allowed_origins": [service.url], "grace": 0}})


@pytest.fixture
def app(make_app, vmux):
    app = make_app(vmux, service_workers="allow", permissions=["notifications"])
    app.context.add_init_script(PUSH_MANAGER)
    return app.sign_in()


@pytest.fixture
def receiver(app, service):
    """Where the app's pushes go, once it has switched them on."""
    receiver = revoke_and_offer(app, service)
    app.go("settings/notifications")
    app.main.get_by_role("switch", name="Notify this device").tap()
    expect(button(app.main, "Send a test")).to_be_visible()
    return receiver


def revoke_and_offer(app, service):
    """The browser forgets its subscription, and would give this one next."""
    receiver = Browser(service)
    offer = "offered => { localStorage.offered = offered; localStorage.removeItem('subscribed') }"
    app.page.evaluate(offer, json.dumps(receiver.subscription))
    return receiver


def devices(vmux):
    return vmux.ok("GET", "/v2/push/devices")["items"]


def test_notifications_are_tested_and_snoozed(vmux, app, service, receiver):
    button(app.main, "Send a test").tap()
    expect(app.toast).to_contain_text("accepted the test")
    assert receiver.wait()["event"] == "test"
    service.answers.append((403, {}, "BadJwtToken"))
    button(app.main, "Send a test").tap()
    expect(app.toast).to_contain_text("The test failed")

    app.main.get_by_role("switch", name="Quiet hours").tap()
    expect(app.main.get_by_label("From")).to_have_value("22:00")
    app.go("")
    pane = asking(vmux)
    button(app.card(pane), "More").tap()
    button(app.dialog, "Snooze for 1 hour").tap()
    expect(app.dialog).to_have_count(0)

    [device] = devices(vmux)
    assert (device["quietHours"]["end"], list(device["snoozedPanes"])) == ("07:00", [pane.id])


@pytest.mark.parametrize("dropped_by", ["browser", "server"])
def test_a_dropped_subscription_is_renewed_at_launch_and_an_open_app_holds_no_push_back(
    vmux, app, service, receiver, dropped_by
):
    if dropped_by == "browser":
        receiver = revoke_and_offer(app, service)
    else:
        vmux.ok("DELETE", f"/v2/push/devices/{devices(vmux)[0]['id']}")

    app.go("")
    with app.page.expect_response("**/v2/push/subscribe"):
        app.page.reload()

    assert asking(vmux).id == receiver.wait()["paneId"]


def test_a_hidden_tab_holds_no_push_back(vmux, app, receiver):
    app.go("")
    app.set_hidden(True)

    assert asking(vmux).id == receiver.wait()["paneId"]


def test_signing_out_ends_the_subscription(vmux, app, receiver):
    app.go("settings")
    button(app.main, "Sign out").tap()
    button(app.dialog, "Sign out").tap()

    expect(app.page.get_by_label("Pairing code")).to_be_visible()
    assert (devices(vmux), app.page.evaluate("localStorage.subscribed")) == ([], None)
    wait_until(lambda: vmux.token not in app.stored(), "the worker's copy of the token to go")
