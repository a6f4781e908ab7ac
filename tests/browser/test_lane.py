"""Enter goes past the queue on an idle server, and through it otherwise."""

from demo.lane import Lane
from demo.scene import Visit

BOX = "#source :is(input, textarea)"


def queued(visitor):
    return sum("/queue/join" in request for request in visitor.requests)


def test_enter_skips_the_queue_and_the_other_controls_follow_it(visit, shipped):
    visitor = visit()
    before = queued(visitor)
    visitor.type("I am reading a book.")
    assert (visitor.translation, queued(visitor)) == (shipped.translate("I am reading a book.").text, before)
    visitor.press("Gates", "tab")
    assert "I am reading a book." in visitor.panel.inner_text()


def test_a_phrase_that_is_turned_away_joins_the_queue(visit, shipped):
    visitor = visit()
    for text, refuse in (
        ("The door is open.", lambda route: route.fulfill(json="")),
        ("My tea is cold.", lambda route: route.fulfill(status=500, json={"detail": "down"})),
        ("We are late.", lambda route: route.abort()),
    ):
        before = queued(visitor)
        visitor.page.route("**/component_server/**", refuse)
        visitor.type(text)
        assert (visitor.translation, queued(visitor)) == (shipped.translate(text).text, before + 1)


def test_the_last_of_several_quick_phrases_stays_on_screen(visit, shipped):
    visitor = visit()
    for text in ("A long sentence takes more time than a short one. " * 4, "I am here.", "Good morning."):
        visitor.page.locator(BOX).fill(text)
        visitor.page.keyboard.press("Enter")
    visitor.page.wait_for_url("**text=Good+morning*")
    visitor.page.wait_for_timeout(1000)
    assert visitor.translation == shipped.translate("Good morning.").text


def test_the_lane_is_shut_to_strangers_and_while_another_is_answered():
    lane, visit = Lane(), Visit()
    typed = lane.entrance(lambda visit, text: text.upper())
    message = {"ticket": lane.ticket(visit), "text": "a"}
    with lane.answering():
        assert typed(message) == ""
    assert [typed(m) for m in (message, message | {"ticket": "other"}, None)] == ["A", "", ""]
    del visit  # as when Gradio forgets a session
    assert typed(message) == ""


def test_a_late_answer_does_not_cost_a_click_on_a_tab(visit):
    visitor, held = visit(), []
    visitor.page.route("**/component_server/**", lambda route: held.append((route, route.fetch())))
    visitor.page.locator(BOX).fill("The door is open.")
    visitor.page.locator("#source .submit-button").click()
    while not held:
        visitor.page.wait_for_timeout(50)
    opening = []
    visitor.page.route("**/queue/join*", lambda route: opening.append(route), times=1)
    visitor.page.get_by_role("tab", name="Gates").click()
    held[0][0].fulfill(response=held[0][1])
    visitor.page.wait_for_url("**text=The+door*")
    visitor.page.get_by_role("tab", name="Candidates").click()
    with visitor.redrawn():
        opening[0].continue_()
    assert "tab=gates" not in visitor.page.url
