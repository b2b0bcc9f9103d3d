"""Review's view of the real CLIs' dialogs."""

from rig import wait_until


def test_a_structured_question_is_one_card(start, cli):
    phone = start(cli)
    if cli == "codex":
        phone.say("/plan")
        phone.agent.wait_for("for Plan mode")
    phone.say("lab:ask")
    phone.asked("Which database")

    def with_a_decision():
        review = phone.vmux.ok("GET", "/api/review")
        return review["counts"]["pending_decisions"] and review

    review = wait_until(with_a_decision, "the decision")
    assert [len(group["decisions"]) for group in review["groups"]] == [1]
    assert (review["terminal_items"], review["counts"]["terminal_requests"]) == ([], 0)
