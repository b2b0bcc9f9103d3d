"""`/api/tmux`: what can be created, where, and by whom."""

import os
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from rig import wait_until

CREATE, BROWSE = "/api/tmux/create", "/api/tmux/directories"
RUNTIMES = {"claude": ["sleep", "86400"], "grok": ["false"], "agy": ["no-such-program"]}


@pytest.fixture
def work(home):
    return home.mkdir("work")


@pytest.fixture
def start(start_vmux, work):
    def start(env=None, **creation):
        defaults = {"enabled": True, "roots": [{"label": "Work", "path": "~/work"}], "runtimes": RUNTIMES}
        return start_vmux({"creation": defaults | creation}, env=env)

    return start


@pytest.fixture
def vmux(start, tmux, work):
    tmux.pane(cwd=work)
    return start()


def create(client, kind, cwd, **fields):
    response = client.post(CREATE, {"type": kind, "cwd": str(cwd), **fields})
    assert response.status_code == 201, response.text
    return response.json()


def fact(tmux, made, name):
    return tmux("display", "-p", "-t", made["pane_id"], f"#{{{name}}}").removesuffix("\n")


def test_creation_is_off_until_the_config_has_a_usable_root(start, start_vmux, work):
    broken = [{"label": "Gone", "path": "~/gone"}, {"label": "", "path": "~/work"}, {"label": "No path"}]
    for begin in (start_vmux, lambda: start(roots=broken)):
        vmux = begin()
        options = vmux.ok("GET", "/api/tmux/creation")
        assert (options["enabled"], options["roots"]) == (False, []) and options["reason"]
        capability = vmux.ok("GET", "/api/config")["_info"]["capabilities"]["tmux_create_v1"]
        assert capability == {"version": 1, "supported": True, "enabled": False, "reason": options["reason"]}
        assert vmux.post(CREATE, {"type": "session", "cwd": str(work)}).status_code == 503
        assert vmux.post(CREATE, {"type": "session"}).status_code == 400
        assert vmux.get(BROWSE, params={"path": str(work)}).status_code == 503
        vmux.stop()


def test_options_give_canonical_roots_recent_directories_and_six_runtimes(start, home, tmux, work):
    inner = home.mkdir("work/Inner")
    (home.path / "link").symlink_to(work)
    for directory in (inner, home.mkdir("work/app"), inner, home.path):
        tmux.pane(cwd=directory)
    roots = [{"label": "Work", "path": "~/link"}, {"label": "Twice", "path": work}, {"label": "Inner", "path": inner}]
    vmux = start(roots=roots)
    options = vmux.ok("GET", "/api/tmux/creation")
    assert options["roots"] == [{"label": "Work", "path": str(work)}, {"label": "Inner", "path": str(inner)}]
    assert options["recent_directories"] == [
        {"name": "app", "path": f"{work}/app", "root_label": "Work"},
        {"name": "Inner", "path": str(inner), "root_label": "Inner"},
    ]
    available = {"shell": True, "codex": False, "claude": True, "agy": False, "grok": True, "opencode": False}
    assert [(it["id"], it["available"]) for it in options["runtimes"]] == list(available.items())
    assert all(it["available"] == (it["reason"] is None) for it in options["runtimes"])
    assert "sleep" not in str(options) and "no-such-program" not in str(options)
    assert vmux.ok("GET", "/api/config")["_info"]["capabilities"]["tmux_create_v1"]["enabled"]


def test_browsing_lists_directories_that_stay_inside_the_roots(vmux, home, work):
    for name in ("b", "A", ".hidden", "C/deep"):
        home.mkdir(f"work/{name}")
    home.write("work/file", "")
    for name, target in {"in": work / "b", "out": home.path, "dangling": "nowhere", "loop": "loop"}.items():
        (work / name).symlink_to(target)
    listing = vmux.ok("GET", BROWSE, params={"path": "~/work/b/.."})
    children = [(".hidden", ".hidden"), ("A", "A"), ("b", "b"), ("C", "C"), ("in", "b")]
    assert listing == {
        "path": str(work),
        "root": {"label": "Work", "path": str(work)},
        "parent": None,
        "directories": [{"name": name, "path": f"{work}/{real}"} for name, real in children],
        "truncated": False,
    }
    assert vmux.ok("GET", BROWSE, params={"path": f"{work}/C/deep/"})["parent"] == f"{work}/C"


def test_a_directory_of_100000_entries_gives_the_first_500(vmux, work):
    names = [f"{'dD'[number % 2]}{number:06}" for number in range(0, 100_000, 50)]
    for number in range(98_000):
        if number % 50_000 == 0:
            (seed := work / f"c{number}").touch()
        else:
            os.link(seed, work / f"c{number}")
    for name in names:
        (work / name).mkdir()
    listing = vmux.ok("GET", BROWSE, params={"path": str(work)})
    assert [child["name"] for child in listing["directories"]] == names[:500] and listing["truncated"]


def test_bad_paths_get_the_same_answer_from_both_routes(vmux, home, work):
    home.mkdir("work-other")
    home.write("work/file", "")
    (work / "out").symlink_to(home.path)
    cases = {
        400: ["", "work", "~root", f"{work}/a\0b", "/" + "a" * 5000],
        403: ["/", "~", "~/work/..", "~/work-other", "~/work/out", "~/absent", "~/work/out/absent", "~/work/x/../../y"],
        404: ["~/work/absent", "~/work/file", "~/work/file/below"],
    }
    for status, paths in cases.items():
        for path in paths:
            answers = vmux.get(BROWSE, params={"path": path}), vmux.post(CREATE, {"type": "session", "cwd": path})
            assert [answer.status_code for answer in answers] == [status] * 2, path
    assert vmux.get(BROWSE).status_code == 400


def test_a_refused_request_creates_nothing_and_shows_no_command(vmux, tmux, work):
    session, window = {"type": "session"}, {"type": "window", "parent_session": "work"}
    pane = {"type": "pane", "parent_pane_id": "%0"}
    tmux("rename-window", "-t", "work:", "taken")
    cases = {
        400: [
            *({"type": kind} for kind in ("tab", None, "window", "pane")),
            *(session | {"name": name} for name in ("", "a b", "a.b", "é", "a" * 65, "a\n", 5)),
            *(session | extra for extra in ({"command": "id"}, {"runtime": "bash"}, {"split": "stacked"}, {"cwd": 1})),
            *(pane | {"size_percent": size} for size in (9, 91, 50.5, "50", True)),
            *(pane | extra for extra in ({"split": "left"}, {"name": "x"}, {"parent_pane_id": "work:0.0"})),
            window | {"parent_session": ""},
        ],
        404: [window | {"parent_session": "wor"}, window | {"parent_session": "$0"}, pane | {"parent_pane_id": "%99"}],
        409: [session | {"name": "work"}, window | {"name": "taken"}],
        503: [session | {"runtime": runtime} for runtime in ("codex", "agy", "grok")],
    }
    for status, bodies in cases.items():
        for body in bodies:
            response = vmux.post(CREATE, {"cwd": str(work)} | body)
            assert response.status_code == status, (body, response.text)
            assert not any(word in response.json()["detail"] for word in ("no-such-program", "false", "/bin"))
    assert vmux.http.post(CREATE, content="{").status_code == 422
    assert tmux("list-panes", "-a", "-F", "#{pane_id}").split() == ["%0"]


def test_each_route_needs_a_token(vmux):
    stranger = vmux.with_token("wrong")
    answers = stranger.get("/api/tmux/creation"), stranger.get(BROWSE), stranger.post(CREATE, {})
    assert [answer.status_code for answer in answers] == [401] * 3


def test_new_panes_are_listed_at_once_and_no_client_moves(vmux, tmux, work):
    with tmux.attach("-t", "work"):
        seen = tmux("list-clients", "-F", "#{session_name} #{window_id} #{pane_id}")
        made = [
            create(vmux, "session", work, name="-x_1", runtime="claude"),
            create(vmux, "window", work, parent_session="work", name="api"),
            create(vmux, "pane", work, parent_pane_id="%0", split="stacked", size_percent=25),
            create(vmux, "pane", work, parent_pane_id="%0"),
        ]
        assert tmux("list-clients", "-F", "#{session_name} #{window_id} #{pane_id}") == seen
    assert [it["target"] for it in made] == ["-x_1:0.0", "work:1.0", "work:0.1", "work:0.1"]
    assert {it["pane_id"] for it in made} <= vmux.panes().keys()
    assert (fact(tmux, made[0], "pane_current_command"), fact(tmux, made[1], "window_name")) == ("sleep", "api")
    height, width = (int(fact(tmux, made[2], f"window_{name}")) for name in ("height", "width"))
    assert abs(int(fact(tmux, made[2], "pane_height")) - height / 4) <= 1
    assert abs(int(fact(tmux, made[3], "pane_width")) - width / 2) <= 1
    vmux.restart()
    assert {it["pane_id"] for it in made} <= vmux.panes().keys()


def test_a_zoomed_window_stays_zoomed_and_a_tiny_one_is_a_conflict(vmux, tmux, work):
    create(vmux, "pane", work, parent_pane_id="%0")
    tmux("resize-pane", "-Z", "-t", "%0")
    create(vmux, "pane", work, parent_pane_id="%0")
    assert tmux("display", "-p", "-t", "work:", "#{window_zoomed_flag} #{pane_id}") == "1 %0\n"
    tiny = tmux.pane(session="tiny", cols=2, rows=2)
    assert vmux.post(CREATE, {"type": "pane", "cwd": str(work), "parent_pane_id": tiny.id}).status_code == 409


def test_a_dead_pane_is_not_left_behind(vmux, tmux, work):
    tmux("set", "-g", "remain-on-exit", "on")
    assert vmux.post(CREATE, {"type": "session", "cwd": str(work), "runtime": "grok"}).status_code == 503
    assert tmux("list-panes", "-a", "-F", "#{pane_id}").split() == ["%0"]


def test_requests_at_once_get_different_suffixes(vmux, home, tmux):
    directory = home.mkdir("work/Café App")
    expected = ["cafe-app", *(f"cafe-app-{number}" for number in range(2, 7))]
    for kind, fields in {"session": {}, "window": {"parent_session": "work"}}.items():
        with ThreadPoolExecutor(6) as pool:
            requests = [pool.submit(create, vmux, kind, directory, name=None, **fields) for _ in expected]
        assert sorted(fact(tmux, request.result(), f"{kind}_name") for request in requests) == expected


def test_a_directory_name_is_only_a_name(vmux, home, tmux):
    names = ["#(touch x)", "#{pid} ## #[a] #S", "a;", "$(touch x) `touch x` '\"\\", "-n %d ~\t日本語\nz"]
    for name in names:
        directory = home.mkdir(f"work/{name}")
        made = create(vmux, "session", directory, runtime="claude")
        assert psutil.Process(int(fact(tmux, made, "pane_pid"))).cwd() == str(directory)
    assert not list(home.root.rglob("x"))


def test_with_no_server_one_is_started_that_has_the_login_path_and_none_of_our_secrets(start, home, tmux, work):
    home.write(".profile", 'echo welcome; PATH="$HOME/.local/bin:$PATH"\n')
    report = '#!/bin/sh\nprintf "%s|" "$@" >~/arguments; env >~/environment; exec sleep 86400\n'
    home.write(".local/bin/agent", report, 0o700)
    arguments = ["two words", "$HOME", "#{pid}", ";", ""]
    tmux.socket.parent.rmdir()
    vmux = start(runtimes={"claude": ["agent", *arguments]}, env={"OUR_SECRET": "hunter2"})
    made = create(vmux, "session", work, runtime="claude")
    environment = wait_until((home.path / "environment").read_text)
    assert (home.path / "arguments").read_text() == "|".join(arguments) + "|"
    assert f"PATH={home.path}/.local/bin:" in environment and "hunter2" not in environment
    assert tmux("show", "-s", "exit-empty") == "exit-empty on\n" and "@vmux" not in tmux("show", "-s")
    vmux.stop()
    assert fact(tmux, made, "pane_dead") == "0"


def test_a_server_started_for_a_program_that_exits_does_not_stay(start, tmux, work):
    vmux = start()
    assert vmux.post(CREATE, {"type": "session", "cwd": str(work), "runtime": "grok"}).status_code == 503
    wait_until(lambda: tmux.run("-N", "show", "-s").returncode != 0, "the server to exit")
    assert create(vmux, "session", work)["target"] == "work:0.0"


def test_a_path_set_in_bashrc_is_found_and_a_bashrc_that_changes_shell_is_passed_over(start, home, tmux, work):
    home.write("tools/agent", "#!/bin/sh\nexec sleep 86400\n", 0o700)
    for profile, rc in [("sleep 86400 &", "PATH=~/tools:$PATH"), ("PATH=~/tools:$PATH", "exec sh")]:
        home.write(".bash_profile", f"{profile}\ncase $- in *i*) . ~/.bashrc;; esac\n")
        home.write(".bashrc", rc + "\n")
        vmux = start(runtimes={"claude": ["agent"]}, env={"SHELL": "/bin/bash"})
        made = create(vmux, "session", work, runtime="claude")
        vmux.wait_pane(made["pane_id"], lambda _, made=made: fact(tmux, made, "pane_current_command") == "sleep")
        vmux.stop()


def test_a_limited_token_stays_within_its_scope_prefixes_and_quota(vmux, home, work):
    mine = home.mkdir("work/mine")
    home.mkdir("work/theirs")

    def client(**limits):
        return vmux.with_token(vmux.ok("POST", "/v2/tokens", limits)["token"])

    reader = client(scopes=["read"])
    assert reader.post(CREATE, {"type": "session", "cwd": str(mine)}).status_code == 403
    assert not reader.ok("GET", "/api/config")["_info"]["capabilities"]["tmux_create_v1"]["enabled"]

    limited = client(scopes=["read", "create"], directoryPrefixes=[str(mine)], maxSessions=1)
    options = limited.ok("GET", "/api/tmux/creation")
    assert (options["roots"], options["recent_directories"]) == ([{"label": "Work", "path": str(mine)}], [])
    assert limited.get(BROWSE, params={"path": str(work)}).status_code == 403
    refused = [
        ({"type": "session", "cwd": f"{work}/theirs"}, 403),
        ({"type": "window", "cwd": str(mine), "parent_session": "work"}, 404),
        ({"type": "pane", "cwd": str(mine), "parent_pane_id": "%0"}, 404),
    ]
    assert [(body, limited.post(CREATE, body).status_code) for body, _ in refused] == refused
    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(lambda _: limited.post(CREATE, {"type": "session", "cwd": str(mine)}), range(4))
    assert sorted(answer.status_code for answer in answers) == [201, 429, 429, 429]


def test_a_codex_that_refuses_the_binding_flag_runs_as_configured(start, home, tmux, work):
    argv = [str(home.stand_in("codex")), "-"]
    made = create(start(runtimes={"codex": argv}), "session", work, runtime="codex", name="wrapped")
    assert made["target"] == "wrapped:0.0"
    assert psutil.Process(int(fact(tmux, made, "pane_pid"))).cmdline() == argv


def test_a_session_can_be_started_without_a_body(start, home, work):
    vmux = start(runtimes={"claude": [str(home.stand_in("claude")), "-"]})
    session = vmux.ok("POST", "/v2/sessions", params={"directory": str(work)})
    assert (session["agent"], session["directory"]) == ("claude", str(work))


def test_a_repeated_request_id_gives_the_same_session_through_restarts(start, home, tmux, work):
    vmux = start(runtimes={"claude": [str(home.stand_in("claude")), "-"]})

    def ask(client=vmux, **more):
        return client.post("/v2/sessions", {"requestId": "job-1", **more}, params={"directory": str(work)})

    with ThreadPoolExecutor(3) as pool:
        [first] = {answer.json()["id"] for answer in pool.map(lambda _: ask(), range(3))}
    vmux.restart()
    assert wait_until(lambda: ask().json()["id"]) == first
    assert vmux.cli("new", str(work), "--id", "job-1").stdout == tmux("list-panes", "-aF", "#{pane_id}")
    assert ask(title="Another").status_code == 409
    other = vmux.with_token(vmux.ok("POST", "/v2/tokens", {"scopes": ["read", "create"]})["token"])
    assert ask(other).json()["id"] != first
    vmux.ok("DELETE", f"/v2/sessions/{first}")
    assert ask().json()["id"] != first
