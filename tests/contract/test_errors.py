from contract.support import ROUTES, invalid, refused
from rig import wait_until

JSON = {"Content-Type": "application/json"}


def test_malformed_json_is_422_on_every_route(vmux):
    for method, path, _ in (route for route in ROUTES if route[2]):
        for body in (b'{"id": ', b"{} trailing", b'{"id": "\xff"}'):
            ((kind, place),) = invalid(vmux.http.request(method, path, content=body, headers=JSON))
            assert (kind, place[0]) == ("json_invalid", "body"), (path, body)


def test_missing_field_is_named(vmux):
    assert invalid(vmux.post("/api/key", {"id": "%0"})) == [("missing", ["body", "key"])]
    assert invalid(vmux.post("/api/star", {"starred": True})) == [("missing", ["body", "target"])]


def test_each_problem_has_its_own_item(vmux):
    assert invalid(vmux.post("/api/key", {})) == [("missing", ["body", "id"]), ("missing", ["body", "key"])]


def test_field_of_the_wrong_type_is_named(vmux):
    assert invalid(vmux.post("/api/text", {"id": "%0", "text": 5})) == [("string_type", ["body", "text"])]
    problems = invalid(vmux.post("/api/broadcast", {"ids": ["%0", None], "text": ""}))
    assert problems == [("string_type", ["body", "ids", 1])]


def test_array_is_not_taken_for_an_object(tmux, vmux):
    pane = tmux.recorder()
    vmux.wait_pane(pane)
    assert invalid(vmux.post("/api/key", [pane.id, "Enter"]))[0][1] == ["body"]
    assert pane.received() == b""


def test_unknown_fields_are_ignored(tmux, vmux):
    pane = tmux.recorder()
    vmux.wait_pane(pane)
    vmux.ok("POST", "/api/text", {"id": pane.id, "text": "x", "from_the_future": {"a": [1]}})
    assert pane.received() == b"x"


def test_unknown_route_and_wrong_method_have_the_ordinary_body(vmux):
    refused(vmux.get("/api/nothing"), 404)
    refused(vmux.get("/api/key"), 405)
    refused(vmux.delete("/api/state"), 405)


def test_numbers_and_switches_may_come_as_text(tmux, vmux):
    pane = tmux.recorder()
    vmux.wait_pane(pane)
    for enter in ("false", 0, "Yes", 1):
        vmux.ok("POST", "/api/text", {"id": pane.id, "text": "x", "enter": enter})
    assert pane.received() == b"xxx\rx\r"
    for given, minutes in (("30", 30), (45.0, 45)):
        settings = wait_until(lambda given=given: vmux.ok("PATCH", "/api/review/settings", {"interval_minutes": given}))
        assert settings["interval_minutes"] == minutes
    for given in ("soon", 30.5, "", [30]):
        problems = invalid(vmux.patch("/api/review/settings", {"interval_minutes": given}))
        assert problems == [("int_type", ["body", "interval_minutes"])]
    assert invalid(vmux.post("/api/text", {"id": pane.id, "text": "x", "enter": 2})) == [
        ("bool_type", ["body", "enter"])
    ]
    assert vmux.post("/v2/tokens", {"maxInFlight": "3"}).status_code == 400
